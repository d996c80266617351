//! Searches whose cost does not follow the size of the board.

pub mod mixture;
pub mod quadtree;
