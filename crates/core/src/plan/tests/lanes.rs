//! Boards that are large enough for a search to try a straight lane first.

use crate::budget::Budget;
use crate::engine::Unit;
use crate::engine::grid::cheapest::windows::Windows;
use crate::engine::grid::flood::Flood;
use crate::engine::tally::{DistanceGrid, Tally};
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::model::map::{Kind, Map};
use crate::model::tile::{Rule, Tile};
use crate::plan::methods::bare_board;
use crate::plan::questions::Solve;
use crate::plan::{Cache, Engine, Planner};
use crate::rules::purpose::Purpose;
use crate::testing::dice::Dice;
use crate::testing::{Case, open, setup, with_setup};

const SIDE: usize = 660;
const START: Square = Square::new(20, 330);
const GOAL: Square = Square::new(640, 341);

/// Its top row, and its door.
type Wall = (usize, std::ops::Range<usize>);

/// Scattered holes, and walls that leave only some columns open.
fn board(walls: &[Wall]) -> Board {
    let mut map = Map::new(SIDE, SIDE).unwrap();
    let mut dice = Dice::new(1);
    for square in map.rect().squares() {
        let (row, col) = map.rect().local(square);
        let is_wall = |(top, door): &Wall| {
            (*top..top + 4).contains(&row) && !door.contains(&col) && col < 440
        };
        let is_end = [START, GOAL]
            .iter()
            .any(|&end| Rect::at(end).grown(8).contains(square));
        if !walls.iter().any(is_wall) && (is_end || !dice.one_in(30)) {
            map.lay(row, col, 0).unwrap();
        }
    }
    Board::drawn(map.into())
}

/// Some walls, and whether the lane holds a best route, a worse one or none.
fn layouts() -> [(Vec<Wall>, Option<bool>); 3] {
    let zigzag = |wall: usize| (60 + 20 * wall, [300..312, 358..370][wall % 2].clone());
    [
        (Vec::new(), Some(true)),
        ((0..26).map(zigzag).collect(), Some(false)),
        (vec![(300, 0..0)], None),
    ]
}

#[test]
fn a_route_in_the_lane_is_kept_only_if_none_is_shorter() {
    let budget = &Budget::default();
    for (walls, lane_is_best) in layouts() {
        let board = board(&walls);
        for piece in ["knight", "block:1x1x2"] {
            let problem = open(piece, "1x1", START).with_board(board.clone());
            // A survey of every square takes no lane.
            let flood = Flood::new(&problem, board.area(), budget);
            let field = DistanceGrid::new(flood.region, budget).unwrap();
            let mut tally = Tally::new(Unit::Squares).with_field(field);
            flood.explore(u128::MAX, &mut tally).unwrap();
            let fewest = tally.field.unwrap().get(GOAL).map(u128::from);

            let straight = flood.try_straight(GOAL, u128::MAX, false).unwrap();
            assert_eq!(
                straight.map(|found| Some(found.moves) == fewest),
                lane_is_best,
                "{piece}"
            );
            let asked = Solve {
                problem: problem.clone(),
                goal: GOAL.into(),
                keeps_route: true,
            };
            for engine in [Engine::Auto, Engine::Flood] {
                let found = Planner::new(&mut Cache::default(), budget, engine)
                    .answer(&asked)
                    .unwrap();
                assert_eq!(found.engine, "flood");
                let route = found.value.unwrap().route.unwrap();
                assert_eq!(Case::new(problem.clone(), GOAL).replay(&route), fewest);
            }
        }
    }
}

/// Among many holes the lane holds a route, but not the best, and most of the board must be searched.
#[test]
fn a_crowded_board_is_searched_from_both_ends() {
    const LARGE_SIDE: usize = 900;
    let mut map = Map::new(LARGE_SIDE, LARGE_SIDE).unwrap();
    let (area, mut dice) = (map.rect(), Dice::new(1));
    for square in area.squares() {
        let is_end = (square - area.min).size().min((square - area.max).size()) < 8;
        if is_end || !dice.one_in(5) {
            let (row, col) = area.local(square);
            map.lay(row, col, 0).unwrap();
        }
    }
    let problem = open("block:1x1x3", "1x1", area.min).with_board(Board::drawn(map.into()));
    let asked = Solve {
        problem,
        goal: area.max.into(),
        keeps_route: true,
    };
    // With the lesser memory, only one search fits.
    let [(paired, work), (alone, work_alone)] = [1 << 30, 1 << 22].map(|memory| {
        let (mut cache, budget) = (Cache::default(), Budget::new(memory, None));
        let found = Planner::new(&mut cache, &budget, Engine::Flood).answer(&asked);
        (found.unwrap().value.unwrap(), budget.spent())
    });
    let case = Case::new(asked.problem, area.max);
    assert_eq!(case.replay(&paired.route.unwrap()), Some(alone.moves));
    assert!(work < work_alone, "{work} {work_alone}");
}

#[test]
fn a_priced_route_in_the_lane_is_kept_only_if_none_is_cheaper() {
    let budget = &Budget::default();
    for (walls, lane_is_best) in layouts() {
        let board = board(&walls);
        let mut priced = setup("block:1x1x2");
        priced.pose_prices = vec![Some(5), Some(2), Some(3)];
        let problem = open("block:1x1x2", "1x1", START).with_board(board.clone());
        let problem = with_setup(&problem, priced, Purpose::Costs);
        // A search of a whole window takes no lane.
        let windows = Windows::new(&problem, board.area(), board.area(), false, budget);
        let least = windows.solve(&GOAL.into()).unwrap().unwrap().unwrap().cost;
        let straight = windows.try_straight(GOAL, u128::MAX).unwrap();
        assert_eq!(straight.map(|found| found.cost == least), lane_is_best);
        assert!(windows.try_straight(GOAL, least - 1).unwrap().is_none());

        let asked = Solve {
            problem: problem.clone(),
            goal: GOAL.into(),
            keeps_route: true,
        };
        let found = Planner::new(&mut Cache::default(), budget, Engine::Auto).answer(&asked);
        let found = found.unwrap();
        assert_eq!(found.engine, "cheapest-first");
        let best = found.value.unwrap();
        assert_eq!(best.cost, least);
        let route = best.route.unwrap();
        assert_eq!(Case::new(problem, GOAL).replay(&route), Some(best.moves));
    }
}

#[test]
fn the_bare_board_bounds_no_route_over_priced_tiles() {
    let (mut cache, budget) = (Cache::default(), Budget::default());
    let mut bound = |board: Board| {
        let asked = Solve {
            problem: open("wazir", "1x1", START).with_board(board),
            goal: GOAL.into(),
            keeps_route: false,
        };
        let mut planner = Planner::new(&mut cache, &budget, Engine::Auto);
        bare_board::least_cost(&mut planner, &asked, u128::MAX).unwrap()
    };
    let plain = board(&[]);
    let mut with_free_tile = Map::clone(plain.map.as_ref().unwrap());
    with_free_tile.kinds.push(Kind {
        symbol: "f".into(),
        tile: Tile {
            rules: vec![Rule::Price(0)],
        },
    });
    with_free_tile.lay(21, 330, 1).unwrap();
    assert_eq!(bound(plain), Some(631));
    assert_eq!(bound(Board::drawn(with_free_tile.into())), None);
}
