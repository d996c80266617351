//! The paths that only larger boards take, each held to the reference or to the whole board's search.

use std::sync::Arc;

use super::{exact_route, farthest, wrapped};
use crate::budget::Budget;
use crate::engine::grid::cheapest::unwrapping::afresh;
use crate::engine::grid::cheapest::windows::Windows;
use crate::engine::reference::Reference;
use crate::engine::route::verify;
use crate::engine::tally::{DistanceGrid, Tally};
use crate::engine::{Span, Unit};
use crate::math::region::Region;
use crate::math::square::{MAX_TYPED, Rect, Square};
use crate::model::axis::Axis;
use crate::model::blocked::Blocked;
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::model::map::{Kind, Map};
use crate::model::piece::MAX_PRICE;
use crate::model::tile::Rule;
use crate::plan::questions::{ExactRoute, Farthest, Solve, Total};
use crate::plan::{Cache, Engine, Planner};
use crate::rules::compiled::Compiled;
use crate::rules::problem::Problem;
use crate::rules::purpose::Purpose;
use crate::testing::dice::{Dice, scaled};
use crate::testing::scenario::Scenario;
use crate::testing::setup;
use crate::testing::traits::Traits;

/// Scenes that have `always`, and each a random part of `sometimes`.
fn scenarios(
    count: u64,
    always: Traits,
    sometimes: Traits,
    side: i128,
) -> impl Iterator<Item = Scenario> {
    (0..scaled(count)).map(move |seed| Scenario::with_some_of(always, sometimes, side, seed))
}

fn planned<T>(question: impl FnOnce(&mut Planner) -> T) -> T {
    let (mut cache, budget) = (Cache::default(), Budget::default());
    question(&mut Planner::new(&mut cache, &budget, Engine::Auto))
}

/// A small scenario is set at the corner of a huge board, which wraps there if the scenario does.
#[test]
fn windows_grow_until_they_hold_the_answer() {
    let sometimes = Traits::MANY_STARTS | Traits::MANY_GOALS | Traits::WRAP | Traits::MOVE_PRICES;
    let mut tallied = 0;
    for mut scenario in scenarios(10, Traits::empty(), sometimes | Traits::AVOIDING, 4) {
        let stretched = |axis: Axis| match axis {
            Axis::Wrapped { .. } => Axis::Wrapped { length: MAX_TYPED },
            _ => Axis::Line,
        };
        let [rows, cols] = scenario.board.axes();
        scenario.board = scenario.board.with_axes([rows, stretched(cols)]);
        for m in &mut scenario.setup.piece.moves {
            m.price = m.price.map(|price| 1 + price % 3);
        }
        scenario.setup.pose_prices.fill(None);
        scenario.goal = scenario.board.wrapped(Square::new(1, -70)).into();
        let (budget, problem) = (&Budget::default(), &scenario.problem(Unit::Squares));
        let reference = Reference::new(problem, budget).unwrap();
        let whole = problem.window(u128::MAX);
        let windows = Windows::new(problem, problem.start_bounds(), whole, true, budget);

        let costs = reference
            .least_costs(Span::Within(150), Unit::Squares)
            .unwrap();
        let mut tally = Tally::new(Unit::Squares);
        assert!(windows.tally(150, &mut tally).unwrap(), "{scenario}");
        assert_eq!(tally.count(Span::Ever), costs.len() as u64, "{scenario}");
        if let Some(&least) = costs.get(&(scenario.goal.square().unwrap(), 0)) {
            let best = windows.solve(&scenario.goal).unwrap().unwrap().unwrap();
            assert_eq!(best.cost, least, "{scenario}");
            assert!(scenario.bears_out(&reference, &best, true), "{scenario}");
            tallied += 1;
        }
    }
    assert!(tallied >= 1, "{tallied}");
}

#[test]
fn more_tile_prices_than_codes_are_read_from_the_board() {
    for (name, highest) in [
        ("wazir", 255),
        ("block:1x1x2", MAX_PRICE),
        ("queen", MAX_PRICE),
    ] {
        let dice = &mut Dice::new(highest);
        // The rows are wide enough to be padded, and to be coded in two runs.
        let (rows, cols) = if name == "queen" { (20, 20) } else { (3, 1100) };
        let mut map = Map::new(rows, cols).unwrap();
        for number in 0..300 {
            let price = if highest == 255 {
                number % 256
            } else {
                dice.between(0, highest.into())
            };
            let (symbol, tile) = (number.to_string(), Rule::Price(price).into());
            map.kinds.push(Kind { symbol, tile });
        }
        for index in 0..rows * cols {
            map.lay(index / cols, index % cols, dice.below(301))
                .unwrap();
        }
        let (area, budget) = (map.rect(), &Budget::default());
        let piece = Arc::new(Compiled::new(setup(name), Purpose::Routes));
        let problem = &Problem::new(piece, Board::drawn(Arc::new(map)), area.min);
        let mut tally =
            Tally::new(Unit::Squares).with_field(DistanceGrid::new(area, budget).unwrap());
        let windows = Windows::new(problem, area, area, false, budget);
        assert!(windows.tally(u128::MAX, &mut tally).unwrap());
        let expected = Reference::new(problem, budget)
            .unwrap()
            .distances(Span::Ever, area);
        assert!(tally.field == expected.ok(), "{name}");
    }
}

/// On a wrapped board bounds rule out few starts, so most are searched in words.
#[test]
fn diameters_match_a_search_from_every_start() {
    let sometimes = Traits::WRAP | Traits::MOVE_PRICES | Traits::AVOIDING | Traits::POSE_TILES;
    let wrapped = scenarios(4, Traits::WRAP, Traits::AVOIDING, 24);
    for mut scenario in scenarios(12, Traits::empty(), sometimes, 12).chain(wrapped) {
        scenario.starts = Region::new([scenario.board.area()]);
        let problem = scenario.problem(Unit::Squares);
        let extent = |problem, from_each_start| {
            let asked = Farthest {
                problem,
                from_each_start,
            };
            planned(|planner| match from_each_start {
                true => (farthest::ON_GRAPH.run)(planner, &asked).unwrap().unwrap(),
                false => planner.answer(&asked).unwrap().value,
            })
        };
        let range = |start| {
            extent(problem.starting_on(start), false)
                .farthest
                .map(|(cost, _)| cost)
        };
        let expected = problem
            .start_positions()
            .filter_map(|start| range(start.square()))
            .max();
        let found = extent(problem.clone(), true);
        assert_eq!(found.farthest.map(|(cost, _)| cost), expected, "{scenario}");
        assert_eq!(found.from.and_then(range), expected, "{scenario}");
    }
}

/// The larger boards have several groups of starts, and enough of them for threads.
#[test]
fn sums_over_pairs_match_a_search_from_every_start() {
    let sometimes = Traits::WRAP | Traits::MOVE_PRICES | Traits::AVOIDING | Traits::POSE_TILES;
    let large = scenarios(10, Traits::empty(), sometimes, 34);
    let mut most_starts = 0;
    for mut scenario in scenarios(12, Traits::empty(), sometimes, 12).chain(large) {
        scenario.starts = Region::new([scenario.board.area()]);
        let problem = scenario.problem(Unit::Squares);
        let total = |problem, from_each_start| {
            let asked = Total {
                problem,
                from_each_start,
            };
            planned(|planner| planner.answer(&asked).unwrap().value)
        };
        let starts = problem.start_positions();
        let each = starts.map(|start| total(problem.starting_on(start.square()), false));
        assert_eq!(total(problem.clone(), true), each.sum(), "{scenario}");
        most_starts = problem.start_positions().count().max(most_starts);
    }
    assert!(most_starts > 512, "{most_starts}");
}

#[test]
fn the_longest_exact_routes_are_found_on_the_graph_and_by_loops() {
    let sometimes = Traits::all() - Traits::TILES - Traits::MOVE_PRICES;
    let with_tiles = scenarios(40, Traits::empty(), Traits::all(), 5);
    let mut found = [0, 0];
    for scenario in scenarios(100, Traits::empty(), sometimes, 7).chain(with_tiles) {
        let (budget, problem) = (&Budget::default(), &scenario.problem(Unit::Squares));
        let dice = &mut Dice::new(scenario.seed);
        let length = dice.pick(&[0, 6, MAX_TYPED.unsigned_abs() - 6]) + dice.between::<u128>(0, 6);
        let reference = Reference::new(problem, budget).unwrap();
        let ends = reference.walk_ends(length).unwrap();
        let exists = ends
            .iter()
            .any(|end| reference.referee.arrives(end, &scenario.goal));
        let asked = ExactRoute {
            problem: problem.clone(),
            goal: scenario.goal.clone(),
            length,
        };
        for (number, method) in [exact_route::ON_GRAPH, exact_route::BY_LOOPS]
            .iter()
            .enumerate()
        {
            let is_supported = method.supports.contains(problem.features());
            let solved =
                is_supported.then(|| planned(|planner| (method.run)(planner, &asked).unwrap()));
            let Some(solved) = solved.flatten() else {
                continue;
            };
            assert_eq!(
                solved.is_ok(),
                exists,
                "{} for {length} moves in {scenario}",
                method.name
            );
            let Ok(solution) = solved else { continue };
            let problem = match solution.ends {
                Some([from, _]) if reference.starts.len() > 1 => &problem.starting_on(from),
                _ => problem,
            };
            let played = verify::play(problem, &solution.route.unwrap(), budget)
                .unwrap()
                .unwrap();
            assert_eq!(played.moves, length.into(), "{scenario}");
            assert!(
                length == 0 || problem.game.arrives(&played.end, &scenario.goal),
                "{scenario}"
            );
            found[number] += 1;
        }
    }
    assert!(found[0] >= 25 && found[1] >= 15, "{found:?}");
}

/// The method is run on boards that are small enough to check it.
#[test]
fn unwrapping_agrees_with_the_search_of_the_whole_board() {
    let sometimes = Traits::MOVE_PRICES | Traits::RIDES | Traits::PLAYED | Traits::RECTANGLES;
    let mut settled = 0;
    for mut scenario in scenarios(
        30,
        Traits::WRAP,
        sometimes | Traits::PASS | Traits::AVOIDING,
        18,
    ) {
        if !scenario.traits.contains(Traits::PLAYED) && scenario.seed % 2 == 0 {
            scenario.board.blocked = Blocked::default();
        }
        let (budget, problem) = (&Budget::default(), &scenario.problem(Unit::Squares));
        let (goal, keeps_route) = (scenario.goal.square().unwrap(), scenario.seed % 3 != 0);
        let solved = planned(|planner| {
            let budget = planner.budget;
            let solve = || wrapped::solve(planner, &afresh(problem), goal, keeps_route);
            budget.attempt(UNWRAPPING_EFFORT, solve).unwrap()
        });
        let Some(solved) = solved.flatten() else {
            continue;
        };
        let reference = Reference::new(problem, budget).unwrap();
        let least = reference
            .solve(&scenario.goal)
            .unwrap()
            .map(|best| best.cost);
        assert_eq!(
            solved.as_ref().ok().map(|best| best.cost),
            least,
            "{scenario}"
        );
        if let Some(best) = solved.ok().filter(|_| keeps_route) {
            assert!(
                scenario.bears_out(&reference, &best, true),
                "{best:?} in {scenario}"
            );
        }
        settled += 1;
    }
    assert!(settled >= 12, "{settled}");
}

const UNWRAPPING_EFFORT: u64 = 20_000_000;

#[test]
fn huge_wrapped_boards_are_crossed_by_the_shorter_way() {
    let side = MAX_TYPED;
    let half = side.unsigned_abs() / 2;
    let cases = [
        ("king", [side, side], [side - 7, side / 2], Some(half)),
        ("wazir", [side, 5], [side - 7, 3], Some(9)),
        ("wazir", [7, side], [4, side / 2], Some(half + 3)),
        ("knight", [1_000_001, side], [5, side / 2], Some(half / 2)),
        (
            "knight",
            [1_000_000, side],
            [5, side / 2],
            Some(half / 2 + 1),
        ),
        (
            "steps:0,1 1,0",
            [side, side],
            [side - 1, side - 2],
            Some(4 * half - 3),
        ),
        ("ferz", [side, side], [side / 2, 1], None),
        ("rook", [side, side], [side / 2, 1], Some(2)),
        ("bishop", [1_000_003, 1_000_033], [500_000, 1], Some(1)),
    ];
    for (name, sides, [row, col], expected) in cases {
        let piece = Arc::new(Compiled::new(setup(name), Purpose::Routes));
        let board = Board::new(sides.map(|length| Axis::Wrapped { length }));
        let problem = Problem::new(piece, board, Square::default());
        let goal = Goal::Square(Square::new(row, col));
        let asked = Solve {
            problem,
            goal,
            keeps_route: true,
        };
        let solved = planned(|planner| planner.answer(&asked).unwrap().value);
        assert_eq!(
            solved.ok().map(|best| best.cost),
            expected,
            "{name} on {sides:?}"
        );
    }
}

#[test]
fn floor_is_counted_without_listing_it() {
    let mut board = Board::new([Axis::sized(MAX_TYPED); 2]);
    let wide = |row, rows| Rect::sized(Square::new(row, 0), rows, MAX_TYPED);
    board.floor = Some(Region::new([
        wide(0, 10),
        wide(5, 10),
        wide(MAX_TYPED - 1, 5),
    ]));
    board.blocked_rects = Region::new([wide(14, 3), wide(14, 1)]);
    board.blocked = Blocked::new([0, 14, 20].map(|row| Square::new(row, 9)));
    let count = crate::engine::grid::cheapest::floor::count(&board, &Budget::default());
    assert_eq!(count, Ok(15 * MAX_TYPED.unsigned_abs() - 1));
}
