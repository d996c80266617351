//! One small language of integers, in which every formula in several variables is written once.
//!
//! A program can be run here, or printed as Python, C++, Rust or PARI.

mod build;
mod evaluate;
mod expr;
mod print;
mod ranges;
mod reduce;
#[cfg(test)]
mod tests;
mod text;
mod walk;

pub use self::build::{Array, Block, Callee, LARGEST, Program};
pub use self::evaluate::Evaluator;
pub use self::expr::{Cond, Expr};
pub use self::print::heading;
pub use self::text::list_of_cases;
