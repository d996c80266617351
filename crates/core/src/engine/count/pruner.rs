//! Prunes the squares from which the goal is too far, and the landings of a long ride that cannot lead to it.

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::budget::work;
use crate::error::{Result, over_limit, refuse};
use crate::math::cone::{Cone, speed_limits};
use crate::math::square::{FAR, Square};
use crate::model::piece::PAST_EVERY_SQUARE;
use crate::rules::features::Features;
use crate::rules::game::Exit;
use crate::rules::move_table::{MoveRule, MoveTable, steps_across};
use crate::rules::position::Position;
use crate::rules::problem::Problem;

/// Stands for any number of moves.
pub const ANY_LENGTH: u128 = u128::MAX;

/// The most landings of one ride that are tried one by one.
const LONGEST_RIDE: i128 = 1 << 16;

/// Up to this many, trying them all is faster than working out which can matter.
const SHORT_RIDE: i128 = 32;

pub fn steps(rules: &MoveTable) -> Vec<Square> {
    rules.moves.iter().map(|m| m.step.into()).collect()
}

/// The cone of the moves, if they are one-way.
pub fn cone(rules: &MoveTable) -> Option<Cone> {
    Cone::spanned_by(&steps(rules))
}

pub struct Pruner<'a> {
    pub problem: &'a Problem,
    /// A route may end anywhere if there is none.
    pub goal: Option<Square>,
    /// Directions, each with the most that one move gains in it, and at least 0.
    pub limits: Vec<(Square, i128)>,
    /// The most steps of a ride that fit on the board.
    longest_ride: i128,
}

impl<'a> Pruner<'a> {
    pub fn new(problem: &'a Problem, goal: Option<Square>) -> Self {
        let rules = problem.table();
        let behind = cone(rules)
            .into_iter()
            .flat_map(Cone::walls)
            .map(|wall| -wall);
        let directions = speed_limits(&steps(rules))
            .into_iter()
            .map(|(direction, _)| direction)
            .chain(behind);
        let speed = |d: Square| {
            rules
                .moves
                .iter()
                .map(|m| d.dot(m.step) * m.range.steps())
                .fold(0, i128::max)
        };
        // A split can send the cubes anywhere.
        let limits = directions
            .filter(|_| !problem.game.has_any(Features::DISPLACING))
            .map(|d| (d, speed(d)))
            .collect();
        let room = |m: &MoveRule| {
            m.range
                .min(steps_across(problem.board().area(), m.step))
                .steps()
        };
        Self {
            problem,
            goal,
            limits,
            longest_ride: rules.moves.iter().map(room).max().unwrap_or(1),
        }
    }

    /// No route is shorter than this.
    pub fn fewest_moves(&self) -> u128 {
        let way = self.goal.map_or(Square::default(), |goal| {
            goal - self.problem.start().square()
        });
        let moves = |&(direction, speed): &(Square, i128)| match direction.dot(way) {
            ..=0 => 0,
            _ if speed == 0 => ANY_LENGTH,
            distance => distance.unsigned_abs().div_ceil(speed.unsigned_abs()),
        };
        self.limits.iter().map(moves).max().unwrap_or(0)
    }

    /// Whether the goal may be within `left` moves of a position.
    #[inline]
    pub fn admits(&self, position: &Position, left: u128) -> bool {
        let Some(goal) = self.goal else { return true };
        let (way, left) = (goal - position.square(), left.min(FAR as u128) as i128);
        self.limits
            .iter()
            .all(|&(direction, speed)| direction.dot(way) <= speed.saturating_mul(left))
    }

    pub fn arrives(&self, position: &Position) -> bool {
        self.problem
            .game
            .resting_square(position)
            .is_some_and(|square| self.goal.is_none_or(|goal| goal == square))
    }

    /// Visits each position one move on from which a route may end, with at most `left >= 1` moves in all.
    pub fn successors(
        &self,
        from: &Position,
        left: u128,
        budget: &Budget,
        mut visit: impl FnMut(Exit) -> Result<()>,
    ) -> Result<()> {
        let mut admit = |exit: Exit| {
            budget.spend(work::MOVE)?;
            if self.admits(&exit.to, left - 1) {
                visit(exit)
            } else {
                Ok(())
            }
        };
        let long = if left <= 2 && self.goal.is_some() {
            SHORT_RIDE
        } else {
            LONGEST_RIDE
        };

        let moves = from
            .whole()
            .map_or(&[][..], |state| self.problem.table().moves_from(state.pose));
        let mut has_long_ride = false;
        for m in moves.iter().filter(|_| self.longest_ride > long) {
            has_long_ride |= self.free_steps(from, m, budget)? > long;
        }
        if !has_long_ride {
            return self.problem.game.successors(from, budget, admit);
        }
        let mut seen = FxHashSet::default();
        for m in moves {
            for times in self.landings(from, m, left, budget)? {
                let exit = self.problem.game.after(from, m, times, budget)?;
                if let Some(exit) = exit.filter(|exit| seen.insert(exit.to.clone())) {
                    admit(exit)?;
                }
            }
        }
        Ok(())
    }

    fn free_steps(&self, from: &Position, m: &MoveRule, budget: &Budget) -> Result<i128> {
        self.problem
            .game
            .free_steps(from.square(), m, m.range.steps(), &from.memory, budget)
    }

    /// The numbers of steps worth trying. The last two moves of a route meet where their lines cross.
    fn landings(
        &self,
        from: &Position,
        m: &MoveRule,
        left: u128,
        budget: &Budget,
    ) -> Result<Vec<i128>> {
        let (rules, free, step) = (
            self.problem.table(),
            self.free_steps(from, m, budget)?,
            Square::from(m.step),
        );
        if let Some(way) = self
            .goal
            .map(|goal| goal - from.square())
            .filter(|_| left <= 2)
        {
            let lasts = if left == 2 {
                rules.moves_from(m.to)
            } else {
                &[]
            };
            if step.cross(way) != 0 || lasts.iter().all(|last| step.cross(last.step.into()) != 0) {
                let crossing = |last: &MoveRule| {
                    way.cross(last.step.into())
                        .checked_div(step.cross(last.step.into()))
                };
                let mut all: Vec<i128> = lasts
                    .iter()
                    .filter_map(crossing)
                    .chain(way.multiple_of(m.step))
                    .collect();
                all.retain(|&times| (1..=free).contains(&times));
                all.sort_unstable();
                return Ok(all);
            }
        }
        if free <= LONGEST_RIDE {
            return Ok((1..=free).collect());
        }
        let is_endless = free == PAST_EVERY_SQUARE && self.problem.board().map.is_none();
        if is_endless && self.goal.is_none() && m.from == m.to && rules.poses[m.to].ends {
            refuse!(
                Infinite,
                "a ride that never ends makes infinitely many routes; give a finite `board`"
            );
        }
        over_limit!(
            "a ride has more than {LONGEST_RIDE} landings, so routes are too many to follow, or infinitely many; give a smaller `board`"
        )
    }
}
