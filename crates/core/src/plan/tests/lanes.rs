//! Boards that are large enough for the flood to try a straight lane first.

use crate::budget::Budget;
use crate::engine::Unit;
use crate::engine::grid::flood::Flood;
use crate::engine::tally::{DistanceGrid, Tally};
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::model::map::Map;
use crate::plan::questions::Solve;
use crate::plan::{Cache, Engine, Planner};
use crate::testing::dice::Dice;
use crate::testing::{Case, open};

const SIDE: usize = 660;
const START: Square = Square::new(20, 330);
const GOAL: Square = Square::new(640, 341);

/// Scattered holes, and walls that leave only some columns open.
fn board(walls: &[(usize, std::ops::Range<usize>)]) -> Board {
    let mut map = Map::new(SIDE, SIDE).unwrap();
    let mut dice = Dice::new(1);
    for square in map.rect().squares() {
        let (row, col) = map.rect().local(square);
        let is_wall = |(top, door): &(usize, std::ops::Range<usize>)| {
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

#[test]
fn a_route_in_the_lane_is_kept_only_if_none_is_shorter() {
    let zigzag = |wall: usize| (60 + 20 * wall, [300..312, 358..370][wall % 2].clone());
    let layouts = [
        (Vec::new(), Some(true)),
        ((0..26).map(zigzag).collect(), Some(false)),
        (vec![(300, 0..0)], None),
    ];
    let budget = &Budget::default();
    for (walls, lane_is_best) in layouts {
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
