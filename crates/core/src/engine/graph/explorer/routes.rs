//! Where a search has arrived, and by which moves.

use std::ops::Range;

use super::coding::Coding;
use super::search::Explorer;
use super::trial::Bits;
use crate::budget::{Budget, reserve, work};
use crate::error::{Error, Result};
use crate::math::bits;
use crate::model::goal::Goal;
use crate::model::route::Step;
use crate::rules::game::Exit;
use crate::rules::position::Position;

impl Explorer<'_> {
    /// The positions from a seed to `number`, by the first moves found.
    pub fn path_to(&self, number: usize) -> Vec<usize> {
        let mut path: Vec<usize> =
            std::iter::successors(Some(number), |&n| self.parent(n)).collect();
        path.reverse();
        path
    }

    /// The position of a seed. Only the problem knows which cube is active at first.
    pub fn seed(&self, number: usize) -> Position {
        match number {
            0 => self.problem.start().clone(),
            _ => self.position(number),
        }
    }

    /// The words of a path from a seed, with a `swap` wherever the other cube moves.
    pub fn steps_along(&self, path: &[usize], budget: &Budget) -> Result<Vec<Step>> {
        let mut at = self.seed(path.first().copied().unwrap_or(0));
        self.steps_from(&mut at, path.iter().skip(1).copied(), budget)
    }

    /// The same from any position, which is left on the last of the path.
    pub fn steps_from(
        &self,
        at: &mut Position,
        path: impl Iterator<Item = usize>,
        budget: &Budget,
    ) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for number in path {
            let body = self.position(number).body;
            let mut cheapest: Option<Exit> = None;
            self.problem.game.each_move(at, budget, |exit| {
                let is_cheaper = cheapest.as_ref().is_none_or(|best| exit.cost < best.cost);
                if is_cheaper
                    && exit.to.body.canonical() == body
                    && self.is_number(&exit.to, number)
                {
                    cheapest = Some(exit);
                }
                budget.spend(work::MOVE)
            })?;
            let exit = cheapest.ok_or_else(Error::lost_route)?;
            reserve(&mut steps, 2, "the route", budget)?;
            steps.extend(exit.words());
            *at = exit.to;
        }
        Ok(steps)
    }

    pub fn arrives(&self, number: usize, goal: &Goal) -> bool {
        self.problem.game.arrives(&self.position(number), goal)
    }
}

/// Tells which positions of one search end a route. On a level it tests each place only once.
pub struct Finish<'g> {
    goal: &'g Goal,
    is_goal: Vec<bool>,
    to_collect: Bits,
}

impl<'g> Finish<'g> {
    pub fn new(search: &Explorer, goal: &'g Goal) -> Self {
        let mut to_collect = Bits::default();
        if let Coding::Tabulated(_) = search.coding {
            for bit in search.problem.game.bits_to_collect() {
                bits::set(&mut to_collect, bit, true);
            }
        }
        Self {
            goal,
            is_goal: Vec::new(),
            to_collect,
        }
    }

    #[inline]
    pub fn is_at(&mut self, search: &Explorer, number: usize) -> bool {
        self.among(search, number..number + 1).next().is_some()
    }

    /// Those of some positions in which a route ends on the goal.
    #[inline]
    pub fn among(
        &mut self,
        search: &Explorer,
        numbers: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        if let Coding::Tabulated(table) = &search.coding {
            for place in self.is_goal.len()..table.places() {
                let end = search.problem.game.end_square(table.body(place));
                self.is_goal
                    .push(end.is_some_and(|square| self.goal.contains(square)));
            }
        }
        numbers.filter(move |&number| match &search.coding {
            Coding::Spelled(_) => search.arrives(number, self.goal),
            Coding::Tabulated(table) => {
                let key = search.found.numbering.key(number);
                let is_collected = |(word, things): (&u64, u64)| word & things == 0;
                self.is_goal[table.place_of(key)]
                    && key.iter().zip(self.to_collect).all(is_collected)
            }
        })
    }
}
