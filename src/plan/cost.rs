//! Rough costs of the flood and the quadtree, in nanoseconds. Only their order matters.

use crate::engine::quadtree::Shape;
use crate::model::problem::Problem;
use crate::model::square::Rect;

/// A search of `window` for up to `levels` moves.
pub fn flood(problem: &Problem, window: Rect, levels: u128) -> u128 {
    let rules = problem.rules();
    let levels = levels.min((window.rows() + window.cols()) as u128);
    // A tile costs the same however little of it is on the board.
    let squares = Rect::sized(window.min, window.rows().max(16), window.cols().max(32)).area();
    let per_16_squares = 4 * (1 + rules.moves.len() as u128) * if rules.has_rides() { 2 } else { 1 };
    let rides = if rules.has_rides() { levels.saturating_mul(squares / 512) } else { 0 };
    (squares / 16).saturating_mul(per_16_squares).saturating_add(levels.saturating_mul(30)).saturating_add(rides)
}

/// Every walk of `length` moves in `window`. On a small board the sets of ends soon repeat.
pub fn walk(problem: &Problem, window: Rect, length: u128) -> u128 {
    let words = (window.rows() as u128).saturating_mul(window.cols() as u128 / 64 + 4);
    let steps = length.min(4 * (window.rows() + window.cols()) as u128);
    words.saturating_mul(steps).saturating_mul(problem.rules().moves.len() as u128 + 1)
}

/// A search of `window`, with so many blocked squares in it.
pub fn quadtree(problem: &Problem, shape: Shape, window: Rect, blocked: usize) -> u128 {
    let (rules, side) = (problem.rules(), shape.side as u128);
    let levels = u128::from((window.rows().max(window.cols()) as u128 / side + 1).ilog2()) + 1;
    let shifts = rules.clamped(window).moves.iter().map(|m| u128::from(m.range)).sum::<u128>() + 1;
    let leaves = side * side * (shape.steps as u128 * shifts) / 64 + 40 * side * (rules.poses.len() as u128 + 1);
    let phases = (side / shape.steps as u128).pow(2).min(64);
    let drawn = match &problem.board.map {
        Some(_) if problem.board.area.is_finite() => window.area().saturating_mul(8) / (side * side),
        Some(map) if side % map.rows().max(map.cols()) as u128 != 0 => {
            (window.area() / (side * side)).min(map.rect().area() * levels)
        }
        _ => 0,
    };
    let different =
        (phases * (levels + 4)).saturating_add(drawn).saturating_add((blocked as u128).saturating_mul(4 * levels));
    different.saturating_mul(leaves)
}

pub fn compared(flood: u128, quadtree: Option<u128>) -> String {
    let time = |nanoseconds: u128| match nanoseconds / 1000 {
        micros @ ..10_000 => format!("about {} µs", micros.max(1)),
        micros @ ..10_000_000 => format!("about {} ms", micros / 1000),
        micros @ ..10_000_000_000 => format!("about {} s", micros / 1_000_000),
        _ => "hours or more".into(),
    };
    let quadtree = quadtree.map_or("cannot follow such long rides".into(), |cost| format!("would take {}", time(cost)));
    format!("the flood would take {}, and the quadtree {quadtree}", time(flood))
}
