//! Counting routes.
