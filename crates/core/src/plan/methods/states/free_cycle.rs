//! Shows that the cheapest routes are infinitely many, on a board too large to search.

use crate::budget::{Budget, work};
use crate::engine::graph::explorer::{Explorer, Visit};
use crate::error::Result;
use crate::model::route::Route;
use crate::plan::planner::Planner;
use crate::plan::questions::BestRoutes;
use crate::rules::features::Features;
use crate::rules::position::Position;
use crate::rules::problem::Problem;

/// So many positions of a route are each searched this far for a cycle that costs nothing.
const FREE_CYCLE_POSITIONS: usize = 1 << 12;
const FREE_CYCLE_MOVES: u64 = 16;

/// Whether one cheapest route is seen to pass a position that free moves lead back to.
pub fn passes_free_cycle(planner: &mut Planner, asked: &BestRoutes) -> Result<bool> {
    let budget = planner.budget;
    let problem = &asked.problem;
    let Ok(best) = planner.unforced().best_route(problem, &asked.goal)? else {
        return Ok(false);
    };
    let mut at = match best.ends {
        Some([start, _]) if problem.features().contains(Features::MANY_STARTS) => {
            problem.game.position_at_start(start)
        }
        _ => problem.start().clone(),
    };
    let steps = best.route.iter().flat_map(Route::steps);
    for step in steps.take(FREE_CYCLE_POSITIONS) {
        let Some(exit) = problem.game.after_step(&at, step, budget)? else {
            return Ok(false);
        };
        at = exit.to;
        if returns_for_free(&problem.played_to(at.clone()), budget)? {
            return Ok(true);
        }
    }
    // A start that may end the route at once is on it too.
    Ok(best.moves == 0
        && problem.game.arrives(&at, &asked.goal)
        && returns_for_free(&problem.played_to(at), budget)?)
}

fn returns_for_free(problem: &Problem, budget: &Budget) -> Result<bool> {
    let free_moves = |from: &Position, visit: Visit| {
        problem
            .game
            .each_move(from, budget, |exit| match exit.cost {
                0 => visit(&exit.to, 0),
                _ => budget.spend(work::MOVE),
            })
    };
    let mut search = Explorer::new(problem, problem.board().area(), budget)?;
    let mut returns = false;
    while !returns && !search.frontier().is_empty() && search.depth() < FREE_CYCLE_MOVES {
        search.advance_hearing(Some(&free_moves), budget, |links| {
            returns |= links.iter().any(|link| link.to == 0);
            Ok(())
        })?;
    }
    Ok(returns)
}
