//! What a designer wants to know about a level: its par, its shortcuts, its traps and its waste.

use std::sync::Arc;

use num_bigint::BigUint;
use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::engine::count::shortest;
use piecewalk_core::engine::state_graph::StateGraph;
use piecewalk_core::engine::{explorer, repeats};
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::route::Route;
use piecewalk_core::model::tile::Tile;
use piecewalk_core::rules::game::Exit;
use piecewalk_core::rules::position::{Body, Position, State};
use piecewalk_core::rules::problem::Problem;
use rustc_hash::FxHashSet;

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
    pub spare_switches: Vec<(String, u128)>,
}

impl Report {
    /// The graph must be of a problem whose poses are not merged.
    pub fn new(graph: &StateGraph, goal: Square, budget: &Budget) -> Result<Self> {
        let (problem, par) = (graph.search.problem, graph.par());
        let [route, second_route] = shortest_routes(graph, budget)?;
        let (untouched, untouched_squares) = untouched(graph, budget)?;
        Ok(Self {
            par,
            routes: if second_route.is_some() {
                shortest::on_graph(problem, goal, budget)?
            } else {
                u8::from(par.is_some()).into()
            },
            route,
            second_route,
            states: states(graph).count(),
            traps: states(graph).filter(|&(_, left)| left.is_none()).count(),
            untouched,
            untouched_squares,
            spare_switches: if par.is_some() {
                spare_switches(problem, goal, budget)?
            } else {
                Vec::new()
            },
        })
    }
}

/// Each state's number and moves left. A start that is compiled to a source pose and a twin comes once, first.
pub fn states<'a>(graph: &'a StateGraph) -> impl Iterator<Item = (usize, Option<u32>)> + 'a {
    let problem = graph.search.problem;
    let twin = problem.start().whole().and_then(|start| {
        let body = Body::Whole(State {
            pose: problem.table().poses[start.pose].origin,
            ..start
        });
        graph.search.number(&Position {
            body,
            ..problem.start().clone()
        })
    });
    let rest = (1..graph.search.len()).filter(move |&number| Some(number) != twin);
    std::iter::once((0, graph.par())).chain(rest.map(|number| (number, graph.moves_left(number))))
}

/// The moves that bring the goal one nearer from a position that is `left` moves from it.
pub fn best_exits(
    graph: &StateGraph,
    position: &Position,
    left: u32,
    budget: &Budget,
) -> Result<Vec<Exit>> {
    let mut exits = graph.exits(position, budget)?;
    exits.retain(|exit| left > 0 && graph.moves_left(exit.number) == Some(left - 1));
    Ok(exits.into_iter().map(|edge| edge.exit).collect())
}

fn shortest_routes(graph: &StateGraph, budget: &Budget) -> Result<[Option<Route>; 2]> {
    let Some(par) = graph.par() else {
        return Ok([None, None]);
    };
    // Takes the first best move each time, except at the first fork if `strays`. Also tells whether it met a fork.
    let walk = |strays: bool| -> Result<(Route, bool)> {
        let (mut steps, mut at, mut forked) =
            (Vec::new(), graph.search.problem.start().clone(), false);
        for left in (1..=par).rev() {
            let mut exits = best_exits(graph, &at, left, budget)?;
            let is_fork = exits.len() > 1;
            let exit = exits.swap_remove(usize::from(strays && is_fork && !forked));
            steps.extend(exit.words());
            (at, forked) = (exit.to, forked || is_fork);
            budget.spend(work::NODE)?;
        }
        Ok((repeats::folded(&steps), forked))
    };
    let (first, forked) = walk(false)?;
    Ok([Some(first), if forked { Some(walk(true)?.0) } else { None }])
}

fn untouched(graph: &StateGraph, budget: &Budget) -> Result<(u128, Vec<Square>)> {
    let problem = graph.search.problem;
    let (board, mut touched) = (problem.board(), FxHashSet::default());
    let key = |square: Square| [square.row as i64, square.col as i64];
    for number in 0..graph.search.len() {
        let covered = problem.game.covered(graph.search.position(number).body);
        budget.spend(work::GEOMETRY * covered.len() as u64)?;
        touched.extend(
            covered
                .into_iter()
                .filter(|&square| board.kind(square).is_some())
                .map(key),
        );
        budget.hold(40 * touched.len() as u128, "the list of squares touched")?;
    }
    let unblocked = board.with_blocked(Default::default());
    let blocked = board
        .blocked
        .iter()
        .filter(|&square| unblocked.kind(square).is_some())
        .count();
    let holes = board.map.as_ref().map_or(0, |map| map.holes());
    let count = board.area().area() - u128::from(holes) - (blocked + touched.len()) as u128;
    let mut listed = Vec::new();
    for square in board.area().squares() {
        if listed.len() as u128 == count.min(LISTED_SQUARES as u128) {
            break;
        }
        listed.extend(
            Some(square)
                .filter(|&square| board.kind(square).is_some() && !touched.contains(&key(square))),
        );
        budget.spend(work::ARITHMETIC)?;
    }
    Ok((count, listed))
}

fn spare_switches(problem: &Problem, goal: Square, budget: &Budget) -> Result<Vec<(String, u128)>> {
    let Some(map) = &problem.board().map else {
        return Ok(Vec::new());
    };
    let mut spare = Vec::new();
    for (number, kind) in map
        .kinds
        .iter()
        .enumerate()
        .filter(|(_, kind)| kind.tile.switch().is_some())
    {
        let (mut board, mut without) = (problem.board().clone(), (**map).clone());
        without.kinds[number].tile = Tile::default();
        board.map = Some(Arc::new(without));
        let solution = explorer::solve(&problem.with_board(board), &goal.into(), budget)?;
        spare.extend(solution.map(|solution| (kind.symbol.clone(), solution.moves)));
    }
    spare.sort_unstable();
    Ok(spare)
}
