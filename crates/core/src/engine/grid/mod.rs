//! Searches over squares that fit in memory: by moves, and by cost.

pub mod cheapest;
pub mod flood;
pub mod lane;
pub mod meeting;
