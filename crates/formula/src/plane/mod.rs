//! The least cost to any square of an endless board, as a formula.
