//! Closed forms, and the code that computes them.

pub mod many;
pub mod one;
mod plane;
mod rectangle;
pub mod template;
#[cfg(test)]
mod testing;
