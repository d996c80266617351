//! Picks the counting method for a question, and says why.

use std::cell::Cell;

use num_traits::Zero;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::engine::count::binomial::Binomial;
use crate::engine::count::effort::{MAX_DIGITS, is_feasible, rounded};
use crate::engine::count::funnel::{ANY_LENGTH, Funnel, cone};
use crate::engine::count::generating::Generating;
use crate::engine::count::operator::jump_work;
use crate::engine::count::rays::Rays;
use crate::engine::count::ring::Ring;
use crate::engine::count::spread::Spread;
use crate::engine::count::transfer::{Transfer, uniform_axes};
use crate::engine::count::wavefront::Wavefront;
use crate::engine::count::{region, shortest, slack};
use crate::error::{Error, Result, bad_input};
use crate::model::cone::Cone;
use crate::model::problem::Problem;
use crate::model::square::{Rect, Square};

/// Up to this many states, the graph of every move is the fastest way to count by length.
const FEW_STATES: u128 = 256;

/// The work spent on finding that walls leave only a few states of a large window.
const GRAPH_EFFORT: u64 = 100_000_000;

/// One count for many goals is shared if it takes less than this for each.
const SHARED_WORK: u128 = 2_000_000;

/// A method's name, and why it serves.
pub type Method = (&'static str, &'static str);

const NO_NEED: Method = ("arithmetic", "the goal is out of the moves' reach");
const GENERATING: Method = ("generating-function", "the poses form simple cycles, and no edge or obstacle is in reach");
const BINOMIAL: Method = ("binomial", "routes mix just two steps, and no edge is in reach");
const WAVEFRONT: Method = ("wavefront", "the moves that matter are one-way, so one sweep counts every route");
const STRIP: Method = ("recurrence", "one-way routes keep to a thin strip, which is crossed in jumps");
const WINDOW: Method = ("window", "there are too many states for a recurrence to pay, so counts spread move by move");
const GRAPH: Method = ("graph", "the states are few, or need telling apart one by one");

pub struct Counter<'a, R> {
    ring: &'a R,
    budget: &'a Budget,
    /// The last one used.
    pub method: Cell<Method>,
}

/// The cone of the moves, which must be one-way for all routes to be counted.
pub fn one_way_cone(problem: &Problem) -> Result<Cone> {
    let Some(cone) = cone(problem.rules()) else {
        bad_input!(
            "counting all routes needs moves that all advance in some direction; \
             give `shortest` or `length`, or fewer `directions`"
        );
    };
    Ok(cone)
}

impl<'a, R: Ring> Counter<'a, R> {
    pub fn new(ring: &'a R, budget: &'a Budget) -> Self {
        Self { ring, budget, method: Cell::new(NO_NEED) }
    }

    /// All the routes of a one-way piece, to each goal.
    pub fn all(&self, problem: &Problem, goals: &[Square]) -> Result<Vec<R::Value>> {
        let cone = one_way_cone(problem)?;
        let is_ahead = |goal: Square| problem.splits() || cone.contains(goal - problem.start.square());
        let ahead: Vec<Square> = goals.iter().copied().filter(|&goal| is_ahead(goal)).collect();
        let mut counts = if ahead.is_empty() { Vec::new() } else { self.ahead(problem, &ahead, cone)? }.into_iter();
        Ok(goals.iter().map(|&goal| is_ahead(goal).then(|| counts.next()).flatten().unwrap_or_default()).collect())
    }

    fn ahead(&self, problem: &Problem, goals: &[Square], cone: Cone) -> Result<Vec<R::Value>> {
        let (ring, budget, start) = (self.ring, self.budget, problem.start.square());
        let between = |goal: Square| region::between(start, goal, cone);
        let whole = goals.iter().map(|&goal| between(goal)).fold(Rect::at(start), Rect::union);
        if region::is_clear(problem, whole)
            && let Some(generating) = Generating::new(problem.rules())
        {
            self.method.set(GENERATING);
            return goals.iter().map(|&goal| Ok(ring.value(generating.routes(goal - start, budget)?))).collect();
        }
        let sweep = Wavefront::new(ring, problem, goals, cone, whole);
        let binomial = |goal: Square| Binomial::new(problem, goal, between(goal), ring.modulus(), budget);
        let sweep_work = sweep.as_ref().map_or(u128::MAX, Wavefront::work);
        if self.binomials_pay(goals.iter().map(|&goal| binomial(goal)), sweep_work)? {
            self.method.set(BINOMIAL);
            return goals.iter().filter_map(|&goal| binomial(goal)).map(|one| one.routes(ring, budget)).collect();
        }
        match sweep {
            Some(_) if goals.len() > 1 && !is_feasible(sweep_work, budget) => {
                goals.iter().map(|&goal| Ok(self.ahead(problem, &[goal], cone)?.remove(0))).collect()
            }
            Some(sweep) => {
                self.method.set(if sweep.jumps() { STRIP } else { WAVEFRONT });
                let moves = cone.forward().dot(goals[0] - start).unsigned_abs();
                sweep.routes(ring, budget).map_err(|error| self.sized(error, sweep_work, problem, moves))
            }
            None => {
                self.method.set(GRAPH);
                let graph = |goal| {
                    Transfer::new(&Funnel::new(&region::bounded(problem, Some(goal)), Some(goal)), ANY_LENGTH, budget)
                };
                goals.iter().map(|&goal| graph(goal)?.all(ring, budget)).collect()
            }
        }
    }

    fn binomials_pay(&self, binomials: impl Iterator<Item = Option<Binomial>>, sweep_work: u128) -> Result<bool> {
        let (mut work, mut bits) = (0_u128, 0.0_f64);
        for binomial in binomials {
            let Some(binomial) = binomial else { return Ok(false) };
            (work, bits) = (work.saturating_add(binomial.work()), bits.max(binomial.bits()));
            self.budget.spend(1000 + binomial.stops() as u64 * 50)?;
        }
        let addition = if self.ring.modulus().is_some() { 1 } else { 20 + bits as u128 / 64 };
        Ok(work <= sweep_work.saturating_mul(addition))
    }

    /// Adds the size of an exact count to the refusal of hopeless work.
    fn sized(&self, error: Error, work: u128, problem: &Problem, moves: u128) -> Error {
        let rules = problem.rules();
        let choices = (0..rules.poses.len()).map(|pose| rules.moves_from(pose).len()).fold(2, usize::max);
        let digits = moves as f64 * (choices as f64).log10();
        if self.ring.modulus().is_some() || digits <= MAX_DIGITS || is_feasible(work, self.budget) {
            return error;
        }
        let digits = rounded(digits);
        error.and(format_args!("without a `modulus`, the count may also run to some {digits} digits"))
    }

    /// The routes of each of some lengths, which must not fall.
    fn by_length(&self, problem: &Problem, goal: Option<Square>, lengths: &[u128]) -> Result<Vec<R::Value>> {
        let problem = &region::bounded(problem, goal);
        let (ring, budget, funnel) = (self.ring, self.budget, Funnel::new(problem, goal));
        let Some(&most) = lengths.last().filter(|&&most| funnel.fewest_moves() <= most) else {
            return Ok(vec![R::Value::zero(); lengths.len()]);
        };
        if let (Some(goal), [_]) = (goal, lengths)
            && let Some(tight) = slack::one_way(problem, goal, most)
        {
            return self.all(&tight, &[goal]);
        }
        let on_graph = |graph: Transfer| {
            self.method.set(GRAPH);
            graph.by_length(ring, lengths, budget)
        };
        let by_window = |states: u128, work: u128, count: &dyn Fn() -> Result<Vec<R::Value>>| {
            let jumps = jump_work(ring, states, states.saturating_mul(8)).saturating_mul(lengths.len() as u128);
            let (window_fits, is_small) = (budget.fits(states.saturating_mul(32)), states <= FEW_STATES);
            if is_small || jumps < work && is_feasible(jumps, budget) {
                return on_graph(Transfer::new(&funnel, most, budget)?);
            } else if !(window_fits && is_feasible(work, budget))
                && let Some(graph) = self.small_graph(&funnel, most)?
            {
                return on_graph(graph).map_err(|error| self.sized(error, work.min(jumps), problem, most));
            }
            self.method.set(WINDOW);
            count().map_err(|error| self.sized(error, work, problem, most))
        };
        let collapses = match goal {
            None => uniform_axes(problem, most) != [false; 2],
            Some(_) => problem.rules().has_rides() && most <= 2,
        };
        if let Some(spread) = Spread::new(&funnel, most).filter(|_| !collapses) {
            by_window(spread.states(), spread.work(), &|| spread.by_length(ring, lengths, budget))
        } else if let Some(rays) = Rays::new(&funnel, most).filter(|_| !collapses) {
            by_window(rays.states(), rays.work(), &|| rays.by_length(ring, lengths, budget))
        } else {
            on_graph(Transfer::new(&funnel, most, budget)?)
        }
    }

    fn small_graph(&self, funnel: &Funnel, most: u128) -> Result<Option<Transfer>> {
        self.budget.attempt(GRAPH_EFFORT, || Transfer::new(funnel, most, self.budget))
    }

    /// The routes of the fewest moves, which are `moves`.
    pub fn shortest(&self, problem: &Problem, goal: Square, moves: u128) -> Result<R::Value> {
        let window = problem.window(moves);
        // Counting by length visits a square at every move; a search visits it once, but tries each landing of a ride.
        let rides_are_longer = moves / 16 < window.rows().max(window.cols()) as u128;
        if problem.rules().has_rides()
            && !problem.is_dynamic()
            && rides_are_longer
            && (moves <= 2 || !problem.has_overlaps())
            || slack::one_way(problem, goal, moves).is_some()
        {
            return Ok(self.by_length(problem, Some(goal), &[moves])?.remove(0));
        }
        self.method.set(GRAPH);
        shortest::within(self.ring, problem, goal, moves, self.budget)
    }

    /// The routes of each length to the goal beside it.
    pub fn by_length_and_goal(&self, problem: &Problem, asked: &[(u128, Option<Square>)]) -> Result<Vec<R::Value>> {
        let mut readings = asked.to_vec();
        readings.sort_unstable_by_key(|&(length, goal)| (goal, length));
        let by_goal = || readings.chunk_by(|a, b| a.1 == b.1);
        let (anywhere, most) = (Funnel::new(problem, None), asked.iter().map(|reading| reading.0).max().unwrap_or(0));
        let goals = by_goal().count() as u128;
        let shared = Spread::new(&anywhere, most).filter(|spread| goals > 1 && spread.work() < goals * SHARED_WORK);
        let mut counts = Vec::new();
        if let Some(spread) = shared {
            self.method.set(WINDOW);
            readings.sort_unstable();
            counts = spread.read(self.ring, readings.iter().copied(), self.budget)?;
        } else {
            for same in by_goal() {
                let lengths: Vec<u128> = same.iter().map(|reading| reading.0).collect();
                counts.extend(self.by_length(problem, same[0].1, &lengths)?);
            }
        }
        let known: FxHashMap<_, _> = readings.into_iter().zip(counts).collect();
        Ok(asked.iter().map(|reading| known[reading].clone()).collect())
    }

    /// The shortest routes to those of many goals that one small search finds.
    pub fn shortest_nearby(&self, problem: &Problem, goals: &[Square]) -> Result<FxHashMap<Square, R::Value>> {
        let distances = goals.iter().map(|&goal| (goal - problem.start.square()).size() as u128);
        let most = distances.max().unwrap_or(0) * 2 + 8;
        let work = problem.window(most).area().saturating_mul(60 * problem.rules().moves.len() as u128);
        if goals.len() == 1 || problem.rules().has_rides() || work > goals.len() as u128 * SHARED_WORK {
            return Ok(FxHashMap::default());
        }
        self.method.set(GRAPH);
        shortest::to_each(self.ring, &Funnel::new(problem, None), goals, most, self.budget)
    }
}
