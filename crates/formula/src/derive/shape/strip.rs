//! The proof for counts of one-way routes along a strip.
//!
//! Say that the goal moves along a row, no move goes back along it, and the routes keep to a few
//! rows. Past the last obstacle, the counts in one column are then a fixed linear function of those
//! in the few columns before it. A ride with no end needs one more count for each square: that of
//! the routes in the middle of it. So a finite matrix takes each block of columns to the next.

use piecewalk_core::error::Result;
use piecewalk_core::model::piece::StepLimit;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::move_table::MoveRule;

use super::proof::{LawShape, MAX_ORDER, Proof};
use crate::sequence::family::{ProblemFamily, Track};
use crate::sequence::terms::KnownTerms;
use crate::template::Asked;

pub fn proof(family: &ProblemFamily, _: &mut KnownTerms) -> Result<Option<Proof>> {
    let table = family.problem.table();
    let applies = matches!(family.asked, Asked::AllRoutes)
        && Features::PRICES.contains(family.features)
        && family.problem.board().map.is_none()
        && !family.start.moves()
        && !family.marks.iter().any(|mark| mark.moves())
        && !(table.has_rides() && table.has_overlaps());
    let goal = family.target.filter(|_| applies);
    Ok(goal.and_then(|goal| along(family, goal)))
}

fn along(family: &ProblemFamily, goal: Track) -> Option<Proof> {
    let table = family.problem.table();
    let forward = goal.slope().primitive();
    let is_forward = |m: &MoveRule| forward.dot(m.step) >= 0;
    if forward.row.abs() + forward.col.abs() != 1 || !table.moves.iter().all(is_forward) {
        return None;
    }
    // No edge may close in on the goal, however late.
    let closes_in = |axis: usize| {
        let [first, last] = family.edges[axis];
        let slope = goal.0[axis].slope;
        first.is_some_and(|first| first.slope > slope)
            || last.is_some_and(|last| last.slope < slope)
    };
    if (0..2).any(closes_in) {
        return None;
    }
    let is_endless = |m: &&MoveRule| m.range == StepLimit::Endless;
    let steps = |m: &MoveRule| if is_endless(&m) { 1 } else { m.range.steps() };
    let lengths = table.moves.iter().map(|m| forward.dot(m.step) * steps(m));
    let longest = lengths.fold(1, i128::max);
    let layers = table.poses.len() + table.moves.iter().filter(is_endless).count();
    let across = usize::from(forward.row != 0);
    let states = width(family, goal, across)?.checked_mul(longest * layers as i128)?;
    let order = usize::try_from(states).ok().filter(|&n| n <= MAX_ORDER)?;

    // An edge that moves with the goal changes only the last few columns, and always alike. One
    // that moves away from the routes is out of their sight after this many `n`.
    let reads = table.reads();
    let sight = longest + reads.min.size().max(reads.max.size());
    let behind = family.marks.iter().chain([&family.start]);
    let last_mark = behind.map(|mark| forward.dot(mark.at(0))).max()?;
    let progress = goal.measured(|square| forward.dot(square));
    Some(Proof::new(
        progress.reaches(last_mark + 3 * sight).max(sight + 1),
        LawShape::Linear { order },
        format!(
            "the routes keep to a strip, whose transfer matrix gives a recurrence of order at \
             most {order}"
        ),
    ))
}

/// The most lines across the strip that the routes use.
fn width(family: &ProblemFamily, goal: Track, across: usize) -> Option<i128> {
    let unit = ProblemFamily::UNITS[across];
    if family.is_one_way(across) {
        return Some(unit.dot((goal - family.start).at(0)).abs() + 1);
    }
    let last = family.edges[across][1].filter(|last| last.slope == 0)?;
    // A footprint need not cover the piece's own square, which may thus lie beside the floor.
    let reads = family.problem.table().reads();
    Some(last.base + 1 + unit.dot(reads.max - reads.min))
}
