//! The slow, obvious count that every other method is checked against.

use std::collections::HashMap;

use num_bigint::BigUint;
use num_traits::Zero;

use super::Routes;
use super::pruner::cone;
use crate::budget::Budget;
use crate::budget::work;
use crate::error::{Result, over_limit};
use crate::math::square::Square;
use crate::rules::features::Features;
use crate::rules::game::Exit;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

const BYTES_PER_POSITION: u128 = 8 * size_of::<(Position, BigUint)>() as u128;

/// Keeps the number of routes to each position, move after move.
pub fn routes(
    problem: &Problem,
    goal: Option<Square>,
    routes: Routes,
    budget: &Budget,
) -> Result<BigUint> {
    let arrives = |at: &Position| {
        problem
            .game
            .resting_square(at)
            .is_some_and(|square| goal.is_none_or(|goal| goal == square))
    };
    let cone = cone(problem.table()).filter(|_| !problem.game.has_any(Features::DISPLACING));
    let is_past = |at: &Position| {
        cone.zip(goal)
            .is_some_and(|(cone, goal)| !cone.contains(goal - at.square()))
    };
    let mut counts: HashMap<Position, BigUint> = problem
        .seeds()
        .map(|seed| (seed.canonical(), 1_u8.into()))
        .collect();
    let (mut first_seen, mut total) = (HashMap::new(), BigUint::ZERO);
    for moves in 0.. {
        counts.retain(|at, _| {
            *first_seen.entry(at.clone()).or_insert(moves) == moves || routes != Routes::Shortest
        });
        if !matches!(routes, Routes::Length(length) if length != moves) {
            total += counts
                .iter()
                .filter(|(at, _)| arrives(at))
                .map(|(_, count)| count)
                .sum::<BigUint>();
        }
        if counts.is_empty()
            || routes == Routes::Length(moves)
            || routes == Routes::Shortest && !total.is_zero()
        {
            break;
        } else if routes == Routes::All && moves >= first_seen.len() as u128 {
            over_limit!("a split lets a route go round for ever; give `length` or `shortest`");
        }
        let mut further: HashMap<Position, BigUint> = HashMap::new();
        for (from, count) in &counts {
            problem
                .game
                .successors(from, budget, |Exit { to: next, .. }| {
                    if !is_past(&next) {
                        *further.entry(next.canonical()).or_default() += count;
                    }
                    let bytes = BYTES_PER_POSITION * first_seen.len() as u128
                        + (BYTES_PER_POSITION + u128::from(count.bits()) / 2)
                            * further.len() as u128;
                    budget.hold(bytes, "the reference count")?;
                    budget.spend(work::ALLOCATION + count.bits() / 64)
                })?;
        }
        counts = further;
    }
    Ok(total)
}
