//! Lists the first routes, in the order of the piece's moves: a depth-first search that remembers its dead ends.

use rustc_hash::FxHashSet;

use super::pruner::{ANY_LENGTH, Pruner};
use crate::budget::Budget;
use crate::budget::work;
use crate::engine::explorer::Explorer;
use crate::engine::repeats;
use crate::error::{Result, over_limit};
use crate::model::route::{Part, Route};
use crate::rules::game::Exit;
use crate::rules::position::Position;

/// The most moves in a listed route.
const MAX_MOVES: u128 = 1_000_000;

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
pub fn first_shortest(
    pruner: &Pruner,
    length: u128,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Route>> {
    let problem = pruner.problem;
    if problem.table().has_rides() || length > MAX_MOVES {
        return first_routes(pruner, length, wanted, budget);
    } else if let Some(routes) = budget.attempt(BLIND_EFFORT, || {
        first_routes(pruner, length, wanted, budget)
    })? {
        return Ok(routes);
    }
    let (mut search, mut level_starts) = (
        Explorer::new(problem, problem.window(length), budget)?,
        vec![0],
    );
    for left in (0..length).rev() {
        search.advance_with(
            budget,
            |position| pruner.admits(position, left),
            |_, _| Ok(()),
        )?;
        level_starts.push(search.frontier().start);
    }
    let is_prompt =
        |position: &Position, moves: usize| search.number(position) >= Some(level_starts[moves]);
    depth_first(pruner, length, wanted, is_prompt, budget)
}

/// Up to `wanted` routes of exactly `length` moves, or of `ANY_LENGTH` if the moves are one-way.
pub fn first_routes(
    pruner: &Pruner,
    length: u128,
    wanted: usize,
    budget: &Budget,
) -> Result<Vec<Route>> {
    depth_first(pruner, length, wanted, |_, _| true, budget)
}

/// `may_pass` tells whether a route may be in a position after so many moves.
fn depth_first(
    pruner: &Pruner,
    length: u128,
    wanted: usize,
    may_pass: impl Fn(&Position, usize) -> bool,
    budget: &Budget,
) -> Result<Vec<Route>> {
    let (mut routes, mut words, mut forks) = (Vec::new(), Vec::new(), Vec::<Fork>::new());
    let (mut dead_ends, mut bytes) = (FxHashSet::default(), 0);
    let fewest = if length == ANY_LENGTH {
        pruner.fewest_moves()
    } else {
        length
    };
    let mut seeds = pruner.problem.seeds();
    while routes.len() < wanted && pruner.admits(pruner.problem.start(), length) {
        let (position, left) = match forks.last_mut().map(|fork| (fork.exits.pop(), &*fork)) {
            Some((Some(exit), fork)) => {
                bytes -= size_of::<Exit>();
                words.truncate(fork.words);
                words.extend(exit.words());
                (
                    exit.to,
                    if length == ANY_LENGTH {
                        length
                    } else {
                        fork.left - 1
                    },
                )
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
        if !may_pass(&position, forks.len())
            || dead_ends.contains(&(position.clone().canonical(), left))
        {
            continue;
        } else if fewest.max(forks.len() as u128) > MAX_MOVES {
            over_limit!("a route that is listed has at most 10^6 moves; leave out `list`");
        }
        let (listed, mut exits) = (routes.len(), Vec::new());
        if (left == 0 || left == ANY_LENGTH) && pruner.arrives(&position) {
            let route = repeats::folded(&words);
            bytes += 64 + 2 * size_of::<Part>() * route.0.len();
            budget.spend(work::HASHED_MOVE * words.len() as u64)?;
            routes.push(route);
        }
        if left > 0 {
            pruner.successors(&position, left, budget, |exit| {
                exits.push(exit);
                Ok(())
            })?;
            exits.reverse();
        }
        bytes += exits.len() * size_of::<Exit>();
        forks.push(Fork {
            exits,
            position,
            left,
            words: words.len(),
            listed,
        });
        let held = 2 * bytes + 4 * (dead_ends.len() + forks.len()) * size_of::<Fork>();
        budget.hold(held as u128, "the list of routes")?;
        budget.spend(work::HASHED_MOVE)?;
    }
    Ok(routes)
}
