//! The part of the board that one-way routes can touch.

use num_integer::Integer;

use super::pruner::cone;
use crate::math::cone::Cone;
use crate::math::square::{Rect, Square};
use crate::rules::features::Features;
use crate::rules::problem::Problem;

/// The box of the parallelogram that holds every route to `goal`, edges aside. The goal must lie in the cone.
pub fn between(start: Square, goal: Square, cone: Cone) -> Rect {
    let ([first, last], ends) = (cone.rays, Rect::at(start).union(Rect::at(goal)));
    let spread = first.cross(last);
    if spread == 0 {
        return ends;
    }
    // The other two corners may lie between squares, so the box is rounded inward.
    let corners = [
        first * (goal - start).cross(last),
        last * first.cross(goal - start),
    ];
    corners.into_iter().fold(ends, |all, corner| {
        let rounded = |round: fn(&i128, &i128) -> i128| {
            start + Square::new(round(&corner.row, &spread), round(&corner.col, &spread))
        };
        all.union(Rect {
            min: rounded(Integer::div_ceil),
            max: rounded(Integer::div_floor),
        })
    })
}

/// Whether no edge or map is under anything that a move within `region` reads. Blocked squares may be.
pub fn is_unbounded(problem: &Problem, region: Rect) -> bool {
    problem.board().map.is_none()
        && problem
            .board()
            .area()
            .covers(region.swept(problem.table().reads()))
}

/// Whether every move within `region` is legal.
pub fn is_clear(problem: &Problem, region: Rect) -> bool {
    is_unbounded(problem, region)
        && !problem
            .board()
            .blocked
            .meets(region.swept(problem.table().reads()))
}

/// A box that holds every route to a goal: the whole plane, unless the moves are one-way.
pub fn toward(problem: &Problem, goal: Option<Square>) -> Rect {
    let start = problem.start().square();
    match cone(problem.table())
        .zip(goal)
        .filter(|_| !problem.game.has_any(Features::DISPLACING))
    {
        Some((cone, goal)) if cone.contains(goal - start) => between(start, goal, cone),
        Some(_) => Rect::at(start),
        None => Rect::PLANE,
    }
}

/// The problem with each ride cut to what a route to the goal can use.
pub fn bounded(problem: &Problem, goal: Option<Square>) -> Problem {
    let region = toward(problem, goal);
    if !problem.table().has_rides() || !region.is_finite() {
        return problem.clone();
    }
    problem.with_table(
        problem
            .table()
            .clamped(region.intersection(problem.board().area())),
    )
}
