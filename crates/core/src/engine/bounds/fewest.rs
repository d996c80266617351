//! What a piece's top speed says of its routes. The moves must be short, and end where their
//! offsets say.

use crate::math::cone::speed_limits;
use crate::math::square::{Rect, Square};
use crate::rules::problem::Problem;

/// A longer ride is taken to have this many steps. `Pace` would cross any board in one endless ride,
/// and a rider on a long strip would then be flooded in vain.
const COUNTED_STEPS: i128 = 1 << 40;

/// About the fewest moves that the piece's top speed allows. It guides estimates, not answers.
pub fn fewest_possible(problem: &Problem, goal: Square) -> u128 {
    let moves = problem.table().moves.iter();
    let ends = moves.map(|m| Square::from(m.step) * m.range.steps().min(COUNTED_STEPS));
    let way = goal - problem.start().square();
    let limits = speed_limits(&ends.collect::<Vec<_>>()).into_iter();
    let usable = limits.filter(|&(direction, speed)| speed > 0 && direction.size() < 1 << 50);
    let moves = usable.map(|(direction, speed)| direction.dot(way) / speed);
    moves.fold(0, i128::max).unsigned_abs()
}

/// A number of moves that is enough on most boards.
pub fn likely_moves(problem: &Problem, goal: Square) -> u128 {
    fewest_possible(problem, goal) * 5 / 4 + 8
}

/// A rectangle that holds every route of at most `moves` moves to `goal`.
pub fn window_between(problem: &Problem, goal: Square, moves: u128) -> Rect {
    let start = problem.start().square();
    let stride = problem.table().stride(problem.board().area());
    // The furthest point from which there is still time to come back.
    let furthest = |start: i128, goal: i128, out: i128, back: i128| {
        let detour = out.checked_mul(back)?.checked_mul(moves.try_into().ok()?)?;
        let sum = back
            .checked_mul(start)?
            .checked_add(out.checked_mul(goal)?)?;
        sum.checked_add(detour)?.checked_div_euclid(out + back)
    };
    let corner = |sign: i128, out: Square, back: Square| {
        let row = furthest(sign * start.row, sign * goal.row, out.row, back.row);
        let col = furthest(sign * start.col, sign * goal.col, out.col, back.col);
        let endless = Rect::PLANE.max;
        Square::new(row.unwrap_or(endless.row), col.unwrap_or(endless.col)) * sign
    };
    let between = Rect {
        min: corner(-1, -stride.min, stride.max),
        max: corner(1, stride.max, -stride.min),
    };
    between
        .union(Rect::at(start))
        .intersection(problem.window(moves))
}
