//! Counts the routes of the least cost.
//!
//! With no prices it goes front by front: the routes to a position are the sum over the moves from
//! the front before. With prices, a move is tight if it costs just the difference between the least
//! costs of its ends, and the cheapest routes are the routes that make only tight moves.

use num_traits::Zero;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effort::Weight;
use super::pruner::{ANY_LENGTH, Pruner};
use super::transfer::{FoundMoves, Transfer};
use crate::budget::{Budget, filled, reserve, work};
use crate::engine::graph::explorer::{CheapestFirst, Explorer, Finish, Guide, Link, Visit};
use crate::error::{Cause, Error, Result};
use crate::math::ring::Ring;
use crate::math::square::Square;
use crate::rules::features::Features;
use crate::rules::position::Position;

/// A route of some length passes through as many states, and each takes at least this much.
const BYTES_PER_STATE: u128 = 16;
const STATES: &str = "the search of every state";

/// The refusal for a cheapest route that can go round a cycle for nothing.
pub fn free_cycle() -> Error {
    Error::new(
        Cause::Infinite,
        "cost: a cycle of moves costs 0, so the cheapest routes are infinitely many; give its moves a price, or give `length`",
    )
}

/// The number of routes of the least cost, which is `least`. With no prices, an upper bound will do.
pub fn cheapest<R: Ring>(
    ring: &R,
    pruner: &Pruner,
    least: u128,
    budget: &Budget,
) -> Result<R::Value> {
    if pruner.problem.game.has_any(Features::PRICES) {
        let (_, tight) = within_cost(pruner, least, budget)?;
        let routes = Transfer::of(tight, budget)?.all_if_finite(ring, budget)?;
        // Only free moves can make a cycle of tight ones.
        return routes.ok_or_else(free_cycle);
    }
    if least != ANY_LENGTH {
        budget.check_room(least.saturating_mul(BYTES_PER_STATE), STATES)?;
    }
    let mut finish = None;
    let mut routes = R::Value::zero();
    by_fronts(ring, pruner, least, budget, |search, counts| {
        let finish = finish.get_or_insert_with(|| Finish::new(search, &pruner.ends));
        let mut has_arrived = false;
        for end in finish.among(search, search.frontier()) {
            ring.add(&mut routes, &counts[end - search.frontier().start]);
            has_arrived = true;
        }
        has_arrived
    })?;
    Ok(routes)
}

/// The number of shortest routes to each goal that is within `most` moves.
pub fn to_each<R: Ring>(
    ring: &R,
    pruner: &Pruner,
    goals: &[Square],
    most: u128,
    budget: &Budget,
) -> Result<FxHashMap<Square, R::Value>> {
    let mut waiting: FxHashSet<Square> = goals.iter().copied().collect();
    let mut routes = FxHashMap::default();
    by_fronts(ring, pruner, most, budget, |search, counts| {
        let mut reached = Vec::new();
        for (number, count) in search.frontier().zip(counts) {
            let square = search.problem.game.resting_square(&search.position(number));
            if let Some(goal) = square.filter(|square| waiting.contains(square)) {
                ring.add(routes.entry(goal).or_default(), count);
                reached.push(goal);
            }
        }
        for goal in reached {
            waiting.remove(&goal);
        }
        waiting.is_empty()
    })?;
    Ok(routes)
}

/// Shows `is_last` the search at each front, with the shortest routes to each position of it.
fn by_fronts<R: Ring>(
    ring: &R,
    pruner: &Pruner,
    most: u128,
    budget: &Budget,
    mut is_last: impl FnMut(&Explorer, &[R::Value]) -> bool,
) -> Result<()> {
    let problem = pruner.problem;
    let mut search = Explorer::new(problem, problem.window(most), budget)?;
    let mut counts = filled(ring.one(), search.len())?;
    loop {
        let frontier = search.frontier();
        let left = most - u128::from(search.depth());
        if is_last(&search, &counts) || frontier.is_empty() || left == 0 {
            return Ok(());
        }
        let weight = Weight::of(ring, [&counts[..]]);
        weight.check(2, 0, budget)?;
        let mut further = Vec::new();
        let guide = |from: &Position, visit: Visit| pruner.guide(from, left, budget, visit);
        let guide = pruner.is_useful().then_some::<Guide>(&guide);
        search.advance_hearing(guide, budget, |links| {
            reserve(&mut further, links.len(), "counting", budget)?;
            for link in links {
                let Some(to) = (link.to as usize).checked_sub(frontier.end) else {
                    continue;
                };
                if to == further.len() {
                    further.push(R::Value::zero());
                }
                ring.add(
                    &mut further[to],
                    &counts[link.from as usize - frontier.start],
                );
            }
            budget.spend(weight.addition() * links.len() as u64)
        })?;
        counts = further;
    }
}

/// The least cost of each position that a route of cost `least` may pass, and the tight moves
/// between them. No route may cost less.
pub(super) fn within_cost<'a>(
    pruner: &Pruner<'a>,
    least: u128,
    budget: &Budget,
) -> Result<(CheapestFirst<'a>, FoundMoves)> {
    let problem = pruner.problem;
    budget.check_room(
        pruner.fewest_moves().saturating_mul(BYTES_PER_STATE),
        STATES,
    )?;
    let window = problem.window(problem.moves_within(least).saturating_add(1));
    let mut cheapest = CheapestFirst::new(problem, window, budget)?;
    let mut finish = Finish::new(&cheapest.search, &pruner.ends);
    let mut moves = FoundMoves::new(cheapest.search.len(), budget);
    let mut links = Vec::new();
    while let Some((number, best)) = cheapest.settle()
        && let Some(left) = least.checked_sub(best.cost.into())
    {
        let settled = number as usize;
        if finish.is_at(&cheapest.search, settled) {
            moves.add_end(settled, budget)?;
        }
        let moves_left = problem.moves_within(left);
        if moves_left == 0 {
            continue;
        }
        let guide = |from: &Position, visit: Visit| pruner.guide(from, moves_left, budget, visit);
        let guide = pruner.is_useful().then_some::<Guide>(&guide);
        let followed = cheapest.follow(number, guide, budget)?;
        reserve(&mut links, followed.len(), "the list of every move", budget)?;
        links.extend(followed.iter().filter(|link| u128::from(link.cost) <= left));
    }
    moves.extend_to(cheapest.search.len(), 0, budget)?;
    for link @ Link { from, to, cost } in links {
        budget.spend(work::SCAN)?;
        if cheapest.cost(from as usize) + cost == cheapest.cost(to as usize) {
            moves.add(link)?;
        }
    }
    Ok((cheapest, moves))
}
