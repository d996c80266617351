//! A field as a list of cones, on each of which the cost is affine.

use super::fan::Cell;
use super::table::Entry;
use crate::math::square::Square;

/// How often one cell may be split before its poses are taken to cross for ever.
const MOST_SPLITS: usize = 256;

/// A step of a cone, and what it adds to the cost. In a proved field that is at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stride {
    pub step: Square,
    pub gain: u64,
}

/// For all `a` and `b` from 0 on, the square `base + a * step₀ + b * step₁` costs
/// `value + a * gain₀ + b * gain₁`. A cone with one stride is a half-line, and one with none is a
/// single square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cone {
    pub base: Square,
    pub value: u64,
    pub strides: [Option<Stride>; 2],
}

impl Cone {
    pub(super) fn new(cell: Cell, entry: Entry) -> Self {
        let stride = |slot: usize| {
            cell.steps[slot].map(|step| Stride {
                step: step.into(),
                gain: entry.gains[slot],
            })
        };
        Self {
            base: cell.base.into(),
            value: entry.value,
            strides: [stride(0), stride(1)],
        }
    }
}

/// Adds disjoint cones for the least of some entries of one cell. `None` if two of them cross
/// along a line that never leaves the cell.
pub(super) fn add_least(cell: Cell, entries: &[Entry], cones: &mut Vec<Cone>) -> Option<()> {
    let mut waiting = vec![(cell, entries.to_vec())];
    for _ in 0..MOST_SPLITS {
        let Some((cell, entries)) = waiting.pop() else {
            return Some(());
        };
        let Some(&least) = entries.iter().min() else {
            continue;
        };
        let is_overtaken =
            |slot: &usize| entries.iter().any(|e| e.gains[*slot] < least.gains[*slot]);
        let Some(slot) = (0..2).find(is_overtaken) else {
            cones.push(Cone::new(cell, least));
            continue;
        };
        // Split off the side of the cell that takes no such step.
        let mut side = (cell, entries.clone());
        side.0.steps[slot] = None;
        side.1.iter_mut().for_each(|entry| entry.gains[slot] = 0);
        let mut rest = (cell, entries);
        rest.0.base = cell.base + cell.steps[slot]?;
        rest.1
            .iter_mut()
            .for_each(|entry| entry.value += entry.gains[slot]);
        waiting.extend([rest, side]);
    }
    None
}
