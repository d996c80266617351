//! A look at the first few hundred states, for a start that obstacles box in on a large board.

use num_bigint::BigUint;

use super::size::most_states;
use crate::budget::work;
use crate::engine::NoRoute;
use crate::engine::graph::explorer::{self, Explorer, Finish};
use crate::engine::outcome::Solved;
use crate::engine::tally::Tally;
use crate::error::Result;
use crate::plan::planner::{Method, Planner, Runner, Stage};
use crate::plan::questions::{Question, Reach, Solve};
use crate::rules::features::Features;
use crate::rules::problem::Problem;

const FEW_STATES: usize = 300;
/// Ends the look in the middle of a front, which a rider's can make large.
const EFFORT: u64 = 16 * FEW_STATES as u64 * work::MOVE;
/// A box of `FEW_STATES` has a wall within this many squares of its start.
const NEAR: i128 = 16;
/// A search of fewer states than this is short enough as it is.
const MANY_STATES: u128 = 1 << 22;

pub const SOLVE: Method<Solve> = method(|_, asked| estimate(&asked.problem, u128::MAX), solve);

pub const REACH: Method<Reach> = method(
    |_, asked| estimate(&asked.problem, asked.span.horizon()),
    reach,
);

const fn method<Q: Question>(
    estimate: fn(&Planner, &Q) -> Option<u128>,
    run: Runner<Q>,
) -> Method<Q> {
    Method {
        supports: Features::GAME_RULES,
        stage: Stage::Probe,
        estimate,
        ..Method::new("states", "obstacles hold the piece in", run)
    }
}

/// The last of the probes, and only with an obstacle near the start, so that few queries pay for it.
/// A drawn map bounds its own search.
fn estimate(problem: &Problem, horizon: u128) -> Option<u128> {
    let board = problem.board();
    if board.is_open() || board.is_drawn() {
        return None;
    }
    let near = problem.start_bounds().grown(NEAR);
    let is_walled = board.map.is_some()
        || board.floor.is_some()
        || board.blocked.meets(near)
        || board.blocked_rects.meets(near);
    (is_walled && most_states(problem, horizon) > MANY_STATES).then_some(u128::MAX)
}

/// The finished search, if the states run out at once.
fn few_states<'a>(planner: &Planner, problem: &'a Problem) -> Result<Option<Explorer<'a>>> {
    let budget = planner.budget;
    let searched = budget.attempt(EFFORT, || {
        let mut search = Explorer::new(problem, problem.board().area(), budget)?;
        while !search.frontier().is_empty() && search.len() <= FEW_STATES {
            search.advance(budget)?;
        }
        Ok(search)
    })?;
    Ok(searched.filter(|search| search.frontier().is_empty()))
}

fn solve(planner: &mut Planner, Solve { problem, goal, .. }: &Solve) -> Result<Option<Solved>> {
    let Some(search) = few_states(planner, problem)? else {
        return Ok(None);
    };
    if Finish::new(&search, goal)
        .among(&search, 0..search.len())
        .next()
        .is_none()
    {
        return Ok(Some(Err(NoRoute::Exhausted)));
    }
    Ok(explorer::solve(problem, goal, planner.budget)?.map(Ok))
}

fn reach(planner: &mut Planner, asked: &Reach) -> Result<Option<BigUint>> {
    if few_states(planner, &asked.problem)?.is_none() {
        return Ok(None);
    }
    let mut tally = Tally::new(asked.unit);
    explorer::tally(&asked.problem, asked.span, &mut tally, planner.budget)?;
    Ok(Some(tally.count(asked.span).into()))
}
