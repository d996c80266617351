//! Endless problems for the tests of the field.

use std::sync::Arc;

use proptest::prelude::*;

use crate::budget::Budget;
use crate::engine::periodic::field::{Field, THOROUGH_EFFORT};
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::model::setup::Setup;
use crate::rules::compiled::Compiled;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;
use crate::testing::{self, Case, LEAPERS, area};

const BOARDS: &[&str] = &["plane", "infxall", "quadrant", "5xall", "infx4"];
const SHORT_RIDERS: &[&str] = &["betza:W3"];

pub fn proved(problem: &Problem) -> Field {
    let found = Field::of(problem, THOROUGH_EFFORT, &Budget::default());
    found.unwrap().expect("the field has a proof")
}

pub fn on(setup: Setup, board: Board, start: Square) -> Problem {
    Problem::new(
        Arc::new(Compiled::new(setup, Purpose::Routes)),
        board,
        start,
    )
}

/// Any short mover on any endless board, perhaps with obstacles near it, restrictions and prices.
pub fn endless_cases() -> impl Strategy<Value = Case> {
    let pieces = prop::sample::select([LEAPERS, SHORT_RIDERS].concat());
    let boards = prop::sample::select(BOARDS);
    let prices = prop::option::of(prop::collection::vec(0..5_u64, 7));
    (pieces, boards, any::<u64>(), prices).prop_map(|(name, board, seed, prices)| {
        let busy = Rect::sized(Square::default(), 4, 4);
        let mut case = testing::case(name, area(board), busy, seed);
        let mut setup = case.problem.game.piece.setup.clone();
        setup.tiles.clear();
        if let Some(prices) = prices {
            // Only a move to a later pose may be free, so no cycle is.
            for (m, &price) in setup.piece.moves.iter_mut().zip(prices.iter().cycle()) {
                m.price = Some(price.max((m.to <= m.from).into()));
            }
        }
        let board = case.problem.board().clone().with_map(None);
        let piece = Arc::new(Compiled::new(setup, Purpose::States));
        case.problem = Problem::new(piece, board, case.problem.start().square());
        case
    })
}
