//! The cheapest-first search from both ends, on boards far smaller than it is meant for.

use std::sync::Arc;

use crate::budget::Budget;
use crate::engine::grid::cheapest::windows::Windows;
use crate::engine::grid::meeting::Pairing;
use crate::engine::reference::Reference;
use crate::engine::route::verify;
use crate::engine::{Solution, Span, Unit};
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::model::map::{Kind, Map};
use crate::model::piece::MAX_PRICE;
use crate::model::tile::Rule;
use crate::rules::compiled::Compiled;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;
use crate::testing::dice::{Dice, scaled};
use crate::testing::scenario::Scenario;
use crate::testing::setup;
use crate::testing::traits::Traits;

/// The answer, and the work of the outward search. `None` if the board does not fit.
fn solve(
    problem: &Problem,
    goal: &Goal,
    pairing: Pairing,
    keeps_route: bool,
) -> Option<(Option<Solution>, u64)> {
    let (area, budget) = (problem.board().area(), &Budget::default());
    let mut windows = Windows::new(problem, area, area, keeps_route, budget);
    windows.pairing = pairing;
    let solved = windows.solve(goal).unwrap()?;
    Some((solved.ok(), budget.spent()))
}

#[test]
fn any_piece_and_board_agree_with_the_reference() {
    let of_board = Traits::WRAP | Traits::POSE_TILES | Traits::RECTANGLES | Traits::GATES;
    let of_piece = Traits::FORKS | Traits::LONG_LEAPS | Traits::TWIN_POSES | Traits::ONE_WAY;
    let of_query = Traits::AVOIDING | Traits::PLAYED | Traits::ROUND_TRIP | Traits::PASS;
    let sometimes = of_board | of_piece | of_query | Traits::MOVE_PRICES;
    let mut shared = 0;
    for seed in 0..scaled(300) {
        let dice = &mut Dice::new(seed);
        let prices = dice.pick(&[Traits::MOVE_PRICES, Traits::TILE_PRICES]);
        let mut scenario = Scenario::with_some_of(prices, sometimes, 20, seed);
        if dice.one_in(2) {
            // Then each price belongs to a state.
            let moves = &mut scenario.setup.piece.moves;
            moves.iter_mut().for_each(|m| m.price = None);
        }
        let (problem, budget) = (&scenario.problem(Unit::Squares), Budget::default());
        let reference = Reference::new(problem, &budget).unwrap();
        let costs = reference.least_costs(Span::Within(u128::MAX), Unit::Squares);
        // A random goal is mostly near, or out of reach.
        let farthest = costs
            .unwrap()
            .into_iter()
            .map(|((square, _), cost)| (cost, square))
            .max();
        if let Some((_, square)) = farthest.filter(|_| !dice.one_in(5)) {
            scenario.goal = square.into();
        }
        let goal = &scenario.goal;
        let Some((_, work_alone)) = solve(problem, goal, Pairing::DEFAULT, true) else {
            continue;
        };
        let least = reference.solve(goal).unwrap().map(|best| best.cost);
        let (found, work) = solve(problem, goal, Pairing::eager(dice), true).unwrap();
        assert_eq!(found.as_ref().map(|found| found.cost), least, "{scenario}");
        if let Some(found) = found {
            assert!(scenario.bears_out(&reference, &found, true), "{scenario}");
            shared += usize::from(work < work_alone);
        }
    }
    assert!(shared >= 20, "{shared}");
}

/// Prices are free, small, or past those that a ring of buckets takes.
fn priced_trip(dice: &mut Dice) -> (Problem, Goal) {
    let highest = dice.pick(&[2, 9, 300, MAX_PRICE.into()]);
    let mut piece = setup(dice.pick(&["wazir", "king", "knight", "horse", "die", "block:1x1x2"]));
    let mut map = Map::new(dice.between(12, 30), dice.between(12, 30)).unwrap();
    match dice.below(3) {
        0 => (piece.piece.moves.iter_mut()).for_each(|m| m.price = Some(dice.between(0, highest))),
        1 => piece
            .pose_prices
            .fill_with(|| Some(dice.between(0, highest))),
        _ => map.kinds.extend((0..9).map(|number| Kind {
            symbol: number.to_string(),
            tile: Rule::Price(dice.between(0, highest)).into(),
        })),
    }
    let area = map.rect();
    for square in area.squares() {
        let (row, col) = area.local(square);
        if square == area.min || !dice.one_in(12) {
            map.lay(row, col, dice.below(map.kinds.len())).unwrap();
        }
    }
    let piece = Arc::new(Compiled::new(piece, Purpose::Costs));
    let problem = Problem::new(piece, Board::drawn(Arc::new(map)), area.min);
    (problem, area.max.into())
}

#[test]
fn with_little_memory_the_route_is_that_of_one_search() {
    let mut differ = 0;
    for seed in 0..40 {
        let dice = &mut Dice::new(seed);
        let (problem, goal) = &priced_trip(dice);
        let pairing = Pairing {
            border_parts: 1,
            ..Pairing::eager(dice)
        };
        let (area, budget) = (problem.board().area(), &Budget::default());
        let states = Windows::new(problem, area, area, true, budget)
            .first_states()
            .unwrap();
        let budget = &Budget::new(160 * states as u64, None);
        let mut windows = Windows::new(problem, area, area, true, budget);
        windows.pairing = pairing;
        let alone = solve(problem, goal, Pairing::DEFAULT, true).unwrap().0;
        assert_eq!(
            windows.solve(goal).unwrap().unwrap().ok(),
            alone,
            "seed {seed}"
        );
        differ += usize::from(solve(problem, goal, pairing, true).unwrap().0 != alone);
    }
    assert!(differ >= 3, "{differ}");
}

#[test]
fn broad_fronts_meet_on_a_cheapest_route() {
    let mut shared = 0;
    for seed in 0..scaled(300) {
        let dice = &mut Dice::new(seed);
        let ((problem, goal), pairing) = (&priced_trip(dice), Pairing::eager(dice));
        let (alone, work_alone) = solve(problem, goal, Pairing::DEFAULT, false).unwrap();
        let (found, work) = solve(problem, goal, pairing, true).unwrap();
        let cost = |solution: &Option<Solution>| solution.as_ref().map(|it| it.cost);
        assert_eq!(cost(&found), cost(&alone), "seed {seed}");
        let Some(mut found) = found else { continue };
        let played = verify::play(problem, &found.route.take().unwrap(), &Budget::default());
        let played = played.unwrap().unwrap();
        assert!(problem.game.arrives(&played.end, goal), "seed {seed}");
        let expected = (found.cost.into(), found.moves.into());
        assert_eq!((played.cost, played.moves), expected, "seed {seed}");
        let (unrouted, _) = solve(problem, goal, pairing, false).unwrap();
        assert_eq!(unrouted, Some(found), "seed {seed}");
        shared += usize::from(work < work_alone);
    }
    assert!(shared >= 100, "{shared}");
}
