//! A convex part of a region, to which a search for one goal keeps.
//!
//! A walk is some cycles of poses and a path that repeats no pose. So in any direction `d` it
//! advances at most `speed * moves + lead`, where `speed` is that of the fastest cycle and `lead`
//! covers the path. A square `x` on a route of `n` moves, after `k` of them, therefore has
//!
//! ```text
//! d · (x - start) <= speed * k + lead        d' · (goal - x) <= speed' * (n - k) + lead'
//! ```
//!
//! for any two directions. Adding these so that `k` drops out leaves a straight wall for `x`.

use std::ops::Range;

use num_integer::Integer;

use crate::budget::Budget;
use crate::engine::speeds;
use crate::error::Result;
use crate::math::cone::{cross, dot, hull};
use crate::math::square::{Rect, Square};
use crate::rules::move_table::MoveTable;

/// How far a straight lane spreads to either side: enough to pass scattered obstacles.
pub const HALF_WIDTH: i128 = 40;
/// With leaps no longer than a tile and at most 2^10 poses, a direction is under 2^26 and a speed
/// under 2^32. This many moves then keep every product under 2^110.
const MOST_MOVES: u64 = 1 << 40;

/// Holds the squares whose product with `normal`, counted from the start, is at most `limit`.
struct Wall {
    normal: Square,
    limit: i128,
}

/// No walk of `k` moves has a product with `direction` above `speed * k + lead`.
struct Pace {
    direction: Square,
    speed: i128,
    lead: i128,
}

#[derive(Default)]
pub struct Lane {
    start: Square,
    walls: Vec<Wall>,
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
        let walls = walls.map(|(normal, limit)| Wall { normal, limit }).into();
        Self { start, walls }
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
        let paces = paces(rules, budget)?;
        let mut walls = Vec::new();
        for out in &paces {
            for back in &paces {
                let to_come = back.lead - back.direction.dot(goal - start);
                walls.push(Wall {
                    normal: out.direction * back.speed - back.direction * out.speed,
                    limit: out.speed * back.speed * i128::from(moves)
                        + back.speed * out.lead
                        + out.speed * to_come,
                });
            }
        }
        Ok(Self { start, walls })
    }

    /// The columns of a rectangle, counted from its left side, outside which it misses the lane.
    pub fn cols(&self, rect: Rect) -> Range<usize> {
        let rect = rect.shifted(-self.start);
        let mut first = rect.min.col;
        let mut last = rect.max.col;
        for &Wall { normal, limit } in &self.walls {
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

/// One pace for each side of the hull of the piece's velocities and of standing still.
fn paces(rules: &MoveTable, budget: &Budget) -> Result<Vec<Pace>> {
    let moves = rules.moves.iter();
    let edges = moves.map(|m| (m.from, m.to, [m.step.row.into(), m.step.col.into(), 1]));
    let mut cycles = speeds::polygons_of(edges.clone(), budget)?.concat();
    cycles.push([0, 0, 1]);
    let corners = hull(cycles);
    let walls = speeds::sides(&corners).map(|(a, b)| cross(b, a));
    let pace = |wall: [i128; 3]| {
        let best_move = edges.clone().map(|(_, _, way)| dot(wall, way));
        Pace {
            direction: Square::new(wall[0], wall[1]),
            speed: -wall[2],
            lead: best_move.fold(0, i128::max) * (rules.poses.len() as i128 - 1),
        }
    };
    Ok(walls.map(pace).collect())
}
