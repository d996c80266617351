//! Holds the methods for long rides to the reference, on boards small enough for it.

use std::sync::Arc;

use proptest::prelude::*;

use super::shrunk::{Shrunk, lines_to_keep};
use super::{among_obstacles, one_move, open_plane};
use crate::budget::Budget;
use crate::engine::grid::flood::Flood;
use crate::engine::riders::two_moves;
use crate::engine::{Span, Unit, reference};
use crate::math::region::Region;
use crate::math::square::{Offset, Rect, Square};
use crate::model::blocked::Blocked;
use crate::model::board::Board;
use crate::model::piece::{Move, Piece, StepLimit};
use crate::model::setup::Setup;
use crate::rules::compiled::Compiled;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;
use crate::testing::{Case, config};

/// Up to six moves of up to `size` squares, about half of which ride without end.
fn moves(size: i32) -> impl Strategy<Value = Vec<Move>> {
    let range = prop::sample::select(vec![
        StepLimit::LEAP,
        StepLimit::AtMost(2),
        StepLimit::Endless,
        StepLimit::Endless,
    ]);
    let one = (-size..=size, -size..=size, range).prop_map(|(row, col, range)| Move {
        range,
        ..Move::leap(if (row, col) == (0, 0) {
            Offset::new(0, 1)
        } else {
            Offset::new(row, col)
        })
    });
    prop::collection::vec(one, 1..7)
}

fn squares(side: i128, most: usize) -> impl Strategy<Value = Vec<Square>> {
    prop::collection::vec(
        (0..side, 0..side).prop_map(|(row, col)| Square::new(row, col)),
        3..most,
    )
}

/// The first square is the start, the second the goal, the third a blocked rectangle's corner, and
/// the rest are blocked.
fn case(moves: Vec<Move>, side: i128, squares: &[Square]) -> Case {
    let ends = &squares[..2];
    let mut board = Board::open(Rect::sized(Square::default(), side, side));
    board.blocked = Blocked::new(
        squares[3..]
            .iter()
            .copied()
            .filter(|square| !ends.contains(square)),
    );
    let wall = Rect::sized(squares[2], side / 2, 2);
    board.blocked_rects =
        Region::new(Some(wall).filter(|wall| !ends.iter().any(|&end| wall.contains(end))));
    let piece = Arc::new(Compiled::new(
        Setup::of(Piece::plain(moves)),
        Purpose::Routes,
    ));
    Case::new(Problem::new(piece, board, ends[0]), ends[1])
}

fn fewest(case: &Case) -> Option<u128> {
    reference::solve(&case.problem, case.goal, &Budget::default())
        .unwrap()
        .map(|solution| solution.moves)
}

fn flooded(problem: &Problem, goal: Square) -> Option<crate::engine::Solution> {
    Flood::new(problem, problem.board().area(), &Budget::default())
        .solve(goal, u128::MAX, true)
        .unwrap()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn one_move_is_counted(moves in moves(4), squares in squares(30, 40)) {
        let (problem, budget) = (case(moves, 30, &squares).problem, Budget::default());
        let expected = reference::reach(&problem, Span::Length(1), Unit::Squares, &budget).unwrap();
        prop_assert_eq!(one_move::landings(&problem, Unit::Squares, &budget).unwrap().away, Some(expected.into()));
    }

    #[test]
    fn two_moves_are_settled_and_more_are_shortest(moves in moves(2), squares in squares(9, 12)) {
        let (case, budget) = (case(moves, 9, &squares), Budget::default());
        let expected = fewest(&case);
        let in_two = two_moves::solve(&case.problem, case.goal, &budget).unwrap();
        prop_assert_eq!(in_two.map(|solution| solution.moves), expected.filter(|&moves| moves <= 2));
        let search = || among_obstacles::solve(&case.problem, case.goal, &budget);
        if let Some(solved) = budget.attempt(3_000_000, search).unwrap().flatten() {
            prop_assert_eq!(solved.as_ref().ok().map(|solution| solution.moves), expected);
            prop_assert_eq!(solved.ok().and_then(|solution| case.replay(&solution.route?)), expected);
        }
    }
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn the_plane_agrees_with_a_wide_board(moves in moves(2), row in -14..14_i128, col in -14..14_i128) {
        let start = Square::new(150, 150);
        let goal = start + Square::new(row, col);
        let mut case = case(moves, 300, &[start, goal, start]);
        let expected = flooded(&case.problem, goal).map(|solution| solution.moves);
        case.problem = case.problem.with_board(Board::open(Rect::PLANE));
        let solution = open_plane::solve(&case.problem, goal, &Budget::default()).unwrap();
        prop_assert_eq!(solution.as_ref().map(|solution| solution.moves), expected);
        prop_assert_eq!(solution.and_then(|solution| case.replay(&solution.route?)), expected);
    }

    #[test]
    fn a_shrunk_board_has_the_same_short_routes(
        rides in prop::sample::subsequence(Offset::new(0, 1).reflections(), 1..=4),
        leaps in prop::collection::vec((-2..=2, 1..=2), 0..3),
        squares in squares(400, 7),
    ) {
        let rides = rides.into_iter().map(|step| Move { range: StepLimit::Endless, ..Move::leap(step) });
        let leaps = leaps.into_iter().map(|(row, col)| Move::leap(Offset::new(row, col)));
        let case = case(rides.chain(leaps).collect(), 400, &squares);
        let shrunk = Shrunk::new(&case.problem, Some(case.goal), lines_to_keep(case.problem.table(), 4).unwrap());
        let short = |problem, goal| flooded(problem, goal).filter(|solution| solution.moves <= 4);
        let route = short(&shrunk.problem, shrunk.square(case.goal)).and_then(|solution| solution.route);
        let route = route.map(|route| shrunk.stretched(&route, &Budget::default()).unwrap());
        let expected = short(&case.problem, case.goal).map(|solution| solution.moves);
        prop_assert_eq!(route.map(|route| case.replay(&route).unwrap()), expected);
    }
}
