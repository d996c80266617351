//! Routes of up to two moves, found by crossing a ray from the start with one into the goal.

use super::Solution;
use crate::budget::Budget;
use crate::error::Result;
use crate::model::position::Position;
use crate::model::problem::Problem;
use crate::model::route::{Route, Step};
use crate::model::square::Square;

/// For any piece on any board: a shortest route, if one has at most two moves that are not along one line.
pub fn solve(problem: &Problem, goal: Square, budget: &Budget) -> Result<Option<Solution>> {
    let solution = |steps: &[Step]| {
        let mut route = Route::default();
        steps.iter().for_each(|&step| route.push(step));
        Ok(Some(Solution { moves: steps.len() as u128, route: Some(route) }))
    };
    let arrives = |position: Position| problem.resting_square(&position) == Some(goal);
    if problem.seeds().any(arrives) {
        return solution(&[]);
    }
    let (start, rules) = (&problem.start, problem.rules());
    let (shift, firsts) = (goal - start.square(), start.whole().map_or(&[][..], |state| rules.moves_from(state.pose)));
    for m in firsts {
        if let Some(times) =
            shift.multiple_of(m.step).filter(|&times| problem.after(start, m, times).is_some_and(arrives))
        {
            return solution(&[m.name(times)]);
        }
    }
    for (first, second) in firsts.iter().flat_map(|first| rules.moves_from(first.to).iter().map(move |m| (first, m))) {
        budget.spend(50)?;
        let (a, b) = (Square::from(first.step), Square::from(second.step));
        let Some((i, j)) = shift.cross(b).checked_div(a.cross(b)).zip(a.cross(shift).checked_div(a.cross(b))) else {
            continue;
        };
        // A word of a route holds offsets up to 2^63.
        if i >= 1 && j >= 1 && a * i + b * j == shift && (a * i).size().max((b * j).size()) < 1 << 62 {
            let end = problem.after(start, first, i).and_then(|middle| problem.after(&middle, second, j));
            if end.is_some_and(arrives) {
                return solution(&[first.name(i), second.name(j)]);
            }
        }
    }
    Ok(None)
}
