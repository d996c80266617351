//! Counts shortest routes level by level: those to a position are the sum over the moves from the level before.

use num_bigint::BigUint;
use num_traits::Zero;

use super::effort::Weight;
use super::funnel::{ANY_LENGTH, Funnel};
use super::ring::{Exact, Ring};
use crate::budget::Budget;
use crate::engine::graph::Search;
use crate::error::Result;
use crate::model::problem::Problem;
use crate::model::square::Square;

/// The exact number of shortest routes. The board must be finite.
pub fn on_graph(problem: &Problem, goal: Square, budget: &Budget) -> Result<BigUint> {
    within(&Exact, problem, goal, ANY_LENGTH, budget).map(|routes| Exact.count(routes))
}

/// The number of shortest routes, if they have at most `most` moves.
pub fn within<R: Ring>(ring: &R, problem: &Problem, goal: Square, most: u128, budget: &Budget) -> Result<R::Value> {
    let funnel = Funnel::new(problem, Some(goal));
    if most != ANY_LENGTH {
        budget.hold(most.saturating_mul(16), "the search of every state")?;
    }
    let mut search = Search::new(problem, problem.window(most), budget)?;
    let mut counts = vec![ring.one(); search.len()];
    loop {
        let (frontier, left) = (search.frontier(), most - u128::from(search.level()));
        let arrived: Vec<usize> = frontier.clone().filter(|&number| search.arrives(number, goal)).collect();
        if !arrived.is_empty() || frontier.is_empty() || left == 0 {
            return Ok(ring.sum(arrived.iter().map(|number| &counts[number - frontier.start])));
        }
        let weight = Weight::of(ring, [&counts[..]]);
        weight.check(2, 0, budget)?;
        let mut further = Vec::new();
        let add = |from: usize, to: usize| {
            let Some(to) = to.checked_sub(frontier.end) else { return Ok(()) };
            if to == further.len() {
                further.push(R::Value::zero());
            }
            ring.add(&mut further[to], &counts[from - frontier.start]);
            budget.spend(weight.addition())
        };
        search.advance_with(budget, |position| funnel.admits(position, left - 1), add)?;
        counts = further;
    }
}
