//! Counts the squares of a finite board that have floor, without listing its rectangles.

use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::region::Region;
use crate::math::square::Rect;
use crate::model::board::Board;
use crate::rules::problem::squares_at_most;

const SMALL_BOX: u128 = 1 << 20;
const SPARSE_SHARE: u128 = 256;

/// A bridge counts, whether it is on or off.
pub fn count(board: &Board, budget: &Budget) -> Result<u128> {
    let bounds = board.floor_bounds();
    if board.map.is_some() {
        budget.check_room(bounds.area() / 4, "the floor of the board")?;
        return Ok(board.grid(&[], bounds)?.count().into());
    }
    let given: Vec<Rect> = match &board.floor {
        Some(floor) => floor.inside(bounds).collect(),
        None => vec![bounds],
    };
    let taken = || board.blocked_rects.inside(bounds);
    let left = area(given.into_iter().chain(taken()), budget)? - area(taken(), budget)?;
    let unlisted = board.with_blocked(Default::default());
    let holes = board.blocked.inside(bounds);
    let holes = holes.filter(|&square| unlisted.kind(square).is_some());
    Ok(left - holes.count() as u128)
}

/// No more squares than this have floor. It is quick.
pub fn at_most(board: &Board) -> u128 {
    let whole = board.floor_bounds().area();
    let given = board.floor.as_ref().map(squares_at_most);
    given.unwrap_or(whole).min(whole)
}

/// Whether so little of the box round the floor is floor that an array over it would be wasted.
pub fn is_sparse(board: &Board) -> bool {
    let whole = board.floor_bounds().area();
    whole > SMALL_BOX && at_most(board) < whole / SPARSE_SHARE
}

fn area(rects: impl Iterator<Item = Rect>, budget: &Budget) -> Result<u128> {
    let region = Region::new(rects);
    let mut total = 0;
    for band in region.bands() {
        budget.spend(work::NODE + work::ARITHMETIC * region.rects().len() as u64)?;
        let widths = band.cols.iter().map(|cols| cols.end() - cols.start() + 1);
        total += (band.rows.end() - band.rows.start() + 1) * widths.sum::<i128>();
    }
    Ok(total.unsigned_abs())
}
