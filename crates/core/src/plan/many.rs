//! Many questions about one problem, answered by one search where that is cheaper.

use num_bigint::BigUint;

use super::estimates;
use super::planner::{Engine, Found, Planner};
use super::questions::{Detail, Reach, Survey};
use crate::budget::work;
use crate::engine::huge::quadtree::LeafSize;
use crate::engine::riders::open::Lines;
use crate::engine::tally::DistanceGrid;
use crate::engine::{Span, Unit};
use crate::error::{Error, Result};
use crate::math::square::Square;
use crate::model::goal::Goal;
use crate::rules::features::Features;
use crate::rules::problem::{Problem, Starts};

/// Up to this many goals are each sought on their own.
const FEW_GOALS: usize = 8;
/// With a warm cache, so many queries cost about as much as the first.
const QUERIES_PER_COLD_ONE: u128 = 8;

impl Planner<'_> {
    /// The least cost to each square of a span. For a length, 0 on each square where a walk ends.
    pub fn distances(&mut self, problem: &Problem, span: Span) -> Result<Found<DistanceGrid>> {
        let reach = Reach {
            problem: problem.clone(),
            span,
            unit: Unit::Squares,
        };
        let mut found = self.answer(&Survey {
            reach,
            keeps: Detail::Distances,
        })?;
        let grid = found.value.field.take();
        Ok(found.with(grid.ok_or_else(|| Error::bug("the distances were lost"))?))
    }

    /// The reach of each span. The spans are all of one sort.
    pub fn reach_each(
        &mut self,
        problem: &Problem,
        spans: &[Span],
        unit: Unit,
    ) -> Result<Vec<BigUint>> {
        let horizon = spans.iter().map(|span| span.horizon()).max().unwrap_or(0);
        let is_by_distance = matches!(spans.first(), Some(Span::Within(_) | Span::Distance(_)));
        let reach = |span| Reach {
            problem: problem.clone(),
            span,
            unit,
        };
        let mut totals = None;
        if is_by_distance && self.shares_search(problem, horizon, spans.len()) {
            let survey = Survey {
                reach: reach(Span::Within(horizon)),
                keeps: Detail::Series,
            };
            totals = self.answer(&survey)?.value.series.map(running_totals);
        }
        let count = |&span: &Span| {
            self.budget.spend(work::BIG_NUMBER_STEP)?;
            Ok(match (&totals, span) {
                (Some(totals), Span::Distance(moves @ 1..)) => {
                    (total_at(totals, moves) - total_at(totals, moves - 1)).into()
                }
                (Some(totals), span) => total_at(totals, span.horizon()).into(),
                (None, span) => self.answer(&reach(span))?.value,
            })
        };
        spans.iter().map(count).collect()
    }

    /// The least cost to each goal, or `None` where there is no route.
    pub fn least_cost_each(
        &mut self,
        problem: &Problem,
        goals: &[Goal],
    ) -> Result<Vec<Option<u128>>> {
        // One search finds the goals that are as near as they look; each other one gets its own.
        let grid = if goals.len() > FEW_GOALS {
            self.shared_grid(problem, goals)?
        } else {
            None
        };
        let cost = |goal: &Goal| {
            if let Some(cost) = goal.square().and_then(|goal| grid.as_ref()?.get(goal)) {
                return Ok(Some(cost.into()));
            }
            self.budget.spend(work::SET_UP)?;
            Ok(self
                .least_cost(problem, goal)?
                .value
                .ok()
                .map(|best| best.cost))
        };
        goals.iter().map(cost).collect()
    }

    fn shared_grid(&mut self, problem: &Problem, goals: &[Goal]) -> Result<Option<DistanceGrid>> {
        let squares: Vec<Square> = goals.iter().filter_map(Goal::square).collect();
        let horizon = estimates::horizon_of(problem, &squares);
        let is_shared = !matches!(problem.starts(), Starts::Played(_))
            && self.shares_search(problem, horizon, squares.len())
            && self
                .budget
                .fits(DistanceGrid::bytes(problem.window(horizon)).saturating_mul(2));
        is_shared
            .then(|| Ok(self.distances(problem, Span::Within(horizon))?.value))
            .transpose()
    }

    /// Whether one search of all within `horizon` moves is cheaper than so many queries.
    fn shares_search(&self, problem: &Problem, horizon: u128, queries: usize) -> bool {
        let window = problem.window(horizon);
        let cold_queries = 1 + queries as u128 / QUERIES_PER_COLD_ONE;
        let leaf_size = || {
            let is_supported = estimates::QUADTREE_FEATURES.contains(problem.features());
            is_supported.then(|| LeafSize::of(problem))?
        };
        let is_cheaper = |leaf_size| {
            let apart =
                estimates::quadtree(problem, leaf_size, window, 0).saturating_mul(cold_queries);
            estimates::flood(problem, window, horizon) < apart
        };
        self.engine == Engine::Auto
            && queries > 1
            && !problem
                .game
                .has_any(Features::PRICES | Features::LONG_LEAPS)
            && Lines::of(problem).is_none()
            && estimates::may_flood(self, problem, window)
            && leaf_size().is_none_or(is_cheaper)
    }
}

fn running_totals(mut series: Vec<u64>) -> Vec<u64> {
    for index in 1..series.len() {
        series[index] += series[index - 1];
    }
    series
}

fn total_at(totals: &[u64], moves: u128) -> u64 {
    let total = usize::try_from(moves)
        .ok()
        .and_then(|moves| totals.get(moves));
    total.or(totals.last()).copied().unwrap_or(0)
}
