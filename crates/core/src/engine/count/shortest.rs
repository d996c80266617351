//! Counts shortest routes level by level: those to a position are the sum over the moves from the level before.

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effort::Weight;
use super::pruner::{ANY_LENGTH, Pruner};
use crate::budget::Budget;
use crate::engine::explorer::Explorer;
use crate::error::Result;
use crate::math::ring::{Exact, Ring};
use crate::math::square::Square;
use crate::rules::problem::Problem;

/// The exact number of shortest routes. The board must be finite.
pub fn on_graph(problem: &Problem, goal: Square, budget: &Budget) -> Result<BigUint> {
    within(&Exact, problem, goal, ANY_LENGTH, budget).map(|routes| Exact.count(routes))
}

/// The number of shortest routes, if they have at most `most` moves.
pub fn within<R: Ring>(
    ring: &R,
    problem: &Problem,
    goal: Square,
    most: u128,
    budget: &Budget,
) -> Result<R::Value> {
    if most != ANY_LENGTH {
        budget.hold(most.saturating_mul(16), "the search of every state")?;
    }
    Ok(to_each(
        ring,
        &Pruner::new(problem, Some(goal)),
        &[goal],
        most,
        budget,
    )?
    .remove(&goal)
    .unwrap_or_default())
}

/// The number of shortest routes to each goal that is within `most` moves.
pub fn to_each<R: Ring>(
    ring: &R,
    pruner: &Pruner,
    goals: &[Square],
    most: u128,
    budget: &Budget,
) -> Result<FxHashMap<Square, R::Value>> {
    let problem = pruner.problem;
    let mut search = Explorer::new(problem, problem.window(most), budget)?;
    let mut counts = vec![ring.one(); search.len()];
    let (mut waiting, mut routes) = (
        FxHashSet::from_iter(goals.iter().copied()),
        FxHashMap::default(),
    );
    loop {
        let (frontier, left) = (search.frontier(), most - u128::from(search.level()));
        let squares = frontier
            .clone()
            .map(|number| problem.game.resting_square(&search.position(number)));
        let arrived = squares
            .zip(&counts)
            .filter_map(|(square, count)| Some((*waiting.get(&square?)?, count)));
        for (goal, count) in Vec::from_iter(arrived) {
            ring.add(routes.entry(goal).or_default(), count);
            waiting.remove(&goal);
        }
        if waiting.is_empty() || frontier.is_empty() || left == 0 {
            return Ok(routes);
        }
        let weight = Weight::of(ring, [&counts[..]]);
        weight.check(2, 0, budget)?;
        let mut further = Vec::new();
        let add = |from: usize, to: usize| {
            let Some(to) = to.checked_sub(frontier.end) else {
                return Ok(());
            };
            if to == further.len() {
                further.push(R::Value::zero());
            }
            ring.add(&mut further[to], &counts[from - frontier.start]);
            budget.spend(weight.addition())
        };
        search.advance_with(budget, |position| pruner.admits(position, left - 1), add)?;
        counts = further;
    }
}
