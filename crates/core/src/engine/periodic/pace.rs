//! How far a number of moves can take a piece in one direction.
//!
//! A rolling block's longest move covers two squares, but it cannot make that move twice running.
//! A route is some cycles of poses and a path that repeats none, so it keeps to the speed of the
//! fastest cycle, but for a bounded lead.

use crate::budget::Budget;
use crate::engine::paths::bellman_ford::{self, Gains};
use crate::engine::periodic::speeds::{self, Vector, cross};
use crate::error::{Error, Result};
use crate::math::cone::{Cone, hull, speed_limits};
use crate::math::square::Square;
use crate::rules::move_table::MoveTable;

/// No part of a direction is larger, which keeps its products within 128 bits.
pub const STEEPEST: i128 = 256;

/// Up to k moves advance by at most `(gain * k + lead) / moves`, from any pose.
#[derive(Clone, Copy)]
pub struct Pace {
    pub direction: Square,
    /// It is not negative.
    pub gain: i128,
    pub moves: i128,
    pub lead: i128,
}

impl Pace {
    fn of_one_move(direction: Square, gain: i128) -> Self {
        Self {
            direction,
            gain,
            moves: 1,
            lead: 0,
        }
    }

    /// From the most that one move gains, whatever the poses. It is quick, and takes rides too.
    pub fn of_moves(table: &MoveTable) -> Vec<Self> {
        let steps = table.steps();
        let ahead = speed_limits(&steps)
            .into_iter()
            .map(|(direction, _)| direction);
        let walls = Cone::spanned_by(&steps).into_iter().flat_map(Cone::walls);
        let pace = |direction: Square| {
            let gains = table
                .moves
                .iter()
                .map(|m| direction.dot(m.step) * m.range.steps());
            Self::of_one_move(direction, gains.fold(0, i128::max))
        };
        ahead.chain(walls.map(|wall| -wall)).map(pace).collect()
    }

    /// One for each side of the polygon of the fastest cycles. The moves must be leaps.
    pub fn of_cycles(table: &MoveTable, budget: &Budget) -> Result<Vec<Self>> {
        let moves = table.moves.iter();
        let edges = moves.map(|m| (m.from, m.to, [m.step.row.into(), m.step.col.into(), 1]));
        let cycles = hull(speeds::polygons_of(edges, budget)?.concat());
        let mut paces = Vec::new();
        for (one, next) in speeds::sides(&cycles) {
            let [row, col, _] = cross(next, one);
            let direction = Square::new(row, col).primitive();
            if direction.size() <= STEEPEST {
                paces.push(Self::toward(direction, &cycles, table, budget)?);
            }
        }
        Ok(paces)
    }

    fn toward(
        direction: Square,
        cycles: &[Vector],
        table: &MoveTable,
        budget: &Budget,
    ) -> Result<Self> {
        let mut pace = Self::of_one_move(direction, 0);
        for &[row, col, moves] in cycles {
            let gain = direction.dot(Square::new(row, col));
            if gain * pace.moves > pace.gain * moves {
                pace.gain = gain;
                pace.moves = moves;
            }
        }
        let mut edges = vec![Vec::new(); table.poses.len()];
        for m in &table.moves {
            edges[m.from].push((m.to, m.step));
        }
        let lead_of = |step| direction.dot(step) * pace.moves - pace.gain;
        let Gains::Greatest(leads) = bellman_ford::gains(&edges, edges.len(), lead_of, budget)?
        else {
            return Err(Error::bug("a cycle outran the fastest"));
        };
        pace.lead = leads.into_iter().flatten().fold(0, i128::max);
        Ok(pace)
    }

    /// No fewer moves advance so far. `None` if no number of them does.
    pub fn fewest_moves(self, distance: i128) -> Option<u128> {
        match distance * self.moves - self.lead {
            ..=0 => Some(0),
            _ if self.gain == 0 => None,
            left => Some(left.unsigned_abs().div_ceil(self.gain.unsigned_abs())),
        }
    }

    pub fn furthest(self, moves: u128) -> i128 {
        (self.gain * moves.cast_signed() + self.lead) / self.moves
    }
}
