//! The rook, bishop and queen on an open board, from the engine's own closed forms.
//!
//! Nothing here is derived from the moves. The forms are typed in, and `docs/riders.md` proves them.

mod reach;
mod recorder;
mod solve;
#[cfg(test)]
mod tests;

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::riders::open::Lines;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Rect;

use super::Piecewise;
use crate::template::{Asked, Template};

pub fn formula(template: &Template, _: &Budget) -> Result<Option<Piecewise>> {
    let is_plain = template.sample.features().is_empty() && template.blocked.is_empty();
    // The sample's board is only one of many, so each ride must have no limit.
    let lines = Lines::within_area(&template.sample, Rect::PLANE).filter(|_| is_plain);
    Ok(lines.and_then(|lines| match template.asked {
        Asked::LeastCost => solve::formula(template, lines),
        _ => reach::formula(template, lines),
    }))
}

/// The evidence for a formula, from the gist of its theorem.
fn theorem(gist: &str) -> String {
    format!("by a theorem from the manual (docs/riders.md), {gist}")
}
