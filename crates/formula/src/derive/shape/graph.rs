//! The positions that a piece can reach, with each endless side folded onto one period of the board.
//!
//! A shift by a whole period takes each move to a move. So a walk on the board is a walk on the
//! folded graph, and each walk there unfolds in just one way from its start. Two moves that fold
//! onto the same pair of positions therefore stay two edges.

use num_bigint::BigInt;
use piecewalk_core::budget::{Budget, reserve, work};
use piecewalk_core::error::Result;
use piecewalk_core::math::bits;
use piecewalk_core::math::square::Square;
use piecewalk_core::model::axis::Axis;
use piecewalk_core::model::board::Board;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::rules::position::{Body, Position};
use piecewalk_core::rules::problem::Problem;
use rustc_hash::FxHashMap;

const WHAT: &str = "the graph of every move";

#[derive(Default)]
pub struct FoldedGraph {
    positions: Vec<Position>,
    numbers: FxHashMap<Position, usize>,
    /// The positions at move 0. Folding may make one stand for several.
    seeds: Vec<usize>,
    /// Where each move leads. Those of a position end at its entry in `ends`.
    targets: Vec<usize>,
    ends: Vec<usize>,
}

impl FoldedGraph {
    /// `None` if there are more than `most` positions.
    pub fn of(problem: &Problem, most: usize, budget: &Budget) -> Result<Option<Self>> {
        let mut graph = Self::default();
        for seed in problem.seeds() {
            let number = graph.number(seed, problem.board(), budget)?;
            reserve(&mut graph.seeds, 1, WHAT, budget)?;
            graph.seeds.push(number);
        }
        while let Some(from) = graph.positions.get(graph.ends.len()).cloned() {
            if graph.len() > most {
                return Ok(None);
            }
            problem.game.successors(&from, budget, |exit| {
                let number = graph.number(exit.to, problem.board(), budget)?;
                reserve(&mut graph.targets, 1, WHAT, budget)?;
                graph.targets.push(number);
                Ok(())
            })?;
            graph.ends.push(graph.targets.len());
        }
        Ok(Some(graph))
    }

    fn number(&mut self, position: Position, board: &Board, budget: &Budget) -> Result<usize> {
        budget.spend(work::HASHED_MOVE)?;
        // The table of numbers takes about twice as much as the list.
        budget.check_room(3 * size_of_val(&self.positions[..]) as u128, WHAT)?;
        let position = folded(position.canonical(), board);
        if let Some(&number) = self.numbers.get(&position) {
            return Ok(number);
        }
        self.numbers.insert(position.clone(), self.len());
        self.positions.push(position);
        Ok(self.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    fn targets_of(&self, from: usize) -> &[usize] {
        let first = from.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.targets[first..self.ends[from]]
    }

    /// The first length whose set of positions comes again, and after how many more moves it does.
    pub fn recurring_set(&self, budget: &Budget) -> Result<(i128, i128)> {
        let empty = || vec![0u64; self.len().div_ceil(64)];
        let add = |set: &mut [u64], members: &[usize]| {
            members.iter().for_each(|&at| bits::set(set, at, true));
        };
        let mut lengths: FxHashMap<Vec<u64>, i128> = FxHashMap::default();
        let mut set = empty();
        add(&mut set, &self.seeds);
        loop {
            let length = lengths.len() as i128;
            if let Some(&earlier) = lengths.get(&set) {
                return Ok((earlier, length - earlier));
            }
            budget.spend(work::ALLOCATION + (self.len() + self.targets.len()) as u64)?;
            let bytes = lengths.len() * (size_of_val(&set[..]) + size_of::<(Vec<u64>, i128)>());
            budget.check_room(bytes as u128, "the positions after each number of moves")?;
            let mut next = empty();
            for from in (0..self.len()).filter(|&at| bits::get(&set, at)) {
                add(&mut next, self.targets_of(from));
            }
            lengths.insert(std::mem::replace(&mut set, next), length);
        }
    }

    /// The walks of each length that may end where they do. The lengths must not fall.
    pub fn walks(
        &self,
        problem: &Problem,
        lengths: impl Iterator<Item = i128>,
        budget: &Budget,
    ) -> Result<Vec<BigInt>> {
        let may_end = |&at: &usize| problem.game.arrives(&self.positions[at], &Goal::Anywhere);
        let last: Vec<usize> = (0..self.len()).filter(may_end).collect();
        let mut counts = vec![BigInt::ZERO; self.len()];
        self.seeds.iter().for_each(|&seed| counts[seed] += 1);
        let mut done = 0;
        let mut totals = Vec::new();
        for length in lengths {
            for _ in done..length {
                counts = self.step(&counts, budget)?;
            }
            done = length;
            totals.push(last.iter().map(|&at| &counts[at]).sum());
        }
        Ok(totals)
    }

    fn step(&self, counts: &[BigInt], budget: &Budget) -> Result<Vec<BigInt>> {
        let mut next = vec![BigInt::ZERO; self.len()];
        for (from, count) in counts.iter().enumerate() {
            let targets = self.targets_of(from);
            let addition = work::QUEUE_STEP + count.bits() / 64;
            budget.spend(work::ALLOCATION + targets.len() as u64 * addition)?;
            targets.iter().for_each(|&to| next[to] += count);
        }
        Ok(next)
    }
}

/// A board whose floor is listed is finite, whatever its sides.
fn folded(mut position: Position, board: &Board) -> Position {
    if let Body::Whole(state) = &mut position.body
        && board.floor.is_none()
    {
        let [rows, cols] = board.axes().map(|axis| axis == Axis::Line);
        let phase = board.phase(state.square);
        state.square = Square::new(
            if rows { phase.row } else { state.square.row },
            if cols { phase.col } else { state.square.col },
        );
    }
    position
}
