//! Exact methods for pieces that ride, on boards too large to search.

pub mod among_obstacles;
pub mod one_move;
pub mod open_plane;
pub mod shrunk;
#[cfg(test)]
mod tests;
