//! The slow, obvious search that every other engine is checked against.

use std::collections::{HashMap, HashSet};

use super::tally::DistanceGrid;
use super::{Solution, Span, Unit};
use crate::budget::Budget;
use crate::budget::work;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::route::{Route, Step};
use crate::rules::game::Exit;
use crate::rules::position::{Position, State};
use crate::rules::problem::Problem;

const BYTES_PER_POSITION: u128 =
    4 * size_of::<(Position, usize)>() as u128 + 2 * size_of::<Visit>() as u128;

struct Visit {
    position: Position,
    moves: u128,
    /// The visit before, and the words that led here.
    came_by: Option<(usize, bool, Step)>,
}

/// Visits positions in order of their fewest moves, up to `horizon` or the first that `is_last`.
fn search(
    problem: &Problem,
    horizon: u128,
    is_last: impl Fn(&Position) -> bool,
    budget: &Budget,
) -> Result<Vec<Visit>> {
    let mut visits: Vec<Visit> = problem
        .seeds()
        .map(|position| Visit {
            position,
            moves: 0,
            came_by: None,
        })
        .collect();
    let mut seen: HashSet<Position> = problem.seeds().map(Position::canonical).collect();
    let mut next = 0;
    while let Some(Visit {
        position, moves, ..
    }) = visits.get(next)
    {
        let (position, moves) = (position.clone(), *moves);
        if is_last(&position) {
            visits.truncate(next + 1);
        } else if moves < horizon {
            problem.game.successors(
                &position,
                budget,
                |Exit {
                     swaps: swap,
                     step,
                     to: position,
                     ..
                 }| {
                    if seen.insert(position.clone().canonical()) {
                        visits.push(Visit {
                            position,
                            moves: moves + 1,
                            came_by: Some((next, swap, step)),
                        });
                    }
                    spend(visits.len(), budget)
                },
            )?;
        }
        next += 1;
    }
    Ok(visits)
}

fn spend(positions: usize, budget: &Budget) -> Result<()> {
    budget.hold(
        positions as u128 * BYTES_PER_POSITION,
        "the reference search",
    )?;
    budget.spend(work::ALLOCATION)
}

pub fn solve(problem: &Problem, goal: Square, budget: &Budget) -> Result<Option<Solution>> {
    let arrives = |position: &Position| problem.game.resting_square(position) == Some(goal);
    let visits = search(problem, u128::MAX, arrives, budget)?;
    let Some(last) = visits.last().filter(|visit| arrives(&visit.position)) else {
        return Ok(None);
    };
    let (mut route, mut visit) = (Route::default(), last);
    while let Some((before, swap, step)) = visit.came_by {
        route.push(step);
        if swap {
            route.push(Step::Swap);
        }
        visit = &visits[before];
    }
    route.0.reverse();
    Ok(Some(Solution::unpriced(last.moves, Some(route))))
}

/// What a position adds to a count, if a route may end in it.
fn counted(problem: &Problem, position: &Position, unit: Unit) -> Option<State> {
    let (square, state) = problem
        .game
        .resting_square(position)
        .zip(position.whole())?;
    Some(if unit == Unit::States {
        state
    } else {
        State { square, pose: 0 }
    })
}

fn fewest_moves(
    problem: &Problem,
    horizon: u128,
    unit: Unit,
    budget: &Budget,
) -> Result<HashMap<State, u128>> {
    let mut fewest = HashMap::new();
    for visit in search(problem, horizon, |_| false, budget)? {
        if let Some(state) = counted(problem, &visit.position, unit) {
            fewest.entry(state).or_insert(visit.moves);
        }
    }
    Ok(fewest)
}

pub fn reach(problem: &Problem, span: Span, unit: Unit, budget: &Budget) -> Result<u64> {
    let Span::Length(length) = span else {
        let fewest = fewest_moves(problem, span.horizon(), unit, budget)?;
        return Ok(fewest
            .values()
            .filter(|&&moves| !matches!(span, Span::Distance(k) if k != moves))
            .count() as u64);
    };
    let mut ends: HashSet<Position> = problem.seeds().collect();
    for _ in 0..length {
        let mut further = HashSet::new();
        for position in &ends {
            problem
                .game
                .successors(position, budget, |Exit { to: next, .. }| {
                    further.insert(next.canonical());
                    spend(further.len(), budget)
                })?;
        }
        ends = further;
        if ends.is_empty() {
            break;
        }
    }
    Ok(ends
        .iter()
        .filter_map(|position| counted(problem, position, unit))
        .collect::<HashSet<_>>()
        .len() as u64)
}

pub fn distances(problem: &Problem, budget: &Budget) -> Result<DistanceGrid> {
    let mut field = DistanceGrid::new(problem.board().area(), budget)?;
    for (state, moves) in fewest_moves(problem, u128::MAX, Unit::Squares, budget)? {
        field.set(state.square, moves as u64);
    }
    Ok(field)
}
