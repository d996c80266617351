//! Pieces and boards for tests, as a user would type them.

use std::sync::Arc;

use piecewalk_core::math::square::Square;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::{board, piece};
use proptest::test_runner::{Config, RngSeed};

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
    Problem::new(Arc::new(Compiled::new(setup(name), true)), board, start)
}
