//! Lists the first routes, in the order of the piece's moves: a depth-first search that remembers its dead ends.

use rustc_hash::FxHashSet;

use super::funnel::{ANY_LENGTH, Funnel};
use crate::budget::Budget;
use crate::engine::fold;
use crate::engine::graph::Search;
use crate::error::{Result, over_limit};
use crate::model::position::Position;
use crate::model::route::{Part, Route, Step};

/// The most moves in a listed route.
const MAX_MOVES: u128 = 1_000_000;

type Exit = (bool, Step, Position);

struct Fork {
    /// The moves not yet tried, last first.
    exits: Vec<Exit>,
    position: Position,
    left: u128,
    /// The words of the route, and the routes listed, on arrival.
    words: usize,
    listed: usize,
}

/// The work after which a search for shortest routes stops to learn how far each position is from the start.
const BLIND_EFFORT: u64 = 20_000_000;

/// Up to `wanted` routes of the fewest moves, which are `length`.
pub fn first_shortest(funnel: &Funnel, length: u128, wanted: usize, budget: &Budget) -> Result<Vec<Route>> {
    let problem = funnel.problem;
    if problem.rules().has_rides() || length > MAX_MOVES {
        return first_routes(funnel, length, wanted, budget);
    } else if let Some(routes) = budget.attempt(BLIND_EFFORT, || first_routes(funnel, length, wanted, budget))? {
        return Ok(routes);
    }
    let (mut search, mut level_starts) = (Search::new(problem, problem.window(length), budget)?, vec![0]);
    for left in (0..length).rev() {
        search.advance_with(budget, |position| funnel.admits(position, left), |_, _| Ok(()))?;
        level_starts.push(search.frontier().start);
    }
    let is_prompt = |position: &Position, moves: usize| search.number(position) >= Some(level_starts[moves]);
    depth_first(funnel, length, wanted, is_prompt, budget)
}

/// Up to `wanted` routes of exactly `length` moves, or of `ANY_LENGTH` if the moves are one-way.
pub fn first_routes(funnel: &Funnel, length: u128, wanted: usize, budget: &Budget) -> Result<Vec<Route>> {
    depth_first(funnel, length, wanted, |_, _| true, budget)
}

/// `may_pass` tells whether a route may be in a position after so many moves.
fn depth_first(
    funnel: &Funnel,
    length: u128,
    wanted: usize,
    may_pass: impl Fn(&Position, usize) -> bool,
    budget: &Budget,
) -> Result<Vec<Route>> {
    let (mut routes, mut words, mut forks) = (Vec::new(), Vec::new(), Vec::<Fork>::new());
    let (mut dead_ends, mut bytes) = (FxHashSet::default(), 0);
    let fewest = if length == ANY_LENGTH { funnel.fewest_moves() } else { length };
    let mut seeds = funnel.problem.seeds();
    while routes.len() < wanted && funnel.admits(&funnel.problem.start, length) {
        let (position, left) = match forks.last_mut().map(|fork| (fork.exits.pop(), &*fork)) {
            Some((Some((swap, step, next)), fork)) => {
                bytes -= size_of::<Exit>();
                words.truncate(fork.words);
                words.extend(swap.then_some(Step::Swap).into_iter().chain([step]));
                (next, if length == ANY_LENGTH { length } else { fork.left - 1 })
            }
            Some((None, fork)) => {
                if fork.listed == routes.len() {
                    dead_ends.insert((fork.position.clone().canonical(), fork.left));
                }
                forks.pop();
                continue;
            }
            None => {
                words.clear();
                let Some(seed) = seeds.next() else { break };
                (seed, length)
            }
        };
        if !may_pass(&position, forks.len()) || dead_ends.contains(&(position.clone().canonical(), left)) {
            continue;
        } else if fewest.max(forks.len() as u128) > MAX_MOVES {
            over_limit!("a route that is listed has at most 10^6 moves; leave out `list`");
        }
        let (listed, mut exits) = (routes.len(), Vec::new());
        if (left == 0 || left == ANY_LENGTH) && funnel.arrives(&position) {
            let route = fold::folded(&words);
            bytes += 64 + 2 * size_of::<Part>() * route.0.len();
            budget.spend(100 * words.len() as u64)?;
            routes.push(route);
        }
        if left > 0 {
            funnel.successors(&position, left, budget, |swap, step, next| {
                exits.push((swap, step, next));
                Ok(())
            })?;
            exits.reverse();
        }
        bytes += exits.len() * size_of::<Exit>();
        forks.push(Fork { exits, position, left, words: words.len(), listed });
        let held = 2 * bytes + 4 * (dead_ends.len() + forks.len()) * size_of::<Fork>();
        budget.hold(held as u128, "the list of routes")?;
        budget.spend(100)?;
    }
    Ok(routes)
}
