//! Bit-parallel breadth-first search, for regions that fit in memory.
//!
//! There are three ways to run it: tiles for leapers, a queue where the frontier is thin or the leaps are long,
//! and row sweeps for riders and for walks of an exact length.

mod floor;
mod kernel;
mod pending;
mod plane;
mod queue;
mod ride;
mod sweep;
#[cfg(test)]
mod tests;
mod tiles;

use std::borrow::Cow;

use self::floor::Floor;
use super::tally::Tally;
use super::{Solution, Unit, repeats};
use crate::budget::Budget;
use crate::error::Result;
use crate::math::simd;
use crate::math::square::{Rect, Square};
use crate::model::route::{Part, Route, Step};
use crate::rules::move_table::MoveTable;
use crate::rules::position::State;
use crate::rules::problem::Problem;

/// Rides of at most this many steps are searched as separate leaps.
const SHORT_RIDE: u64 = 6;

/// A search of one region. The board must have no switches.
pub struct Flood<'a> {
    problem: &'a Problem,
    rules: Cow<'a, MoveTable>,
    /// Every square that the piece may read.
    pub region: Rect,
    simd: fearless_simd::Level,
    budget: &'a Budget,
}

/// What one run is for.
struct Task<'t> {
    horizon: u64,
    goal: Option<Square>,
    keeps_route: bool,
    tally: Option<&'t mut Tally>,
}

/// How a run ended.
enum Outcome {
    /// Nothing is left within the horizon.
    Exhausted,
    Arrived(u64, Route),
    /// Tiles do not pay here.
    Thin,
}

impl<'a> Flood<'a> {
    /// `window` holds the start and every square on which the piece need be placed.
    pub fn new(problem: &'a Problem, window: Rect, budget: &'a Budget) -> Self {
        let mut rules = Cow::Borrowed(problem.table());
        let region = window
            .swept(rules.reads())
            .intersection(problem.board().area());
        if rules.has_rides() {
            let clamped = rules.clamped(region);
            let is_short = clamped
                .moves
                .iter()
                .all(|m| m.range.steps_in_memory() <= SHORT_RIDE && m.step.size() <= 8);
            rules = Cow::Owned(if is_short && clamped.poses.len() <= 32 {
                clamped.as_leaps()
            } else {
                clamped
            });
        }
        Self {
            problem,
            rules,
            region,
            simd: simd::level(),
            budget,
        }
    }

    /// About the most memory that a search of the region takes, tallies aside.
    pub fn bytes(&self) -> u128 {
        let padded = Rect::sized(
            Square::default(),
            self.region.rows() + 32,
            self.region.cols() + 64,
        );
        (padded.area() / 8)
            .saturating_mul((7 * self.rules.poses.len() + self.rules.layers.len()) as u128)
    }

    /// `None` if no route of at most `horizon` moves stays in the region.
    pub fn solve(
        &self,
        goal: Square,
        horizon: u128,
        keeps_route: bool,
    ) -> Result<Option<Solution>> {
        let goal = Some(goal).filter(|&goal| self.region.contains(goal));
        let task = Task {
            horizon: narrowed(horizon),
            goal,
            keeps_route,
            tally: None,
        };
        let Outcome::Arrived(moves, route) = self.run(task)? else {
            return Ok(None);
        };

        Ok(Some(Solution::unpriced(
            moves.into(),
            keeps_route.then_some(route),
        )))
    }

    /// Tallies everything within `horizon` moves. A field must cover the region.
    pub fn explore(&self, horizon: u128, tally: &mut Tally) -> Result<()> {
        self.run(Task {
            horizon: narrowed(horizon),
            goal: None,
            keeps_route: false,
            tally: Some(tally),
        })
        .map(drop)
    }

    /// Tallies the ends of the walks of exactly `length` moves.
    pub fn walk(&self, length: u128, tally: &mut Tally) -> Result<()> {
        sweep::walk(self, &self.floor(tally.bytes())?, length, tally)
    }

    fn floor(&self, other_bytes: u128) -> Result<Floor> {
        self.budget.hold(
            self.bytes().saturating_add(other_bytes),
            "a search of the whole region",
        )?;
        Floor::new(self.problem, self.region)
    }

    fn run(&self, mut task: Task) -> Result<Outcome> {
        let tally_bytes = task.tally.as_ref().map_or(0, |tally| tally.bytes());
        let floor = self.floor(tally_bytes)?;
        if self.rules.has_rides() {
            return sweep::search(self, &floor, task);
        }
        if !tiles::suits(&self.rules) || floor.is_corridors(&self.rules) {
            return queue::search(self, &floor, task);
        }
        match tiles::search(self, floor, &mut task)? {
            Outcome::Thin => task.tally.iter_mut().for_each(|tally| tally.restart()),
            outcome => return Ok(outcome),
        }
        queue::search(self, &self.floor(tally_bytes)?, task)
    }

    fn end_poses(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.poses.len()).filter(|&pose| self.rules.poses[pose].ends)
    }

    /// Whether a tally must remember squares, because several poses could count one twice.
    fn shares_squares(&self, tally: Option<&Tally>) -> bool {
        tally.is_some_and(|tally| tally.unit == Unit::Squares) && self.end_poses().count() > 1
    }

    /// The route to a state found at `level`. `arrival` tells which move into its pose found a state.
    #[expect(clippy::cast_possible_truncation, reason = "moves are few")]
    fn route_to(
        &self,
        mut state: State,
        level: u64,
        arrival: impl Fn(State) -> usize,
    ) -> Result<Route> {
        self.budget.hold(
            u128::from(level) * (4 + size_of::<Part>() as u128),
            "the route, which `no_route` leaves out,",
        )?;
        let arrivals = self.rules.arrivals();
        let names: Vec<Step> = self.rules.moves.iter().map(|m| m.name(1)).collect();
        let back = |_| {
            let number = arrivals[state.pose][arrival(state)];
            let m = &self.rules.moves[number];
            state = State {
                square: state.square - m.step,
                pose: m.from,
            };
            number as u32
        };
        // Numbers are folded many times faster than the words that they stand for.
        let mut numbers: Vec<u32> = (0..level).map(back).collect();
        numbers.reverse();
        Ok(repeats::folded_by(&numbers, &|number| {
            names[number as usize]
        }))
    }
}

fn narrowed(horizon: u128) -> u64 {
    horizon.try_into().unwrap_or(u64::MAX)
}
