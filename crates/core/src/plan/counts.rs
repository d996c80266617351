//! From a count as it is asked to the questions that methods answer.

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::planner::{Engine, Found, Planner};
use super::questions::{AllRoutes, BestRoutes, Solve, Walks};
use crate::engine::count::pruner::{ANY_LENGTH, Pruner, cone};
use crate::engine::count::window::WindowCount;
use crate::engine::count::{Routes, list, region, shortest};
use crate::engine::outcome::Solved;
use crate::engine::{NoRoute, proof};
use crate::error::{Result, bad_input};
use crate::in_ring;
use crate::math::ring::Ring;
use crate::math::square::Square;
use crate::model::goal::Goal;
use crate::model::route::Route;
use crate::rules::features::Features;
use crate::rules::problem::Problem;

/// The work spent on proving that there is no route, once counting has met a limit.
const PROOF_EFFORT: u64 = 500_000_000;
/// The work spent on explaining a count of 0.
const REASON_EFFORT: u64 = 2_000_000;
/// One count for many goals is shared if it takes less than this for each.
const SHARED_WORK: u128 = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    pub routes: BigUint,
    /// Why there is no route at all, where that has been proved.
    pub reason: Option<NoRoute>,
}

impl Count {
    fn of(routes: BigUint) -> Self {
        Self {
            routes,
            reason: None,
        }
    }

    fn none(reason: NoRoute) -> Self {
        Self {
            routes: BigUint::ZERO,
            reason: Some(reason),
        }
    }
}

impl Planner<'_> {
    /// One count. One that is out of reach is still 0 if no route exists.
    pub fn count(
        &mut self,
        problem: &Problem,
        goal: &Goal,
        routes: Routes,
        modulus: Option<u64>,
    ) -> Result<Found<Count>> {
        let problem = &region::bounded(problem, goal.square());
        let counted = match routes {
            Routes::Shortest => return self.count_best(problem, goal, modulus),
            Routes::All => self.all_routes(problem, vec![goal.clone()], modulus),
            Routes::Length(length) => self.walks(problem, goal, vec![length], modulus),
        };
        let error = match counted {
            Ok(found) => return Ok(found.map(|counts| Count::of(counts.into_iter().sum()))),
            Err(error) if error.is_survivable() && *goal != Goal::Anywhere => error,
            Err(error) => return Err(error),
        };
        let budget = self.budget;
        let Some(solved) = budget.attempt(PROOF_EFFORT, || self.least_cost(problem, goal))? else {
            return Err(error);
        };
        let is_priced = problem.game.has_any(Features::PRICES);
        let reason = match (&solved.value, routes) {
            (Err(reason), _) => *reason,
            (Ok(best), Routes::Length(length)) if length < best.moves && !is_priced => {
                NoRoute::TooFar { fewest: best.moves }
            }
            _ => return Err(error),
        };
        Ok(solved.with(Count::none(reason)))
    }

    /// A quick proof that a goal has no route, to explain a count of 0.
    pub fn reason_for_none(&mut self, problem: &Problem, goal: &Goal) -> Result<Option<NoRoute>> {
        let Some(goal) = goal
            .square()
            .filter(|_| problem.features() == Features::PLAIN)
        else {
            return Ok(None);
        };
        let prove = || proof::by_invariant(problem, goal, self.budget);
        Ok(self.budget.attempt(REASON_EFFORT, prove)?.flatten())
    }

    pub fn least_cost(&mut self, problem: &Problem, goal: &Goal) -> Result<Found<Solved>> {
        self.answer(&Solve {
            problem: problem.clone(),
            goal: goal.clone(),
            keeps_route: false,
        })
    }

    fn count_best(
        &mut self,
        problem: &Problem,
        goal: &Goal,
        modulus: Option<u64>,
    ) -> Result<Found<Count>> {
        let solved = self.least_cost(problem, goal)?;
        let least = match &solved.value {
            Ok(best) => best.cost,
            Err(reason) => return Ok(solved.with(Count::none(*reason))),
        };
        let asked = BestRoutes {
            problem: problem.clone(),
            goal: goal.clone(),
            least,
            modulus,
        };
        Ok(self.answer(&asked)?.map(Count::of))
    }

    fn walks(
        &mut self,
        problem: &Problem,
        goal: &Goal,
        lengths: Vec<u128>,
        modulus: Option<u64>,
    ) -> Result<Found<Vec<BigUint>>> {
        let problem = region::bounded(problem, goal.square());
        self.answer(&Walks {
            problem,
            goal: goal.clone(),
            lengths,
            modulus,
        })
    }

    /// Goals that lie behind the moves have no routes, and go to no method.
    pub(super) fn all_routes(
        &mut self,
        problem: &Problem,
        goals: Vec<Goal>,
        modulus: Option<u64>,
    ) -> Result<Found<Vec<BigUint>>> {
        let cone = cone(problem.table());
        // Floor that crumbles can make the routes of any piece finitely many. The graph tells.
        if cone.is_none() && !problem.game.has_any(Features::CRUMBLING) {
            bad_input!(
                "counting all routes needs moves that all advance in some direction; \
                 give `shortest` or `length`, or fewer `directions`"
            );
        }
        let may_lie_anywhere = problem
            .features()
            .intersects(Features::DISPLACING | Features::MANY_STARTS);
        let start = problem.start().square();
        let in_cone = |goal: Square| cone.is_none_or(|cone| cone.contains(goal - start));
        let is_ahead = |goal: &Goal| may_lie_anywhere || goal.square().is_none_or(in_cone);
        let ahead: Vec<Goal> = goals
            .iter()
            .filter(|goal| is_ahead(goal))
            .cloned()
            .collect();
        let found = match ahead.is_empty() {
            true => Found::new(
                Vec::new(),
                "arithmetic",
                "the goal is out of the moves' reach",
            ),
            false => self.answer(&AllRoutes {
                problem: problem.clone(),
                goals: ahead,
                modulus,
            })?,
        };
        Ok(found.map(|counts| {
            let mut counts = counts.into_iter();
            let count = |goal| {
                is_ahead(goal)
                    .then(|| counts.next())
                    .flatten()
                    .unwrap_or_default()
            };
            goals.iter().map(count).collect()
        }))
    }

    /// Many counts of one sort on one problem, with the work shared where that pays.
    pub fn count_each(
        &mut self,
        problem: &Problem,
        asked: &[(Goal, Routes)],
        modulus: Option<u64>,
    ) -> Result<Vec<BigUint>> {
        let budget = self.budget;
        let shared = match asked {
            [] | [_] => None,
            _ => budget.attempt(u64::MAX, || self.shared_counts(problem, asked, modulus))?,
        };
        let mut shared = shared.unwrap_or_default().into_iter();
        let count = |(goal, routes): &(Goal, Routes)| match shared.next().flatten() {
            Some(count) => Ok(count),
            None => Ok(self.count(problem, goal, *routes, modulus)?.value.routes),
        };
        asked.iter().map(count).collect()
    }

    fn shared_counts(
        &mut self,
        problem: &Problem,
        asked: &[(Goal, Routes)],
        modulus: Option<u64>,
    ) -> Result<Vec<Option<BigUint>>> {
        let goals: Vec<Goal> = asked.iter().map(|(goal, _)| goal.clone()).collect();
        if asked[0].1 == Routes::All {
            let counts = self.all_routes(problem, goals, modulus)?.value;
            return Ok(counts.into_iter().map(Some).collect());
        }
        if asked[0].1 == Routes::Shortest {
            let nearby = self.shortest_nearby(problem, &goals, modulus)?;
            return Ok(goals
                .iter()
                .map(|goal| nearby.get(&goal.square()?).cloned())
                .collect());
        }
        let mut wide_goals = goals.iter().filter(|goal| goal.square().is_none());
        let wide_goal = wide_goals.next().unwrap_or(&Goal::Anywhere);
        // The shared window counts to single squares, or to anywhere.
        let is_region = matches!(wide_goal, Goal::Among(_));
        if wide_goals.any(|goal| goal != wide_goal)
            || is_region && goals.iter().any(|goal| goal != wide_goal)
        {
            return Ok(Vec::new());
        }
        let reading = |(goal, routes): &(Goal, Routes)| match routes {
            Routes::Length(length) => (*length, goal.square()),
            _ => (0, None),
        };
        let known = self.walks_to_each(
            problem,
            wide_goal,
            asked.iter().map(reading).collect(),
            modulus,
        )?;
        Ok(asked
            .iter()
            .map(|one| known.get(&reading(one)).cloned())
            .collect())
    }

    /// The routes of each length to the square beside it. `wide_goal` stands for a missing square.
    fn walks_to_each(
        &mut self,
        problem: &Problem,
        wide_goal: &Goal,
        mut readings: Vec<(u128, Option<Square>)>,
        modulus: Option<u64>,
    ) -> Result<FxHashMap<(u128, Option<Square>), BigUint>> {
        readings.sort_unstable_by_key(|&(length, goal)| (goal, length));
        let goals = readings.chunk_by(|a, b| a.1 == b.1).count() as u128;
        let longest = readings.iter().map(|reading| reading.0).max().unwrap_or(0);
        let anywhere = Pruner::new(problem, None);
        let window =
            (goals > 1 && self.may_share(problem)).then(|| WindowCount::new(&anywhere, longest));
        let mut counts = Vec::new();
        if let Some(window) = window
            .flatten()
            .filter(|window| window.work() < goals * SHARED_WORK)
        {
            readings.sort_unstable();
            counts = in_ring!(modulus, |ring| {
                ring.counts(window.read(ring, readings.iter().copied(), self.budget)?)
            });
        } else {
            for same in readings.chunk_by(|a, b| a.1 == b.1) {
                let goal = same[0].1.map_or_else(|| wide_goal.clone(), Goal::Square);
                let lengths = same.iter().map(|reading| reading.0).collect();
                counts.extend(self.walks(problem, &goal, lengths, modulus)?.value);
            }
        }
        Ok(readings.into_iter().zip(counts).collect())
    }

    /// The shortest routes to those of many goals that one small search finds.
    fn shortest_nearby(
        &self,
        problem: &Problem,
        goals: &[Goal],
        modulus: Option<u64>,
    ) -> Result<FxHashMap<Square, BigUint>> {
        let goals: Vec<Square> = goals.iter().filter_map(Goal::square).collect();
        let horizon = super::estimates::horizon_of(problem, &goals);
        let moves = problem.table().moves.len() as u128;
        let work = problem.window(horizon).area().saturating_mul(60 * moves);
        if !self.may_share(problem)
            || problem.table().has_rides()
            || work > goals.len() as u128 * SHARED_WORK
        {
            return Ok(FxHashMap::default());
        }
        let anywhere = Pruner::new(problem, None);
        in_ring!(modulus, |ring| {
            let counts = shortest::to_each(ring, &anywhere, &goals, horizon, self.budget)?;
            Ok(counts
                .into_iter()
                .map(|(goal, count)| (goal, ring.count(count)))
                .collect())
        })
    }

    /// Work is shared only among the plainest problems.
    fn may_share(&self, problem: &Problem) -> bool {
        self.engine == Engine::Auto && problem.features() == Features::PLAIN
    }

    /// The first `wanted` routes, in the order of the piece's moves.
    pub fn list(
        &mut self,
        problem: &Problem,
        goal: &Goal,
        routes: Routes,
        wanted: usize,
    ) -> Result<Vec<Route>> {
        if wanted.is_zero() {
            return Ok(Vec::new());
        }
        let problem = &region::bounded(problem, goal.square());
        let pruner = Pruner::toward(problem, goal);
        match routes {
            Routes::All => list::first_routes(&pruner, ANY_LENGTH, wanted, self.budget),
            Routes::Length(length) => list::first_routes(&pruner, length, wanted, self.budget),
            Routes::Shortest => match self.least_cost(problem, goal)?.value {
                Ok(best) => list::first_shortest(&pruner, best.cost, wanted, self.budget),
                Err(_) => Ok(Vec::new()),
            },
        }
    }
}
