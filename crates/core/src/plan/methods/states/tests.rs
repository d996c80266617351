use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::engine::count::Routes;
use crate::engine::count::reference::routes_to;
use crate::engine::reference::Reference;
use crate::error::Cause;
use crate::math::region::Region;
use crate::math::square::{Rect, Square};
use crate::model::blocked::Blocked;
use crate::model::map::{Kind, Map};
use crate::model::route::{Direction, Step};
use crate::model::tile::Rule;
use crate::plan::Cache;
use crate::rules::compiled::Compiled;
use crate::rules::purpose::Purpose;
use crate::testing::levels::Dice;
use crate::testing::{config, open, setup};

fn planned<T>(ask: impl FnOnce(&mut Planner) -> T) -> T {
    ask(&mut Planner::new(
        &mut Cache::default(),
        &Budget::default(),
        Engine::Auto,
    ))
}

fn among(problem: Problem, starts: Region) -> Problem {
    Problem::among(problem.game, starts, &Budget::default())
        .unwrap()
        .unwrap()
}

fn solving(problem: &Problem, goal: &Goal) -> Solve {
    Solve {
        problem: problem.clone(),
        goal: goal.clone(),
        keeps_route: true,
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn pairs_answer_as_one_search_from_every_start_does(
        name in prop::sample::select(&["knight", "ferz", "steps:1,0 0,1 1,1"][..]),
        seed: u64,
    ) {
        let budget = &Budget::default();
        let mut dice = Dice(seed);
        let board = Rect::sized(Square::default(), 7, 7);
        let mut squares = || Region::new((0..3).map(|_| Rect::at(dice.square(board))));
        let problem = among(open(name, "7x7", board.min), squares());
        let goal = Goal::Among(squares());
        let reference = Reference::new(&problem, budget).unwrap();
        let least = reference.solve(&goal).unwrap().map(|best| best.cost);
        let solved = planned(|planner| (pairs::SOLVE.run)(planner, &solving(&problem, &goal)));
        let best = solved.unwrap().unwrap().ok();
        prop_assert_eq!(best.as_ref().map(|best| best.cost), least);
        if let Some(best) = best {
            let [from, to] = best.ends.unwrap();
            let replayed = reference.replay(&best.route.unwrap(), Some(from), &goal).unwrap();
            prop_assert_eq!(replayed.map(|replayed| replayed.to), Some(to));
            let asked = BestRoutes { problem: problem.clone(), goal: goal.clone(), least: best.cost, modulus: None };
            let counted = planned(|planner| (pairs::BEST_ROUTES.run)(planner, &asked)).unwrap();
            prop_assert_eq!(counted, routes_to(&reference, &goal, Routes::Shortest, budget).ok());
        }
        let lengths = vec![2, 3];
        let count = |&length: &u128| routes_to(&reference, &goal, Routes::Length(length), budget).ok();
        let expected: Option<Vec<BigUint>> = lengths.iter().map(count).collect();
        let asked = Walks { problem: problem.clone(), goal: goal.clone(), lengths, modulus: None };
        prop_assert_eq!(planned(|planner| (pairs::WALKS.run)(planner, &asked)).unwrap(), expected);
    }

    #[test]
    fn the_starts_near_the_goal_give_the_best_route_of_all(
        name in prop::sample::select(&["knight", "block:1x1x2", "camel"][..]),
        row in 0..22_i128,
        col in 0..22_i128,
    ) {
        let starts = Region::new([Rect::sized(Square::default(), 12, 12)]);
        let problem = among(open(name, "22x22", Square::default()), starts);
        let goal = Goal::Square(Square::new(row, col));
        let found = planned(|planner| (nearby::SOLVE.run)(planner, &solving(&problem, &goal)));
        let expected = explorer::solve(&problem, &goal, &Budget::default()).unwrap();
        prop_assert_eq!(found.unwrap().map(|best| best.unwrap().cost), expected.map(|best| best.cost));
    }
}

#[test]
fn a_boxed_in_start_is_settled_by_a_short_look() {
    let open = open("wazir", "1e18x1e18", Square::default());
    let walls = (0..=10).map(|row| Square::new(row, 10 - row));
    let problem = open.with_board(open.board().with_blocked(Blocked::new(walls)));
    let goal = Goal::Square(Square::new(100_000, 100_000));
    planned(|planner| {
        let found = planner.answer(&solving(&problem, &goal)).unwrap();
        assert_eq!(found.value, Err(NoRoute::Exhausted));
        assert!(
            planner.budget.spent() < 1_000_000,
            "{}",
            planner.budget.spent()
        );
    });
}

#[test]
fn a_free_cycle_on_a_cheapest_route_makes_them_infinitely_many() {
    let mut free_sideways = setup("wazir");
    for m in &mut free_sideways.piece.moves {
        m.price = (m.step.row == 0).then_some(0);
    }
    let board = open("wazir", "plane", Square::default()).board().clone();
    let problem = Problem::new(
        Arc::new(Compiled::new(free_sideways, Purpose::Routes)),
        board,
        Square::default(),
    );
    let asked = BestRoutes {
        problem,
        goal: Square::new(0, 3).into(),
        least: 0,
        modulus: None,
    };
    let error = planned(|planner| best_routes(planner, &asked)).unwrap_err();
    assert_eq!(error.caused_by(), Cause::Infinite);
}

#[test]
fn a_slide_on_endless_ice_ends_only_at_an_obstacle() {
    let mut map = Map::new(1, 1).unwrap();
    map.kinds.push(Kind {
        symbol: "~".into(),
        tile: Rule::Ice.into(),
    });
    map.lay(0, 0, 1).unwrap();
    let open = open("wazir", "plane", Square::default());
    let far = 10_i128.pow(17);
    let board = open
        .board()
        .with_blocked(Blocked::new([Square::new(0, far)]));
    let problem = open.with_board(board.with_map(Some(Arc::new(map))));
    let end = |direction| {
        let exit =
            problem
                .game
                .after_step(problem.start(), Step::Toward(direction), &Budget::default());
        exit.unwrap().map(|exit| exit.to.square())
    };
    assert_eq!(end(Direction::Right), Some(Square::new(0, far - 1)));
    assert_eq!(end(Direction::Left), None);
}
