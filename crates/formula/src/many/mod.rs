//! Proved formulas in several variables.
