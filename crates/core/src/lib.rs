//! The model, the exact methods and the planner of piecewalk.
//!
//! This crate has no files or clock, and reads no text. Each module imports only from those before
//! it in this list: `error`, `budget`, `threads`, `math`, `model`, `rules`, `engine`, `plan`.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::cast_possible_truncation))]

pub mod budget;
pub mod engine;
pub mod error;
pub mod math;
pub mod model;
pub mod plan;
pub mod rules;
#[cfg(test)]
mod testing;
pub mod threads;
