//! The least cost for a leaper of one pose, however long its leaps, with no search of an area.
//!
//! On the open plane such a piece can make its moves in any order, so a route is only a *mixture*:
//! how often it takes each step. The cheapest mixture that sums to the goal is a small integer
//! program. Edges and obstacles only take routes away, so where that mixture can be put in a legal
//! order, it is a cheapest route on the real board too.

mod cheapest;
mod ends;
mod measures;
mod order;
mod relaxation;
#[cfg(test)]
mod tests;

use crate::budget::Budget;
use crate::engine::outcome::{NoRoute, Solved};
use crate::error::Result;
use crate::math::lattice::Lattice;
use crate::math::square::Square;
use crate::rules::move_table::{MoveRule, MoveTable};
use crate::rules::problem::Problem;

/// The work rises with about the fourth power of the number of moves.
const MOST_MOVES: usize = 32;

/// Whether the piece has one pose and a few leaps, none of which is free.
pub fn suits(table: &MoveTable) -> bool {
    let is_paid_leap = |m: &MoveRule| !m.range.is_ride() && m.cost() > 0;
    matches!(&table.poses[..], [pose] if pose.ends)
        && table.moves.len() <= MOST_MOVES
        && table.moves.iter().all(is_paid_leap)
}

/// The piece must suit, and the board have no map and no seam. Walls, or a goal without a route,
/// may keep this going, so the caller must limit the work.
pub fn solve(problem: &Problem, goal: Square, budget: &Budget) -> Result<Solved> {
    let way = goal - problem.start().square();
    if !Lattice::spanned_by(problem.table().steps()).contains(way) {
        return Ok(Err(NoRoute::Colour));
    }
    Ok(ends::best_route(problem, goal, budget)?.ok_or(NoRoute::CutOff))
}
