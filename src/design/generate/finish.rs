//! From a chain's best draft to a level: tidied, drawn, and checked by the engines that check any level.

use std::sync::Arc;

use super::Wish;
use super::draft::{Draft, Layout, Standard};
use super::web::{Cell, Web};
use crate::budget::Budget;
use crate::design::report::Report;
use crate::engine::atlas::Atlas;
use crate::error::{Result, over_limit};
use crate::format::level::Level;
use crate::model::board::Board;
use crate::model::map::{Kind, Map, Switch, Tile};
use crate::model::problem::{Compiled, Problem};
use crate::model::setup::{Setup, TileRule};
use crate::model::square::Square;

/// The same par, without the floor that nothing touches or the special tiles that change nothing.
pub fn tidied(web: &Web, standard: &Standard, layout: &Layout, budget: &Budget) -> Result<Layout> {
    let (mut draft, mut changed) = (Draft::new(web, standard, layout), true);
    while std::mem::take(&mut changed) {
        for (square, is_used) in draft.used_squares().into_iter().enumerate() {
            changed |= match draft.layout.cells[square] {
                Cell::Hole => false,
                Cell::Floor => !is_used && draft.try_set(square, Cell::Hole),
                _ => draft.try_set(square, Cell::Hole) || draft.try_set(square, Cell::Floor),
            };
            budget.spend(std::mem::take(&mut draft.work))?;
        }
    }
    Ok(draft.layout)
}

/// The level that a layout draws, if an exact search agrees with all that it claims.
pub fn checked(layout: &Layout, wish: &Wish, budget: &Budget) -> Result<Level> {
    let (problem, goal) = problem(layout, wish)?;
    let report = budget.quietly(|| Report::new(&Atlas::new(&problem, goal, budget)?, goal, budget))?;
    let is_sound = report.par == Some(layout.score.par) && report.spare_switches.is_empty();
    if !is_sound || wish.unique && report.second_route.is_some() {
        over_limit!("a generated level failed its check; please report this command");
    }
    Ok(Level {
        map: problem.board.map,
        par: report.par.map(u128::from),
        unique: wish.unique.then_some(true),
        ..Level::new(None, Some(&wish.piece_name))
    })
}

/// The layout as a problem, with its goal.
pub fn problem(layout: &Layout, wish: &Wish) -> Result<(Problem, Square)> {
    let (rows, cols) = (wish.area.rows() as usize, wish.area.cols() as usize);
    let square = |index: usize| Square::new((index / cols) as i128, (index % cols) as i128);
    let (start, goal) = (square(layout.start), square(layout.score.goal));
    let (mut map, mut setup) = (Map::new(rows, cols)?, Setup::of(wish.piece.clone()));
    (map.start, map.goal) = (Some(start), Some(goal));
    let tiles = [
        (Cell::Floor, '.', Tile::Floor),
        (Cell::Fragile, '!', Tile::Fragile),
        (Cell::Bridge, 'a', Tile::Bridge { bit: 0, on: false }),
        (Cell::Switch, 'A', Tile::Switch(Switch { heavy: false, effects: vec![(0, None)] })),
    ];
    for (cell, symbol, tile) in tiles {
        let is_drawn = layout.cells.contains(&cell) || cell == Cell::Bridge && layout.cells.contains(&Cell::Switch);
        if cell != Cell::Floor && is_drawn {
            map.kinds.push(Kind { symbol, tile });
        }
        let kind = map.kinds.len() - 1;
        for index in (0..layout.cells.len()).filter(|&index| layout.cells[index] == cell) {
            map.lay(index / cols, index % cols, kind)?;
        }
        if cell == Cell::Fragile && is_drawn {
            let rests: Vec<bool> = setup.piece.poses.iter().map(|pose| pose.footprint.len() > 1).collect();
            setup.tiles.push(TileRule { kind, enters: vec![true; rests.len()], rests });
        }
    }
    let board = Board { map: Some(Arc::new(map)), ..Board::open(wish.area) };
    Ok((Problem::new(Arc::new(Compiled::new(setup, false)), board, start), goal))
}
