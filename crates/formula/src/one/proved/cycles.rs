//! The proof for counts of one-way routes on open floor, where the poses form only simple cycles.
//!
//! Such a route is a short way that repeats no pose, with some whole cycles spliced in. For one
//! short way, the routes to a square are as many as the ways to write the rest of its offset as a
//! sum of those cycles. That is a vector partition function. By Sturmfels's theorem it is a
//! quasi-polynomial on each closed cone between neighbouring cycles, with a period that divides
//! the determinants of the cycles, and a degree below their number. So along a line the count is a
//! quasi-polynomial as soon as every short way leaves the rest in one cone for good.

use num_integer::{gcd, lcm};
use piecewalk_core::engine::count::generating::Generating;
use piecewalk_core::engine::speeds;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::move_table::MoveRule;

use super::shape::{Proof, Shape};
use crate::one::family::{Family, Line, Track};
use crate::one::terms::{MAX_TERMS, Terms};
use crate::template::Asked;

pub fn proof(family: &Family, terms: &mut Terms) -> Result<Option<Proof>> {
    let table = family.problem.table();
    let Some(line) = family.target.map(|goal| goal - family.start) else {
        return Ok(None);
    };
    let applies = matches!(family.asked, Asked::AllRoutes)
        && meets_nothing(family)
        && Generating::new(table).is_some();
    if !applies {
        return Ok(None);
    }
    let moves = table.without_dead_ends().moves;
    let edge = |m: &MoveRule| (m.from, m.to, [m.step.row.into(), m.step.col.into(), 1]);
    // The hull of a simple cycle is that cycle.
    let cycles = speeds::polygons_of(moves.iter().map(edge), terms.budget)?.concat();
    let cycles: Vec<Square> = cycles.iter().map(|c| Square::new(c[0], c[1])).collect();
    let Some(period) = period_of(&cycles) else {
        return Ok(None);
    };
    let poses = table.poses.len();
    let settles = |normal: Square| {
        let steps = moves.iter().map(|m| normal.dot(m.step).abs());
        past(line, normal, poses as i128 * steps.max().unwrap_or(0))
    };
    let normals = cycles.iter().map(|cycle| cycle.turned());
    let normals = normals.chain([line.slope().primitive()]);
    let degree = poses - 1;
    Ok(Some(Proof::new(
        normals.map(settles).fold(0, i128::max),
        Shape::Quasi { period, degree },
        format!(
            "the poses form simple cycles, which bounds the degree by {degree} and the period by \
             {period}"
        ),
    )))
}

/// Whether every route between a start and a goal on the board is legal.
fn meets_nothing(family: &Family) -> bool {
    let table = family.problem.table();
    let reads = table.reads();
    // Moves that never turn back, and read only their own line, stay between their two ends.
    let stays_between = |axis: usize| {
        let unit = Family::UNITS[axis];
        family.is_one_way(axis) && unit.dot(reads.min) == 0 && unit.dot(reads.max) == 0
    };
    let is_free = |axis: usize| family.edges[axis] == [None; 2] || stays_between(axis);
    family.problem.board().is_open()
        && Features::PRICES.contains(family.features)
        && (0..2).all(is_free)
}

/// `None` if it is too long.
fn period_of(cycles: &[Square]) -> Option<i128> {
    let mut period = 1;
    for (place, &cycle) in cycles.iter().enumerate() {
        let determinants = cycles[..place].iter().map(|&other| cycle.cross(other));
        for factor in determinants.chain([gcd(cycle.row, cycle.col)]) {
            period = lcm(period, factor.abs().max(1));
            (period <= MAX_TERMS as i128).then_some(())?;
        }
    }
    Some(period)
}

/// The index from which a line's product with a normal is constant, or stays further than `margin`
/// from 0.
fn past(line: Track, normal: Square, margin: i128) -> i128 {
    let product = line.measured(|square| normal.dot(square));
    match product.slope {
        0 => 0,
        1.. => product.reaches(margin + 1),
        _ => (Line::default() - product).reaches(margin + 1),
    }
}
