//! The fewest moves on any open rectangle, as a formula.
