//! Bit-parallel breadth-first search, for regions that fit in memory.
//!
//! Leaps are searched in panels. Where the frontier is thin or the leaps are long, one state is taken
//! at a time. Rides, and walks of an exact length, are sweeps over whole rows. `both_ends` runs two
//! searches in panels on two cores, and `two_sweeps` lets a rider's two sweeps take turns on one.

mod bitmap;
mod both_ends;
mod bundle;
mod corridors;
mod counter;
mod floor;
mod gauge;
mod kernel;
mod labels;
mod maze;
mod panelling;
mod panels;
mod pending;
mod plane;
mod queue;
mod ride;
mod rounds;
mod sweep;
#[cfg(test)]
mod tests;
mod trail;
mod two_sweeps;

use std::borrow::Cow;

use self::floor::Floor;
use self::kernel::{COLS, ROWS};
use super::lane::{LANE_SIDE, Lane};
use super::meeting::Pairing;
use crate::budget::{Budget, Held};
use crate::engine::tally::Tally;
use crate::engine::{Solution, Unit};
use crate::error::Result;
use crate::math::bits::BitGrid;
use crate::math::simd;
use crate::math::square::{Rect, Square};
use crate::model::route::Route;
use crate::rules::move_table::MoveTable;
use crate::rules::problem::Problem;

/// Rides of at most this many steps are searched as separate leaps.
const SHORT_RIDE: u64 = 6;

/// In a region of more squares than this, the padding of panels must not pass a byte a state.
const LARGE_REGION: u128 = 1 << 23;

const WHAT: &str = "a search of the whole region";

/// A search of one region. The board must have no switches.
pub struct Flood<'a> {
    problem: &'a Problem,
    rules: Cow<'a, MoveTable>,
    /// Every square that the piece may read.
    pub region: Rect,
    tuning: Tuning,
    budget: &'a Budget,
}

/// Tests change it, to try every path on small boards.
#[derive(Clone, Copy)]
struct Tuning {
    simd: fearless_simd::Level,
    way: Option<Technique>,
    lane_side: i128,
    slab_bytes: usize,
    pairing: Pairing,
    /// A search from both ends lays so many bands of so many strips at a time.
    block: [usize; 2],
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            simd: simd::level(),
            way: None,
            lane_side: LANE_SIDE,
            slab_bytes: rounds::SLAB_BYTES,
            pairing: Pairing::DEFAULT,
            block: [16, 32],
        }
    }
}

/// How leaps are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Technique {
    Panels,
    Corridors,
    Queue,
}

/// What one run is for.
struct Task<'t> {
    horizon: u64,
    goal: Option<Square>,
    keeps_route: bool,
    tally: Option<&'t mut Tally>,
}

impl Task<'_> {
    fn reborrowed(&mut self) -> Task<'_> {
        Task {
            tally: self.tally.as_deref_mut(),
            ..*self
        }
    }
}

/// How a run ended.
enum Outcome {
    /// Nothing is left within the horizon.
    Exhausted,
    Arrived(u64, Option<Route>),
    /// Panels do not pay here.
    Thin,
}

impl Outcome {
    fn solution(self) -> Option<Solution> {
        let Self::Arrived(moves, route) = self else {
            return None;
        };
        Some(Solution::unpriced(moves.into(), route))
    }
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
            tuning: Tuning::default(),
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
        let task = self.task(goal, horizon, keeps_route);
        let lane = match task.goal {
            Some(goal) if self.has_lanes() => {
                let start = self.problem.start().square();
                Lane::of_routes(&self.rules, start, goal, task.horizon, self.budget)?
            }
            _ => Lane::default(),
        };
        Ok(self.run(task, &lane)?.solution())
    }

    /// Looks for a route near the straight line, which is quick. It may not be the shortest, and
    /// `None` proves nothing.
    pub fn try_straight(
        &self,
        goal: Square,
        horizon: u128,
        keeps_route: bool,
    ) -> Result<Option<Solution>> {
        let task = self.task(goal, horizon, keeps_route);
        if task.goal.is_none() || !self.has_lanes() {
            return Ok(None);
        }
        let floor = self.floor()?;
        if self.likely_way(&floor, keeps_route) != Technique::Panels {
            return Ok(None);
        }
        let lane = Lane::straight(self.problem.start().square(), goal);
        let _held = self.budget.hold(self.bytes(), WHAT)?;
        Ok(rounds::search(self, floor, &lane, task)?.solution())
    }

    fn task(&self, goal: Square, horizon: u128, keeps_route: bool) -> Task<'static> {
        Task {
            horizon: narrowed(horizon),
            goal: Some(goal).filter(|&goal| self.region.contains(goal)),
            keeps_route,
            tally: None,
        }
    }

    fn has_lanes(&self) -> bool {
        self.region.rows().min(self.region.cols()) >= self.tuning.lane_side
            && !self.rules.has_rides()
            && panels::suits(&self.rules)
    }

    /// Tallies everything within `horizon` moves. A field must cover the region.
    pub fn explore(&self, horizon: u128, tally: &mut Tally) -> Result<()> {
        let task = Task {
            horizon: narrowed(horizon),
            goal: None,
            keeps_route: false,
            tally: Some(tally),
        };
        self.run(task, &Lane::default()).map(drop)
    }

    /// Tallies the ends of the walks of exactly `length` moves.
    pub fn walk(&self, length: u128, tally: &mut Tally) -> Result<()> {
        sweep::walk(self, &self.floor()?, length, tally)
    }

    /// Each search builds its own, and drops it before its memory peaks.
    fn floor(&self) -> Result<Floor> {
        self.budget.check_room(self.bytes(), WHAT)?;
        Floor::new(self.problem, self.region)
    }

    /// Squares outside the lane may be left out.
    fn run(&self, mut task: Task, lane: &Lane) -> Result<Outcome> {
        let mut floor = self.floor()?;
        if self.rules.has_rides() {
            return match task.goal.filter(|&goal| two_sweeps::suits(self, goal)) {
                Some(goal) => two_sweeps::search(self, &floor, goal, &task),
                None => sweep::search(self, &floor, task),
            };
        }
        let mut way = self
            .tuning
            .way
            .unwrap_or_else(|| self.likely_way(&floor, task.keeps_route));
        if way == Technique::Panels {
            let held = self.budget.hold(self.bytes(), WHAT)?;
            let outcome = match both_ends::search(self, &floor, lane, &task)? {
                Some(outcome) => outcome,
                None => rounds::search(self, floor, lane, task.reborrowed())?,
            };
            match outcome {
                Outcome::Thin => task.tally.iter_mut().for_each(|tally| tally.restart()),
                outcome => return Ok(outcome),
            }
            drop(held);
            floor = self.floor()?;
            way = Technique::Corridors;
        }
        let fits = || self.budget.fits(corridors::bytes(self));
        if way == Technique::Corridors && corridors::suits(self) && fits() {
            let _held = self.budget.hold(corridors::bytes(self), WHAT)?;
            return corridors::search(self, floor, task);
        }
        queue::search(self, floor, task)
    }

    fn likely_way(&self, floor: &Floor, keeps_route: bool) -> Technique {
        if !panels::suits(&self.rules) || self.panels_waste_memory(keeps_route) {
            Technique::Queue
        } else if floor.is_corridors(&self.rules) {
            Technique::Corridors
        } else {
            Technique::Panels
        }
    }

    /// Whether the region is so long and narrow that its panels would take over a byte a state.
    fn panels_waste_memory(&self, keeps_route: bool) -> bool {
        let padded = |side: i128, panel: usize| side.unsigned_abs().next_multiple_of(panel as u128);
        let rows = padded(self.region.rows(), ROWS) + ROWS as u128;
        let cols = padded(self.region.cols(), COLS);
        // A state is open or not, lies in two frontiers, and has its arrival.
        let bits = 3 + u128::from(keeps_route) * self.arrival_bits() as u128;
        let squares = self.region.area();
        squares > LARGE_REGION && rows * cols * bits > 8 * squares
    }

    /// The bits that number the moves into any one pose.
    fn arrival_bits(&self) -> usize {
        let most = self.rules.arrivals().iter().map(Vec::len).max();
        most.unwrap_or(0).next_power_of_two().ilog2() as usize
    }

    /// The words in a row of a sweep.
    fn sweep_width(&self) -> usize {
        let words = (self.region.cols() as usize).div_ceil(64);
        words.next_multiple_of(if self.rules.has_rides() {
            bundle::CHUNK
        } else {
            1
        })
    }

    /// Takes the memory of so many planes of whole rows.
    fn hold_planes(&self, planes: usize) -> Result<Held> {
        let rows = self.region.rows() as u128;
        let words = self.sweep_width() as u128;
        let bytes = if words < u32::MAX.into() {
            planes as u128 * rows * (words + 1) * 8
        } else {
            u128::MAX
        };
        self.budget.hold(bytes, WHAT)
    }

    fn empty_grid(&self) -> Result<BitGrid> {
        BitGrid::new(self.region.rows() as usize, self.region.cols() as usize)
    }

    /// Whether a tally must remember squares, because several poses could count one twice.
    fn shares_squares(&self, tally: Option<&Tally>) -> bool {
        tally.is_some_and(|tally| tally.unit == Unit::Squares) && self.rules.end_poses().count() > 1
    }
}

fn narrowed(horizon: u128) -> u64 {
    horizon.try_into().unwrap_or(u64::MAX)
}
