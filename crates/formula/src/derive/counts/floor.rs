//! Tells whether a count is that of the open plane at every value of its variables.
//!
//! An edge changes nothing if no route between two squares of the board needs a square beyond it.
//! Where no move goes towards the edge, a route is never nearer to it than at its start, and only a
//! footprint or a leg can stick out. The least way that the piece has come when it takes each pose
//! tells whether one does. Where no move goes away from the edge, the same holds from the goal back.

use piecewalk_core::engine::count::generating::Generating;
use piecewalk_core::math::affine::Point;
use piecewalk_core::math::square::Offset;
use piecewalk_core::model::axis::Side;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::move_table::{MoveRule, MoveTable};

use crate::template::{Asked, Template};

/// The generating function of the routes, and the shift from the start to the goal. `None` if an
/// edge or an obstacle may be in the way, or if the moves have no such function.
pub fn open_floor(template: &Template) -> Option<(Generating, Point)> {
    let sample = &template.sample;
    let is_plain = matches!(template.asked, Asked::AllRoutes)
        && Features::PRICES.contains(sample.features())
        && sample.board().is_open()
        && template.blocked.is_empty();
    let shift = template.shift().filter(|_| is_plain)?;
    let generating = Generating::new(sample.table())?;
    let table = sample.table().without_dead_ends();
    let axes: [fn(Offset) -> i32; 2] = [|offset| offset.row, |offset| offset.col];
    for (side, along) in template.sides.iter().zip(axes) {
        let stays_above = |sign: i32| stays_above_its_ends(&table, |at| (sign * along(at)).into());
        let is_clear = match side {
            Side::Line => true,
            Side::Ray => stays_above(1),
            Side::Finite(_) => stays_above(1) && stays_above(-1),
        };
        is_clear.then_some(())?;
    }
    Some((generating, shift))
}

/// Whether no route needs a square lower than the start, or none needs one lower than the goal.
/// A valid query has both on the board, so an edge below them then changes nothing.
fn stays_above_its_ends(table: &MoveTable, height: impl Fn(Offset) -> i128) -> bool {
    let lowest_need = |m: &MoveRule| {
        table
            .landing(m)
            .map(|need| height(need.at))
            .min()
            .unwrap_or(0)
    };
    if table.moves.iter().all(|m| height(m.step) >= 0) {
        let risen = least_sums(table, table.seeds.clone(), |m| {
            (m.from, m.to, height(m.step))
        });
        let is_clear = |m: &MoveRule| {
            risen[m.from].is_none_or(|risen| risen + height(m.step) + lowest_need(m) >= 0)
        };
        table.moves.iter().all(is_clear)
    } else if table.moves.iter().all(|m| height(m.step) <= 0) {
        let ends = (0..table.poses.len()).filter(|&pose| table.poses[pose].ends);
        let to_fall = least_sums(table, ends.collect(), |m| (m.to, m.from, -height(m.step)));
        let is_clear = |m: &MoveRule| to_fall[m.to].is_none_or(|fall| fall + lowest_need(m) >= 0);
        table.moves.iter().all(is_clear)
    } else {
        false
    }
}

/// For each pose, the least length of a path to it from `sources`. No edge may be negative.
fn least_sums(
    table: &MoveTable,
    sources: Vec<usize>,
    edge: impl Fn(&MoveRule) -> (usize, usize, i128),
) -> Vec<Option<i128>> {
    let mut sums = vec![None; table.poses.len()];
    for source in sources {
        sums[source] = Some(0);
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (from, to, length) in table.moves.iter().map(&edge) {
            if let Some(sum) = sums[from].map(|sum| sum + length)
                && sums[to].is_none_or(|known| sum < known)
            {
                sums[to] = Some(sum);
                has_changed = true;
            }
        }
    }
    sums
}
