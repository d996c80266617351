//! What a designer wants to know about a level: its par, its shortcuts, its traps and its waste.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::engine::atlas::{Atlas, Exit};
use crate::engine::count::shortest;
use crate::engine::{fold, graph};
use crate::error::Result;
use crate::model::map::Tile;
use crate::model::position::{Body, Position, State};
use crate::model::problem::Problem;
use crate::model::route::{Route, Step};
use crate::model::square::Square;

/// A report lists this many untouched squares, and counts them all.
const LISTED_SQUARES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub par: Option<u32>,
    /// How many shortest routes there are.
    pub routes: BigUint,
    pub route: Option<Route>,
    /// A shortest route that leaves the first as early as any does.
    pub second_route: Option<Route>,
    pub states: usize,
    /// States from which the goal cannot be reached.
    pub traps: usize,
    /// How many squares have a tile that the piece never rests on.
    pub untouched: u128,
    /// The first of them, in reading order.
    pub untouched_squares: Vec<Square>,
    /// The symbol of each switch that the level can be won without, and the par then.
    pub spare_switches: Vec<(char, u128)>,
}

impl Report {
    /// The atlas must be of a problem whose poses are not merged.
    pub fn new(atlas: &Atlas, goal: Square, budget: &Budget) -> Result<Self> {
        let (problem, par) = (atlas.search.problem, atlas.par());
        let [route, second_route] = shortest_routes(atlas, budget)?;
        let (untouched, untouched_squares) = untouched(atlas, budget)?;
        Ok(Self {
            par,
            routes: if second_route.is_some() {
                shortest::on_graph(problem, goal, budget)?
            } else {
                u8::from(par.is_some()).into()
            },
            route,
            second_route,
            states: states(atlas).count(),
            traps: states(atlas).filter(|&(_, left)| left.is_none()).count(),
            untouched,
            untouched_squares,
            spare_switches: if par.is_some() { spare_switches(problem, goal, budget)? } else { Vec::new() },
        })
    }
}

/// Each state's number and moves left. A start that is compiled to a source pose and a twin comes once, first.
pub fn states<'a>(atlas: &'a Atlas) -> impl Iterator<Item = (usize, Option<u32>)> + 'a {
    let problem = atlas.search.problem;
    let twin = problem.start.whole().and_then(|start| {
        let body = Body::Whole(State { pose: problem.rules().poses[start.pose].origin, ..start });
        atlas.search.number(&Position { body, ..problem.start.clone() })
    });
    let rest = (1..atlas.search.len()).filter(move |&number| Some(number) != twin);
    std::iter::once((0, atlas.par())).chain(rest.map(|number| (number, atlas.moves_left(number))))
}

/// The moves that bring the goal one nearer from a position that is `left` moves from it.
pub fn best_exits(atlas: &Atlas, position: &Position, left: u32) -> Result<Vec<Exit>> {
    let mut exits = atlas.exits(position)?;
    exits.retain(|exit| left > 0 && atlas.moves_left(exit.to) == Some(left - 1));
    Ok(exits)
}

fn shortest_routes(atlas: &Atlas, budget: &Budget) -> Result<[Option<Route>; 2]> {
    let Some(par) = atlas.par() else { return Ok([None, None]) };
    // Takes the first best move each time, except at the first fork if `strays`. Also tells whether it met a fork.
    let walk = |strays: bool| -> Result<(Route, bool)> {
        let (mut steps, mut at, mut forked) = (Vec::new(), atlas.search.problem.start.clone(), false);
        for left in (1..=par).rev() {
            let mut exits = best_exits(atlas, &at, left)?;
            let is_fork = exits.len() > 1;
            let exit = exits.swap_remove(usize::from(strays && is_fork && !forked));
            steps.extend(exit.swap.then_some(Step::Swap).into_iter().chain([exit.step]));
            (at, forked) = (exit.position, forked || is_fork);
            budget.spend(300)?;
        }
        Ok((fold::folded(&steps), forked))
    };
    let (first, forked) = walk(false)?;
    Ok([Some(first), if forked { Some(walk(true)?.0) } else { None }])
}

fn untouched(atlas: &Atlas, budget: &Budget) -> Result<(u128, Vec<Square>)> {
    let problem = atlas.search.problem;
    let (board, mut touched) = (&problem.board, FxHashSet::default());
    let key = |square: Square| [square.row as i64, square.col as i64];
    for number in 0..atlas.search.len() {
        let covered = problem.covered(atlas.search.position(number).body);
        budget.spend(40 * covered.len() as u64)?;
        touched.extend(covered.into_iter().filter(|&square| board.kind(square).is_some()).map(key));
        budget.hold(40 * touched.len() as u128, "the list of squares touched")?;
    }
    let unblocked = board.with_blocked(Default::default());
    let blocked = board.blocked.iter().filter(|&square| unblocked.kind(square).is_some()).count();
    let holes = board.map.as_ref().map_or(0, |map| map.holes());
    let count = board.area.area() - u128::from(holes) - (blocked + touched.len()) as u128;
    let mut listed = Vec::new();
    for square in board.area.squares() {
        if listed.len() as u128 == count.min(LISTED_SQUARES as u128) {
            break;
        }
        listed.extend(Some(square).filter(|&square| board.kind(square).is_some() && !touched.contains(&key(square))));
        budget.spend(10)?;
    }
    Ok((count, listed))
}

fn spare_switches(problem: &Problem, goal: Square, budget: &Budget) -> Result<Vec<(char, u128)>> {
    let Some(map) = &problem.board.map else { return Ok(Vec::new()) };
    let mut spare = Vec::new();
    for (number, kind) in map.kinds.iter().enumerate().filter(|(_, kind)| matches!(kind.tile, Tile::Switch(_))) {
        let (mut board, mut without) = (problem.board.clone(), (**map).clone());
        without.kinds[number].tile = Tile::Floor;
        board.map = Some(Arc::new(without));
        let solution = graph::solve(&problem.with_board(board), goal, budget)?;
        spare.extend(solution.map(|solution| (kind.symbol, solution.moves)));
    }
    spare.sort_unstable();
    Ok(spare)
}
