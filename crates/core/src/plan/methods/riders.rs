//! Closed forms for pieces that ride.

use num_bigint::BigUint;

use crate::engine::NoRoute;
use crate::engine::bounds::endless::INFINITE_REACH;
use crate::engine::outcome::Solved;
use crate::engine::riders::open::{self, Lines};
use crate::engine::riders::two_moves;
use crate::error::{Result, refuse};
use crate::plan::estimates::SMALL_BOARD;
use crate::plan::planner::{Family, Method, Planner, Stage};
use crate::plan::questions::{Reach, Solve};
use crate::rules::features::Features;

const ON_LINES: &str = "the piece rides along lines on an open board";

pub const FAMILY: Family = Family {
    solve: &[
        Method {
            stage: Stage::Immediate,
            estimate: |_, asked| Lines::of(&asked.problem).map(|_| 0),
            ..Method::new("closed-form", ON_LINES, solve_on_lines)
        },
        Method {
            supports: Features::RECTANGLES,
            stage: Stage::Immediate,
            estimate: |_, Solve { problem, .. }| {
                (problem.has_long_rides() && problem.board().area().area() > SMALL_BOARD)
                    .then_some(1)
            },
            ..Method::new("closed-form", "two rides reach the goal", solve_in_two)
        },
    ],
    reach: &[Method {
        stage: Stage::Immediate,
        estimate: |_, asked| Lines::of(&asked.problem).map(|_| 0),
        ..Method::new("closed-form", ON_LINES, reach_on_lines)
    }],
    ..Family::EMPTY
};

fn solve_on_lines(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let Some((lines, goal)) = Lines::of(&asked.problem).zip(asked.goal.square()) else {
        return Ok(None);
    };
    let solution = open::solve(lines, &asked.problem, goal, planner.budget)?;
    Ok(Some(solution.ok_or(NoRoute::Colour)))
}

fn solve_in_two(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let Some(goal) = asked.goal.square() else {
        return Ok(None);
    };
    Ok(two_moves::solve(&asked.problem, goal, planner.budget)?.map(Ok))
}

fn reach_on_lines(_: &mut Planner, Reach { problem, span, .. }: &Reach) -> Result<Option<BigUint>> {
    let (area, start) = (problem.board().area(), problem.start().square());
    match Lines::of(problem).and_then(|lines| open::reach(lines, area, start, *span)) {
        Some(open::SquareCount::Finite(count)) => Ok(Some(count)),
        Some(open::SquareCount::Infinite) => refuse!(Infinite, "{INFINITE_REACH}"),
        None => Ok(None),
    }
}
