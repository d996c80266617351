//! Settles positions in the order of their least cost (Dijkstra's method). Prices may be 0.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::batch::Link;
use super::search::{Explorer, Guide, narrow};
use crate::budget::{Budget, filled, out_of_memory, work};
use crate::error::{Result, over_limit};
use crate::math::square::Rect;
use crate::rules::problem::Problem;

/// The best route found to a position. Of two with one cost, that with fewer moves is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Best {
    pub cost: u64,
    pub moves: u32,
}

impl Best {
    pub const ZERO: Self = Self { cost: 0, moves: 0 };
    pub const NONE: Self = Self {
        cost: u64::MAX,
        moves: u32::MAX,
    };

    /// With one more move.
    pub fn and(self, cost: u64) -> Result<Self> {
        match self.cost.checked_add(cost) {
            Some(cost) if cost < u64::MAX => Ok(Self {
                cost,
                moves: self.moves + 1,
            }),
            _ => over_limit!("a route costs 2^64 or more; use smaller prices"),
        }
    }
}

/// Positions that wait to be settled, the best first.
#[derive(Default)]
pub struct Waiting(BinaryHeap<Reverse<(u64, u32, u32)>>);

impl Waiting {
    pub fn push(&mut self, best: Best, number: u32, budget: &Budget) -> Result<()> {
        if self.0.len() == self.0.capacity() {
            budget.check_room(
                size_of_val(self.0.as_slice()) as u128 * 2,
                "the queue of states",
            )?;
            self.0.try_reserve(1).map_err(|_| out_of_memory())?;
        }
        self.0.push(Reverse((best.cost, best.moves, number)));
        budget.spend(work::HASHED_MOVE)
    }

    /// The next position whose entry is still its best.
    pub fn pop(&mut self, bests: &[Best]) -> Option<(u32, Best)> {
        loop {
            let Reverse((cost, moves, number)) = self.0.pop()?;
            let best = Best { cost, moves };
            if bests[number as usize] == best {
                return Some((number, best));
            }
        }
    }
}

pub struct CheapestFirst<'a> {
    /// Its parents follow the best routes. Its levels mean nothing.
    pub search: Explorer<'a>,
    bests: Vec<Best>,
    waiting: Waiting,
}

impl<'a> CheapestFirst<'a> {
    /// `window` must hold every position one move beyond those that are followed.
    pub fn new(problem: &'a Problem, window: Rect, budget: &Budget) -> Result<Self> {
        let mut search = Explorer::new(problem, window, budget)?;
        search.extra_bytes = 2 * size_of::<Best>();
        Self::on(search, budget)
    }

    /// The search must be at its seeds.
    pub(super) fn on(search: Explorer<'a>, budget: &Budget) -> Result<Self> {
        let mut waiting = Waiting::default();
        for seed in search.seeds() {
            waiting.push(Best::ZERO, narrow(seed), budget)?;
        }
        Ok(Self {
            bests: filled(Best::ZERO, search.len())?,
            search,
            waiting,
        })
    }

    /// The next position whose least cost is certain, provided that each earlier one was followed.
    pub fn settle(&mut self) -> Option<(u32, Best)> {
        self.waiting.pop(&self.bests)
    }

    /// The least cost found so far.
    pub fn cost(&self, number: usize) -> u64 {
        self.bests[number].cost
    }

    /// Follows the moves of a settled position, and gives them.
    pub fn follow(&mut self, from: u32, guide: Option<Guide>, budget: &Budget) -> Result<&[Link]> {
        let moves = self.search.follow(from, guide, budget)?.len();
        let reserved = self.bests.try_reserve(moves);
        reserved.map_err(|_| self.search.with_count(out_of_memory()))?;
        self.bests.resize(self.search.len(), Best::NONE);
        for index in 0..moves {
            let Link { to, cost, .. } = self.search.followed()[index];
            let best = self.bests[from as usize].and(cost)?;
            if best < self.bests[to as usize] {
                self.bests[to as usize] = best;
                self.search.found.parents[to as usize] = from;
                self.waiting.push(best, to, budget)?;
            }
        }
        budget.report("searching states", self.search.len() as u128, None);
        Ok(self.search.followed())
    }
}
