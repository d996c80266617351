//! The model, the exact methods and the planner of piecewalk.
//!
//! This crate has no files, clock or threads, and reads no text. Each module imports only from
//! those above it in this list: `error`, `budget`, `math`, `model`, `rules`, `engine`, `plan`.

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
