//! Reads each ray's step and threshold off a table. This is part of the guess.

use std::cmp::Reverse;

use super::fan::WedgeFan;
use super::table::{ClearanceTable, NO_ROUTE};
use crate::budget::Budget;
use crate::error::Result;
use crate::math::square::{Rect, Square};

/// The work of comparing three cells.
const CELL_WORK: u64 = 2;

/// The fan with which the costs in a window seem to repeat, if the window holds all that it reads.
pub fn fitted(
    fan: &WedgeFan,
    table: &ClearanceTable,
    window: Rect,
    budget: &Budget,
) -> Result<Option<WedgeFan>> {
    let mut fan = fan.clone();
    for ray in 0..fan.rays().len() {
        let Some(fit) = best_fit(&fan, ray, table, window, budget)? else {
            return Ok(None);
        };
        fan.set(ray, fit.period, fit.threshold);
    }
    Ok(window.covers(fan.bounds_read()).then_some(fan))
}

struct Fit {
    period: i128,
    threshold: i128,
}

/// The period and threshold that need the least of the table.
fn best_fit(
    fan: &WedgeFan,
    ray: usize,
    table: &ClearanceTable,
    window: Rect,
    budget: &Budget,
) -> Result<Option<Fit>> {
    let direction = fan.rays()[ray].direction;
    let with_depth = |offset| (fan.depth(ray, offset), offset);
    let mut zone = Vec::from_iter(window.squares().map(with_depth));
    zone.retain(|&(depth, _)| depth > 0);
    zone.sort_unstable_by_key(|&(depth, _)| Reverse(depth));
    let deepest = zone.first().map_or(0, |&(depth, _)| depth);

    let mut best: Option<Fit> = None;
    let length = |fit: &Fit| fit.threshold + 2 * fit.period;
    for period in 1..=deepest / 2 {
        let step = direction * period;
        let mut threshold = 1;
        for &(depth, offset) in &zone {
            if window.contains(offset + step * 2) && !is_even(table, offset, step, budget)? {
                threshold = depth + 1;
                break;
            }
        }
        let fit = Fit { period, threshold };
        // At least one depth must have been seen to repeat.
        if length(&fit) <= deepest && best.as_ref().is_none_or(|best| length(&fit) < length(best)) {
            best = Some(fit);
        }
    }
    Ok(best)
}

/// Whether two steps from an offset gain the same, for every pose and all clearances.
fn is_even(table: &ClearanceTable, offset: Square, step: Square, budget: &Budget) -> Result<bool> {
    let [Some(near), Some(middle), Some(far)] = [0, 1, 2].map(|n| table.at(offset + step * n))
    else {
        return Ok(false);
    };
    budget.spend(CELL_WORK * near.len() as u64)?;
    let mut triples = near.iter().zip(middle).zip(far);
    Ok(triples.all(|((&near, &middle), &far)| {
        let [near, middle, far] = [near, middle, far].map(|cell| table.cost(cell));
        near <= middle && near + far == 2 * middle && (near == NO_ROUTE) == (far == NO_ROUTE)
    }))
}
