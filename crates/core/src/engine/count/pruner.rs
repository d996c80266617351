//! Prunes the squares from which the goal is too far, and the landings of a long ride that cannot lead to it.

use crate::budget::{Budget, work};
use crate::engine::graph::explorer::Visit;
use crate::engine::periodic::pace::Pace;
use crate::error::{Result, over_limit, refuse};
use crate::math::cone::Cone;
use crate::math::square::{Rect, Square};
use crate::model::goal::Goal;
use crate::model::piece::PAST_EVERY_SQUARE;
use crate::rules::features::Features;
use crate::rules::game::Exit;
use crate::rules::move_table::{MoveRule, MoveTable, steps_across};
use crate::rules::position::Position;
use crate::rules::problem::Problem;
use crate::rules::successors::DistinctExits;

/// Stands for any number of moves.
pub const ANY_LENGTH: u128 = u128::MAX;

/// The most landings of one ride that are tried one by one.
const LONGEST_RIDE: i128 = 1 << 16;

/// Up to this many, trying them all is faster than working out which can matter.
const SHORT_RIDE: i128 = 32;

/// The cone of the moves, if they are one-way.
pub fn cone(rules: &MoveTable) -> Option<Cone> {
    Cone::spanned_by(&rules.steps())
}

pub struct Pruner<'a> {
    pub problem: &'a Problem,
    /// Where a route may end.
    pub ends: Goal,
    /// The same, if it is one square.
    pub goal: Option<Square>,
    /// Each is that of one move, with no lead.
    pub paces: Vec<Pace>,
    /// How far in each of those directions the goal begins. Empty if it is not bounded.
    fronts: Vec<i128>,
    /// The most steps of a ride that fit on the board.
    longest_ride: i128,
}

/// The least and the greatest product of a direction with a square of a rectangle.
fn extent(rect: Rect, direction: Square) -> [i128; 2] {
    let rows = [rect.min.row, rect.max.row].map(|row| row * direction.row);
    let cols = [rect.min.col, rect.max.col].map(|col| col * direction.col);
    [
        rows[0].min(rows[1]) + cols[0].min(cols[1]),
        rows[0].max(rows[1]) + cols[0].max(cols[1]),
    ]
}

impl<'a> Pruner<'a> {
    /// With no goal, a route may end anywhere.
    pub fn new(problem: &'a Problem, goal: Option<Square>) -> Self {
        Self::toward(problem, &goal.map_or(Goal::Anywhere, Goal::Square))
    }

    pub fn toward(problem: &'a Problem, goal: &Goal) -> Self {
        // A seam, a slide, a teleport or a split can send the piece anywhere.
        let paces = match problem.game.displaces() {
            true => Vec::new(),
            false => Pace::of_moves(problem.table()),
        };
        let bounds = match goal {
            Goal::Square(square) => Some(Rect::at(*square)),
            Goal::Among(region) => Some(region.bounds()).filter(|bounds| bounds.is_finite()),
            Goal::Anywhere => None,
        };
        let front = |pace: &Pace| Some(extent(bounds?, pace.direction)[0]);
        let room = |m: &MoveRule| {
            m.range
                .min(steps_across(problem.flat_area(), m.step))
                .steps()
        };
        Self {
            problem,
            ends: goal.clone(),
            goal: goal.square(),
            fronts: paces.iter().filter_map(front).collect(),
            paces,
            longest_ride: problem.table().moves.iter().map(room).max().unwrap_or(1),
        }
    }

    /// Whether a search should ask `successors`. Otherwise the game's own moves serve as well, and
    /// on a level they are tabulated.
    pub fn is_useful(&self) -> bool {
        let game = &self.problem.game;
        let prunes = !self.fronts.is_empty() && !game.remembers();
        prunes || self.longest_ride > LONGEST_RIDE && !game.has_any(Features::WRAP)
    }

    /// No route is shorter than this.
    pub fn fewest_moves(&self) -> u128 {
        let starts = self.problem.start_bounds();
        let moves = self.paces.iter().zip(&self.fronts).map(|(pace, front)| {
            let distance = front - extent(starts, pace.direction)[1];
            pace.fewest_moves(distance).unwrap_or(ANY_LENGTH)
        });
        moves.max().unwrap_or(0)
    }

    /// No route between these squares is shorter than this.
    pub fn fewest_between(&self, from: Square, to: Square) -> u128 {
        let moves = |pace: &Pace| {
            pace.fewest_moves(pace.direction.dot(to - from))
                .unwrap_or(ANY_LENGTH)
        };
        self.paces.iter().map(moves).max().unwrap_or(0)
    }

    /// Whether the goal may be within `left` moves of a position.
    #[inline]
    pub fn admits(&self, position: &Position, left: u128) -> bool {
        let square = position.square();
        let left = i128::try_from(left).unwrap_or(i128::MAX);
        let mut paces = self.paces.iter().zip(&self.fronts);
        paces.all(|(pace, front)| {
            front - pace.direction.dot(square) <= pace.gain.saturating_mul(left)
        })
    }

    pub fn arrives(&self, position: &Position) -> bool {
        self.problem.game.arrives(position, &self.ends)
    }

    /// Visits each position one move on from which a route may end, with at most `left >= 1` moves in all.
    pub fn successors(
        &self,
        from: &Position,
        left: u128,
        budget: &Budget,
        mut visit: impl FnMut(Exit) -> Result<()>,
    ) -> Result<()> {
        let game = &self.problem.game;
        let admit = |exit: Exit| {
            budget.spend(work::MOVE)?;
            if self.admits(&exit.to, left - 1) {
                visit(exit)
            } else {
                Ok(())
            }
        };
        let long = if self.aim(left).is_some() {
            SHORT_RIDE
        } else {
            LONGEST_RIDE
        };
        let moves = match self.longest_ride > long && !game.displaces() {
            true => game.moves_of(from),
            false => &[],
        };
        let mut has_long_ride = false;
        for m in moves {
            has_long_ride |= self.free_steps(from, m, budget)? > long;
        }
        if !has_long_ride {
            return game.successors(from, budget, admit);
        }
        let mut exits = DistinctExits::default();
        for m in moves {
            for times in self.landings(from, m, left, budget)? {
                if let Some(exit) = game.after(from, m, times, budget)? {
                    exits.add(exit, budget)?;
                }
            }
        }
        exits.list.into_iter().try_for_each(admit)
    }

    /// The same, as a guide for the explorer.
    pub fn guide(&self, from: &Position, left: u128, budget: &Budget, visit: Visit) -> Result<()> {
        self.successors(from, left, budget, |exit| visit(&exit.to, exit.cost))
    }

    /// The one square that the last two moves of a route must aim at.
    fn aim(&self, left: u128) -> Option<Square> {
        self.goal.filter(|_| left <= 2)
    }

    fn free_steps(&self, from: &Position, m: &MoveRule, budget: &Budget) -> Result<i128> {
        let game = &self.problem.game;
        game.free_steps(from.square(), m, m.range.steps(), &from.memory, budget)
    }

    /// The numbers of steps worth trying. The last two moves of a route meet where their lines cross.
    fn landings(
        &self,
        from: &Position,
        m: &MoveRule,
        left: u128,
        budget: &Budget,
    ) -> Result<Vec<i128>> {
        let rules = self.problem.table();
        let free = self.free_steps(from, m, budget)?;
        let step = Square::from(m.step);
        if let Some(goal) = self.aim(left) {
            let way = goal - from.square();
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
        if is_endless && self.ends == Goal::Anywhere && m.from == m.to && rules.poses[m.to].ends {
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
