//! Routes of up to two moves, found by crossing a ray from the start with one into the goal.

use crate::budget::{Budget, work};
use crate::engine::outcome::Solution;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::piece::SHORT_LEAP;
use crate::model::route::{Route, Step};
use crate::rules::game::Game;
use crate::rules::move_table::MoveRule;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

/// A shortest route, if one has at most two moves. Steps must be short, and end where their
/// offsets say. `None` proves that there is no such route, unless a tile forbids some landings.
pub fn solve(problem: &Problem, goal: Square, budget: &Budget) -> Result<Option<Solution>> {
    let arrives = |position: &Position| problem.game.resting_square(position) == Some(goal);
    let steps = match problem.seeds().any(|seed| arrives(&seed)) {
        true => Some(Vec::new()),
        false => join(&problem.game, problem.start(), goal, &arrives, budget)?,
    };
    Ok(steps.map(|steps| Solution::unpriced(steps.len() as u128, Some(Route::of(&steps)))))
}

/// One move to a position on `goal` that `accepts` takes, or else two.
pub fn join(
    game: &Game,
    from: &Position,
    goal: Square,
    accepts: &dyn Fn(&Position) -> bool,
    budget: &Budget,
) -> Result<Option<Vec<Step>>> {
    let last_move = |from: &Position, m: &MoveRule| -> Result<Option<Step>> {
        let Some(times) = (goal - from.square()).multiple_of(m.step) else {
            return Ok(None);
        };
        let exit = game.after(from, m, times, budget)?;
        Ok(exit.filter(|exit| accepts(&exit.to)).map(|exit| exit.step))
    };
    let firsts = game.moves_of(from);
    for m in firsts {
        if let Some(step) = last_move(from, m)? {
            return Ok(Some(vec![step]));
        }
    }
    for first in firsts {
        for second in game.table().moves_from(first.to) {
            budget.spend(work::GEOMETRY)?;
            for times in turning_points(game, from, [first, second], goal, budget)? {
                let Some(turn) = game.after(from, first, times, budget)? else {
                    continue;
                };
                if let Some(step) = last_move(&turn.to, second)? {
                    return Ok(Some(vec![turn.step, step]));
                }
            }
        }
    }
    Ok(None)
}

/// Numbers of steps of the first move, among which is one that works if any does.
fn turning_points(
    game: &Game,
    from: &Position,
    [first, second]: [&MoveRule; 2],
    goal: Square,
    budget: &Budget,
) -> Result<Vec<i128>> {
    let (a, b) = (Square::from(first.step), Square::from(second.step));
    let way = goal - from.square();
    let times = if !first.range.is_ride() {
        1..=1
    } else if let Some(crossing) = way.cross(b).checked_div(a.cross(b)) {
        crossing..=crossing
    } else if way.cross(a) != 0 {
        return Ok(Vec::new());
    } else {
        // Along one line, a ride that is legal stays so when it is cut short. So the second move is
        // best as short as may be, and any `SHORT_LEAP` landings in a row show every remainder.
        let abreast_of_goal = way.dot(a).div_euclid(a.dot(a));
        let span = i128::from(SHORT_LEAP) * 2;
        if a.dot(b) < 0 {
            let nearest = abreast_of_goal.max(1);
            nearest..=nearest + span
        } else {
            let most = abreast_of_goal.clamp(1, first.range.steps());
            let furthest = game.free_steps(from.square(), first, most, &from.memory, budget)?;
            furthest - span..=furthest
        }
    };
    let ends_on_line =
        |&times: &i128| times >= 1 && (way - a * times).multiple_of(second.step).is_some();
    Ok(times.filter(ends_on_line).collect())
}
