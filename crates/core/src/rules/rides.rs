//! How far a ride can go.

use num_integer::lcm;

use super::game::Game;
use super::move_table::MoveRule;
use super::position::Memory;
use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::region::Region;
use crate::math::square::{Offset, Rect, Square};
use crate::model::board::Board;

/// Rides longer than this are measured by arithmetic instead of square by square.
const WALKED_STEPS: i128 = 256;

impl Game {
    /// How many steps of a move, up to `most`, have floor. `most` is within `PAST_EVERY_SQUARE`.
    pub fn free_steps(
        &self,
        from: Square,
        m: &MoveRule,
        most: i128,
        memory: &Memory,
        budget: &Budget,
    ) -> Result<i128> {
        let (board, step) = (&self.board, Square::from(m.step));
        let most = match orbit(board, step) {
            Some(orbit) if m.range.is_ride() => most.min(orbit - 1),
            _ => most,
        };
        // After a whole period, only an edge or a list of squares can end the ride.
        let is_drawn = board.map.is_some() && board.area().is_finite();
        let walked = if is_drawn || board.wraps() && !board.is_open() {
            most
        } else {
            most.min(WALKED_STEPS.max(steps_in_period(board)))
        };
        let mut square = from;
        for times in 1..=walked {
            budget.spend(work::SCAN)?;
            square = square + step;
            if !self
                .table()
                .passage(m)
                .all(|need| self.holds(need, square, memory))
            {
                return Ok(times - 1);
            }
        }
        let mut free = most;
        if walked < most {
            for need in self.table().passage(m) {
                free = unobstructed(board, from + need.at, m.step, free, budget)?;
            }
        }
        Ok(free)
    }

    /// Whether a periodic map's tiles forbid every later landing of a ride.
    pub(super) fn never_lands(
        &self,
        m: &MoveRule,
        mut square: Square,
        memory: &Memory,
        budget: &Budget,
    ) -> Result<bool> {
        if self.board.periodic_map().is_none() {
            return Ok(false);
        }
        let bare = Board::new(self.board.axes()).with_map(self.board.map.clone());
        let bare = Self::new(self.piece.clone(), bare);
        for _ in 0..steps_in_period(&self.board) {
            budget.spend(work::MOVE)?;
            square = square + m.step;
            if bare.may_land(m, square, memory) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// After how many steps a ride is back on its square, if it ever is.
fn orbit(board: &Board, step: Square) -> Option<i128> {
    let [rows, cols] = board.axes();
    Some(lcm(rows.orbit(step.row)?, cols.orbit(step.col)?))
}

/// After this many steps of any move, the map is in the same phase.
fn steps_in_period(board: &Board) -> i128 {
    lcm(board.period().row, board.period().col)
}

/// How many steps, up to `most`, pass no edge and no square that a list takes away.
fn unobstructed(
    board: &Board,
    from: Square,
    step: Offset,
    most: i128,
    budget: &Budget,
) -> Result<i128> {
    let [rows, cols] = board.axes();
    let rooms = [
        rows.room(from.row, step.row.into()),
        cols.room(from.col, step.col.into()),
    ];
    let mut free = rooms.into_iter().flatten().fold(most, i128::min);
    let ray = Rect::at(from).union(Rect::at(from + Square::from(step) * free));
    for square in board.blocked.inside(ray) {
        budget.spend(work::GEOMETRY)?;
        if let Some(times) = (square - from).multiple_of(step) {
            free = free.min(times - 1);
        }
    }
    for rect in board.blocked_rects.meeting(ray) {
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
    step: Offset,
    most: i128,
    budget: &Budget,
) -> Result<i128> {
    let mut done = 0;
    while done < most {
        budget.spend(work::NODE)?;
        let under = floor.meeting(Rect::at(from + Square::from(step) * (done + 1)));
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
fn steps_inside(rect: Rect, from: Square, step: Offset) -> Option<[i128; 2]> {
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
    let rows = along(rect.min.row, rect.max.row, step.row.into())?;
    let cols = along(rect.min.col, rect.max.col, step.col.into())?;
    let [first, last] = [rows[0].max(cols[0]).max(1), rows[1].min(cols[1])];
    (first <= last).then_some([first, last])
}
