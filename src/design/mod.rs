//! Checking and generating levels.
