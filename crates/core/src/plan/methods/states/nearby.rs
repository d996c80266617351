//! Starts too many to list, such as `any` on a huge board, of which some are near the goal.
//!
//! The search begins from the starts within a few moves of the goal. A route from any other start
//! has more moves than that, so a route that is cheap enough is the best of all.

use crate::budget::{Budget, reserve, work};
use crate::engine::Solution;
use crate::engine::graph::explorer;
use crate::engine::outcome::Solved;
use crate::error::Result;
use crate::math::region::Region;
use crate::math::square::Rect;
use crate::model::goal::Goal;
use crate::model::route::Route;
use crate::plan::planner::{Method, Planner, Stage};
use crate::plan::questions::Solve;
use crate::rules::features::Features;
use crate::rules::problem::{Problem, Starts};

/// Fewer starts than this are all searched from.
const MANY_STARTS: u128 = 1 << 20;
const NEAR_MOVES: [u32; 3] = [4, 16, 64];
const EFFORT: u64 = 200_000_000;

pub const SOLVE: Method<Solve> = Method {
    supports: Features::FORGETFUL,
    stage: Stage::Probe,
    estimate: |_, asked| (asked.problem.most_starts() > MANY_STARTS).then_some(0),
    ..Method::new("states", "some of the starts are near the goal", run)
};

fn run(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let budget = planner.budget;
    let best = budget.attempt(EFFORT, || match without_moving(asked, budget)? {
        Some(stay) => Ok(Some(stay)),
        None => in_few_moves(asked, budget),
    })?;
    Ok(best.flatten().map(Ok))
}

/// If any start on the goal may end a route at once, the first does.
fn without_moving(asked: &Solve, budget: &Budget) -> Result<Option<Solution>> {
    let Some(on_goal) = starting_within(asked, 0, budget)? else {
        return Ok(None);
    };
    let square = on_goal.start().square();
    let first = on_goal.starting_on(square);
    let arrives = first
        .seeds()
        .any(|seed| first.game.arrives(&seed, &asked.goal));
    Ok(arrives.then(|| Solution {
        ends: Some([square; 2]),
        ..Solution::unpriced(0, Some(Route::default()))
    }))
}

fn in_few_moves(asked: &Solve, budget: &Budget) -> Result<Option<Solution>> {
    let Solve { problem, goal, .. } = asked;
    if problem.has_long_rides() || problem.game.displaces() {
        return Ok(None);
    }
    let stride = problem.table().stride(problem.board().area());
    let longest = stride.min.size().max(stride.max.size());
    for moves in NEAR_MOVES {
        let Some(near) = starting_within(asked, longest * i128::from(moves), budget)? else {
            continue;
        };
        let Some(mut found) = explorer::solve(&near, goal, budget)? else {
            continue;
        };
        if found.cost == 0 || problem.moves_within(found.cost - 1) <= moves.into() {
            let only_pair = goal.square().map(|goal| [near.start().square(), goal]);
            found.ends = found.ends.or(only_pair);
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The problem with only the starts that lie within so many rows and columns of the goal.
fn starting_within(asked: &Solve, margin: i128, budget: &Budget) -> Result<Option<Problem>> {
    let Starts::Among(starts) = asked.problem.starts() else {
        return Ok(None);
    };
    let goals: Vec<Rect> = match &asked.goal {
        Goal::Square(square) => vec![Rect::at(*square)],
        Goal::Among(region) => region.rects().collect(),
        Goal::Anywhere => vec![starts.bounds()],
    };
    let mut parts = Vec::new();
    for part in goals
        .iter()
        .flat_map(|goal| starts.inside(goal.grown(margin)))
    {
        budget.spend(work::SET_UP)?;
        reserve(&mut parts, 1, "the starts", budget)?;
        parts.push(part);
    }
    Problem::among(asked.problem.game.clone(), Region::new(parts), budget)
}
