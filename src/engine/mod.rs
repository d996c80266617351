//! The exact engines. Each sees the model and a budget, and none knows a piece by name.

pub mod atlas;
pub mod count;
mod cycle;
pub mod flood;
pub mod fold;
pub mod graph;
mod packing;
pub mod proof;
pub mod quadtree;
pub mod reference;
pub mod riders;
pub mod simd;
pub mod tally;
#[cfg(test)]
pub mod testing;
pub mod two_moves;
pub mod verify;

use crate::model::route::Route;

/// Which walks `reach` counts the ends of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Ever,
    Within(u128),
    Distance(u128),
    Length(u128),
}

impl Span {
    /// The most moves that matter.
    pub fn horizon(self) -> u128 {
        match self {
            Self::Ever => u128::MAX,
            Self::Within(moves) | Self::Distance(moves) | Self::Length(moves) => moves,
        }
    }
}

/// What `reach` counts: squares, or pairs of a square and a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Squares,
    States,
}

/// The fewest moves to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub moves: u128,
    /// Absent only if it was not asked for.
    pub route: Option<Route>,
}
