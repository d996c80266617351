//! Picks the closed form that answers a question.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::riders::Lines;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Rect;

use super::reach::{self, ReachSpan};
use super::solve;
use crate::derive::Piecewise;
use crate::template::{Asked, Template};

pub fn formula(template: &Template, _: &Budget) -> Result<Option<Piecewise>> {
    let is_plain = template.sample.features().is_empty() && template.blocked.is_empty();
    // The sample's board is only one of many, so each ride must have no limit.
    let lines = Lines::within_area(&template.sample, Rect::PLANE).filter(|_| is_plain);
    // A piece with one pose has as many states as squares.
    Ok(lines.and_then(|lines| match &template.asked {
        Asked::LeastCost => solve::formula(template, lines),
        Asked::ReachEver(_) => reach::formula(template, lines, ReachSpan::Ever),
        Asked::ReachWithin(_, moves) => reach::formula(template, lines, ReachSpan::Within(moves)),
        Asked::ReachAtDistance(_, moves) => {
            reach::formula(template, lines, ReachSpan::Distance(moves))
        }
        _ => None,
    }))
}
