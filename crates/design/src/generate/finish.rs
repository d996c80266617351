//! From a chain's best draft to a level: tidied, drawn, and checked by the engines that check any level.

use std::sync::Arc;

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::state_graph::StateGraph;
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::map::{Kind, Map};
use piecewalk_core::model::setup::{Setup, TileRule};
use piecewalk_core::model::tile::{Rule, Switch, Tile};
use piecewalk_core::rules::compiled::Compiled;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::level::Level;

use super::Wish;
use super::draft::{Draft, Layout, Standard};
use super::edges::{Cell, EdgeTable};
use crate::report::Report;

/// The same par, without the floor that nothing touches or the special tiles that change nothing.
pub fn tidied(
    edges: &EdgeTable,
    standard: &Standard,
    layout: &Layout,
    budget: &Budget,
) -> Result<Layout> {
    let (mut draft, mut changed) = (Draft::new(edges, standard, layout), true);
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
    let report = budget.quietly(|| {
        Report::new(
            &StateGraph::new(&problem, &goal.into(), budget)?,
            goal,
            budget,
        )
    })?;
    let is_sound = report.par == Some(layout.score.par) && report.spare_switches.is_empty();
    if !is_sound || wish.unique && report.second_route.is_some() {
        over_limit!("a generated level failed its check; please report this command");
    }
    Ok(Level {
        map: problem.board().map.clone(),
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
    (map.starts, map.goals) = (vec![start], vec![goal]);
    let tiles = [
        (Cell::Floor, '.', Tile::default()),
        (Cell::Fragile, '!', Rule::Fragile.into()),
        (Cell::Bridge, 'a', Rule::Bridge { bit: 0, on: false }.into()),
        (
            Cell::Switch,
            'A',
            Rule::Switch(Switch {
                heavy: false,
                effects: vec![(0, None)],
            })
            .into(),
        ),
    ];
    for (cell, symbol, tile) in tiles {
        let is_drawn = layout.cells.contains(&cell)
            || cell == Cell::Bridge && layout.cells.contains(&Cell::Switch);
        if cell != Cell::Floor && is_drawn {
            map.kinds.push(Kind {
                symbol: symbol.into(),
                tile,
            });
        }
        let kind = map.kinds.len() - 1;
        for index in (0..layout.cells.len()).filter(|&index| layout.cells[index] == cell) {
            map.lay(index / cols, index % cols, kind)?;
        }
        if cell == Cell::Fragile && is_drawn {
            let rests: Vec<bool> = setup
                .piece
                .poses
                .iter()
                .map(|pose| pose.footprint.len() > 1)
                .collect();
            setup.tiles.push(TileRule {
                kind,
                enters: vec![true; rests.len()],
                rests,
            });
        }
    }
    let board = Board::drawn(Arc::new(map));
    Ok((
        Problem::new(Arc::new(Compiled::new(setup, false)), board, start),
        goal,
    ))
}
