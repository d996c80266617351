//! The exact engines. Each sees the model and a budget, and none knows a piece by name.

pub mod cheapest;
pub mod count;
pub mod explorer;
pub mod field;
pub mod flood;
pub mod long_rides;
pub mod mixture;
pub mod outcome;
mod pace;
mod packing;
pub mod proof;
pub mod quadtree;
pub mod rectangle;
pub mod reference;
pub mod repeats;
pub mod riders;
pub mod speeds;
pub mod squares;
pub mod state_graph;
pub mod tally;
pub mod two_moves;
pub mod verify;

pub use self::outcome::{NoRoute, Solution, Span, Unit};
