//! The proved table of every open rectangle.
//!
//! Its proof costs far more than one search, so a plain query never waits for it. Each piece has an
//! account of what its queries have cost, and the proof is tried once that is about its own cost.

use std::sync::Arc;

use crate::engine::bounds::fewest;
use crate::engine::outcome::Solved;
use crate::engine::periodic::rectangle::{PROOF_EFFORT, RectangleLookup};

use crate::engine::{NoRoute, Solution};
use crate::error::{Cause, Result};
use crate::math::square::Square;
use crate::plan::cache::Kept;
use crate::plan::estimates;
use crate::plan::planner::{Engine, Family, Method, Planner, Stage};
use crate::plan::questions::Solve;
use crate::rules::compiled::Compiled;
use crate::rules::features::Features;
use crate::rules::problem::Problem;

/// Accounts are kept for so many pieces.
const MOST_ACCOUNTS: usize = 16;
/// The tables may keep this fraction of a query's memory.
const MEMORY_SHARE: u64 = 8;
/// A proof may cost this many times what the queries before it did.
const STAKE: u64 = 2;
/// After a proof runs out of work, the next waits until they have cost this many times as much.
const PATIENCE: u64 = 4;

/// However large their estimates are, a proof waits for so many queries.
const FEWEST_QUERIES: u64 = 4;
/// With its cache warm, the quadtree takes this fraction of its estimate.
const WARM_QUADTREE: u128 = 8;

pub const FAMILY: Family = Family {
    solve: &[
        // With prices the answer tells a route's length, which must not depend on the cache.
        Method {
            name: "rectangle",
            why: "a proved table holds every open rectangle",
            supports: Features::PASS,
            engines: &[Engine::Auto],
            stage: Stage::Immediate,
            // It follows the closed forms, which need no table.
            estimate: |_, asked| {
                (!asked.keeps_route && asked.problem.board().is_open()).then_some(2)
            },
            run: solve_in_a_run,
        },
    ],
    ..Family::EMPTY
};

enum Standing {
    /// The proof is tried once the queries have cost this much.
    DueAt(u64),
    Proved(RectangleLookup),
    Hopeless,
}

struct Account {
    piece: Arc<Compiled>,
    standing: Standing,
    /// What the piece's queries have cost by other methods.
    paid: u64,
    /// What the budget had spent as the last of them began.
    mark: Option<u64>,
}

/// The account that was used last comes last.
#[derive(Default)]
struct Accounts(Vec<Account>);

impl Kept for Accounts {
    fn trim(&mut self, memory: u64) {
        let bytes = |account: &Account| match &account.standing {
            Standing::Proved(lookup) => lookup.bytes() as u64,
            _ => 0,
        };
        while self.0.iter().map(bytes).sum::<u64>() > memory / MEMORY_SHARE {
            self.0.remove(0);
        }
    }
}

impl Accounts {
    /// `None` if the table does not serve the problem.
    fn of(&mut self, problem: &Problem) -> Option<&mut Account> {
        let work = RectangleLookup::likely_work(problem)?;
        let piece = &problem.game.piece;
        let is_same = |it: &Account| Arc::ptr_eq(&it.piece, piece) || it.piece.table == piece.table;
        let account = match self.0.iter().rposition(is_same) {
            Some(index) => self.0.remove(index),
            None => Account {
                piece: piece.clone(),
                standing: Standing::DueAt(u64::try_from(work).unwrap_or(u64::MAX)),
                paid: 0,
                mark: None,
            },
        };
        if self.0.len() == MOST_ACCOUNTS {
            self.0.remove(0);
        }
        self.0.push(account);
        self.0.last_mut()
    }
}

impl Planner<'_> {
    /// The least costs of a problem's piece on every open board, proved now if they are not in the
    /// cache. `None` if the problem has obstacles or long moves, or if no proof is found in a few
    /// seconds' work.
    pub fn rectangle_lookup(&mut self, problem: &Problem) -> Result<Option<RectangleLookup>> {
        match self.engine {
            Engine::Auto => proved_within(self, problem, PROOF_EFFORT),
            _ => Ok(None),
        }
    }
}

fn proved_within(
    planner: &mut Planner,
    problem: &Problem,
    effort: u64,
) -> Result<Option<RectangleLookup>> {
    let budget = planner.budget;
    let Some(account) = planner.cache.store::<Accounts>().of(problem) else {
        return Ok(None);
    };
    if let Standing::DueAt(_) = account.standing {
        // If this attempt is cut short, the next waits until the queries have cost as much.
        account.standing = Standing::DueAt(effort);
        let is_last_try = effort == PROOF_EFFORT && budget.affords(effort.into());
        let mut lacks_memory = false;
        let prove = || {
            let outcome = budget.quietly(|| RectangleLookup::prove(problem, budget));
            lacks_memory = matches!(&outcome, Err(error) if error.caused_by() == Cause::Memory);
            outcome
        };
        account.standing = match budget.attempt(effort, prove)? {
            Some(Some(lookup)) => Standing::Proved(lookup),
            Some(None) => Standing::Hopeless,
            // Another query may have more memory.
            None if is_last_try && !lacks_memory => Standing::Hopeless,
            None => Standing::DueAt(account.paid.saturating_mul(PATIENCE).max(effort)),
        };
    }
    Ok(match &account.standing {
        Standing::Proved(lookup) => Some(lookup.clone()),
        _ => None,
    })
}

fn solve_in_a_run(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let problem = &asked.problem;
    let spent = planner.budget.spent();
    let account = planner.cache.store::<Accounts>().of(problem);
    let Some((account, goal)) = account.zip(asked.goal.square()) else {
        return Ok(None);
    };
    if let Standing::DueAt(due) = account.standing {
        // Queries that share a budget show what the last one cost. Others are only estimated.
        let Some(mark) = account.mark.replace(spent) else {
            return Ok(None);
        };
        let measured = spent.saturating_sub(mark);
        let estimated = search_work(problem, goal).min(due / FEWEST_QUERIES);
        account.paid = account.paid.saturating_add(measured.max(estimated));
        if account.paid < due {
            return Ok(None);
        }
    }
    let effort = account.paid.saturating_mul(STAKE).min(PROOF_EFFORT);
    let Some(lookup) = proved_within(planner, problem, effort)? else {
        return Ok(None);
    };
    let moves = lookup.least_cost_on(problem.board().area(), problem.start().square(), goal);
    let solution = moves.map(|moves| Solution::unpriced(moves, None));
    Ok(Some(solution.ok_or(NoRoute::CutOff)))
}

/// About what the flood or the quadtree takes for one of a run of queries.
fn search_work(problem: &Problem, goal: Square) -> u64 {
    let moves = fewest::likely_moves(problem, goal);
    let window = fewest::window_between(problem, goal, moves);
    let quadtree = estimates::quadtree_route(problem, window).unwrap_or(u128::MAX);
    let work = estimates::flood(problem, window, moves).min(quadtree / WARM_QUADTREE);
    u64::try_from(work).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    use crate::plan::Cache;
    use crate::testing::open;

    fn ask(
        cache: &mut Cache,
        problem: &Problem,
        goal: Square,
        keeps_route: bool,
    ) -> (&'static str, Solution) {
        let asked = Solve {
            problem: problem.clone(),
            goal: goal.into(),
            keeps_route,
        };
        let budget = Budget::default();
        let found = Planner::new(cache, &budget, Engine::Auto).answer(&asked);
        let found = found.unwrap();
        (found.engine, found.value.unwrap())
    }

    #[test]
    fn only_a_run_of_queries_without_routes_turns_to_the_table() {
        let mut cache = Cache::default();
        let problem = open("king", "300x300", Square::default());
        let goal = Square::new(299, 299);
        let first_from_table = (0..10_000).position(|_| {
            let (engine, best) = ask(&mut cache, &problem, goal, false);
            assert_eq!(best.cost, 299);
            engine == "rectangle"
        });
        assert!(first_from_table >= Some(4));
        assert_ne!(ask(&mut cache, &problem, goal, true).0, "rectangle");

        cache.trim(1000);
        assert_ne!(ask(&mut cache, &problem, goal, false).0, "rectangle");
    }
}
