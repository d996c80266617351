use std::sync::Arc;

use num_bigint::BigInt;
use piecewalk_core::budget::Budget;
use piecewalk_core::engine::periodic::rectangle::RectangleLookup;
use piecewalk_core::engine::reference;
use piecewalk_core::math::affine::Affine;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::axis::Side;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::piece::MAX_PRICE;
use piecewalk_core::model::setup::Setup;
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;

use crate::derive::Piecewise;
use crate::template::{Asked, Template};
use crate::testing::setup;
use crate::write::Language;

fn in_six_variables(setup: Setup) -> Template {
    let [n, m, a, b, x, y] = ['n', 'm', 'a', 'b', 'x', 'y'].map(Affine::variable);
    let board = Board::open(Rect::sized(Square::default(), 9, 9));
    Template {
        variables: "nmabxy".chars().collect(),
        asked: Asked::LeastCost,
        sample: Problem::new(
            Arc::new(Compiled::new(setup, Purpose::Routes)),
            board,
            Square::default(),
        ),
        sides: [n, m].map(Side::Finite),
        start: [a, b],
        goal: Some([x, y]),
        blocked: Vec::new(),
    }
}

fn formula(template: &Template) -> Piecewise {
    super::formula(template, &Budget::default())
        .unwrap()
        .unwrap()
}

/// The formula's own cases, as values of the six variables.
fn points(formula: &Piecewise) -> impl Iterator<Item = [i128; 6]> {
    formula.cases.iter().map(|case| {
        let [down, across, a, b, below, after] = case[..].try_into().unwrap();
        let [x, y] = [a + down, b + across];
        [x + below + 1, y + after + 1, a, b, x, y]
    })
}

/// Two poses that may both end a route, with a move of the highest price.
fn dear_piece() -> Setup {
    let mut piece = setup("wazir").piece;
    piece.poses.push(piece.poses[0].clone());
    piece.moves.extend(piece.moves.clone());
    for (number, m) in piece.moves.iter_mut().enumerate() {
        m.from = number / 4;
        m.to = 1 - m.from;
        m.price = Some([MAX_PRICE, 1, 7, 2, 5, 3, 0, 4][number]);
    }
    Setup::of(piece)
}

#[test]
fn the_program_gives_the_proved_costs() {
    let budget = Budget::default();
    let mut returning = setup("king");
    returning.round_trip = true;
    let pieces = [
        (setup("knight"), 19),
        (setup("block:1x1x2"), 29),
        (returning, 5),
        (dear_piece(), 3),
    ];
    for (piece, every) in pieces {
        let template = in_six_variables(piece);
        let lookup = RectangleLookup::prove(&template.sample, &budget)
            .unwrap()
            .unwrap();
        let formula = formula(&template);
        let mut evaluator = formula.program.evaluator();
        for point @ [n, m, a, b, x, y] in points(&formula).step_by(every) {
            let cost = lookup.least_cost(n, m, Square::new(a, b), Square::new(x, y));
            let expected = cost.map_or(BigInt::from(-1), BigInt::from);
            assert_eq!(evaluator.value(&point, &budget), Ok(expected), "{point:?}");
        }
        assert!(formula.text.len() < 1500, "{}", formula.text);
        assert!(formula.program.code(Language::Cpp).unwrap().len() < 10_000);
    }
}

#[test]
fn sides_and_squares_may_be_fixed_shared_or_affine() {
    let budget = Budget::default();
    let mut template = in_six_variables(setup("knight"));
    let [n, x] = ['n', 'x'].map(Affine::variable);
    template.variables = vec!['n', 'x'];
    template.sides = [n.clone(), n.clone()].map(Side::Finite);
    template.start = [0.into(), n.plus(-1, &1.into()).unwrap()];
    template.goal = Some([Affine::from(1).plus(2, &x).unwrap(), x]);
    let formula = formula(&template);
    let mut evaluator = formula.program.evaluator();
    for n in [2, 3, 4, 5, 12] {
        let board = Board::open(Rect::sized(Square::default(), n, n));
        let problem = template
            .sample
            .with_board(board)
            .starting_on(Square::new(0, n - 1));
        for x in 0..n / 2 {
            let best = reference::solve(&problem, Square::new(2 * x + 1, x), &budget).unwrap();
            let expected = best.map_or(BigInt::from(-1), |best| best.cost.into());
            assert_eq!(evaluator.value(&[n, x], &budget), Ok(expected));
        }
    }
}

#[test]
fn an_endless_side_has_no_far_edge() {
    let budget = Budget::default();
    let mut template = in_six_variables(setup("knight"));
    template.variables = "abxy".chars().collect();
    template.sides = [Side::Ray, Side::Line];
    let formula = formula(&template);
    let value = |point| formula.program.evaluator().value(point, &budget).unwrap();
    let far = 10_i128.pow(18);
    assert_eq!(value(&[0, 0, 1, 1]), 2.into());
    assert_eq!(value(&[0, -far, 0, far]), far.into());
}

#[test]
fn the_cases_catch_a_solution_that_clips_too_soon() {
    let template = in_six_variables(setup("knight"));
    let lookup = RectangleLookup::prove(&template.sample, &Budget::default());
    let lookup = lookup.unwrap().unwrap();
    let is_caught = |[n, m, a, b, x, y]: [i128; 6]| {
        let [start, goal] = [Square::new(a, b), Square::new(x, y)];
        let area = Rect::sized(Square::default(), n, m);
        let near = Rect::at(start)
            .union(Rect::at(goal))
            .grown(lookup.clearance() - 1);
        lookup.least_cost_on(area, start, goal)
            != lookup.least_cost_on(area.intersection(near), start, goal)
    };
    assert!(points(&formula(&template)).any(is_caught));
}

#[test]
fn other_questions_and_long_moves_are_declined() {
    let budget = Budget::default();
    let mut counting = in_six_variables(setup("king"));
    counting.asked = Asked::AllRoutes;
    for template in [counting, in_six_variables(setup("leaper:64,1"))] {
        assert!(super::formula(&template, &budget).unwrap().is_none());
    }
}
