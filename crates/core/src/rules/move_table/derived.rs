//! Move tables that are made from another, to suit one method or one question.

use super::redundant::{goes_as_far, without_covered};
use super::{MoveRule, MoveTable, Need, PoseRule, steps_across, without_redundant};
use crate::math::square::{Offset, Rect};
use crate::model::piece::StepLimit;

impl MoveTable {
    /// Cuts each ride to the steps that fit in `area`.
    pub fn clamped(&self, area: Rect) -> Self {
        let mut rules = self.clone();
        for m in &mut rules.moves {
            m.range = m.range.min(steps_across(area, m.step));
        }
        rules
    }

    pub fn without_prices(&self) -> Self {
        let mut moves = self.moves.clone();
        moves.iter_mut().for_each(|m| m.price = None);
        Self {
            moves: without_redundant(moves),
            ..self.clone()
        }
    }

    /// Writes each length of each ride as a leap. Rides must be short.
    #[expect(clippy::cast_possible_truncation, reason = "the rides are short")]
    pub fn as_leaps(&self) -> Self {
        let mut moves = Vec::new();
        for m in &self.moves {
            let mut legs = m.legs.clone();
            for times in 1..=m.range.steps() as i32 {
                moves.push(MoveRule {
                    step: m.step * times,
                    range: StepLimit::LEAP,
                    legs: legs.clone(),
                    ..m.clone()
                });
                legs.extend(self.passage(m).map(|need| need.shifted(m.step * -times)));
                legs.sort_unstable();
                legs.dedup();
            }
        }
        Self {
            moves: without_redundant(moves),
            ..self.clone()
        }
    }

    /// Each endless ride becomes a first step at its price into a pose of its own, further steps
    /// for nothing, and a free turn into the pose in which it ends. Least costs stay the same on a
    /// flat board whose tiles have no price, and a search takes each step only once.
    pub fn with_rides_as_free_steps(&self) -> Self {
        let mut table = self.clone();
        let mut free_moves = Vec::new();
        for m in &mut table.moves {
            m.price = Some(m.cost());
            if m.range != StepLimit::Endless {
                continue;
            }
            let (riding, landing) = (table.poses.len(), &self.poses[m.to]);
            table.poses.push(PoseRule {
                rest: landing
                    .rest
                    .iter()
                    .map(|need| Need::floor(need.at))
                    .collect(),
                ends: false,
                ..landing.clone()
            });
            let stop = MoveRule {
                from: riding,
                step: Offset::ZERO,
                range: StepLimit::LEAP,
                legs: Vec::new(),
                price: Some(0),
                ..m.clone()
            };
            (m.to, m.range) = (riding, StepLimit::LEAP);
            m.enter.clear();
            let onward = MoveRule {
                from: riding,
                price: Some(0),
                ..m.clone()
            };
            free_moves.extend([onward, stop]);
        }
        table.moves.extend(free_moves);
        table
    }

    /// Without each leap that is also the first step of a ride.
    pub(in crate::rules) fn without_leaps_in_rides(&self) -> Self {
        let mut table = self.clone();
        if self.has_rides() {
            table.moves = without_covered(table.moves, goes_as_far);
        }
        table
    }

    /// Without the moves after which no route can end.
    pub fn without_dead_ends(&self) -> Self {
        let mut is_alive: Vec<bool> = self.poses.iter().map(|pose| pose.ends).collect();
        while let Some(m) = self
            .moves
            .iter()
            .find(|m| is_alive[m.to] && !is_alive[m.from])
        {
            is_alive[m.from] = true;
        }
        Self {
            moves: self
                .moves
                .iter()
                .filter(|m| is_alive[m.to])
                .cloned()
                .collect(),
            ..self.clone()
        }
    }

    /// A copy of every pose for each remainder of the number of moves. Routes end only at `remainder`.
    pub fn counting_moves(&self, period: usize, remainder: usize) -> Self {
        let count = self.poses.len();
        let poses = |copy: usize| {
            self.poses.iter().map(move |pose| PoseRule {
                ends: pose.ends && copy == remainder,
                ..pose.clone()
            })
        };
        let moves = |copy: usize| {
            self.moves.iter().map(move |m| MoveRule {
                from: m.from + copy * count,
                to: m.to + (copy + 1) % period * count,
                ..m.clone()
            })
        };
        Self {
            poses: (0..period).flat_map(poses).collect(),
            moves: (0..period).flat_map(moves).collect(),
            ..self.clone()
        }
    }

    /// Each move leads from where it ended to where it began, and needs the same squares. It keeps
    /// its price and its roll. The moves must be leaps. The seeds and the ends stay as they are.
    pub fn reversed(&self) -> Self {
        let numbers = self.in_reversed_order().into_iter();
        Self {
            moves: numbers
                .map(|number| self.moves[number].reversed())
                .collect(),
            ..self.clone()
        }
    }

    /// For each move of the reversed table, its number in this one.
    pub fn in_reversed_order(&self) -> Vec<usize> {
        self.arrivals().concat()
    }
}

impl MoveRule {
    fn reversed(&self) -> Self {
        let shifted = |needs: &[Need]| needs.iter().map(|need| need.shifted(self.step)).collect();
        Self {
            from: self.to,
            to: self.from,
            step: -self.step,
            legs: shifted(&self.legs),
            enter: shifted(&self.enter),
            ..*self
        }
    }
}
