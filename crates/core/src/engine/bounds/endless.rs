//! Proofs that a piece reaches infinitely many squares.

use rustc_hash::FxHashMap;

use super::phases::phase_of;
use crate::budget::{Budget, work};
use crate::engine::graph::explorer::Explorer;
use crate::engine::route::verify;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::piece::{PAST_EVERY_SQUARE, StepLimit};
use crate::model::route::Route;
use crate::rules::move_table::MoveRule;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

/// The refusal that such a proof leads to.
pub const INFINITE_REACH: &str = "the piece reaches infinitely many squares; \
    use a finite `board`, or for a leaper give `within`";
/// Enough repeats to pass every edge and blocked square.
const FOR_EVER: u128 = 1 << 80;

/// Looks for a route with a stretch that can be repeated for ever. `false` means that the search ran out of states.
pub fn has_escape(problem: &Problem, budget: &Budget) -> Result<bool> {
    let mut search = Explorer::new(problem, problem.board().area(), budget)?;
    let mut next_try = 2;
    while !search.frontier().is_empty() {
        if search.depth() >= next_try {
            let ends = search.frontier().filter_map(|number| {
                Some((
                    problem.game.resting_square(&search.position(number))?,
                    number,
                ))
            });
            let ends: Vec<(Square, usize)> = ends.collect();
            let ways = [
                (0, 1),
                (1, 0),
                (0, -1),
                (-1, 0),
                (1, 1),
                (1, -1),
                (-1, 1),
                (-1, -1),
            ]
            .map(|(row, col)| Square::new(row, col));
            for (_, number) in ways
                .iter()
                .filter_map(|way| ends.iter().max_by_key(|(square, _)| way.dot(*square)))
            {
                if can_be_pumped(&search, *number, budget)? {
                    return Ok(true);
                }
                next_try = 2 * search.depth();
            }
        }
        search.advance(budget)?;
    }
    Ok(false)
}

/// Tries some stretches of a route that begin and end in the same phase.
fn can_be_pumped(search: &Explorer, number: usize, budget: &Budget) -> Result<bool> {
    let (problem, path) = (search.problem, search.path_to(number));
    let (mut latest, mut stretches) = (FxHashMap::default(), Vec::new());
    for (at, state) in path
        .iter()
        .enumerate()
        .filter_map(|(at, &number)| Some((at, search.position(number).whole()?)))
    {
        stretches.extend(
            latest
                .insert(phase_of(problem.board(), state), at)
                .map(|before| before..at),
        );
    }
    let steps = search.steps_along(&path, budget)?;
    for stretch in stretches.iter().rev().step_by(stretches.len() / 8 + 1) {
        let mut route = Route::of(&steps[..stretch.start]);
        route.push_repeat(Route::of(&steps[stretch.clone()]), FOR_EVER);
        route.0.extend(Route::of(&steps[stretch.end..]).0);
        if verify::play(problem, &route, budget)?.is_ok() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first move, up to `horizon`, that can be a ride without end, and whether a route may end on such a ride.
pub fn first_endless_ride(
    problem: &Problem,
    horizon: u128,
    budget: &Budget,
) -> Result<Option<(u128, bool)>> {
    let mut search = Explorer::new(problem, problem.board().area(), budget)?;
    while !search.frontier().is_empty() && u128::from(search.depth()) < horizon {
        let mut found = None;
        for from in search.frontier().map(|number| search.position(number)) {
            let moves = problem.game.moves_of(&from);
            for m in moves {
                if is_endless(problem, &from, m, budget)? {
                    found = found.max(Some(
                        problem.table().poses[m.to].ends && problem.table().layers.len() == 1,
                    ));
                }
            }
            budget.spend(work::RIDE * moves.len() as u64)?;
        }
        if let Some(ends) = found {
            return Ok(Some((u128::from(search.depth()) + 1, ends)));
        }
        search.advance(budget)?;
    }
    Ok(None)
}

fn is_endless(problem: &Problem, from: &Position, m: &MoveRule, budget: &Budget) -> Result<bool> {
    let free = || {
        problem
            .game
            .free_steps(from.square(), m, PAST_EVERY_SQUARE, &from.memory, budget)
    };
    Ok(m.range == StepLimit::Endless && free()? == PAST_EVERY_SQUARE)
}
