//! Routes of up to two moves, found by crossing a ray from the start with one into the goal.

use super::Solution;
use crate::budget::Budget;
use crate::budget::work;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::route::{Route, Step};
use crate::rules::position::Position;
use crate::rules::problem::Problem;

/// For any piece on any board: a shortest route, if one has at most two moves that are not along one line.
pub fn solve(problem: &Problem, goal: Square, budget: &Budget) -> Result<Option<Solution>> {
    let solution = |steps: &[Step]| {
        let mut route = Route::default();
        steps.iter().for_each(|&step| route.push(step));
        Ok(Some(Solution::unpriced(steps.len() as u128, Some(route))))
    };
    let arrives = |position: Position| problem.game.resting_square(&position) == Some(goal);
    if problem.seeds().any(arrives) {
        return solution(&[]);
    }
    let (start, rules) = (problem.start(), problem.table());
    let (shift, firsts) = (
        goal - start.square(),
        start
            .whole()
            .map_or(&[][..], |state| rules.moves_from(state.pose)),
    );
    for m in firsts {
        let Some(times) = shift.multiple_of(m.step) else {
            continue;
        };
        if problem
            .game
            .after(start, m, times, budget)?
            .is_some_and(|exit| arrives(exit.to))
        {
            return solution(&[m.name(times)]);
        }
    }
    for (first, second) in firsts
        .iter()
        .flat_map(|first| rules.moves_from(first.to).iter().map(move |m| (first, m)))
    {
        budget.spend(work::GEOMETRY)?;
        let (a, b) = (Square::from(first.step), Square::from(second.step));
        let Some((i, j)) = shift
            .cross(b)
            .checked_div(a.cross(b))
            .zip(a.cross(shift).checked_div(a.cross(b)))
        else {
            continue;
        };

        if i >= 1 && j >= 1 && a * i + b * j == shift {
            let Some(middle) = problem.game.after(start, first, i, budget)? else {
                continue;
            };
            let end = problem.game.after(&middle.to, second, j, budget)?;
            if end.is_some_and(|exit| arrives(exit.to)) {
                return solution(&[first.name(i), second.name(j)]);
            }
        }
    }
    Ok(None)
}
