//! The move table that engines run: a piece with directions, avoided poses and tile rules compiled away.

mod compile;
mod derived;
mod redundant;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::redundant::without_redundant;
use super::layers::Layer;
use super::position::State;
use crate::math::square::{FAR, Offset, Rect, Square};
use crate::model::piece::{StepLimit, can_meet};
use crate::model::route::{Direction, Step};

/// A square, counted from where a move lands, that must belong to a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Need {
    pub layer: usize,
    pub at: Offset,
}

impl Need {
    pub fn floor(at: Offset) -> Self {
        Self { layer: 0, at }
    }

    pub fn shifted(self, by: Offset) -> Self {
        Self {
            at: self.at + by,
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoseRule {
    /// One need for each square covered, in reading order.
    pub rest: Vec<Need>,
    /// Whether a route may end in this pose.
    pub ends: bool,
    /// A pose of the piece that this one stands for.
    pub origin: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveRule {
    pub from: usize,
    pub to: usize,
    pub step: Offset,
    pub range: StepLimit,
    /// The squares that must be clear, and the gates. Every step of a ride needs them, as it does floor under the
    /// landing pose.
    pub legs: Vec<Need>,
    /// Needed where the move ends.
    pub enter: Vec<Need>,
    pub roll: Option<Direction>,
    /// The piece's number for the pose in which it ends, if a route must name that.
    pub fork: Option<usize>,
    /// The sum of the move's own price and that of the pose in which it ends, if either has one.
    pub price: Option<u64>,
}

impl MoveRule {
    /// What the move costs where no tile has a price.
    #[inline]
    pub fn cost(&self) -> u64 {
        self.price.unwrap_or(1)
    }

    /// The word for `times` steps of this move, or for a jump of so many times its length.
    pub fn name(&self, times: i128) -> Step {
        let roll = self.roll.filter(|_| times == 1);
        Step::naming(roll, Square::from(self.step) * times).ending_in(self.fork)
    }

    /// What its steps need of the floor beside that under the piece.
    pub fn clear_squares(&self) -> impl Iterator<Item = Need> {
        self.legs.iter().copied().filter(|need| need.layer == 0)
    }

    /// What a leap needs beyond its landing pose.
    pub fn conditions(&self) -> impl Iterator<Item = Need> {
        self.legs.iter().chain(&self.enter).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveTable {
    pub poses: Vec<PoseRule>,
    /// Sorted by `from`.
    pub moves: Vec<MoveRule>,
    /// Layer 0 is all floor.
    pub layers: Vec<Layer>,
    /// The poses held at move 0. A route leaves from the first; a second is its end-only twin.
    pub seeds: Vec<usize>,
}

impl MoveTable {
    pub fn moves_from(&self, pose: usize) -> &[MoveRule] {
        let first = self.moves.partition_point(|m| m.from < pose);
        &self.moves[first..first + self.moves[first..].partition_point(|m| m.from == pose)]
    }

    /// The moves from a pose that a word may stand for, whatever pose it names, each with its number
    /// of steps.
    #[inline]
    pub fn spelt_like(&self, pose: usize, word: Step) -> impl Iterator<Item = (&MoveRule, i128)> {
        self.moves_from(pose).iter().filter_map(move |m| {
            let times = word.times_of(m.roll, m.step)?;
            (times <= m.range.steps()).then_some((m, times))
        })
    }

    /// Those that it names. They all end in one pose: a word that leaves the pose open names none.
    /// A word with a pose needs a table that is not merged.
    #[inline]
    pub fn named_by(&self, pose: usize, word: Step) -> impl Iterator<Item = (&MoveRule, i128)> {
        let end = |m: &MoveRule| self.poses[m.to].origin;
        let has_rival = move |m| {
            self.spelt_like(pose, word)
                .any(|(rival, _)| end(rival) != end(m))
        };
        self.spelt_like(pose, word)
            .filter(move |&(m, _)| match word.pose() {
                Some(named) => end(m) == named,
                None => m.fork.is_none() || !has_rival(m),
            })
    }

    /// For each pose, the numbers of the moves that land in it.
    pub fn arrivals(&self) -> Vec<Vec<usize>> {
        let mut arrivals = vec![Vec::new(); self.poses.len()];
        for (number, m) in self.moves.iter().enumerate() {
            arrivals[m.to].push(number);
        }
        arrivals
    }

    /// The poses in which a route may end.
    pub fn end_poses(&self) -> impl Iterator<Item = usize> {
        (0..self.poses.len()).filter(|&pose| self.poses[pose].ends)
    }

    /// One step of each move.
    pub fn steps(&self) -> Vec<Square> {
        self.moves.iter().map(|m| m.step.into()).collect()
    }

    pub fn has_rides(&self) -> bool {
        self.moves.iter().any(|m| m.range.is_ride())
    }

    pub fn has_forks(&self) -> bool {
        self.moves.iter().any(|m| m.fork.is_some())
    }

    /// Whether some move needs more than a place to land.
    pub fn has_conditions(&self) -> bool {
        self.moves.iter().any(|m| m.conditions().next().is_some())
    }

    /// What every step of a move needs, whether or not the move ends there.
    pub fn passage<'a>(&'a self, m: &'a MoveRule) -> impl Iterator<Item = Need> + 'a {
        self.poses[m.to]
            .rest
            .iter()
            .map(|need| Need::floor(need.at))
            .chain(m.legs.iter().copied())
    }

    /// Every need of a move's last step.
    pub fn landing<'a>(&'a self, m: &'a MoveRule) -> impl Iterator<Item = Need> + 'a {
        self.poses[m.to].rest.iter().copied().chain(m.conditions())
    }

    /// Every need of a leap, counted from where it begins.
    pub fn leaving(&self, m: &MoveRule) -> Vec<Need> {
        self.landing(m).map(|need| need.shifted(m.step)).collect()
    }

    /// Follows a move back from `square` to the nearest state that `is_origin`, and names it.
    /// `holds` tests a need of a step that ends on a square.
    pub fn way_back(
        &self,
        m: &MoveRule,
        mut square: Square,
        holds: impl Fn(Need, Square) -> bool,
        is_origin: impl Fn(State) -> bool,
    ) -> Option<(State, Step)> {
        for times in 1..=m.range.steps_in_memory() {
            if !self.passage(m).all(|need| holds(need, square)) {
                break;
            }
            square = square - m.step;
            let origin = State::new(square, m.from);
            if is_origin(origin) {
                return Some((origin, m.name(times.into())));
            }
        }
        None
    }

    /// The box that one move inside `area` can shift the piece within, or stay.
    pub fn stride(&self, area: Rect) -> Rect {
        let steps = |m: &MoveRule| match m.range {
            StepLimit::LEAP => 1,
            range => match range.min(steps_across(area, m.step)) {
                StepLimit::AtMost(steps) => steps.into(),
                StepLimit::Endless => FAR >> 6,
            },
        };
        let end = |m: &MoveRule| Square::from(m.step) * steps(m);
        self.moves
            .iter()
            .fold(Rect::at(Square::default()), |all, m| {
                all.union(Rect::at(end(m)))
            })
    }

    /// The box of the squares that a step reads, from where it lands.
    pub fn reads(&self) -> Rect {
        let needs = self.poses.iter().flat_map(|pose| pose.rest.iter().copied());
        let needs = needs.chain(self.moves.iter().flat_map(MoveRule::conditions));
        needs.fold(Rect::at(Square::default()), |all, need| {
            all.union(Rect::at(need.at.into()))
        })
    }

    /// How far from its landing square a move begins or reads.
    pub fn radius(&self) -> i128 {
        let size = |rect: Rect| rect.min.size().max(rect.max.size());
        let ridden = |m: &MoveRule| {
            let back = -Square::from(m.step) * (m.range.steps() - 1);
            self.passage(m)
                .map(|need| (back + need.at).size())
                .max()
                .unwrap_or(0)
        };
        self.moves
            .iter()
            .map(ridden)
            .fold(
                size(self.stride(Rect::PLANE)).max(size(self.reads())),
                i128::max,
            )
            .max(1)
    }

    /// Whether a walk can be padded by any move from the start and its reverse.
    pub fn pads_by_two(&self) -> bool {
        self.seeds.len() == 1 && self.is_reversible()
    }

    /// Whether every move can be taken back by another, on any board.
    pub fn is_reversible(&self) -> bool {
        let all: FxHashSet<_> = self
            .moves
            .iter()
            .map(|m| (m.from, m.to, m.step, m.range, m.price))
            .collect();
        self.layers.len() == 1
            && self.moves.iter().all(|m| {
                m.legs.is_empty()
                    && (!m.range.is_ride() || m.from == m.to)
                    && all.contains(&(m.to, m.from, -m.step, m.range, m.price))
            })
    }

    /// Whether two moves from one pose can have the same offset and end pose, and so count as one.
    pub fn has_overlaps(&self) -> bool {
        let mut rays: FxHashMap<_, Vec<&MoveRule>> = FxHashMap::default();
        for m in &self.moves {
            rays.entry((m.from, m.to, Square::from(m.step).primitive()))
                .or_default()
                .push(m);
        }
        let meet = |a: &MoveRule, b: &MoveRule| can_meet((a.step, a.range), (b.step, b.range));
        rays.values().any(|ray| {
            ray.iter()
                .enumerate()
                .any(|(index, a)| ray[..index].iter().any(|b| meet(a, b)))
        })
    }
}

/// The sum of the prices that are given, if any is.
#[inline]
pub fn sum_of_prices(prices: impl IntoIterator<Item = Option<u64>>) -> Option<u64> {
    prices
        .into_iter()
        .flatten()
        .reduce(|sum, price| sum + price)
}

/// The most steps that fit in `area`, and at least 1.
pub fn steps_across(area: Rect, step: Offset) -> StepLimit {
    let along = |side: i128, step: i32| (side - 1).checked_div(step.abs().into()).unwrap_or(FAR);
    u64::try_from(
        along(area.rows(), step.row)
            .min(along(area.cols(), step.col))
            .max(1),
    )
    .map_or(StepLimit::Endless, StepLimit::AtMost)
}
