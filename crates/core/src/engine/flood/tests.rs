use proptest::prelude::*;

use super::*;
use crate::engine::tally::DistanceGrid;
use crate::engine::{Span, reference};
use crate::model::board::Board;
use crate::testing::{Case, LEAPERS, RIDERS, cases, config, map, open};

/// Leaps on both sides of a tile's size, and arrivals on both sides of what its route planes can number.
const AT_THRESHOLDS: &[&str] = &[
    "steps:16,1 -1,0 0,-31 0,1",
    "steps:17,1 -1,0 0,1",
    "steps:1,0 -1,1 0,-32",
    "steps:0,64 1,-1 -1,0",
    "centaur",
    "betza:KND",
    "betza:W6",
    "betza:W7",
    "betza:(0,64)0F",
    "betza:(3,0)0fF9",
];

fn agrees(case: &Case, moves: u128) {
    let (problem, budget) = (&case.problem, &Budget::default());
    let expected = reference::solve(problem, case.goal, budget)
        .unwrap()
        .map(|solution| solution.moves);
    let field = reference::distances(problem, budget).unwrap();
    let spans = [
        Span::Ever,
        Span::Within(moves),
        Span::Distance(moves),
        Span::Length(moves),
    ];
    let questions = spans
        .into_iter()
        .flat_map(|span| [(span, Unit::Squares), (span, Unit::States)]);
    let counts: Vec<_> = questions
        .map(|(span, unit)| (span, unit, reference::reach(problem, span, unit, budget)))
        .collect();
    let mut routes = Vec::new();
    for (_, simd) in simd::paths() {
        let flood = Flood {
            simd,
            ..Flood::new(problem, problem.board().area(), budget)
        };
        let solution = flood.solve(case.goal, u128::MAX, true).unwrap();
        assert_eq!(
            solution
                .as_ref()
                .and_then(|solution| case.replay(solution.route.as_ref().unwrap())),
            expected
        );
        assert_eq!(
            flood
                .solve(case.goal, u128::MAX, false)
                .unwrap()
                .map(|solution| solution.moves),
            expected
        );
        routes.push(solution);
        let mut tally =
            Tally::new(Unit::Squares).with_field(DistanceGrid::new(flood.region, budget).unwrap());
        flood.explore(u128::MAX, &mut tally).unwrap();
        assert_eq!(tally.field.as_ref(), Some(&field));
        for (span, unit, expected) in &counts {
            let problem = &case.problem_for(*unit);
            let (flood, mut tally) = (
                Flood {
                    simd,
                    ..Flood::new(problem, problem.window(span.horizon()), budget)
                },
                Tally::new(*unit),
            );
            match *span {
                Span::Length(length) => flood.walk(length, &mut tally).unwrap(),
                _ => flood.explore(span.horizon(), &mut tally).unwrap(),
            }
            assert_eq!(&Ok(tally.count(*span)), expected, "{span:?} {unit:?}");
        }
    }
    assert!(routes.windows(2).all(|pair| pair[0] == pair[1]));
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn matches_the_reference_on_small_boards(case in cases(&[LEAPERS, RIDERS], 12), moves in 0..30u128) {
        agrees(&case, moves);
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn matches_the_reference_across_tiles(case in cases(&[LEAPERS, RIDERS, AT_THRESHOLDS], 75), moves in 0..6u128) {
        agrees(&case, moves);
    }
}

#[test]
fn a_long_corridor_goes_to_the_queue_and_keeps_its_answers() {
    let side = 151;
    let gap = |row: usize| {
        format!(
            "{}{}",
            if row % 4 == 1 { "#" } else { "." },
            "#".repeat(side - 2) + if row % 4 == 1 { "." } else { "#" }
        )
    };
    let rows: Vec<String> = (0..side)
        .map(|row| {
            if row % 2 == 0 {
                ".".repeat(side)
            } else {
                gap(row)
            }
        })
        .collect();
    let maze = map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let board = Board::drawn(maze.into());
    let case = Case::new(
        open("die", "1x1", Square::default()).with_board(board),
        Square::new(150, 0),
    );
    let budget = Budget::default();
    let flood = Flood::new(&case.problem, case.problem.board().area(), &budget);
    let mut task = Task {
        horizon: u64::MAX,
        goal: Some(case.goal),
        keeps_route: true,
        tally: None,
    };
    assert!(matches!(
        tiles::search(&flood, flood.floor(0).unwrap(), &mut task),
        Ok(Outcome::Thin)
    ));
    agrees(&case, 3);
}
