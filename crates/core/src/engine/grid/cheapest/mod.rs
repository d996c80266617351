//! Searches of boards that fit in memory: by least cost, for the farthest square, and for a route of
//! an exact length. With them are the reductions that bring some huge boards within other methods.

mod both_ends;
pub mod diameter;
pub mod exact;
pub mod floor;
mod goals;
pub mod graph;
mod history;
mod layout;
mod leaps;
pub mod loops;
mod moves;
mod open;
mod prices;
mod search;
mod terrain;
mod together;
pub mod unwrapping;
mod walked;
pub mod windows;
