//! Closed forms in one variable.
