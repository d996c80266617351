//! Closed forms, and the code that computes them.

mod guess;
pub mod many;
pub mod one;
mod plane;
mod rectangle;
pub mod template;
#[cfg(test)]
mod testing;
