use piecewalk_core::budget::Budget;
use piecewalk_core::engine::{Unit, reference};
use piecewalk_core::math::affine::Affine;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::rules::problem::Problem;

use super::formula;
use crate::program::Program;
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
        (4, 7),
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
    let questions = [
        Asked::ReachWithin(Unit::Squares, moves.clone()),
        Asked::ReachAtDistance(Unit::Squares, moves),
        Asked::ReachEver(Unit::Squares),
    ];
    for piece in PIECES {
        let asking = |asked| program(piece, asked, "nmabk", ["n,m", "a,b", ""]).unwrap();
        let programs = questions.clone().map(asking);
        let mut evaluators = programs.each_ref().map(Program::evaluator);
        for ([n, m, a, b], problem) in problems(piece) {
            let field = reference::distances(&problem, &budget).unwrap();
            let squares = problem.board().area().squares();
            let distances: Vec<i128> = squares
                .filter_map(|it| field.get(it))
                .map(i128::from)
                .collect();
            for k in 0..6 {
                let within = distances.iter().filter(|&&it| it <= k).count();
                let exactly = distances.iter().filter(|&&it| it == k).count();
                for (evaluator, count) in
                    evaluators
                        .iter_mut()
                        .zip([within, exactly, distances.len()])
                {
                    let value = evaluator.value(&[n, m, a, b, k], &budget);
                    assert_eq!(value, Ok(count.into()), "{piece} {n} {m} {a} {b} {k}");
                }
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

/// The statement that `docs/riders.md` proves, apart from the code that rests on it.
#[test]
fn the_zigzag_theorem_matches_the_reference() {
    let lying = problems("bishop").filter(|([rows, cols, ..], _)| rows <= cols);
    for ([rows, cols, row, col], problem) in lying {
        let distances = reference::distances(&problem, &Budget::default()).unwrap();
        let height = rows - 1;
        for moves in 2..=cols {
            let notch = if moves % 2 == 1 { row } else { height - row };
            for goal in problem.board().area().squares() {
                let front = (moves - 1) * height + (goal.row - notch).abs();
                let has_colour = (goal.row + goal.col + row + col) % 2 == 0;
                assert_eq!(
                    distances
                        .get(goal)
                        .is_some_and(|it| i128::from(it) <= moves),
                    has_colour && (goal.col - col).abs() <= front,
                    "{rows}x{cols} from {row},{col} to {goal:?} in {moves}"
                );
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
