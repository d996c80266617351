//! A level after each edit of one square, between plain floor and none.

use std::sync::Arc;

use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::model::map::Map;
use piecewalk_core::rules::game::Game;
use piecewalk_core::rules::problem::{Problem, Starts};
use rustc_hash::FxHashSet;

pub enum Edit {
    /// The square has a tile of its own, is a start or a goal, or is named by a tile.
    NotAllowed,
    /// The piece no longer fits on any start.
    NoStart,
    Made(Box<Problem>),
}

pub struct Tweaker<'a> {
    problem: &'a Problem,
    map: &'a Map,
    kept: FxHashSet<Square>,
}

impl<'a> Tweaker<'a> {
    pub fn new(problem: &'a Problem, map: &'a Map, goal: &Goal) -> Self {
        let tiles = || map.kinds.iter().map(|kind| &kind.tile);
        let mut kept: FxHashSet<Square> = map.starts.iter().chain(&map.goals).copied().collect();
        kept.extend(goal.square());
        kept.extend(tiles().filter_map(|tile| tile.teleport()));
        kept.extend(tiles().filter_map(|tile| tile.split()).flatten());
        if let Starts::Fresh(start) = problem.starts() {
            kept.insert(*start);
        }
        Self { problem, map, kept }
    }

    pub fn edit(&self, square: Square, budget: &Budget) -> Result<Edit> {
        let kind = self.map.kind_at(square);
        if kind.is_some_and(|kind| kind != 0)
            || self.map.pit_at(square).is_some()
            || self.kept.contains(&square)
        {
            return Ok(Edit::NotAllowed);
        }
        budget.spend(work::SET_UP + (self.map.rows() * self.map.cols() / 8) as u64)?;
        let (row, col) = self.map.rect().local(square);
        let mut edited = self.map.clone();
        match kind {
            Some(_) => edited.clear(row, col),
            None => edited.lay(row, col, 0)?,
        }
        let board = self
            .problem
            .board()
            .clone()
            .with_map(Some(Arc::new(edited)));
        let game = Game::new(self.problem.game.piece.clone(), board);
        let start = self.problem.start().square();
        let problem = match self.problem.starts() {
            Starts::Among(region) => Problem::among(game, region.clone(), budget)?,
            _ => game.fits_at_start(start).then(|| Problem::on(game, start)),
        };
        Ok(problem.map_or(Edit::NoStart, |problem| Edit::Made(Box::new(problem))))
    }
}
