//! What a designer asks of the generator.

use std::ops::RangeInclusive;

use piecewalk_core::math::square::Square;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::rules::game::Game;
use piecewalk_core::rules::problem::Problem;

/// A level with squares that are left to the generator.
pub struct Sketch {
    /// On a finite map, in which every blank has floor.
    pub game: Game,
    pub blanks: Vec<Square>,
    /// The same game with its starts. Without it, a start is put on a blank.
    pub problem: Option<Problem>,
    /// Without it, a goal is put on a blank, unless the route is a round trip.
    pub goal: Option<Goal>,
}

/// A sort of tile to lay, on which the par must depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Fragile,
    Switches,
    Heavy,
    Ice,
    Pips,
}

#[derive(Clone, Debug)]
pub struct Wish {
    /// `None` asks for the hardest.
    pub par: Option<RangeInclusive<u64>>,
    pub unique: bool,
    pub features: Vec<Feature>,
    pub count: usize,
    pub seed: u64,
    pub effort: u64,
}

impl Wish {
    pub(super) fn pars(&self) -> RangeInclusive<u64> {
        self.par.clone().unwrap_or(1..=u64::MAX)
    }
}
