//! Closed forms for pieces that move as a rook, a bishop or a queen on an open board.
//!
//! Turn the board so that it is no higher than wide. From its second move on, a bishop fills its colour between
//! two zigzags that advance by the board's height less one with each move.

use num_bigint::BigUint;

use super::{Solution, Span, two_moves};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::math::square::{FAR, Offset, Rect, Square};
use crate::model::route::{Route, Step};
use crate::rules::move_table::{MoveRule, steps_across};
use crate::rules::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Straight,
    Diagonal,
    Both,
}

impl Lines {
    /// Judges by the moves, whatever the piece is called.
    pub fn of(problem: &Problem) -> Option<Self> {
        let (rules, area) = (problem.table(), problem.board().area());
        let is_free = |m: &MoveRule| {
            m.step.size() == 1 && m.legs.is_empty() && m.range >= steps_across(area, m.step)
        };
        let is_plain = matches!(&rules.poses[..], [pose] if pose.ends && pose.rest.len() == 1);
        if !(is_plain && problem.board().is_open() && rules.moves.iter().all(is_free)) {
            return None;
        }
        let has = |step: Offset| {
            step.reflections()
                .iter()
                .filter(|&&step| rules.moves.iter().any(|m| m.step == step))
                .count()
        };
        match (has(Offset::new(1, 0)), has(Offset::new(1, 1))) {
            (4, 0) => Some(Self::Straight),
            (0, 4) => Some(Self::Diagonal),
            (4, 4) => Some(Self::Both),
            _ => None,
        }
    }
}

/// The room round a square, on a board turned to be no higher than wide.
#[derive(Clone, Copy)]
pub struct Room {
    up: i128,
    down: i128,
    sides: [i128; 2],
    is_turned: bool,
}

impl Room {
    #[inline]
    pub fn new(area: Rect, square: Square) -> Self {
        let is_turned = area.rows() > area.cols();
        let (area, square) = if is_turned {
            (area.transposed(), square.transposed())
        } else {
            (area, square)
        };
        let (before, after) = (square - area.min, area.max - square);
        Self {
            up: before.row,
            down: after.row,
            sides: [before.col, after.col],
            is_turned,
        }
    }

    fn crossing(self) -> i128 {
        self.up + self.down
    }

    fn diagonal_squares(self) -> i128 {
        self.sides
            .iter()
            .map(|&side| side.min(self.up) + side.min(self.down))
            .sum()
    }

    /// The squares within `moves` bishop's moves, on a finite board. Every product is below 10^37.
    #[inline]
    pub fn bishop_within(self, moves: u128) -> u128 {
        (match moves {
            _ if moves == 0 || self.crossing() == 0 => 1,
            1 => 1 + self.diagonal_squares(),
            _ => {
                self.own_column()
                    + self
                        .sides
                        .iter()
                        .map(|&side| self.beside(moves, self.crossed(moves), side))
                        .sum::<i128>()
            }
        }) as u128
    }

    fn own_column(self) -> i128 {
        1 + (self.up >> 1) + (self.down >> 1)
    }

    /// The columns gained by all moves but the first and the last.
    fn crossed(self, moves: u128) -> i128 {
        (moves as i128 - 2) * self.crossing()
    }

    /// The squares on one side that has `room` columns. Each row is reached up to a column of the row's own
    /// parity, and those columns form two runs of consecutive numbers.
    #[inline]
    fn beside(self, moves: u128, crossed: i128, room: i128) -> i128 {
        let (crossing, first) = (
            self.crossing(),
            if moves.is_multiple_of(2) {
                self.up
            } else {
                self.down
            },
        );
        let nearest = crossed.min(room + ((crossed ^ room) & 1)) + crossing;
        // The squares in all rows whose last column is below `end`.
        let below = |end: i128| {
            let inside = end.min(room + 1);
            ((inside * inside) >> 2)
                + (end - inside) * (room >> 1)
                + (room & 1) * ((end >> 1) - (inside >> 1))
        };
        below(nearest + first + 1) - below(nearest) + below(nearest + crossing - first + 1)
            - below(nearest + 1)
    }

    fn bishop_on_strip(self, moves: u128) -> BigUint {
        let crossed = self.crossed(moves);
        let side = |room: i128| match room {
            ..ENDLESS => BigUint::from(self.beside(moves, crossed, room) as u128),
            // Each two columns crossed add one square to every row.
            _ => {
                BigUint::from((crossed / 2) as u128) * (self.crossing() + 1) as u128
                    + self.beside(moves, crossed % 2, 1 << 62) as u128
            }
        };
        side(self.sides[0]) + side(self.sides[1]) + self.own_column() as u128
    }
}

const ENDLESS: i128 = FAR / 2;

/// The squares within `moves`, or `None` if there is no end to them.
fn within(lines: Lines, area: Rect, start: Square, moves: u128) -> Option<BigUint> {
    let room = Room::new(area, start);
    let straight = area.rows() + area.cols() - 1;
    let squares = match (lines, moves) {
        (_, 0) => 1,
        (Lines::Diagonal, _) if room.crossing() >= ENDLESS => return None,
        // No finite board takes more than 10^18 moves to fill.
        (Lines::Diagonal, _) if area.is_finite() || moves == 1 || room.crossing() == 0 => {
            room.bishop_within(moves.min(1 << 60))
        }
        (Lines::Diagonal, _) => return (moves < u128::MAX).then(|| room.bishop_on_strip(moves)),
        _ if !area.is_finite() => return None,
        (Lines::Straight, 1) => straight as u128,
        (Lines::Both, 1) => (straight + room.diagonal_squares()) as u128,
        _ => area.area(),
    };
    Some(squares.into())
}

pub enum Reach {
    Finite(BigUint),
    Infinite,
}

/// `None` where there is no closed form.
pub fn reach(lines: Lines, area: Rect, start: Square, span: Span) -> Option<Reach> {
    let within = |moves: u128| within(lines, area, start, moves);
    let count = match span {
        Span::Ever | Span::Within(_) | Span::Distance(0) | Span::Length(0) => {
            within(span.horizon())
        }
        Span::Distance(moves @ 1..) | Span::Length(moves @ 1) => {
            match (within(moves), within(moves - 1)) {
                (Some(outer), Some(inner)) => Some(outer - inner),
                // The one line of a board one square wide is filled by the first move, and any other board by the second.
                _ if moves > 2 || moves == 2 && area.rows().min(area.cols()) == 1 => {
                    Some(BigUint::ZERO)
                }
                _ => None,
            }
        }
        // With three squares to a line, any move can be made in two.
        Span::Length(_) if lines != Lines::Diagonal && area.rows().min(area.cols()) >= 3 => {
            within(2)
        }
        Span::Length(_) => return None,
    };
    Some(count.map_or(Reach::Infinite, Reach::Finite))
}

pub fn solve(
    lines: Lines,
    problem: &Problem,
    goal: Square,
    budget: &Budget,
) -> Result<Option<Solution>> {
    let (start, room) = (
        problem.start().square(),
        Room::new(problem.board().area(), problem.start().square()),
    );
    let shift = if room.is_turned {
        (goal - start).transposed()
    } else {
        goal - start
    };
    let near = two_moves::solve(problem, goal, budget)?;
    if near.is_some()
        || lines != Lines::Diagonal
        || room.crossing() == 0
        || (shift.row + shift.col) % 2 != 0
    {
        return Ok(near);
    }
    // Go to one wall, cross as often as needed, and leave the last wall for the goal's row.
    let crossing = room.crossing();
    let plans =
        [(-1, room.up), (1, room.down)]
            .into_iter()
            .flat_map(|(way, first): (i128, i128)| {
                [
                    (0, first - way * shift.row),
                    (1, crossing - first + way * shift.row),
                ]
                .map(|(odd, last)| {
                    let pairs = num_integer::div_ceil(
                        shift.col.abs() - first - last - odd * crossing,
                        2 * crossing,
                    )
                    .max(0);
                    (2 * pairs + odd, way, first)
                })
            });
    let Some((crossings, way, first)) = plans.min() else {
        return Ok(None);
    };
    let turned = |row: i128, length: i128| {
        let shift = Square::new(row * length, shift.col.signum() * length);
        if room.is_turned {
            shift.transposed()
        } else {
            shift
        }
    };
    let (back, forth, repeats) = (turned(-way, crossing), turned(way, crossing), crossings - 1);
    let step = |shift: Square| Step::naming(None, shift);
    let mut route = Route::from(step(turned(way, first)));
    let mut pair = Route::from(step(back));
    pair.push(step(forth));
    route.push_repeat(pair, (repeats / 2) as u128);
    route.push_repeat(step(back).into(), (repeats % 2) as u128);
    let wall = start + turned(way, first) + (back + forth) * (repeats / 2) + back * (repeats % 2);
    let finish = two_moves::solve(&problem.starting_on(wall), goal, budget)?;
    let Some(Solution {
        route: Some(finish),
        ..
    }) = finish
    else {
        return Err(Error::lost_route());
    };
    route.0.extend(finish.0);
    Ok(Some(Solution::unpriced(crossings as u128 + 2, Some(route))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Unit, reference};
    use crate::testing::{Case, open};

    #[test]
    fn matches_the_reference_from_every_square_of_small_boards() {
        let budget = Budget::default();
        let sizes = (1..=5)
            .flat_map(|rows| [1, 2, 3, 4, 5, 12].map(|cols| (rows, cols)))
            .chain([(13, 3), (14, 4)]);
        for (name, (rows, cols)) in
            sizes.flat_map(|size| ["bishop", "rook", "queen"].map(|name| (name, size)))
        {
            let area = Rect::sized(Square::default(), rows, cols);
            for start in area.squares() {
                let problem = open(name, &format!("{rows}x{cols}"), start);
                let (lines, field) = (
                    Lines::of(&problem).unwrap(),
                    reference::distances(&problem, &budget).unwrap(),
                );
                for span in (0..8)
                    .flat_map(|k| [Span::Within(k), Span::Distance(k), Span::Length(k % 4)])
                    .chain([Span::Ever])
                {
                    if let Some(Reach::Finite(count)) = reach(lines, area, start, span) {
                        assert_eq!(
                            count,
                            reference::reach(&problem, span, Unit::Squares, &budget)
                                .unwrap()
                                .into()
                        );
                    }
                }
                for goal in area.squares() {
                    let solution = solve(lines, &problem, goal, &budget).unwrap();
                    assert_eq!(
                        solution.as_ref().map(|solution| solution.moves),
                        field.get(goal).map(u128::from)
                    );
                    let replayed = |solution: &Solution| {
                        Case::new(problem.clone(), goal).replay(solution.route.as_ref().unwrap())
                    };
                    assert!(
                        solution.is_none_or(|solution| replayed(&solution) == Some(solution.moves))
                    );
                }
            }
        }
    }

    #[test]
    fn a_strip_matches_a_board_too_long_to_cross() {
        for (rows, row, moves) in (2..7)
            .flat_map(|rows| (0..rows).flat_map(move |row| (0..7).map(move |k| (rows, row, k))))
        {
            let (start, long) = (
                Square::new(row, 5),
                Rect::sized(Square::default(), rows, 100),
            );
            let strip = Rect {
                max: Square::new(rows - 1, FAR),
                ..long
            };
            assert_eq!(
                within(Lines::Diagonal, strip, start, moves),
                within(Lines::Diagonal, long, start, moves)
            );
        }
    }
}
