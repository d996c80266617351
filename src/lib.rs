//! Exact answers about how a piece moves on a grid.
#![allow(dead_code)]
mod budget;
mod design;
mod draw;
mod engine;
mod error;
mod format;
mod formula;
mod model;
pub use error::Error;
