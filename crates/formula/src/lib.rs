//! Closed forms, and the code that computes them.
//!
//! A proof in `derive`, or a conjecture in `guess`, gives a formula. Each formula becomes a
//! `Program`, which can be run here, and which `write` prints in each language.

mod algebra;
pub mod derive;
mod guess;
pub mod program;
pub mod sequence;
pub mod template;
#[cfg(test)]
mod testing;
pub mod write;
