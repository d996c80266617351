//! The folded field on every open rectangle at once.
