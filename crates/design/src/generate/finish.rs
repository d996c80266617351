//! From a chain's best draft to a level: tidied, drawn, and checked by the engines that check any level.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::state_graph::StateGraph;
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;
use piecewalk_core::plan::{Cache, Engine, Planner};
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::level::Level;

use super::draft::{Draft, Layout, Standard};
use super::edges::EdgeTable;
use super::tiles::{self, Cell};
use super::wish::Wish;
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
    let report = budget.quietly(|| report(&problem, goal, budget))?;
    let is_sound = report.par == Some(layout.score.par.into()) && report.spare_switches.is_empty();
    if !is_sound || wish.unique && report.second_route.is_some() {
        return Err(Error::bug("a generated level failed its check"));
    }
    Ok(Level {
        map: problem.board().map.clone(),
        par: report.par.map(u128::from),
        unique: wish.unique.then_some(true),
        ..Level::new(None, Some(&wish.piece_name))
    })
}

pub fn report(problem: &Problem, goal: Square, budget: &Budget) -> Result<Report> {
    let graph = StateGraph::new(problem, &goal.into(), budget)?;
    Report::new(
        &graph,
        &goal.into(),
        &mut Planner::new(&mut Cache::default(), budget, Engine::Auto),
    )
}

/// The layout as a problem, with its goal.
pub fn problem(layout: &Layout, wish: &Wish) -> Result<(Problem, Square)> {
    let cols = wish.area.cols() as usize;
    let square = |index: usize| Square::new((index / cols) as i128, (index % cols) as i128);
    let (start, goal) = (square(layout.start), square(layout.score.goal));
    let mut map = tiles::map(&layout.cells, cols)?;
    map.starts = vec![start];
    map.goals = vec![goal];
    Ok((
        Problem::on(tiles::game(wish.piece.clone(), map)?, start),
        goal,
    ))
}
