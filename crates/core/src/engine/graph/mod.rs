//! Searches over positions, for the rules that change the board or move the piece.

pub mod explorer;
mod packing;
pub mod state_graph;
