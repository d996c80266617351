//! Many counts on one problem, as a table asks for them.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::engine::count::pruner::Pruner;
use crate::engine::count::window::WindowCount;
use crate::engine::count::{Routes, shortest};
use crate::error::Result;
use crate::in_ring;
use crate::math::ring::Ring;
use crate::math::square::Square;
use crate::model::goal::Goal;
use crate::plan::estimates;
use crate::plan::planner::{Engine, Planner};
use crate::rules::features::Features;
use crate::rules::problem::Problem;

/// One count for many goals is shared if it takes less than this for each.
const SHARED_WORK: u128 = 2_000_000;

impl Planner<'_> {
    /// Many counts of one sort on one problem, with the work shared where that pays.
    pub fn count_each(
        &mut self,
        problem: &Problem,
        asked: &[(Goal, Routes)],
        modulus: Option<u64>,
    ) -> Result<Vec<BigUint>> {
        super::check_countable(problem)?;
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
        let horizon = estimates::horizon_of(problem, &goals);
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
}
