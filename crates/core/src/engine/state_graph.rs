//! Every position of a level, with the moves left from each. Reports, hints and the playable page read it.

use super::explorer::Explorer;
use crate::budget::work;
use crate::budget::{Budget, filled};
use crate::error::Result;
use crate::model::goal::Goal;
use crate::rules::game::Exit;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

const LOST: u32 = u32::MAX;

pub struct StateGraph<'a> {
    /// Has found every position. Number 0 is the start.
    pub search: Explorer<'a>,
    left: Vec<u32>,
}

/// One move out of a position.
#[derive(Clone, Debug)]
pub struct Edge {
    /// Its position has the right cube active.
    pub exit: Exit,
    /// The number of that position.
    pub number: usize,
}

impl<'a> StateGraph<'a> {
    /// The board must be finite.
    pub fn new(problem: &'a Problem, goal: &Goal, budget: &Budget) -> Result<Self> {
        let mut search = Explorer::new(problem, problem.board().area(), budget)?;
        // Arrivals are kept as linked lists: the newest for each position, then each one's source and the one before.
        let (mut newest, mut arrivals) = (vec![LOST; search.len()], Vec::<(u32, u32)>::new());
        while !search.frontier().is_empty() {
            search.extra_bytes = 16 + 16 * arrivals.len() / search.len();
            let record = |from: usize, to: usize| {
                newest.resize(newest.len().max(to + 1), LOST);
                let before = std::mem::replace(&mut newest[to], arrivals.len() as u32);
                arrivals.push((from as u32, before));
                let bytes = if arrivals.len() < LOST as usize {
                    16 * arrivals.len() as u128
                } else {
                    u128::MAX
                };
                budget.hold(bytes, "the list of every move")
            };
            search.advance_with(budget, |_| true, record)?;
        }
        let mut left = filled(LOST, search.len())?;
        let mut queue: Vec<u32> = (0..search.len() as u32)
            .filter(|&n| search.arrives(n as usize, goal))
            .collect();
        queue.iter().for_each(|&number| left[number as usize] = 0);
        let mut next = 0;
        while let Some(&to) = queue.get(next) {
            let mut arrival = newest[to as usize];
            while let Some(&(from, before)) = arrivals.get(arrival as usize) {
                if left[from as usize] == LOST {
                    left[from as usize] = left[to as usize] + 1;
                    queue.push(from);
                }
                arrival = before;
            }
            next += 1;
            budget.spend(work::QUEUE_STEP)?;
        }
        Ok(Self { search, left })
    }

    /// The fewest moves from a position to the goal; `None` where it is lost.
    pub fn moves_left(&self, number: usize) -> Option<u32> {
        Some(self.left[number]).filter(|&left| left != LOST)
    }

    /// The fewest moves from the start.
    pub fn par(&self) -> Option<u32> {
        (0..self.search.problem.seeds().count())
            .filter_map(|seed| self.moves_left(seed))
            .min()
    }

    pub fn exits(&self, position: &Position, budget: &Budget) -> Result<Vec<Edge>> {
        let mut exits = Vec::new();
        self.search
            .problem
            .game
            .successors(position, budget, |exit| {
                exits.extend(
                    self.search
                        .number(&exit.to)
                        .map(|number| Edge { exit, number }),
                );
                Ok(())
            })?;
        Ok(exits)
    }
}
