//! A claim about the least cost of every state: one entry for each cell of a fan and each pose.

use super::cones::{CostCone, Stride};
use super::fan::{Cell, Fan};
use crate::math::square::Square;

/// The cost of a pose on a cell's base, and what each of the cell's steps adds.
///
/// The numbers have no sign, so no cost that a table claims is negative. The gain of a step that
/// the cell lacks is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellCost {
    pub value: u64,
    pub gains: [u64; 2],
}

impl CellCost {
    /// A window has under 2^23 states and a move costs under 2^31, so each number of an entry is
    /// below 2^54. A count is at most 2^72, so the sum is below 2^128.
    #[inline]
    pub fn after(self, counts: [u128; 2]) -> u128 {
        u128::from(self.value)
            + u128::from(self.gains[0]) * counts[0]
            + u128::from(self.gains[1]) * counts[1]
    }

    fn on(self, cell: Cell) -> CostCone {
        let stride = |slot: usize| {
            cell.steps[slot].map(|step| Stride {
                step: step.into(),
                gain: self.gains[slot],
            })
        };
        CostCone {
            base: cell.base.into(),
            value: self.value,
            strides: [stride(0), stride(1)],
        }
    }

    /// Whether it costs no more than `other` on every square of their cell.
    pub fn undercuts(self, other: Self) -> bool {
        self.value <= other.value
            && self.gains[0] <= other.gains[0]
            && self.gains[1] <= other.gains[1]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub fan: Fan,
    pub poses: usize,
    /// By cell, then by pose. `None` claims that there is no route.
    pub entries: Vec<Option<CellCost>>,
}

impl Table {
    #[inline]
    pub fn entry(&self, cell: usize, pose: usize) -> Option<CellCost> {
        self.entries[cell * self.poses + pose]
    }

    pub fn cost(&self, square: Square, pose: usize) -> Option<u128> {
        let place = self.fan.place(square);
        Some(self.entry(place.cell, pose)?.after(place.counts))
    }

    /// The cones of some poses, cell by cell.
    pub fn cones<'a>(&'a self, poses: &'a [usize]) -> impl Iterator<Item = CostCone> {
        self.fan
            .cells()
            .enumerate()
            .flat_map(move |(number, cell)| {
                let entries = poses
                    .iter()
                    .filter_map(move |&pose| self.entry(number, pose));
                entries.map(move |entry| entry.on(cell))
            })
    }
}
