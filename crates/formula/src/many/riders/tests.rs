use num_bigint::BigInt;
use piecewalk_core::budget::Budget;
use piecewalk_core::engine::{Span, Unit, reference};
use piecewalk_core::math::affine::Affine;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::rules::problem::Problem;

use super::formula;
use crate::many::program::Program;
use crate::template::Asked;
use crate::testing::{open, template};

const PIECES: [&str; 3] = ["rook", "bishop", "queen"];

fn program(piece: &str, asked: Asked, variables: &str, places: [&str; 3]) -> Option<Program> {
    let template = template(
        open(piece, "3x3", Square::default()),
        asked,
        variables,
        places,
    );
    Some(formula(&template, &Budget::default()).unwrap()?.program)
}

/// The piece on each square of thin and square boards, after the board's sides and the start.
fn problems(piece: &str) -> impl Iterator<Item = ([i128; 4], Problem)> {
    let sizes = [
        (1, 1),
        (1, 4),
        (3, 1),
        (2, 2),
        (2, 7),
        (9, 3),
        (4, 4),
        (4, 9),
    ];
    sizes.into_iter().flat_map(move |(rows, cols)| {
        Rect::sized(Square::default(), rows, cols)
            .squares()
            .map(move |start| {
                let problem = open(piece, &format!("{rows}x{cols}"), start);
                ([rows, cols, start.row, start.col], problem)
            })
    })
}

#[test]
fn reach_matches_the_reference() {
    let budget = Budget::default();
    let moves = Affine::variable('k');
    let spans: [(Asked, fn(u128) -> Span); 3] = [
        (
            Asked::ReachWithin(Unit::Squares, moves.clone()),
            Span::Within,
        ),
        (Asked::ReachAtDistance(Unit::Squares, moves), Span::Distance),
        (Asked::ReachEver(Unit::Squares), |_| Span::Ever),
    ];
    for (piece, (asked, span)) in PIECES
        .iter()
        .flat_map(|it| spans.clone().map(|span| (it, span)))
    {
        let program = program(piece, asked, "nmabk", ["n,m", "a,b", ""]).unwrap();
        let mut evaluator = program.evaluator();
        for ([n, m, a, b], problem) in problems(piece) {
            for k in 0..6_u8 {
                let count = reference::reach(&problem, span(k.into()), Unit::Squares, &budget);
                let value = evaluator.value(&[n, m, a, b, k.into()], &budget);
                assert_eq!(
                    value,
                    count.map(BigInt::from),
                    "{piece} {n} {m} {a} {b} {k}"
                );
            }
        }
    }
}

#[test]
fn solve_matches_the_reference() {
    let budget = Budget::default();
    for piece in PIECES {
        let on = |sides| program(piece, Asked::LeastCost, "nmabxy", [sides, "a,b", "x,y"]).unwrap();
        let programs = ["n,m", "n,line", "ray,m", "ray,line"].map(on);
        let mut evaluators = programs.each_ref().map(Program::evaluator);
        for ([n, m, a, b], problem) in problems(piece) {
            let distances = reference::distances(&problem, &budget).unwrap();
            // Room beyond the longer side of a board changes no distance.
            let applies = [true, n < m, n > m, n == m];
            for goal in problem.board().area().squares() {
                let distance = distances.get(goal).map_or(-1, i128::from);
                for (evaluator, _) in evaluators.iter_mut().zip(applies).filter(|it| it.1) {
                    let value = evaluator.value(&[n, m, a, b, goal.row, goal.col], &budget);
                    assert_eq!(
                        value,
                        Ok(distance.into()),
                        "{piece} {n} {m} {a} {b} {goal:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_ride_that_crosses_only_the_sample_is_declined() {
    let places = ["n,m", "0,0", "x,y"];
    assert!(program("betza:R", Asked::LeastCost, "nmxy", places).is_some());
    assert!(program("betza:R4", Asked::LeastCost, "nmxy", places).is_none());
}
