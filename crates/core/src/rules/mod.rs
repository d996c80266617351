//! What may move where.
//!
//! The move table holds what is the same in every position. The game adds the board, and all
//! that has a memory. A problem adds the starts.

pub mod compiled;
pub mod features;
pub mod game;
mod merge;
pub mod move_table;
pub mod position;
pub mod problem;
mod rides;
