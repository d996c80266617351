//! Formulas in several variables, and their code.
