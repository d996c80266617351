use std::sync::Arc;

use super::*;
use crate::engine::reference;
use crate::engine::route::verify;
use crate::math::square::{MAX_TYPED, Offset, Rect};
use crate::model::blocked::Blocked;
use crate::model::board::Board;
use crate::model::piece::{Move, Piece};
use crate::model::setup::Setup;
use crate::rules::compiled::Compiled;
use crate::rules::purpose::Purpose;
use crate::testing::dice::{Dice, scaled};
use crate::testing::{Case, open};

const SIDE: i128 = 40;
const EFFORT: u64 = 10_000_000;

/// Up to six leaps, of which some are lame or have prices, on a board with a few blocked squares.
fn random_case(dice: &mut Dice) -> Case {
    let has_prices = dice.one_in(2);
    let mut moves = Vec::new();
    for _ in 0..=dice.below(6) {
        let step = Offset::new(dice.between(-4, 4), dice.between(-4, 4));
        moves.push(Move {
            price: has_prices.then(|| dice.between(1, 5)),
            clear: Vec::from_iter(dice.one_in(6).then_some(Offset::new(1, 0))),
            ..Move::leap(step)
        });
    }
    let area = Rect::sized(Square::default(), SIDE, SIDE);
    let ends = [dice.square(area), dice.square(area)];
    let blocked = (0..dice.below(30)).map(|_| dice.square(area));
    let blocked = Blocked::new(blocked.filter(|square| !ends.contains(square)));
    let piece = Arc::new(Compiled::new(
        Setup::of(Piece::plain(moves)),
        Purpose::Routes,
    ));
    let board = Board::open(area).with_blocked(blocked);
    Case::new(Problem::new(piece, board, ends[0]), ends[1])
}

#[test]
fn agrees_with_the_reference() {
    let budget = &Budget::default();
    let mut routes = 0;
    for seed in 0..scaled(300) {
        let case = random_case(&mut Dice::new(seed));
        let attempt = budget.attempt(EFFORT, || solve(&case.problem, case.goal, budget));
        let Some(solved) = attempt.unwrap() else {
            continue;
        };
        let expected = reference::solve(&case.problem, case.goal, budget).unwrap();
        let cost = solved.as_ref().ok().map(|best| best.cost);
        assert_eq!(cost, expected.map(|best| best.cost), "seed {seed}");
        if let Ok(best) = solved {
            assert_eq!(case.replay(&best.route.unwrap()), Some(best.moves));
            routes += 1;
        }
    }
    assert!(routes > 50, "only {routes} routes were compared");
}

#[test]
fn a_long_leaper_reaches_each_nearby_square_as_soon_as_the_reference_does() {
    let budget = &Budget::default();
    let start = Square::new(60, 60);
    let plane = open("leaper:9,2", "plane", start);
    let distances = reference::distances(&open("leaper:9,2", "121x121", start), budget).unwrap();
    for goal in Rect::sized(start, 6, 12).squares() {
        let best = solve(&plane, goal, budget).unwrap().unwrap();
        assert_eq!(Some(best.moves), distances.get(goal).map(u128::from));
    }
}

#[test]
fn a_long_leaper_finds_its_way_out_of_a_corner() {
    let budget = &Budget::default();
    let problem = open("leaper:8,7", "150x150", Square::default());
    let distances = reference::distances(&problem, budget).unwrap();
    for goal in Rect::sized(Square::default(), 3, 4).squares() {
        let best = solve(&problem, goal, budget).unwrap().unwrap();
        assert_eq!(Some(best.moves), distances.get(goal).map(u128::from));
        let replayed = Case::new(problem.clone(), goal).replay(&best.route.unwrap());
        assert_eq!(replayed, Some(best.moves));
    }
}

#[test]
fn the_longest_leaps_cross_the_largest_board() {
    let budget = &Budget::default();
    let start = Square::new(MAX_TYPED, -MAX_TYPED);
    for leap in [64, 1000, 1_000_000_000] {
        let problem = open(&format!("leaper:{leap},1"), "plane", start);
        let best = |goal| solve(&problem, goal, budget).unwrap().unwrap();
        // One move crosses the columns, and the others take it back one column at a time.
        assert_eq!(best(start + Square::new(1, 0)).moves, leap + 1);
        let far = best(-start);
        let played = verify::play(&problem, &far.route.unwrap(), budget);
        let played = played.unwrap().unwrap();
        assert_eq!(played.end.square(), -start);
        assert_eq!(played.moves, far.moves.into());
    }
}
