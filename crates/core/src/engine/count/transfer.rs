//! The graph of the positions that a route can pass through, for counts that no denser method serves.

use num_integer::Integer;
use num_traits::Zero;

use super::effort::Weight;
use super::operator::Operator;
use super::pruner::Pruner;
use super::region::is_unlisted;
use super::stepper::Stepper;
use crate::budget::{Budget, Held, filled, make_room, reserve, work};
use crate::engine::graph::explorer::{Explorer, Finish, Guide, Link, Visit, narrow};
use crate::error::{Result, refuse};
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::model::goal::Goal;
use crate::rules::features::Features;
use crate::rules::position::{Body, Position};
use crate::rules::problem::Problem;

/// What the graph and its counts take beside the search.
const BYTES_PER_POSITION: usize = 64;
const BYTES_PER_MOVE: u128 = 24;
const GRAPH: &str = "the graph of every move";

pub struct Transfer {
    operator: Operator,
    /// The states of move 0 come first.
    seeds: usize,
    /// The states in which a route ends, each with its fewest moves.
    ends: Vec<(usize, u128)>,
    /// The lengths of the routes to one state differ by multiples of this.
    period: u128,
    _held: Held,
}

/// Numbered positions and the moves between them, as they are collected.
pub struct FoundMoves {
    /// For each position, its fewest moves. They matter only to counts by length.
    pub depths: Vec<u32>,
    pub seeds: usize,
    pub ends: Vec<usize>,
    /// Each is a position and one of its sources.
    edges: Vec<[u32; 2]>,
    held: Held,
}

impl FoundMoves {
    pub fn new(seeds: usize, budget: &Budget) -> Self {
        Self {
            depths: Vec::new(),
            seeds,
            ends: Vec::new(),
            edges: Vec::new(),
            held: budget.holder(GRAPH),
        }
    }

    pub fn add(&mut self, link: Link) -> Result<()> {
        if self.edges.len() == self.edges.capacity() {
            self.held
                .resize(self.edges.len() as u128 * BYTES_PER_MOVE)?;
            make_room(&mut self.edges, 1)?;
        }
        self.edges.push([link.to, link.from]);
        Ok(())
    }

    pub fn add_end(&mut self, end: usize, budget: &Budget) -> Result<()> {
        reserve(&mut self.ends, 1, GRAPH, budget)?;
        self.ends.push(end);
        Ok(())
    }

    /// Gives one depth to every position up to `positions` that has none.
    pub fn extend_to(&mut self, positions: usize, depth: u32, budget: &Budget) -> Result<()> {
        let more = positions - self.depths.len();
        reserve(&mut self.depths, more, GRAPH, budget)?;
        self.depths.resize(positions, depth);
        Ok(())
    }
}

/// Which of rows and columns make no difference to `moves` moves that may end anywhere, beyond a map's period.
pub fn uniform_axes(problem: &Problem, moves: u128) -> [bool; 2] {
    let board = problem.board();
    let acts = !problem.game.has_only(Features::STILL | Features::WRAP);
    if board.is_drawn() || acts || board.wraps() && !board.is_open() {
        return [false; 2];
    }
    let on_plane = problem.with_board(Board::open(Rect::PLANE));
    let read = on_plane.window(moves).swept(problem.table().reads());
    if !is_unlisted(board, read) {
        return [false; 2];
    }
    let within = |read: Rect, area: Rect| {
        read.has_finite_rows() && area.min.row <= read.min.row && read.max.row <= area.max.row
    };
    let [rows, cols] = board.axes();
    [
        rows.wraps() || within(read, board.area()),
        cols.wraps() || within(read.transposed(), board.area().transposed()),
    ]
}

/// The position moved along the uniform axes by whole periods, to just past the first start.
fn folded(problem: &Problem, uniform: [bool; 2], mut position: Position) -> Position {
    if let Body::Whole(state) = &mut position.body {
        let start = problem.start().square();
        let near: Square = start + problem.board().phase(state.square - start);
        if uniform[0] {
            state.square.row = near.row;
        }
        if uniform[1] {
            state.square.col = near.col;
        }
    }
    position
}

/// The moves of the routes of up to `most` moves.
fn explored(
    pruner: &Pruner,
    uniform: [bool; 2],
    most: u128,
    budget: &Budget,
) -> Result<FoundMoves> {
    let problem = pruner.problem;
    let folds = uniform != [false; 2];
    let window = if folds {
        problem.board().area()
    } else {
        problem.window(most)
    };
    let mut search = Explorer::new(problem, window, budget)?;
    search.extra_bytes = BYTES_PER_POSITION;
    let mut moves = FoundMoves::new(search.len(), budget);
    moves.extend_to(search.len(), 0, budget)?;
    let mut depth = 0;
    while !search.frontier().is_empty() && u128::from(depth) < most {
        let left = most - u128::from(depth);
        let guide = |from: &Position, visit: Visit| {
            pruner.successors(from, left, budget, |exit| {
                visit(&folded(problem, uniform, exit.to), exit.cost)
            })
        };
        let guide = (folds || pruner.is_useful()).then_some::<Guide>(&guide);
        search.advance_hearing(guide, budget, |links| {
            links.iter().try_for_each(|&link| moves.add(link))
        })?;
        depth += 1;
        moves.extend_to(search.len(), depth, budget)?;
    }
    for end in Finish::new(&search, &pruner.ends).among(&search, 0..search.len()) {
        moves.add_end(end, budget)?;
    }
    Ok(moves)
}

impl Transfer {
    /// Holds the routes of up to `most` moves. Without a goal, positions that differ only along a uniform axis are one.
    pub fn new(pruner: &Pruner, most: u128, budget: &Budget) -> Result<Self> {
        let problem = pruner.problem;
        if pruner.fewest_moves() < most {
            let bytes = pruner
                .fewest_moves()
                .saturating_mul(BYTES_PER_POSITION as u128);
            budget.check_room(bytes, GRAPH)?;
        }
        let uniform = match pruner.ends {
            Goal::Anywhere => uniform_axes(problem, most),
            _ => [false; 2],
        };
        if uniform == [false; 2] {
            return Self::of(explored(pruner, uniform, most, budget)?, budget);
        }
        // No route meets a listed square, but a folded position might.
        let board = problem.board();
        let bare = problem.with_board(Board::new(board.axes()).with_map(board.map.clone()));
        Self::of(
            explored(&Pruner::new(&bare, None), uniform, most, budget)?,
            budget,
        )
    }

    /// Drops the states that lead to no end, whose counts could grow for nothing.
    pub fn of(moves: FoundMoves, budget: &Budget) -> Result<Self> {
        let depths = moves.depths;
        budget.spend(work::GEOMETRY * moves.edges.len() as u64)?;
        let whole = Operator::new(depths.len(), moves.edges);
        let is_kept = leading_to(&whole, &moves.ends, budget)?;
        let mut numbers = filled(0, depths.len() + 1)?;
        for (state, &is_kept) in is_kept.iter().enumerate() {
            numbers[state + 1] = numbers[state] + u32::from(is_kept);
        }
        let mut edges = Vec::new();
        let mut period = 0;
        for to in (0..depths.len()).filter(|&state| is_kept[state]) {
            for from in whole.sources(to) {
                budget.spend(work::GEOMETRY)?;
                make_room(&mut edges, 1)?;
                edges.push([numbers[to], numbers[from]]);
                period = (depths[from] + 1).abs_diff(depths[to]).gcd(&period);
            }
        }
        drop(whole);
        let mut ends = Vec::new();
        reserve(&mut ends, moves.ends.len(), GRAPH, budget)?;
        ends.extend(
            moves
                .ends
                .iter()
                .map(|&end| (numbers[end] as usize, depths[end].into())),
        );
        let operator = Operator::new(numbers[depths.len()] as usize, edges);
        let mut held = moves.held;
        held.resize(operator.bytes())?;
        Ok(Self {
            operator,
            _held: held,
            seeds: numbers[moves.seeds] as usize,
            ends,
            period: period.into(),
        })
    }

    /// The routes of each of some lengths, which must not fall.
    pub fn by_length<R: Ring>(
        &self,
        ring: &R,
        lengths: &[u128],
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let stepper = Stepper::new(ring, &self.operator);
        let mut counts = filled(R::Value::zero(), self.operator.states())?;
        let mut done = 0;
        counts[..self.seeds].fill(ring.one());
        let routes = |&length: &u128| {
            budget.spend(work::ARITHMETIC * self.ends.len() as u64)?;
            let may_end = |&(_, fewest): &(usize, u128)| {
                fewest <= length && (length - fewest).is_multiple_of(self.period)
            };
            if !self.ends.iter().any(may_end) {
                return Ok(R::Value::zero());
            }
            counts = stepper.advance(std::mem::take(&mut counts), length - done, budget)?;
            done = length;
            Ok(ring.sum(self.ends.iter().map(|&(state, _)| &counts[state])))
        };
        lengths.iter().map(routes).collect()
    }

    /// The routes of every length.
    pub fn all<R: Ring>(&self, ring: &R, budget: &Budget) -> Result<R::Value> {
        match self.all_if_finite(ring, budget)? {
            Some(routes) => Ok(routes),
            None => refuse!(
                Infinite,
                "a route can come back to a position and go round for ever, so routes are infinitely many; give `length` or `shortest`"
            ),
        }
    }

    /// The routes from a state are known once those from all its successors are. `None` if a
    /// cycle keeps some from ever being known.
    pub fn all_if_finite<R: Ring>(&self, ring: &R, budget: &Budget) -> Result<Option<R::Value>> {
        let operator = &self.operator;
        let states = operator.states();
        let mut onward = filled(R::Value::zero(), states)?;
        for &(end, _) in &self.ends {
            onward[end] = ring.one();
        }
        let mut unknown = filled(0_u32, states)?;
        for source in (0..states).flat_map(|state| operator.sources(state)) {
            unknown[source] += 1;
        }
        let mut ready = Vec::new();
        reserve(&mut ready, states, GRAPH, budget)?;
        ready.extend((0..states).filter(|&state| unknown[state] == 0).map(narrow));
        let mut total = R::Value::zero();
        for done in 0..states {
            let Some(state) = ready.get(done).map(|&state| state as usize) else {
                return Ok(None);
            };
            if done.is_multiple_of(states / 64 + 1) {
                Weight::of(ring, [&onward[..]]).check(1, 0, budget)?;
            }
            let routes = std::mem::take(&mut onward[state]);
            for source in operator.sources(state) {
                ring.add(&mut onward[source], &routes);
                unknown[source] -= 1;
                ready.extend((unknown[source] == 0).then_some(narrow(source)));
                budget.spend(work::ARITHMETIC + ring.bits(&routes) / 64)?;
            }
            if state < self.seeds {
                ring.add(&mut total, &routes);
            }
        }
        Ok(Some(total))
    }
}

/// For each state, whether some route leads from it to one of the ends.
fn leading_to(operator: &Operator, ends: &[usize], budget: &Budget) -> Result<Vec<bool>> {
    let mut leads = filled(false, operator.states())?;
    let mut waiting = Vec::new();
    reserve(&mut waiting, operator.states(), GRAPH, budget)?;
    for &end in ends {
        leads[end] = true;
        waiting.push(narrow(end));
    }
    while let Some(state) = waiting.pop() {
        budget.spend(work::QUEUE_STEP)?;
        for source in operator.sources(state as usize) {
            if !std::mem::replace(&mut leads[source], true) {
                waiting.push(narrow(source));
            }
        }
    }
    Ok(leads)
}
