use std::sync::Arc;

use num_bigint::BigInt;
use piecewalk_core::budget::Budget;
use piecewalk_core::engine::count::generating::Generating;
use piecewalk_core::engine::count::{Routes, reference};
use piecewalk_core::math::square::{Offset, Rect, Square};
use piecewalk_core::model::board::Board;
use piecewalk_core::model::piece::{Move, Piece, Pose};
use piecewalk_core::model::setup::Setup;
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;
use proptest::collection::vec;
use proptest::prelude::*;

use super::floor::open_floor;
use super::formula;
use crate::program::LARGEST;
use crate::template::{Asked, Template};
use crate::testing::{config, open, template};

const PLANE: [&str; 3] = ["line,line", "0,0", "x,y"];

fn step() -> impl Strategy<Value = Offset> + Clone {
    let steps = [
        (0, 1),
        (1, 0),
        (1, 1),
        (0, 2),
        (2, 0),
        (2, 1),
        (1, 2),
        (1, -1),
    ];
    prop::sample::select(steps.to_vec()).prop_map(|(row, col)| Offset::new(row, col))
}

/// Poses in a chain, each perhaps with a loop, so that the count is polynomial.
fn chain() -> impl Strategy<Value = Setup> {
    let leg = prop::option::weighted(0.1, (-1..=1, -1..=1));
    let link = (
        prop::option::weighted(0.85, step()),
        vec(step(), 1..3),
        any::<bool>(),
        leg,
    );
    (vec(link, 1..5), prop::sample::select(vec![1, -1])).prop_map(|(links, way)| {
        let mut piece = Piece::plain(Vec::new());
        let plain: Pose = piece.poses[0].clone();
        piece.poses = vec![plain; links.len()];
        let mut ends = Vec::new();
        for (from, (cycle, onward, is_end, leg)) in links.iter().enumerate() {
            let onward = onward.iter().map(|step| (step, from + 1));
            let moves = cycle.iter().map(|step| (step, from)).chain(onward);
            piece
                .moves
                .extend(moves.filter(|(_, to)| *to < links.len()).map(|(step, to)| {
                    Move {
                        from,
                        to,
                        clear: leg
                            .iter()
                            .map(|&(row, col)| Offset::new(row, col))
                            .collect(),
                        ..Move::leap(Offset::new(step.row * way, step.col))
                    }
                }));
            ends.push(*is_end || from + 1 == links.len());
        }
        Setup {
            ends,
            ..Setup::of(piece)
        }
    })
}

fn problem(setup: &Setup, area: Rect, start: Square) -> Problem {
    Problem::new(
        Arc::new(Compiled::new(setup.clone(), Purpose::Routes)),
        Board::open(area),
        start,
    )
}

fn counting(setup: &Setup, variables: &str, places: [&str; 3]) -> Template {
    let sample = problem(setup, Rect::PLANE, Square::default());
    template(sample, Asked::AllRoutes, variables, places)
}

/// Every shift near the start, and some far along and beside each direction that a step has.
fn shifts() -> impl Iterator<Item = Square> {
    let directions = Rect::at(Square::default()).grown(2).squares();
    let far = directions.filter(|it| it.col >= 0).flat_map(|direction| {
        let across = if direction.col == 0 {
            Square::new(0, 1)
        } else {
            Square::new(1, 0)
        };
        (-4..=4).map(move |level| direction * (LARGEST / 3) + across * level)
    });
    Rect::sized(Square::new(-9, -3), 19, 13)
        .squares()
        .chain(far)
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn the_formula_gives_the_coefficients(setup in chain()) {
        let budget = Budget::default();
        let template = counting(&setup, "xy", PLANE);
        let generating = Generating::new(template.sample.table());
        prop_assume!(generating.is_some());
        let program = formula(&template, &budget).unwrap().unwrap().program;
        let mut evaluator = program.evaluator();
        for shift in shifts() {
            let count = generating.as_ref().unwrap().routes(shift, &budget).unwrap();
            let value = evaluator.value(&[shift.row, shift.col], &budget).unwrap();
            prop_assert_eq!(value, count.into(), "at {:?}", shift);
        }
    }

    #[test]
    fn arguments_may_be_any_affine_expressions(setup in chain(), form in 0..3_usize) {
        let budget = Budget::default();
        let goal = ["3-2y,x+1", "x+y,2x-y-3", "x,2x-1"][form];
        let template = counting(&setup, "xy", ["line,line", "1,0", goal]);
        let found = open_floor(&template).zip(formula(&template, &budget).unwrap());
        prop_assume!(found.is_some());
        let ((generating, shift), formula) = found.unwrap();
        let mut evaluator = formula.program.evaluator();
        for point in Rect::at(Square::default()).grown(5).squares() {
            let scope = [('x', point.row), ('y', point.col)];
            let [row, col] = shift.each_ref().map(|it| it.at(&scope).unwrap());
            let count = generating.routes(Square::new(row, col), &budget).unwrap();
            prop_assert_eq!(evaluator.value(&[point.row, point.col], &budget).unwrap(), count.into());
        }
    }

    #[test]
    fn edges_are_ignored_only_where_they_change_nothing(setup in chain()) {
        let budget = Budget::default();
        let template = counting(&setup, "nmabxy", ["n,m", "a,b", "x,y"]);
        prop_assume!(open_floor(&template).is_some());
        let (generating, _) = open_floor(&template).unwrap();
        let area = Rect::sized(Square::default(), 5, 4);
        for start in [area.min, Square::new(4, 0)] {
            let problem = problem(&setup, area, start);
            for goal in area.squares() {
                let count = reference::routes(&problem, Some(goal), Routes::All, &budget).unwrap();
                prop_assert_eq!(generating.routes(goal - start, &budget).unwrap(), count);
            }
        }
    }

    #[test]
    fn a_line_is_polynomial_as_its_bound_says(
        setup in chain(),
        first in (-9..9_i128, -9..9_i128),
        step in (-2..3_i128, -1..3_i128),
    ) {
        let budget = Budget::default();
        let generating = Generating::new(counting(&setup, "xy", PLANE).sample.table());
        prop_assume!(generating.is_some());
        let generating = generating.unwrap();
        let [first, step] = [first, step].map(|(row, col)| Square::new(row, col));
        let bound = generating.chambers().unwrap().along(first, step).unwrap();
        let count = |n: i128| BigInt::from(generating.routes(first + step * n, &budget).unwrap());
        for class in bound.from..bound.from + bound.period.min(6) {
            let terms = (0..bound.degree as i128 + 4).map(|turn| count(class + turn * bound.period));
            let mut differences: Vec<BigInt> = terms.collect();
            for _ in 0..=bound.degree {
                differences = differences.windows(2).map(|it| &it[1] - &it[0]).collect();
            }
            prop_assert_eq!(differences, vec![BigInt::ZERO; 3]);
        }
    }
}

#[test]
fn what_is_not_polynomial_or_not_open_is_declined() {
    let declines = |template: &Template| formula(template, &Budget::default()).unwrap().is_none();
    let asking = |name: &str, asked, places| {
        template(open(name, "plane", Square::default()), asked, "xy", places)
    };
    assert!(!declines(&asking("steps:1,2", Asked::AllRoutes, PLANE)));
    assert!(declines(&asking("steps:1,2", Asked::ShortestRoutes, PLANE)));
    assert!(declines(&asking("steps:0,1 1,0", Asked::AllRoutes, PLANE)));
    assert!(declines(&asking("knight", Asked::AllRoutes, PLANE)));
    let mut blocked = asking("steps:1,2", Asked::AllRoutes, PLANE);
    blocked.blocked.push([1000.into(), 2000.into()]);
    assert!(declines(&blocked));
}
