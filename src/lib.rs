//! Exact answers about how a piece moves on a grid.
#![allow(dead_code)]
mod budget;
mod error;
mod model;
