//! Pieces and boards for tests, as a user would type them.

use std::sync::Arc;

use piecewalk_core::math::square::Square;
use piecewalk_core::model::axis::Side;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;
use piecewalk_text::{board, number, piece};
use proptest::test_runner::{Config, RngSeed};

use crate::template::{Asked, Template};

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn setup(name: &str) -> Setup {
    Setup::of(piece::piece(name).unwrap())
}

/// A piece on an open board such as `8x8` or `plane`.
pub fn open(name: &str, area: &str, start: Square) -> Problem {
    let board = Board::open(board::area(area, &[]).unwrap());
    Problem::new(
        Arc::new(Compiled::new(setup(name), Purpose::Routes)),
        board,
        start,
    )
}

/// A question about `sample`'s piece, with its sides, its start and its goal typed as in `n-1,m`.
pub fn template(sample: Problem, asked: Asked, variables: &str, places: [&str; 3]) -> Template {
    let [sides, start, goal] = places.map(|text| text.split_once(','));
    let expression = |text: &str| number::expression(text).unwrap();
    let point = |pair: (&str, &str)| [pair.0, pair.1].map(expression);
    let side = |text: &str| match text {
        "ray" => Side::Ray,
        "line" => Side::Line,
        _ => Side::Finite(expression(text)),
    };
    Template {
        variables: variables.chars().collect(),
        asked,
        sample,
        sides: <[&str; 2]>::from(sides.unwrap()).map(side),
        start: point(start.unwrap()),
        goal: goal.map(point),
        blocked: Vec::new(),
    }
}
