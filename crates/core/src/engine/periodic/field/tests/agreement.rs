//! Proved fields, their routes and their counts agree with the other engines.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::samples::{endless_cases, on, proved};
use crate::budget::Budget;
use crate::engine::periodic::field::{
    CostCone, Field, Growth, QUICK_EFFORT, Scene, Surroundings, THOROUGH_EFFORT, best_route,
};
use crate::engine::reference::Reference;
use crate::engine::{Span, Unit};
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::plan::{Cache, Engine, Planner};
use crate::rules::problem::Problem;
use crate::testing::{area, config, open, setup};

/// The squares of some cones that cost at most `horizon`, each as often as the cones have it.
fn listed(cones: &[CostCone], horizon: u64) -> Vec<(Square, u128)> {
    let mut all = Vec::new();
    for cone in cones {
        let mut squares = vec![(cone.base, cone.value)];
        for stride in cone.strides.into_iter().flatten() {
            let onward = |&(square, cost): &(Square, u64)| {
                (cost <= horizon).then_some((square + stride.step, cost + stride.gain))
            };
            let line = |first| std::iter::successors(Some(first), onward);
            squares = squares.into_iter().flat_map(line).collect();
        }
        squares.retain(|&(_, cost)| cost <= horizon);
        all.extend(
            squares
                .into_iter()
                .map(|(square, cost)| (square, cost.into())),
        );
    }
    all.sort_unstable();
    all
}

fn by_reference(problem: &Problem, horizon: u64, unit: Unit) -> Vec<(Square, u128)> {
    let budget = Budget::default();
    let reference = Reference::new(problem, &budget).unwrap();
    let costs = reference
        .least_costs(Span::Within(horizon.into()), unit)
        .unwrap();
    let origin = problem.start().square();
    let mut all: Vec<_> = costs
        .into_iter()
        .map(|((at, _), cost)| (at - origin, cost))
        .collect();
    all.sort_unstable();
    all
}

fn quick_field(problem: &Problem) -> Option<Field> {
    Field::of(problem, QUICK_EFFORT, &Budget::default()).unwrap()
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn cones_and_counts_match_the_reference(case in endless_cases()) {
        const HORIZON: u64 = 9;
        let field = quick_field(&case.problem);
        prop_assume!(field.is_some());
        let field = field.unwrap();
        let states: Vec<CostCone> = field.state_cones().collect();
        for (unit, cones) in [(Unit::States, Some(states)), (Unit::Squares, field.square_cones())] {
            let Some(cones) = cones else { continue };
            let expected = by_reference(&case.problem, HORIZON, unit);
            prop_assert_eq!(&listed(&cones, HORIZON), &expected);
            let further = listed(&cones, 5 * HORIZON);
            let count = Growth::of(cones).within((5 * HORIZON).into());
            prop_assert_eq!(count, further.len().into());
        }
        let costs = BTreeMap::from_iter(by_reference(&case.problem, HORIZON, Unit::Squares));
        for square in Rect::at(Square::default()).grown(12).squares() {
            let cost = field.least_cost(square).filter(|&cost| cost <= HORIZON.into());
            prop_assert_eq!(cost, costs.get(&square).copied());
        }
    }

    /// A route that `verify` accepts bounds the cost from above at any distance, and the field of
    /// the reversed moves is a second proof of the same number.
    #[test]
    fn far_goals_have_routes_of_the_cost_claimed(
        case in endless_cases(),
        row in prop_oneof![-3..9_i128, -(1_i128 << 60)..1 << 60],
        col in prop_oneof![-3..9_i128, -(1_i128 << 60)..1 << 60],
    ) {
        let field = quick_field(&case.problem);
        prop_assume!(field.is_some());
        let field = field.unwrap();
        let budget = Budget::default();
        let goal = Square::new(row, col);
        let solved = best_route(&field, &case.problem, goal, &budget).unwrap();
        let cost = solved.expect("nothing is left out of this field").ok().map(|best| best.cost);
        let start = case.problem.start().square();
        prop_assert_eq!(cost, field.least_cost(goal - start));

        let around_goal = Surroundings::whole(case.problem.board(), case.goal).unwrap();
        let scene = Scene::backward(&case.problem, around_goal).unwrap();
        if let Some(backward) = Field::find(scene, QUICK_EFFORT, &budget).unwrap() {
            let there = field.least_cost(case.goal - start);
            prop_assert_eq!(backward.least_cost(start - case.goal), there);
        }
    }
}

#[test]
fn matches_the_quadtree_at_any_distance() {
    let budget = Budget::default();
    let huge = 10_i128.pow(18);
    for (piece, board) in [
        ("knight", "quadrant"),
        ("block:1x1x3", "7xall"),
        ("gold", "plane"),
    ] {
        let problem = open(piece, board, Square::new(1, 1));
        let field = proved(&problem);
        let mut cache = Cache::default();
        let mut planner = Planner::new(&mut cache, &budget, Engine::Quadtree);
        for (row, col) in [
            (0, huge),
            (5, huge - 1),
            (huge / 2, huge),
            (huge, huge - 2),
            (777, 4),
        ] {
            let goal = Square::new(row, col);
            let solved = planner.least_cost(&problem, &Goal::Square(goal)).unwrap();
            let expected = solved.value.ok().map(|best| best.cost);
            assert_eq!(
                field.least_cost(goal - Square::new(1, 1)),
                expected,
                "{piece} to {goal}"
            );
        }
    }
}

#[test]
fn wide_and_narrow_arithmetic_agree() {
    let field = proved(&open("king", "plane", Square::default()));
    let limit = i128::from(i64::MAX / 2);
    for far in [limit - 1, limit, limit + 1, 1 << 72] {
        for square in [
            Square::new(far, -far),
            Square::new(-far, 3),
            Square::new(far - 1, far),
        ] {
            assert_eq!(field.least_cost(square), Some(far.unsigned_abs()));
        }
    }
}

#[test]
fn the_highest_prices_do_not_overflow() {
    let mut wazir = setup("wazir");
    wazir.pose_prices = vec![Some(1_000_000_000)];
    wazir
        .piece
        .moves
        .iter_mut()
        .for_each(|m| m.price = Some(1_000_000_000));
    let field = proved(&on(wazir, Board::open(area("plane")), Square::default()));
    let corner = Square::new(1 << 72, -(1 << 72));
    assert_eq!(field.least_cost(corner), Some(2_000_000_000 << 73));
}

#[test]
fn a_long_leaper_is_given_up_before_any_search() {
    let budget = Budget::default();
    let problem = open("leaper:64,1", "plane", Square::default());
    assert!(
        Field::of(&problem, THOROUGH_EFFORT, &budget)
            .unwrap()
            .is_none()
    );
    assert!(budget.spent() < 100_000);
}
