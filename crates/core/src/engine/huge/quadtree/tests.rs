use proptest::prelude::*;

use super::*;
use crate::engine::grid::flood::Flood;
use crate::engine::route::verify;
use crate::engine::tally::Tally;
use crate::engine::{Span, reference};
use crate::testing::dice::Dice;
use crate::testing::{Case, LEAPERS, RIDERS, case, cases, catalogue, config, open};

fn tree(problem: &Problem, accumulates: bool) -> Tree {
    let rules = problem.table().clamped(problem.board().area());
    Tree::new(rules, LeafSize::of(problem).unwrap(), accumulates)
}

fn solved(case: &Case, horizon: u128) -> Option<u128> {
    let (mut tree, budget) = (tree(&case.problem, true), Budget::default());
    let mut quadtree = Quadtree::new(&case.problem, &mut tree, &budget);
    let Verdict::Found(solution) = quadtree.solve(case.goal, horizon, true).unwrap() else {
        return None;
    };
    assert_eq!(case.replay(&solution.route.unwrap()), Some(solution.moves));
    Some(solution.moves).filter(|&moves| moves <= horizon)
}

fn counted(problem: &Problem, span: Span, unit: Unit) -> u64 {
    let budget = Budget::default();
    let accumulates = !matches!(span, Span::Length(_));
    let mut tree = tree(problem, accumulates);
    let mut quadtree = Quadtree::new(problem, &mut tree, &budget);
    let count = match span {
        Span::Ever => quadtree.count_ever(u128::MAX, unit).unwrap().unwrap(),
        _ => quadtree.count_after(span.horizon(), unit).unwrap(),
    };
    count.try_into().unwrap()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn matches_the_reference_on_small_boards(case in cases(&[LEAPERS, RIDERS], 14), moves in 0..40u128, states: bool) {
        let (budget, unit) = (Budget::default(), if states { Unit::States } else { Unit::Squares });
        let expected = reference::solve(&case.problem, case.goal, &budget).unwrap();
        prop_assert_eq!(solved(&case, u128::MAX), expected.map(|solution| solution.moves));
        for span in [Span::Ever, Span::Within(moves), Span::Length(moves)] {
            prop_assert_eq!(Ok(counted(&case.problem_for(unit), span, unit)), reference::reach(&case.problem, span, unit, &budget));
        }
    }

    #[test]
    fn matches_the_flood_on_middling_boards(
        name in prop::sample::select(LEAPERS),
        area in prop::sample::select(&["plane", "quadrant", "infxall", "50xall", "300x200"][..]),
        seed: u64,
        moves in 50..160u128,
    ) {
        let case = case(name, crate::testing::area(area), Rect::sized(Square::default(), 48, 90), seed);
        let budget = Budget::default();
        let flood = Flood::new(&case.problem, case.problem.window(moves), &budget);
        prop_assert_eq!(solved(&case, moves), flood.solve(case.goal, moves, false).unwrap().map(|solution| solution.moves));
        let [mut within, mut length] = [(); 2].map(|()| Tally::new(Unit::Squares));
        flood.explore(moves, &mut within).and(flood.walk(moves, &mut length)).unwrap();
        prop_assert_eq!(counted(&case.problem, Span::Within(moves), Unit::Squares), within.count(Span::Ever));
        prop_assert_eq!(counted(&case.problem, Span::Length(moves), Unit::Squares), length.count(Span::Ever));
    }
}

#[test]
fn rides_join_in_up_to_the_longest_leap() {
    let leaf_size = |area| LeafSize::of(&open("bishop", area, Square::default()));
    assert!(leaf_size("65x1e18").is_some() && leaf_size("66x1e18").is_none());
}

#[test]
fn routes_on_the_largest_board_are_short_and_legal() {
    let budget = Budget::default();
    for name in [
        "knight",
        "block:1x1x2",
        "block:1x1x3",
        "block:1x2x3",
        "zebra",
        "giraffe",
        "horse",
        "gold",
    ] {
        for goal in [
            (777_777_777_777_777_777, 123_456_789_012_345_678),
            (999_999_999_999_999_998, 999_999_999_999_999_997),
        ] {
            let (problem, goal) = (
                open(name, "1e18x1e18", Square::new(4, 5)),
                Square::new(goal.0, goal.1),
            );
            let mut tree = tree(&problem, true);
            let mut quadtree = Quadtree::new(&problem, &mut tree, &budget);
            let Verdict::Found(Solution {
                moves,
                route: Some(route),
                ..
            }) = quadtree.solve(goal, u128::MAX, true).unwrap()
            else {
                panic!("{name} has no route to {goal}")
            };
            let played = verify::play(&problem, &route, &budget).unwrap().unwrap();
            assert_eq!(
                (played.moves, problem.game.resting_square(&played.end)),
                (moves.into(), Some(goal))
            );
            assert!(route.to_string().len() < 300, "{name}: {route}");
        }
    }
}

#[test]
fn only_a_search_that_would_outgrow_the_memory_is_hopeless() {
    let dice = &mut Dice::new(1);
    let mut symbol = |is_clear| {
        if is_clear || !dice.one_in(7) {
            '.'
        } else {
            '#'
        }
    };
    let rough =
        Vec::from_iter((0..40).map(|row| String::from_iter((0..40).map(|_| symbol(row == 0)))));
    let rough = Vec::from_iter(rough.iter().map(String::as_str));
    let judged = |rows: &[&str], moves| {
        let plane = open("wazir", "plane", Square::default());
        let map = Some(std::sync::Arc::new(catalogue::map(rows)));
        let problem = plane.with_board(plane.board().clone().with_map(map));
        let leaf_size = LeafSize::of(&problem).unwrap();
        is_hopeless(&problem, leaf_size, moves, 8_000_000, &Budget::default()).unwrap()
    };
    assert!(judged(&rough, 1 << 40));
    assert!(!judged(&rough, 10_000));
    assert!(!judged(&["..", ".#"], 1 << 40));
}
