use std::sync::Arc;

use proptest::prelude::*;

use super::Varying;
use crate::budget::Budget;
use crate::engine::outcome::Solved;
use crate::engine::reference::Reference;
use crate::engine::{Span, Unit};
use crate::error::Cause;
use crate::math::region::Region;
use crate::math::square::{MAX_TYPED, Rect, Square};
use crate::model::blocked::Blocked;
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::plan::questions::{Reach, Solve};
use crate::plan::{Cache, Engine, Found, Planner};
use crate::rules::compiled::Compiled;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;
use crate::testing::{area, config, open, setup};

const LAST: i128 = MAX_TYPED - 1;

fn solve(cache: &mut Cache, engine: Engine, problem: &Problem, goal: Square) -> Found<Solved> {
    let asked = Solve {
        problem: problem.clone(),
        goal: goal.into(),
        keeps_route: engine == Engine::Auto,
    };
    Planner::new(cache, &Budget::default(), engine)
        .answer(&asked)
        .unwrap()
}

fn cost(solved: &Solved) -> Option<u128> {
    solved.as_ref().ok().map(|best| best.cost)
}

/// A die that pays for the face on top, and must end as it began.
fn priced_die(board: Board, start: Square) -> Problem {
    let mut die = setup("die");
    let top = |tags: &[String]| {
        tags.iter()
            .find_map(|tag| tag.strip_prefix("top=")?.parse().ok())
    };
    die.pose_prices = die.piece.poses.iter().map(|pose| top(&pose.tags)).collect();
    die.ends = die
        .pose_prices
        .iter()
        .map(|&price| price == Some(1))
        .collect();
    Problem::new(Arc::new(Compiled::new(die, Purpose::Routes)), board, start)
}

/// A coordinate near one end of a side, or anywhere on it.
fn coordinate(last: i128) -> impl Strategy<Value = i128> {
    prop_oneof![0..4_i128, last - 3..=last, 0..=last]
}

proptest! {
    #![proptest_config(config(8))]

    /// The far edges are left out of the field, and a corner there costs extra moves.
    #[test]
    fn routes_on_a_huge_board_cost_what_the_quadtree_finds(
        piece in prop::sample::select(&["knight", "block:1x1x2", "gold"][..]),
        start in (coordinate(LAST), coordinate(LAST)),
        goal in (coordinate(LAST), coordinate(LAST)),
    ) {
        let problem = open(piece, "1e18x1e18", Square::new(start.0, start.1));
        let goal = Square::new(goal.0, goal.1);
        let cache = &mut Cache::default();
        let found = solve(cache, Engine::Auto, &problem, goal);
        prop_assert!(found.engine != "quadtree");
        prop_assert_eq!(cost(&found.value), cost(&solve(cache, Engine::Quadtree, &problem, goal).value));
    }
}

#[test]
fn a_priced_die_crosses_a_huge_board_as_it_does_a_small_one() {
    let budget = Budget::default();
    let cache = &mut Cache::default();
    let by_reference = |side: i128| {
        let board = Board::open(Rect::sized(Square::default(), side, side));
        let problem = priced_die(board, Square::default());
        let goal = Goal::Square(Square::new(side - 1, side - 1));
        let best = Reference::new(&problem, &budget)
            .unwrap()
            .solve(&goal)
            .unwrap();
        best.unwrap().cost
    };
    // From corner to corner, each 12 more squares of the side cost the same.
    let gain = by_reference(28) - by_reference(16);
    let expected = by_reference(16) + gain * (MAX_TYPED.unsigned_abs() - 16) / 12;
    let problem = priced_die(Board::open(area("1e18x1e18")), Square::default());
    let found = solve(cache, Engine::Auto, &problem, Square::new(LAST, LAST));
    assert_eq!(
        (found.engine, cost(&found.value)),
        ("field", Some(expected))
    );
}

#[test]
fn an_obstacle_that_the_field_leaves_out_is_not_crossed() {
    let plain = open("wazir", "plane", Square::default());
    let goal = Square::new(0, 2_000_000);
    for obstacle in [10, 100, 1_000_000, goal.col - 1] {
        let blocked = Blocked::new([Square::new(0, obstacle)]);
        let problem = plain.with_board(plain.board().with_blocked(blocked));
        let found = solve(&mut Cache::default(), Engine::Auto, &problem, goal);
        assert_eq!(cost(&found.value), Some(2_000_002));
    }
}

#[test]
fn the_route_does_not_depend_on_the_cache() {
    let problem = open("knight", "quadrant", Square::new(1, 1));
    let goal = Square::new(LAST, 5);
    let cold = solve(&mut Cache::default(), Engine::Auto, &problem, goal);
    let cache = &mut Cache::default();
    let budget = Budget::default();
    let mut planner = Planner::new(cache, &budget, Engine::Auto);
    planner.lookup(&problem, Varying::Goal, 0).unwrap().unwrap();
    planner
        .lookup(
            &problem,
            Varying::Start {
                goal: Square::default(),
            },
            0,
        )
        .unwrap()
        .unwrap();
    assert_eq!(solve(cache, Engine::Auto, &problem, goal).value, cold.value);
}

#[test]
fn a_run_of_starts_is_answered_by_the_field_of_the_reversed_moves() {
    let budget = Budget::default();
    let cache = &mut Cache::default();
    let mut planner = Planner::new(cache, &budget, Engine::Auto);
    let problem = open("gold", "quadrant", Square::default());
    let goal = Square::new(2, 1);
    let mut engines = Vec::new();
    let mut costs = Vec::new();
    let starts = Rect::sized(Square::default(), 6, 6);
    for start in starts.squares() {
        let problem = problem.starting_on(start);
        let found = planner.least_cost(&problem, &goal.into()).unwrap();
        let best = Reference::new(&problem, &budget)
            .unwrap()
            .solve(&goal.into())
            .unwrap();
        assert_eq!(cost(&found.value), best.map(|best| best.cost));
        engines.push(found.engine);
        costs.push(cost(&found.value));
    }
    assert_eq!((engines[0], engines[35]), ("flood", "field"));

    let lookup = planner
        .lookup(&problem, Varying::Start { goal }, 0)
        .unwrap()
        .unwrap();
    assert!(
        starts
            .squares()
            .map(|start| lookup.least_cost(problem.board().area(), start, goal))
            .eq(costs)
    );
    assert!(
        planner
            .lookup(&problem, Varying::Both, 0)
            .unwrap()
            .is_none()
    );
}

#[test]
fn both_ends_may_vary_on_the_open_plane() {
    let budget = Budget::default();
    let cache = &mut Cache::default();
    let mut planner = Planner::new(cache, &budget, Engine::Auto);
    let problem = open("steps:1,0 0,1", "plane", Square::new(7, 7));
    let lookup = planner.lookup(&problem, Varying::Both, 0).unwrap().unwrap();
    let (near, far) = (Square::new(-LAST, 3), Square::new(LAST, 4));
    assert_eq!(
        lookup.least_cost(problem.board().area(), near, far),
        Some(2 * LAST.unsigned_abs() + 1)
    );
    assert_eq!(lookup.least_cost(problem.board().area(), far, near), None);
}

#[test]
fn several_starts_give_the_nearest() {
    let game = open("wazir", "plane", Square::default()).game;
    let starts = Region::new([Rect::sized(Square::default(), 2, 5)]);
    let problem = Problem::among(game, starts, &Budget::default())
        .unwrap()
        .unwrap();
    let goal = Square::new(LAST, 3);
    let best = solve(&mut Cache::default(), Engine::Auto, &problem, goal)
        .value
        .unwrap();
    assert_eq!(best.cost, LAST.unsigned_abs() - 1);
    assert_eq!(best.ends, Some([Square::new(1, 3), goal]));
}

#[test]
fn counts_the_reach_at_any_cost() {
    let budget = Budget::default();
    let reach = |engine, problem: &Problem, span, unit| {
        let problem = problem.clone();
        let asked = Reach {
            problem,
            span,
            unit,
        };
        Planner::new(&mut Cache::default(), &budget, engine).answer(&asked)
    };
    let far = MAX_TYPED.unsigned_abs();
    // The edges of the finite board lie beyond the span.
    let middle = Square::new(LAST / 2, 3);
    for (problem, span, unit) in [
        (
            open("knight", "quadrant", Square::default()),
            Span::Within(far),
            Unit::Squares,
        ),
        (
            open("block:1x1x2", "plane", Square::default()),
            Span::Distance(far),
            Unit::States,
        ),
        (
            open("knight", "1e18x1e18", middle),
            Span::Within(far / 5),
            Unit::Squares,
        ),
    ] {
        let found = reach(Engine::Auto, &problem, span, unit).unwrap();
        assert_eq!(found.engine, "field");
        assert_eq!(
            found.value,
            reach(Engine::Quadtree, &problem, span, unit).unwrap().value
        );
    }
    let touching = Reach {
        problem: open("knight", "1e18x1e18", middle),
        span: Span::Within(far / 3),
        unit: Unit::Squares,
    };
    assert_eq!(super::within_reach(&touching), None);

    let die = priced_die(Board::open(area("4xall")), Square::default());
    let error = reach(Engine::Auto, &die, Span::Ever, Unit::Squares).unwrap_err();
    assert_eq!(error.caused_by(), Cause::Infinite);
}
