//! The flood in a maze, for a piece with up to four leaps from each pose.
//!
//! Each state has a byte, which lists its legal leaps until its turn comes. One look into a table
//! then gives all its successors but the way back, and they are queued with no branch to mispredict.
//! Successors are not read beforehand: a state that was found twice is dropped at its second turn.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch, mask8x64, prelude::*, u8x64};

use super::counter::Counter;
use super::floor::Floor;
use super::{Flood, Outcome, Task};
use crate::budget::{reserve, work};
use crate::error::Result;
use crate::math::square::Offset;
use crate::rules::move_table::{MoveRule, Need};
use crate::rules::position::State;

/// A state's byte has a bit for each leap that is legal from it, and one if it is a goal.
const LEAPS: usize = 4;
const GOAL: u8 = 1 << LEAPS;
/// After its turn the byte is this, plus the number of the move that found it.
const VISITED: u8 = 2 * GOAL;
/// An entry of the queue is a state's index times this, plus that number. The seeds are numbered
/// after the moves.
const MOVES: usize = 128;

/// The queue has at least this much room after each time that it is tidied.
const LEAST_ROOM: usize = 1024;

pub fn suits(flood: &Flood) -> bool {
    let rules = &*flood.rules;
    // A legal move then ends inside the region, so the bytes need no margin.
    let covers_its_square = |pose: usize| {
        let rest = &rules.poses[pose].rest;
        rest.iter().any(|need| need.at == Offset::ZERO)
    };
    let fits = |pose| rules.moves_from(pose).len() <= LEAPS && covers_its_square(pose);
    bytes(flood) <= (isize::MAX as usize / MOVES) as u128
        && rules.moves.len() + rules.seeds.len() <= MOVES
        && (0..rules.poses.len()).all(fits)
}

/// The bytes from one row to the next. Long rows take an odd number of cache lines, so that a
/// column does not crowd into a few sets of the cache.
fn stride(flood: &Flood) -> usize {
    match flood.region.cols() as usize {
        cols @ ..512 => cols,
        cols => (cols.div_ceil(64) | 1) * 64,
    }
}

/// The memory of a search, apart from its frontier.
pub fn bytes(flood: &Flood) -> u128 {
    let bits = 8 * flood.rules.poses.len() + flood.rules.layers.len() + 1;
    flood.region.rows() as u128 * (stride(flood) * bits / 8 + 8) as u128
}

pub fn search(flood: &Flood, floor: Floor, task: Task) -> Result<Outcome> {
    let maze = Maze::new(flood, &floor);
    let mut cells = dispatch!(flood.simd, simd => legal_leaps(simd, flood, floor))?;
    if let Some(square) = task.goal {
        for pose in flood.rules.end_poses() {
            cells[maze.index(State { square, pose })] |= GOAL;
        }
    }
    let arrival = match task.tally {
        None => maze.run(&mut cells, task.horizon, |_, _, _| {})?,
        Some(tally) => {
            let mut counter = Counter::new(flood, tally, maze.stride)?;
            maze.run(&mut cells, task.horizon, |index, number, depth| {
                let pose = maze.pose(index, number);
                counter.count(index - pose * maze.plane, pose, depth);
            })?
        }
    };
    let Some(((index, depth), square)) = arrival.zip(task.goal) else {
        return Ok(Outcome::Exhausted);
    };
    let pose = index / maze.plane;
    let last_move = |state| usize::from(cells[maze.index(state)] - VISITED);
    flood.arrived(State { square, pose }, depth, task.keeps_route, last_move)
}

/// Each state's byte before the search.
#[inline(always)]
fn legal_leaps<S: Simd>(simd: S, flood: &Flood, floor: Floor) -> Result<Vec<u8>> {
    let rules = &*flood.rules;
    let stride = stride(flood);
    let mut cells = Vec::new();
    let states = rules.poses.len() * floor.rows * stride;
    reserve(&mut cells, states + 64, "the maze", flood.budget)?;
    let mut legal = [(); LEAPS].map(|()| vec![0; floor.words]);
    let none = u8x64::splat(simd, 0);
    for pose in 0..rules.poses.len() {
        let needs = |m| rules.leaving(m);
        legal.iter_mut().for_each(|words| words.fill(0));
        let leaps: Vec<Vec<Need>> = rules.moves_from(pose).iter().map(needs).collect();
        for row in 0..floor.rows {
            for (needs, words) in leaps.iter().zip(&mut legal) {
                floor.meeting(needs, row, 0, words);
            }
            let row_end = cells.len() + stride;
            for word in 0..floor.words {
                let mut bytes = none;
                for (leap, words) in legal.iter().enumerate() {
                    let is_legal = mask8x64::from_bitmask(simd, words[word]);
                    bytes |= is_legal.select(u8x64::splat(simd, 1 << leap), none);
                }
                cells.extend_from_slice(bytes.as_slice());
            }
            cells.resize(row_end, 0);
        }
    }
    Ok(cells)
}

struct Maze<'a> {
    flood: &'a Flood<'a>,
    stride: usize,
    plane: usize,
    /// For each move, and each set of leaps that are legal after it.
    successors: Vec<[Successors; GOAL as usize]>,
}

/// What to add to an entry of the queue, for each of the entries that it leads to.
#[derive(Clone, Copy, Default)]
struct Successors {
    shifts: [isize; LEAPS],
    count: usize,
}

impl<'a> Maze<'a> {
    fn new(flood: &'a Flood, floor: &Floor) -> Self {
        let stride = stride(flood);
        let mut maze = Self {
            flood,
            stride,
            plane: floor.rows * stride,
            successors: Vec::new(),
        };
        let moves = flood.rules.moves.iter().map(|m| (m.to, Some(m)));
        let seeds = flood.problem.seed_poses().map(|pose| (pose, None));
        for (number, (pose, last)) in moves.chain(seeds).enumerate() {
            let after = std::array::from_fn(|legal| maze.after(number, last, pose, legal));
            maze.successors.push(after);
        }
        maze
    }

    fn after(
        &self,
        number: usize,
        last: Option<&MoveRule>,
        pose: usize,
        legal: usize,
    ) -> Successors {
        let rules = &*self.flood.rules;
        let first = rules.moves.partition_point(|m| m.from < pose);
        let mut successors = Successors::default();
        for (leap, m) in rules.moves_from(pose).iter().enumerate() {
            let is_back = last.is_some_and(|last| m.to == last.from && m.step == -last.step);
            if legal >> leap & 1 == 0 || is_back {
                continue;
            }
            let shift = (m.to as isize - m.from as isize) * self.plane as isize
                + m.step.row as isize * self.stride as isize
                + m.step.col as isize;
            let renumbering = (first + leap) as isize - number as isize;
            successors.shifts[successors.count] = shift * MOVES as isize + renumbering;
            successors.count += 1;
        }
        successors
    }

    fn index(&self, state: State) -> usize {
        let (row, col) = self.flood.region.local(state.square);
        state.pose * self.plane + row * self.stride + col
    }

    /// The pose of a state, and of the move that found it.
    #[inline(always)]
    fn pose(&self, index: usize, number: usize) -> usize {
        let last = self.flood.rules.moves.get(number);
        last.map_or_else(|| index / self.plane, |m| m.to)
    }

    /// Visits each state, with the move that found it and its depth. Gives a goal and its depth.
    #[expect(clippy::cast_possible_truncation, reason = "moves are few")]
    fn run(
        &self,
        cells: &mut [u8],
        horizon: u64,
        mut visit: impl FnMut(usize, usize, u64),
    ) -> Result<Option<(usize, u64)>> {
        let Flood {
            problem, budget, ..
        } = self.flood;
        let square = problem.start().square();
        let seeds = problem.seed_poses().zip(self.flood.rules.moves.len()..);
        let entry = |(pose, number)| self.index(State { square, pose }) * MOVES + number;
        let mut queue: Vec<usize> = seeds.map(entry).collect();
        let successors = &self.successors[..];
        let mut head = 0;
        let mut tail = queue.len();
        let mut depth = 0;
        let mut left_in_front = tail;
        while head < tail && depth <= horizon {
            budget.report("searching moves", depth.into(), None);
            budget.spend(head as u64 * work::ARITHMETIC)?;
            queue.copy_within(head..tail, 0);
            tail -= head;
            head = 0;
            let lacking = (2 * tail + LEAST_ROOM).saturating_sub(queue.len());
            reserve(&mut queue, lacking, "the frontier", budget)?;
            queue.resize(queue.len() + lacking, 0);
            while head < tail && depth <= horizon && tail + LEAPS <= queue.len() {
                let entry = queue[head];
                head += 1;
                let index = entry / MOVES;
                let number = entry % MOVES;
                let cell = cells[index];
                if cell < GOAL {
                    cells[index] = VISITED + number as u8;
                    visit(index, number, depth);
                    let next = &successors[number][usize::from(cell)];
                    let entries = next.shifts.map(|shift| entry.wrapping_add_signed(shift));
                    queue[tail..tail + LEAPS].copy_from_slice(&entries);
                    tail += next.count;
                } else if cell < VISITED {
                    cells[index] = VISITED + number as u8;
                    return Ok(Some((index, depth)));
                }
                let is_last = left_in_front == 1;
                depth += u64::from(is_last);
                left_in_front = select_unpredictable(is_last, tail - head, left_in_front - 1);
            }
        }
        Ok(None)
    }
}
