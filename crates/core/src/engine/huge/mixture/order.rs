//! Puts the moves of a mixture in an order that the board allows.
//!
//! Each *run* repeats one move for as long as it is legal and the mixture has any left. Where no
//! move can go on, the search takes a run back and tries another.

use rustc_hash::FxHashSet;

use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::square::Square;
use crate::model::piece::PAST_EVERY_SQUARE;
use crate::model::route::Route;
use crate::rules::problem::Problem;

/// The search gives up after trying so many runs.
const MOST_RUNS: usize = 128;

/// `counts` has a number for each move of the table. `None` if no order was found.
pub fn legal_route(
    problem: &Problem,
    from: Square,
    counts: &[u128],
    budget: &Budget,
) -> Result<Option<Route>> {
    let mut search = OrderSearch {
        problem,
        budget,
        tried: FxHashSet::default(),
    };
    let Some(runs) = search.runs_from(from, counts)? else {
        return Ok(None);
    };
    let mut route = Route::default();
    for run in runs.into_iter().rev() {
        let word = problem.table().moves[run.number].name(1);
        route.push_repeat(word.into(), run.times);
    }
    Ok(Some(route))
}

struct Streak {
    /// Of the move.
    number: usize,
    times: u128,
}

struct OrderSearch<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    /// What was left of the mixture after each run. That decides the square too.
    tried: FxHashSet<Vec<u128>>,
}

impl OrderSearch<'_> {
    /// Runs that use up what is left, the last first.
    fn runs_from(&mut self, square: Square, left: &[u128]) -> Result<Option<Vec<Streak>>> {
        if left.iter().all(|&count| count == 0) {
            return Ok(Some(Vec::new()));
        }
        let problem = self.problem;
        let memory = &problem.start().memory;
        for (number, m) in problem.table().moves.iter().enumerate() {
            if self.tried.len() >= MOST_RUNS {
                break;
            }
            self.budget.spend(work::ALLOCATION)?;
            // No run is longer than 2^80 squares, so the piece stays far within `FAR`.
            let longest = PAST_EVERY_SQUARE / i128::from(m.step.size().max(1));
            let most = left[number].min(longest.unsigned_abs()).cast_signed();
            let free = problem
                .game
                .free_steps(square, m, most, memory, self.budget)?;
            let times = free.unsigned_abs();
            let mut rest = left.to_vec();
            rest[number] -= times;
            if times > 0
                && self.tried.insert(rest.clone())
                && let Some(mut runs) =
                    self.runs_from(square + Square::from(m.step) * free, &rest)?
            {
                runs.push(Streak { number, times });
                return Ok(Some(runs));
            }
        }
        Ok(None)
    }
}
