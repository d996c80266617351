//! The search of a window round the origin, from which a table is guessed.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::scene::{Leap, Scene};
use crate::budget::{Budget, Held, filled, work};
use crate::error::Result;
use crate::math::square::{Offset, Rect, Square};

/// The cost of a state that the search did not reach.
pub const UNREACHED: u64 = u64::MAX;
/// With prices below 2^31, this keeps every cost below 2^54.
pub const MOST_STATES: u128 = 1 << 23;

/// The least costs of routes that stay inside a box. Near its open sides they may be too high.
pub struct Window {
    bounds: Rect,
    /// The squares whose costs are taken to be right.
    trusted: Rect,
    /// No route leaves this box.
    range: Rect,
    poses: usize,
    /// By square, then by pose.
    costs: Vec<u64>,
    /// The costs of a square outside the range.
    nowhere: Vec<u64>,
    _held: Held,
}

impl Window {
    /// The squares that are searched in order to trust those within `radius`.
    pub fn bounds(scene: &Scene, radius: i128) -> Rect {
        let sizes = scene.leaps.iter().map(|leap| i128::from(leap.step.size()));
        let detour = 2 * sizes.max().unwrap_or(0) + radius / 8;
        let around = Rect::at(Square::default()).grown(radius + detour);
        around.intersection(scene.range())
    }

    /// The bounds must hold the starts, and at most `MOST_STATES` states.
    pub fn search(scene: &Scene, radius: i128, budget: &Budget) -> Result<Self> {
        let bounds = Self::bounds(scene, radius);
        let states = bounds.area() * scene.poses as u128;
        let held = budget.hold(states * size_of::<u64>() as u128, "the search for a field")?;
        let mut window = Self {
            _held: held,
            bounds,
            trusted: bounds.intersection(Rect::at(Square::default()).grown(radius)),
            range: scene.range(),
            poses: scene.poses,
            costs: filled(UNREACHED, usize::try_from(states).unwrap_or(usize::MAX))?,
            nowhere: vec![UNREACHED; scene.poses],
        };
        window.fill(scene, budget)?;
        Ok(window)
    }

    pub fn trusted(&self) -> Rect {
        self.trusted
    }

    /// The cost of each pose on a square, unless the window cannot tell.
    #[inline]
    pub fn costs(&self, square: Offset) -> Option<&[u64]> {
        if self.trusted.contains(square.into()) {
            let first = self.index(square, 0);
            Some(&self.costs[first..first + self.poses])
        } else {
            (!self.range.contains(square.into())).then_some(&self.nowhere)
        }
    }

    #[inline]
    fn index(&self, square: Offset, pose: usize) -> usize {
        self.bounds.index(square.into()) * self.poses + pose
    }

    fn fill(&mut self, scene: &Scene, budget: &Budget) -> Result<()> {
        let mut exits: Vec<Vec<(&Leap, Rect)>> = vec![Vec::new(); self.poses];
        for leap in &scene.leaps {
            exits[leap.from].push((leap, leap.landing.intersection(self.bounds)));
        }
        let is_uniform = scene
            .leaps
            .iter()
            .all(|leap| leap.cost == scene.leaps[0].cost);
        let mut queue = match is_uniform {
            true => Queue::InOrder(VecDeque::new()),
            false => Queue::Heap(BinaryHeap::new()),
        };
        for &(square, pose) in &scene.starts {
            let index = self.index(square, pose);
            self.costs[index] = 0;
            queue.push((0, square, pose));
        }
        while let Some((cost, square, pose)) = queue.pop() {
            if cost > self.costs[self.index(square, pose)] {
                continue;
            }
            budget.spend(work::QUEUE_STEP + work::ARITHMETIC * exits[pose].len() as u64)?;
            for &(leap, landing) in &exits[pose] {
                let to = square + leap.step;
                if !landing.contains(to.into()) {
                    continue;
                }
                let index = self.index(to, leap.to);
                let cost = cost + leap.cost;
                if cost < self.costs[index] && !scene.is_obstructed(leap, to) {
                    self.costs[index] = cost;
                    queue.push((cost, to, leap.to));
                }
            }
        }
        Ok(())
    }
}

/// A cost, a square and a pose.
type Visit = (u64, Offset, usize);

/// Where all moves cost the same, states come in order of cost by themselves.
enum Queue {
    InOrder(VecDeque<Visit>),
    Heap(BinaryHeap<Reverse<Visit>>),
}

impl Queue {
    #[inline]
    fn push(&mut self, visit: Visit) {
        match self {
            Self::InOrder(queue) => queue.push_back(visit),
            Self::Heap(heap) => heap.push(Reverse(visit)),
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<Visit> {
        match self {
            Self::InOrder(queue) => queue.pop_front(),
            Self::Heap(heap) => heap.pop().map(|Reverse(visit)| visit),
        }
    }
}
