//! How far a ride can go.

use num_integer::{gcd, lcm};

use super::game::Game;
use super::move_table::MoveRule;
use super::obstacles::{orbit, shortest_way, unobstructed};
use super::position::Recall;
use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::square::{Offset, Square};
use crate::model::board::Board;

/// Rides longer than this are measured by arithmetic instead of square by square.
const WALKED_STEPS: i128 = 256;

impl Game {
    /// How many steps of a move, up to `most`, have floor. `most` is within `PAST_EVERY_SQUARE`.
    pub fn free_steps<M: Recall>(
        &self,
        from: Square,
        m: &MoveRule,
        most: i128,
        memory: &M,
        budget: &Budget,
    ) -> Result<i128> {
        let board = &self.board;
        let step = Square::from(m.step);
        let most = match orbit(board, step) {
            Some(orbit) if m.range.is_ride() => most.min(orbit - 1),
            _ => most,
        };
        // After a whole period, only an edge or a list of squares can end the ride.
        let walked = if board.is_drawn() {
            most
        } else {
            most.min(WALKED_STEPS.max(self.steps_in_period(m.step)))
        };
        let mut square = from;
        for times in 1..=walked {
            budget.spend(work::SCAN)?;
            square = square + step;
            let mut passage = self.table().passage(m);
            if !passage.all(|need| self.holds(need, square, memory)) {
                return Ok(times - 1);
            }
        }
        let mut free = most;
        if walked < most {
            for need in self.table().passage(m) {
                free = unobstructed(board, from + need.at, step, free, budget)?;
            }
        }
        Ok(free)
    }

    /// Whether a periodic map's tiles forbid every landing of a ride after this square.
    pub(super) fn never_lands<M: Recall>(
        &self,
        m: &MoveRule,
        mut square: Square,
        memory: &M,
        budget: &Budget,
    ) -> Result<bool> {
        if self.board.periodic_map().is_none() {
            return Ok(false);
        }
        let bare = Board::new(self.board.axes()).with_map(self.board.map.clone());
        let bare = Self::new(self.piece.clone(), bare);
        for _ in 0..self.steps_in_period(m.step) {
            budget.spend(work::MOVE)?;
            square = square + m.step;
            if bare.may_land(m, square, memory) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// After this many steps, the map is in the same phase.
    pub(super) fn steps_in_period(&self, step: Offset) -> i128 {
        if self.board.periodic_map().is_none() {
            return 1;
        }
        let period = self.board.period();
        let along = |period: i128, step: i32| period / gcd(period, step.into());
        lcm(along(period.row, step.row), along(period.col, step.col))
    }

    /// The least offset from one square to another, across a seam if that is shorter.
    pub fn way_between(&self, from: Square, to: Square) -> Square {
        shortest_way(&self.board, to - from)
    }
}
