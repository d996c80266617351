//! A convex part of a region, to which a search for one goal keeps.
//!
//! In any direction `d`, a walk advances at most `speed * moves + lead`, as `pace` shows. A square
//! `x` on a route of `n` moves, after `k` of them, therefore has
//!
//! ```text
//! d · (x - start) <= speed * k + lead        d' · (goal - x) <= speed' * (n - k) + lead'
//! ```
//!
//! for any two directions. Adding these so that `k` drops out leaves a straight wall for `x`. A
//! search knows `k`, so as it goes it can also drop each square for which the second one fails.

use std::ops::Range;

use num_integer::Integer;

use crate::budget::Budget;
use crate::engine::periodic::pace::Pace;
use crate::error::Result;
use crate::math::square::{Rect, Square};
use crate::rules::move_table::MoveTable;

/// How far a straight lane spreads to either side: enough to pass scattered obstacles.
pub const HALF_WIDTH: i128 = 40;
/// A lane is worth its setting up once both sides of the region are this long.
pub const LANE_SIDE: i128 = 16 * HALF_WIDTH;
/// With leaps no longer than a panel and at most 2^10 poses, a pace's numbers are under 2^36. So
/// many moves then keep every product under 2^115.
const MOST_MOVES: u64 = 1 << 40;

/// Holds the squares whose product with `normal`, counted from the start, is at most `limit`.
#[derive(Clone)]
struct LaneWall {
    normal: Square,
    limit: i128,
}

#[derive(Default)]
pub struct Lane {
    start: Square,
    walls: Vec<LaneWall>,
    deadline: Option<Deadline>,
}

/// The goal must be reached within so many moves.
struct Deadline {
    goal: Square,
    moves: u64,
    paces: Vec<Pace>,
}

impl Lane {
    /// The squares near the line from start to goal. A route may well leave it.
    pub fn straight(start: Square, goal: Square) -> Self {
        let way = goal - start;
        let margin = HALF_WIDTH * (way.row.abs() + way.col.abs());
        let walls = [
            (way.turned(), margin),
            (-way.turned(), margin),
            (way, way.dot(way) + margin),
            (-way, margin),
        ];
        let walls = walls
            .map(|(normal, limit)| LaneWall { normal, limit })
            .into();
        Self {
            start,
            walls,
            deadline: None,
        }
    }

    /// Holds every route of at most `moves` leaps from start to goal.
    pub fn of_routes(
        rules: &MoveTable,
        start: Square,
        goal: Square,
        moves: u64,
        budget: &Budget,
    ) -> Result<Self> {
        if moves > MOST_MOVES {
            return Ok(Self::default());
        }
        let paces = Pace::of_cycles(rules, budget)?;
        let mut walls = Vec::new();
        for out in &paces {
            for back in &paces {
                let outward = out.direction * out.moves;
                let onward = back.direction * back.moves;
                let to_come = back.lead - onward.dot(goal - start);
                walls.push(LaneWall {
                    normal: outward * back.gain - onward * out.gain,
                    limit: out.gain * back.gain * i128::from(moves)
                        + back.gain * out.lead
                        + out.gain * to_come,
                });
            }
        }
        let deadline = Some(Deadline { goal, moves, paces });
        Ok(Self {
            start,
            walls,
            deadline,
        })
    }

    /// The same lane, for a search that takes the moves backward from the goal.
    pub fn homeward(&self) -> Self {
        let reversed = |deadline: &Deadline| {
            let opposite = |pace: &Pace| Pace {
                direction: -pace.direction,
                ..*pace
            };
            Deadline {
                goal: self.start,
                moves: deadline.moves,
                paces: deadline.paces.iter().map(opposite).collect(),
            }
        };
        Self {
            start: self.start,
            walls: self.walls.clone(),
            deadline: self.deadline.as_ref().map(reversed),
        }
    }

    pub fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// Whether a route that is in a rectangle after `made` moves, or later, must miss the deadline.
    pub fn is_too_late(&self, rect: Rect, made: u64) -> bool {
        let Some(Deadline { goal, moves, paces }) = &self.deadline else {
            return false;
        };
        let left = i128::from(*moves) - i128::from(made);
        let [least, most] = [*goal - rect.max, *goal - rect.min];
        paces.iter().any(|pace| {
            let Square { row, col } = pace.direction;
            let way = (row * least.row).min(row * most.row) + (col * least.col).min(col * most.col);
            way * pace.moves > pace.gain * left + pace.lead
        })
    }

    /// The columns of a rectangle, counted from its left side, outside which it misses the lane.
    pub fn cols(&self, rect: Rect) -> Range<usize> {
        let rect = rect.shifted(-self.start);
        let mut first = rect.min.col;
        let mut last = rect.max.col;
        for &LaneWall { normal, limit } in &self.walls {
            let room = limit - (normal.row * rect.min.row).min(normal.row * rect.max.row);
            match normal.col {
                0 if room < 0 => return 0..0,
                0 => {}
                1.. => last = last.min(Integer::div_floor(&room, &normal.col)),
                _ => first = first.max(Integer::div_ceil(&room, &normal.col)),
            }
        }
        if first > last {
            return 0..0;
        }
        let column = |col: i128| rect.local(Square::new(rect.min.row, col)).1;
        column(first)..column(last) + 1
    }
}
