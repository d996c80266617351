//! Turns routes of a given length into one-way routes, when that length barely suffices.
//!
//! In a direction where no move gains more than `speed`, the moves of a route fall short of it by a known total, the
//! slack. Conversely, any route to the goal that loses exactly the slack has the given length. So a pose can carry the
//! loss so far in place of a count of moves, and the moves that lose more than the slack drop out.

use num_integer::Integer;

use super::pruner::cone;
use crate::math::cone::speed_limits;
use crate::math::square::Square;
use crate::rules::move_table::{MoveRule, MoveTable, PoseRule};
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;

/// Beyond these, the copies of the poses cost more than they save.
const MAX_SLACK: i128 = 16;
const MAX_POSES: usize = 512;

/// A one-way problem whose routes to `goal` are those of `length` moves, if there is a small one.
pub fn one_way(problem: &Problem, goal: Square, length: u128) -> Option<Problem> {
    let (rules, start) = (problem.table(), problem.start().square());
    (!rules.has_rides()).then_some(())?;
    let tightened = |(direction, speed): (Square, i128)| {
        let loss = |m: &MoveRule| speed - direction.dot(m.step);
        let unit = rules
            .moves
            .iter()
            .fold(0, |unit, m| loss(m).gcd(&unit))
            .max(1);
        let slack = speed.checked_mul(length.try_into().ok()?)? - direction.dot(goal - start);
        let (last, poses) = (
            (slack / unit).clamp(0, MAX_SLACK + 1) as usize,
            rules.poses.len(),
        );
        (speed != 0 && slack / unit <= MAX_SLACK && (last + 1) * poses <= MAX_POSES)
            .then_some(())?;
        let mut tight = MoveTable {
            poses: Vec::new(),
            moves: Vec::new(),
            ..rules.clone()
        };
        for lost in 0..=last {
            let may_end = lost as i128 * unit == slack;
            tight.poses.extend(rules.poses.iter().map(|pose| PoseRule {
                ends: pose.ends && may_end,
                ..pose.clone()
            }));
            for m in &rules.moves {
                let then = lost + (loss(m) / unit) as usize;
                let copy = || MoveRule {
                    from: m.from + lost * poses,
                    to: m.to + then * poses,
                    ..m.clone()
                };
                tight.moves.extend((then <= last).then(copy));
            }
        }
        cone(&tight).map(|_| tight)
    };
    let tightest = speed_limits(&rules.steps())
        .into_iter()
        .filter_map(tightened)
        .min_by_key(|tight| tight.moves.len())?;
    Some(problem.with_merged_table(tightest, Purpose::Routes))
}
