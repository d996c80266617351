//! Counts the ends of one move by arithmetic, among any obstacles.
//!
//! The landings of a ride are the multiples of its step up to the first obstacle. Rides along one
//! ray may share landings, which inclusion and exclusion count once.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;

use crate::budget::{Budget, work};
use crate::engine::outcome::Unit;
use crate::error::Result;
use crate::math::square::{Offset, Square};
use crate::model::piece::PAST_EVERY_SQUARE;
use crate::rules::problem::Problem;

/// The squares or states on which a route of one move ends.
#[derive(Debug, PartialEq, Eq)]
pub struct Landings {
    /// Those away from the start's square; `None` if a ride has no end.
    pub away: Option<u128>,
    /// Those on it, after a pass or a turn: each state's pose, or 0 for the square.
    pub in_place: BTreeSet<usize>,
}

/// The multiples of `stride` up to `last`, in units of the shortest step along a ray.
#[derive(Clone, Copy)]
struct Progression {
    stride: i128,
    last: i128,
}

/// No tile may forbid a landing on a square that a ride passes.
pub fn landings(problem: &Problem, unit: Unit, budget: &Budget) -> Result<Landings> {
    let (game, table, start) = (&problem.game, problem.table(), problem.start());
    let moves = game.moves_of(start);
    let mut rays: BTreeMap<(Square, usize), Vec<Progression>> = BTreeMap::new();
    let mut in_place = BTreeSet::new();
    let mut is_endless = false;
    for m in moves.iter().filter(|m| table.poses[m.to].ends) {
        let steps = game.free_steps(start.square(), m, m.range.steps(), &start.memory, budget)?;
        let pose = if unit == Unit::States { m.to } else { 0 };
        if m.step == Offset::ZERO {
            in_place.extend((steps > 0).then_some(pose));
            continue;
        }
        is_endless |= steps == PAST_EVERY_SQUARE;
        let ray = Square::from(m.step).primitive();
        let stride = i128::from(m.step.size()) / ray.size();
        rays.entry((ray, pose)).or_default().push(Progression {
            stride,
            last: stride * steps,
        });
    }
    let mut away = 0;
    for progressions in rays.values().filter(|_| !is_endless) {
        away += union(
            Progression {
                stride: 1,
                last: i128::MAX,
            },
            progressions,
            budget,
        )?;
    }
    Ok(Landings {
        away: (!is_endless).then_some(away.unsigned_abs()),
        in_place,
    })
}

/// How many members of `within` belong to any of the others. Each is counted with the last that
/// holds it.
fn union(within: Progression, others: &[Progression], budget: &Budget) -> Result<i128> {
    let mut count = 0;
    for (index, other) in others.iter().enumerate() {
        budget.spend(work::GEOMETRY)?;
        let last = within.last.min(other.last);
        let stride = (within.stride / within.stride.gcd(&other.stride)).checked_mul(other.stride);
        if let Some(stride) = stride.filter(|&stride| stride <= last) {
            count +=
                last / stride - union(Progression { stride, last }, &others[index + 1..], budget)?;
        }
    }
    Ok(count)
}
