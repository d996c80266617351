//! The cheapest mixture of leaps, for long leapers on large boards.

use crate::engine::huge::mixture;
use crate::engine::outcome::Solved;
use crate::error::Result;
use crate::plan::estimates::SMALL_BOARD;
use crate::plan::planner::{Family, Method, Planner};
use crate::plan::questions::Solve;
use crate::rules::features::Features;
use crate::rules::problem::Problem;

/// With shorter leaps a field or a flood is as quick, and also serves later queries.
const LONG_LEAP: u128 = 8;
/// The work is about this much times the fourth power of the number of moves, and that of a search
/// about this much times the fourth power of the longest leap.
const WORK_FACTOR: u128 = 100;
/// The method may take so many times its estimate, and as long again as a search would.
const PATIENCE: u128 = 8;
const MOST_EFFORT: u64 = 2_000_000_000;

pub const FAMILY: Family = Family {
    solve: &[Method {
        supports: Features::LONG_LEAPS
            .union(Features::MOVE_PRICES)
            .union(Features::RECTANGLES)
            .union(Features::PASS),
        estimate: |_, asked| applies(asked).then(|| work(asked)),
        ..Method::new(
            "mixture",
            "the cheapest mixture of leaps on the open plane has an order that fits the board",
            solve,
        )
    }],
    ..Family::EMPTY
};

fn applies(Solve { problem, .. }: &Solve) -> bool {
    mixture::suits(problem.table())
        && longest_leap(problem) >= LONG_LEAP
        && problem.board().map.is_none()
        && problem.board().area().area() > SMALL_BOARD
}

fn longest_leap(problem: &Problem) -> u128 {
    let sizes = problem.table().moves.iter().map(|m| m.step.size());
    sizes.fold(0, i32::max).unsigned_abs().into()
}

fn effort(asked: &Solve) -> u64 {
    let problem = &asked.problem;
    let near_search = longest_leap(problem).pow(4).saturating_mul(WORK_FACTOR);
    let moves = problem.table().moves.len() as u128;
    let whole_search = problem.board().area().area().saturating_mul(moves);
    let effort = near_search
        .min(whole_search)
        .saturating_add(PATIENCE * work(asked));
    u64::try_from(effort).map_or(MOST_EFFORT, |effort| effort.min(MOST_EFFORT))
}

fn work(asked: &Solve) -> u128 {
    WORK_FACTOR * (asked.problem.table().moves.len() as u128).pow(4)
}

fn solve(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let Some(goal) = asked.goal.square() else {
        return Ok(None);
    };
    let budget = planner.budget;
    budget.attempt(effort(asked), || {
        mixture::solve(&asked.problem, goal, budget)
    })
}
