//! What may move where. No search and no I/O.

pub mod bits;
pub mod board;
pub mod cone;
pub mod map;
mod merge;
pub mod piece;
pub mod position;
pub mod problem;
pub mod rolling;
pub mod route;
pub mod rules;
pub mod setup;
pub mod square;
