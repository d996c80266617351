//! Offers a question to each source of proved formulas.

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Result, refuse};

use super::piecewise::Piecewise;
use super::{counts, riders};
use crate::template::Template;

/// Gives `None` for a question of another shape, and fails where it finds no proof.
type Source = fn(&Template, &Budget) -> Result<Option<Piecewise>>;

const SOURCES: &[Source] = &[
    riders::formula,
    counts::formula,
    crate::plane::formula,
    crate::rectangle::formula,
];

const SUPPORTED: &str = "a formula in several variables is always proved, and there are proofs \
    for: the fewest moves from one start to one goal, on an endless board or an open rectangle; \
    `count` of one-way routes on open floor, where it grows like a polynomial; and `reach` with \
    `within` or `distance` for a rook, bishop or queen on an open rectangle. \
    Fix all variables but one, or use `table`";

pub fn formula(template: &Template, budget: &Budget) -> Result<Piecewise> {
    let mut first_failure = None;
    for source in SOURCES {
        match source(template, budget) {
            Ok(Some(formula)) => return Ok(formula),
            Ok(None) => {}
            Err(error) if error.is_survivable() => first_failure = first_failure.or(Some(error)),
            Err(error) => return Err(error),
        }
    }
    match first_failure {
        Some(error) => Err(error),
        None => refuse!(NoMethod, "{SUPPORTED}"),
    }
}
