//! The values of `n` for which a question is valid, and how its squares and its k move with `n`.

use std::ops::Sub;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result, bad_input, over_limit};
use piecewalk_core::math::square::{FAR, MAX_TYPED, Square};
use piecewalk_core::model::blocked::Blocked;
use piecewalk_core::model::piece::StepLimit;

use super::{Instance, Sequence};

/// A number that is linear in `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The value at the first valid `n`.
    pub base: i128,
    pub slope: i128,
}

impl Sub for Line {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self {
            base: self.base - other.base,
            slope: self.slope - other.slope,
        }
    }
}

/// A row and a column. An edge of the board has only one of them.
pub type Landmark = [Option<Line>; 2];

pub struct Family {
    /// The least and the largest valid `n`.
    pub first: i128,
    pub last: i128,
    /// The question at `first`.
    pub instance: Instance,
    /// Whether nothing but k depends on `n`.
    pub is_fixed: bool,
    pub moves: Option<Line>,
    /// The board's first and last row, then its first and last column.
    pub edges: [[Option<Line>; 2]; 2],
    /// The start, then the goal, the edges, the corners and the blocked squares.
    pub landmarks: Vec<Landmark>,
}

impl Family {
    pub fn of(sequence: &mut impl Sequence, budget: &Budget) -> Result<Self> {
        let (first, last) = valid_range(sequence, budget)?;
        let mut at = |n: i128| sequence.instance(n).map_err(|error| ends_early(error, n));
        // Blocked squares are sorted, and pass each other least often where n is largest.
        let (top, below, instance) = (at(last)?, at(last - 1)?, at(first)?);
        let line = |top: i128, below: i128| {
            let slope = top - below;
            Line {
                base: top.saturating_sub(slope.saturating_mul(last - first)),
                slope,
            }
        };
        let point = |top: Square, below: Square| {
            [
                Some(line(top.row, below.row)),
                Some(line(top.col, below.col)),
            ]
        };
        let (board, other) = (top.problem.board(), below.problem.board());
        let edge = |top: i128, below: i128| (top.abs() < FAR).then(|| line(top, below));
        let edges = [
            [
                edge(board.area().min.row, other.area().min.row),
                edge(board.area().max.row, other.area().max.row),
            ],
            [
                edge(board.area().min.col, other.area().min.col),
                edge(board.area().max.col, other.area().max.col),
            ],
        ];
        let blocked: Vec<Landmark> = board
            .blocked
            .iter()
            .zip(other.blocked.iter())
            .map(|(a, b)| point(a, b))
            .collect();
        let base = |line: Option<Line>| line.map_or(0, |line| line.base);
        let predicted = Blocked::new(
            blocked
                .iter()
                .map(|&[row, col]| Square::new(base(row), base(col))),
        );
        if predicted != instance.problem.board().blocked
            || top.problem.game.piece != instance.problem.game.piece
        {
            over_limit!(
                "a formula needs one piece and the same list of blocked squares at every n; use `table`"
            );
        }
        let is_fixed = top.problem == instance.problem && top.goal == instance.goal;
        if is_fixed && top.moves == instance.moves {
            bad_input!(
                "nothing in this query depends on n; write n in a number, such as `--within n` or `--goal n,0`"
            );
        }

        let mut landmarks = vec![point(
            top.problem.start().square(),
            below.problem.start().square(),
        )];
        landmarks.extend(top.goal.zip(below.goal).map(|(a, b)| point(a, b)));
        let [rows, cols] = edges.map(|ends| ends.into_iter().filter(Option::is_some).chain([None]));
        let rim = rows.flat_map(|row| cols.clone().map(move |col| [row, col]));
        landmarks.extend(
            rim.filter(|&landmark| landmark != [None, None])
                .chain(blocked),
        );
        let moves = top
            .moves
            .zip(below.moves)
            .map(|(a, b)| line(a as i128, b as i128));
        Ok(Self {
            first,
            last,
            instance,
            is_fixed,
            moves,
            edges,
            landmarks,
        })
    }

    /// The largest number in the question at its first `n`, or the longest ride that has an end.
    pub fn extent(&self) -> i128 {
        let moves = self
            .instance
            .problem
            .table()
            .moves
            .iter()
            .filter(|m| m.range != StepLimit::Endless);
        let rides = moves.map(|m| m.range.steps() * i128::from(m.step.size()));
        let numbers = self
            .landmarks
            .iter()
            .flatten()
            .chain([&self.moves])
            .flatten()
            .map(|line| line.base.abs());
        numbers.chain(rides).max().unwrap_or(0)
    }
}

fn ends_early(error: Error, n: i128) -> Error {
    Error::limit(format!(
        "a formula needs a query that stays valid as n grows, but at n = {n}: {error}"
    ))
    .and("use an infinite board, or `table`")
}

/// The least `n` in `(low, high]` that has a property which `low` lacks and `high` has.
pub fn bisect(
    mut low: i128,
    mut high: i128,
    mut has: impl FnMut(i128) -> Result<bool>,
) -> Result<i128> {
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        *(if has(middle)? { &mut high } else { &mut low }) = middle;
    }
    Ok(high)
}

/// The first valid `n`, and the last at which no number is too large.
fn valid_range(sequence: &mut impl Sequence, budget: &Budget) -> Result<(i128, i128)> {
    let mut fault = |n: i128| budget.poll().map(|()| sequence.instance(n).err());
    let (mut invalid, mut valid, mut telling) = (-1, 0, None);
    while let Some(error) = fault(valid)? {
        // The smallest boards fail for reasons of their own, so a later n tells more.
        if valid <= 10 {
            telling = Some(error.at(format!("at n = {valid}")));
        }
        if let Some(error) = telling.take_if(|_| valid == MAX_TYPED) {
            return Err(error);
        }
        (invalid, valid) = (
            valid,
            if valid < 64 {
                valid + 1
            } else {
                MAX_TYPED.min(2 * valid)
            },
        );
    }
    let first = bisect(invalid, valid, |n| Ok(fault(n)?.is_none()))?;
    let mut is_too_large = |n: i128| Ok(fault(n)?.is_some_and(|error| error.is_limit()));
    let last = if is_too_large(MAX_TYPED)? {
        bisect(first, MAX_TYPED, is_too_large)? - 1
    } else {
        MAX_TYPED
    };
    if fault(last)?.is_some() {
        let n = bisect(first, last, |n| Ok(fault(n)?.is_some()))?;
        if let Some(error) = fault(n)? {
            return Err(ends_early(error, n));
        }
    }
    if last - first < 1 << 16 {
        over_limit!(
            "this query is within the limits only up to n = {last}, too few to check a formula; use `table`"
        );
    }
    Ok((first, last))
}
