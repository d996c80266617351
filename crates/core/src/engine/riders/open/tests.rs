use num_bigint::BigInt;

use super::*;
use crate::engine::{Unit, reference};
use crate::math::square::MAX_TYPED;
use crate::testing::{Case, open};

/// Each piece on each square of thin and square boards.
fn problems() -> impl Iterator<Item = Problem> {
    let sizes = [
        (1, 1),
        (1, 4),
        (3, 1),
        (2, 2),
        (2, 9),
        (3, 3),
        (4, 4),
        (5, 4),
        (10, 3),
        (4, 9),
    ];
    let boards = sizes.into_iter().flat_map(|(rows, cols)| {
        let squares = Rect::sized(Square::default(), rows, cols).squares();
        squares.map(move |start| (format!("{rows}x{cols}"), start))
    });
    boards
        .flat_map(|(area, start)| ["bishop", "rook", "queen"].map(|name| open(name, &area, start)))
}

#[test]
fn reach_matches_the_reference() {
    let mut walks_compared = 0;
    let budget = Budget::default();
    for problem in problems() {
        let area = problem.board().area();
        let lines = Lines::of(&problem).unwrap();
        let count = |span| match reach(lines, area, problem.start().square(), span)? {
            SquareCount::Finite(count) => count.to_usize(),
            SquareCount::Infinite => panic!("the board is finite"),
        };
        let field = reference::distances(&problem, &budget).unwrap();
        let distances: Vec<u128> = area
            .squares()
            .filter_map(|it| field.get(it))
            .map(u128::from)
            .collect();
        assert_eq!(count(Span::Ever), Some(distances.len()));
        for moves in 0..10 {
            let within = distances.iter().filter(|&&it| it <= moves);
            assert_eq!(count(Span::Within(moves)), Some(within.clone().count()));
            assert_eq!(
                count(Span::Distance(moves)),
                Some(within.filter(|&&it| it == moves).count())
            );
        }
        for span in (0..6)
            .map(Span::Length)
            .filter(|_| area.area() <= 16 || lines == Lines::Diagonal)
        {
            let walked = reference::reach(&problem, span, Unit::Squares, &budget).unwrap();
            if let Some(count) = count(span) {
                assert_eq!(count as u64, walked);
                walks_compared += 1;
            }
        }
    }
    assert!(walks_compared > 100);
}

#[test]
fn solve_matches_the_reference_with_a_legal_route() {
    let budget = Budget::default();
    for problem in problems().step_by(2) {
        let lines = Lines::of(&problem).unwrap();
        let field = reference::distances(&problem, &budget).unwrap();
        for goal in problem.board().area().squares() {
            let solution = solve(lines, &problem, goal, &budget).unwrap();
            assert_eq!(
                solution.as_ref().map(|it| it.moves),
                field.get(goal).map(u128::from)
            );
            if let Some(Solution { moves, route, .. }) = solution {
                let replayed = Case::new(problem.clone(), goal).replay(&route.unwrap());
                assert_eq!(replayed, Some(moves));
            }
        }
    }
}

#[test]
fn a_strip_matches_a_board_too_long_to_cross() {
    for (rows, row, moves) in
        (2..7).flat_map(|rows| (0..rows).flat_map(move |row| (0..7).map(move |k| (rows, row, k))))
    {
        let (start, long) = (
            Square::new(row, 5),
            Rect::sized(Square::default(), rows, 100),
        );
        let strip = Rect {
            max: Square::new(rows - 1, FAR),
            ..long
        };
        assert_eq!(
            within(Lines::Diagonal, strip, start, moves),
            within(Lines::Diagonal, long, start, moves)
        );
    }
}

/// Counts row by row in numbers of any size, from the last column that each row reaches.
fn bishop_by_rows(rows: i128, room: [i128; 2], row: i128, moves: u128) -> BigInt {
    let crossed = BigInt::from(moves - 2) * (rows - 1);
    let mut squares = BigInt::ZERO;
    for goal_row in 0..rows {
        let by_wall = |wall: i128| {
            let last_wall = if moves.is_multiple_of(2) {
                wall
            } else {
                rows - 1 - wall
            };
            &crossed + (row - wall).abs() + (goal_row - last_wall).abs()
        };
        let farthest = by_wall(0).max(by_wall(rows - 1));
        let parity = (goal_row + row) % 2;
        squares += 1 - parity;
        for side in room {
            squares += (farthest.clone().min(side.into()) + parity) / 2;
        }
    }
    squares
}

#[test]
fn counts_on_long_boards_pass_64_bits_unharmed() {
    for (rows, row) in [(2, 1), (19, 0), (20, 7), (37, 36), (38, 19)] {
        for col in [0, 1, MAX_TYPED / 3, MAX_TYPED - 1] {
            let area = Rect::sized(Square::default(), rows, MAX_TYPED);
            let room = [col, MAX_TYPED - 1 - col];
            let to_edge = (room[1] / (rows - 1)).cast_unsigned().max(3);
            for moves in [
                2,
                3,
                to_edge - 1,
                to_edge,
                to_edge + 1,
                to_edge + 2,
                1 << 63,
                u128::MAX,
            ] {
                let count = Room::new(area, Square::new(row, col)).bishop_within(moves);
                assert_eq!(bishop_by_rows(rows, room, row, moves), count.into());
            }
        }
    }
}

#[test]
fn counts_on_strips_pass_128_bits_unharmed() {
    let strip = Rect {
        min: Square::default(),
        max: Square::new(5, FAR),
    };
    for moves in [1 << 63, (1 << 64) + 1, 1 << 100] {
        let count = within(Lines::Diagonal, strip, Square::new(2, 9), moves).unwrap();
        assert_eq!(bishop_by_rows(6, [9, FAR], 2, moves), count.into());
    }
    let count = |moves| within(Lines::Diagonal, strip, Square::new(2, 9), moves).unwrap();
    // Two more moves gain ten columns, which hold 30 squares of one colour.
    let gained = BigUint::from((1_u128 << 126) - 4) * 30_u32;
    assert_eq!(count((1 << 127) + 1), count(9) + gained);
}

#[test]
fn the_largest_board_is_filled_without_overflow() {
    for rows in [MAX_TYPED - 1, MAX_TYPED] {
        let area = Rect::sized(Square::default(), rows, rows);
        for start in [
            area.min,
            area.max,
            Square::new(rows / 2, 0),
            Square::new(1, rows / 3),
        ] {
            let is_corner_colour = (start.row + start.col) % 2 == 0;
            let own_colour = (area.area() + u128::from(is_corner_colour)) / 2;
            for moves in [2, 3, MAX_TYPED.cast_unsigned(), u128::MAX] {
                let count = |lines| within(lines, area, start, moves).unwrap();
                assert_eq!(count(Lines::Diagonal), own_colour.into());
                assert_eq!(count(Lines::Both), area.area().into());
            }
        }
    }
}

#[test]
fn both_widths_agree_where_64_bits_end() {
    let sizes = [0, 1, 2, 3, NARROW / 2, NARROW - 2, NARROW - 1, NARROW];
    let pairs = || sizes.into_iter().flat_map(|a| sizes.map(|b| [a, b]));
    for [up, down] in pairs() {
        for sides in pairs() {
            let room = Room {
                up,
                down,
                sides,
                is_turned: false,
            };
            for moves in sizes.map(i128::cast_unsigned) {
                let wide = compute(forms::bishop_within, room.with_moves(moves));
                assert_eq!(room.bishop_within(moves), wide.cast_unsigned());
            }
        }
    }
}
