//! How far a straight line goes before an edge or a listed square ends it, by arithmetic.

use num_integer::lcm;

use crate::budget::{Budget, work};
use crate::error::{Result, over_limit};
use crate::math::region::Region;
use crate::math::square::{Rect, Square};
use crate::model::axis::Axis;
use crate::model::board::Board;

/// A line that comes round a wrapped side within this many steps is followed as so many lines that
/// do not move along that side.
const SHORT_ORBIT: i128 = 1 << 12;
/// The most times that one line is followed across a seam.
const MAX_LAPS: usize = 1 << 20;

/// After how many steps a line is back on its square, if it ever is.
pub fn orbit(board: &Board, step: Square) -> Option<i128> {
    let [rows, cols] = board.axes();
    Some(lcm(rows.orbit(step.row)?, cols.orbit(step.col)?))
}

/// The least offset that leads to the same square on a board that may wrap.
pub fn shortest_way(board: &Board, way: Square) -> Square {
    let along = |axis: Axis, way: i128| match axis {
        Axis::Wrapped { length } => axis.wrapped(way + length / 2) - length / 2,
        _ => way,
    };
    let [rows, cols] = board.axes();
    Square::new(along(rows, way.row), along(cols, way.col))
}

/// How many steps, up to `most`, pass no edge and no square that a list takes away.
pub fn unobstructed(
    board: &Board,
    from: Square,
    step: Square,
    most: i128,
    budget: &Budget,
) -> Result<i128> {
    let [rows, cols] = board.axes();
    let rooms = [rows.room(from.row, step.row), cols.room(from.col, step.col)];
    let most = rooms.into_iter().flatten().fold(most, i128::min);
    if board.blocked.is_empty() && !board.has_rects() {
        Ok(most)
    } else if board.wraps() {
        round_the_seams(board, from, step, most, budget)
    } else {
        unlisted(board, from, step, most, budget)
    }
}

/// The steps of a line that winds round a narrow side fall into a few straight strands.
fn round_the_seams(
    board: &Board,
    from: Square,
    step: Square,
    most: i128,
    budget: &Budget,
) -> Result<i128> {
    let [rows, cols] = board.axes();
    let orbits = [rows.orbit(step.row), cols.orbit(step.col)];
    let is_short = |orbit: &i128| (2..=SHORT_ORBIT).contains(orbit);
    let strands = orbits.into_iter().flatten().find(is_short).unwrap_or(1);
    let stride = shortest_way(board, step * strands);
    let mut laps_left = MAX_LAPS;
    let mut free = most;
    for strand in 1..=strands.min(most) {
        // This strand holds the steps `strand + k * strands`, for k from 0.
        let steps = num_integer::div_floor(free - strand, strands) + 1;
        let mut done = 0;
        while done < steps {
            let Some(fewer) = laps_left.checked_sub(1) else {
                over_limit!(
                    "a ride goes round the board over {MAX_LAPS} times among obstacles; use a smaller board"
                );
            };
            laps_left = fewer;
            budget.spend(work::NODE)?;
            let first = board.wrapped(from + step * (strand + done * strands));
            let seams = [
                before_seam(rows, first.row, stride.row),
                before_seam(cols, first.col, stride.col),
            ];
            let lap = seams.into_iter().flatten().fold(steps - done, i128::min);
            let passed = unlisted(board, first - stride, stride, lap, budget)?;
            done += passed;
            if passed < lap {
                free = strand + done * strands - 1;
                break;
            }
        }
    }
    Ok(free)
}

/// How many squares of a line, `first` included, come before it crosses a seam.
fn before_seam(axis: Axis, first: i128, step: i128) -> Option<i128> {
    let Axis::Wrapped { length } = axis else {
        return None;
    };
    Some(Axis::sized(length).room(first, step)? + 1)
}

/// How many steps, up to `most`, end on no square that a list takes away. Nothing wraps round.
fn unlisted(
    board: &Board,
    from: Square,
    step: Square,
    most: i128,
    budget: &Budget,
) -> Result<i128> {
    let ray = Rect::at(from).union(Rect::at(from + step * most));
    let squares = board.blocked.inside(ray).map(Rect::at);
    let mut free = most;
    for rect in squares.chain(board.blocked_rects.meeting(ray)) {
        budget.spend(work::GEOMETRY)?;
        if let Some([first, _]) = steps_inside(rect, from, step) {
            free = free.min(first - 1);
        }
    }
    match &board.floor {
        Some(floor) => steps_on(floor, from, step, free, budget),
        None => Ok(free),
    }
}

/// How many steps in a row, up to `most`, end in a region. Each rectangle is crossed at once.
fn steps_on(
    floor: &Region,
    from: Square,
    step: Square,
    most: i128,
    budget: &Budget,
) -> Result<i128> {
    let mut done = 0;
    while done < most {
        budget.spend(work::NODE)?;
        let under = floor.meeting(Rect::at(from + step * (done + 1)));
        match under
            .filter_map(|rect| Some(steps_inside(rect, from, step)?[1]))
            .max()
        {
            Some(last) => done = last.min(most),
            None => break,
        }
    }
    Ok(done)
}

/// The first and the last number of steps, from 1, that end in a rectangle.
fn steps_inside(rect: Rect, from: Square, step: Square) -> Option<[i128; 2]> {
    let along = |min: i128, max: i128, step: i128| match step {
        0 => (min <= 0 && 0 <= max).then_some([1, i128::MAX]),
        1.. => Some([
            num_integer::div_ceil(min, step),
            num_integer::div_floor(max, step),
        ]),
        _ => Some([
            num_integer::div_ceil(max, step),
            num_integer::div_floor(min, step),
        ]),
    };
    let rect = rect.shifted(-from);
    let rows = along(rect.min.row, rect.max.row, step.row)?;
    let cols = along(rect.min.col, rect.max.col, step.col)?;
    let [first, last] = [rows[0].max(cols[0]).max(1), rows[1].min(cols[1])];
    (first <= last).then_some([first, last])
}
