//! The squares that `reach` counts, which its answer does not keep.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::graph::explorer::{self, Explorer};
use piecewalk_core::engine::tally::{DistanceGrid, Tally};
use piecewalk_core::engine::{Span, Unit};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::square::Rect;
use piecewalk_core::plan::Planner;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::problem::Problem;
use piecewalk_core::rules::purpose::Purpose;
use piecewalk_draw::Overlay;

use crate::query::job::Instance;

/// The most squares in a box round all that `reach` counts: 8,192 a side.
const LARGEST_REACH: u128 = 1 << 26;
/// The work spent on finding out whether obstacles keep the piece within such a box.
const ENCLOSURE_EFFORT: u64 = 100_000_000;

/// The squares that `reach` counts, with their distances where those differ.
pub fn overlay(instance: &Instance, planner: &mut Planner) -> Result<Overlay> {
    let table = instance.problem.table().clone();
    let problem = instance.problem.with_merged_table(table, Purpose::Costs);
    let span = instance.span;
    let budget = planner.budget;
    // A move may be free, so a cost bounds the moves only as far as the prices do.
    let moves = match span {
        Span::Length(moves) => moves,
        _ => problem.moves_within(span.horizon()),
    };
    let field = if problem.window(moves).area() <= LARGEST_REACH {
        planner.unforced().distances(&problem, span)?.value
    } else if let Some(field) =
        budget.attempt(ENCLOSURE_EFFORT, || enclosed(&problem, span, budget))?
    {
        field
    } else {
        over_limit!(
            "the squares reached may spread over more than 8,192 x 8,192; draw fewer moves or a smaller board"
        )
    };
    Ok(match span {
        Span::Ever | Span::Within(_) => Overlay::Distances(field),
        Span::Length(_) => Overlay::Squares(field),
        Span::Distance(moves) => {
            let mut ring = DistanceGrid::new(field.rect, budget)?;
            for square in field
                .rect
                .squares()
                .filter(|&square| field.get(square).map(u128::from) == Some(moves))
            {
                ring.set(square, 0);
            }
            Overlay::Squares(ring)
        }
    })
}

/// The field of a piece that stays in a small part of a large board.
fn enclosed(problem: &Problem, span: Span, budget: &Budget) -> Result<DistanceGrid> {
    if problem.game.has_any(Features::PRICES) {
        over_limit!("this search counts moves, and not their prices");
    }
    let mut search = Explorer::new(problem, problem.window(span.horizon()), budget)?;
    let mut bounds = problem.start_bounds();
    while !search.frontier().is_empty() && u128::from(search.depth()) < span.horizon() {
        search.advance(budget)?;
        bounds = search
            .frontier()
            .map(|number| Rect::at(search.position(number).square()))
            .fold(bounds, Rect::union);
    }
    if bounds.area() > LARGEST_REACH {
        over_limit!("the piece is not enclosed");
    }
    let mut tally = Tally::new(Unit::Squares).with_field(DistanceGrid::new(bounds, budget)?);
    match span {
        Span::Length(length) => explorer::walk(problem, length, &mut tally, budget)?,
        _ => explorer::explore(problem, span.horizon(), &mut tally, budget)?,
    }
    tally
        .field
        .map_or_else(|| DistanceGrid::new(bounds, budget), Ok)
}
