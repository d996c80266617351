//! A maze's states as bytes, and the loop that visits them.
//!
//! Each state has a byte, which lists its legal leaps until its turn comes. One look into a table
//! then gives all its successors but the way back, and they are queued with no branch to mispredict.
//! Successors are not read beforehand: a state that was found twice is dropped at its second turn.
//!
//! The bytes are written a patch at a time, as the search first enters it. So they are in the cache when
//! they are read, and the rest of the maze costs nothing.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch, mask8x64, prelude::*, u8x64};

use super::Flood;
use super::floor::Floor;
use crate::budget::{filled, reserve, work};
use crate::error::Result;
use crate::rules::move_table::{MoveRule, Need};
use crate::rules::position::State;

pub const LEAPS: usize = 4;
/// A state's byte, until its patch is written.
const UNWRITTEN: u8 = 0;
const GOAL: u8 = 1;
/// Until its turn the byte is this, plus a bit for each leap that is legal from it.
const WAITING: u8 = 1 << LEAPS;
/// After its turn the byte is this, plus the number of the move that found it.
const VISITED: u8 = 2 * WAITING;
/// An entry of the queue is a state's index times this, plus that number. The seeds are numbered
/// after the moves.
pub const MOVES: usize = 128;

/// The rows of a patch, and its columns.
const PATCH_ROWS: usize = 32;
const PATCH_COLS: usize = 64;
/// The queue has at least this much room after each time that it is tidied.
const LEAST_ROOM: usize = 1024;

/// The bytes from one row to the next. Long rows take an odd number of cache lines, so that a
/// column does not crowd into a few sets of the cache.
pub fn stride(flood: &Flood) -> usize {
    match flood.region.cols() as usize {
        cols @ ..512 => cols,
        cols => (cols.div_ceil(64) | 1) * 64,
    }
}

/// The bytes of 64 states, from a word for each leap.
#[inline(always)]
fn waiting<S: Simd>(simd: S, legal: [u64; LEAPS]) -> u8x64<S> {
    let mut bytes = u8x64::splat(simd, WAITING);
    for (leap, word) in legal.into_iter().enumerate() {
        let with_leap = bytes | u8x64::splat(simd, 1 << leap);
        bytes = mask8x64::from_bitmask(simd, word).select(with_leap, bytes);
    }
    bytes
}

pub struct Maze<'a> {
    flood: &'a Flood<'a>,
    pub stride: usize,
    pub plane: usize,
    floor: Floor,
    /// For each pose, what each of its leaps needs.
    needs: Vec<Vec<Vec<Need>>>,
    /// For each move, and each set of leaps that are legal after it.
    successors: Vec<[Successors; WAITING as usize]>,
}

/// What to add to an entry of the queue, for each of the entries that it leads to.
#[derive(Clone, Copy, Default)]
struct Successors {
    shifts: [isize; LEAPS],
    count: usize,
}

impl<'a> Maze<'a> {
    pub fn new(flood: &'a Flood, floor: Floor) -> Self {
        let (rules, stride) = (&*flood.rules, stride(flood));
        let needs = |pose| {
            rules
                .moves_from(pose)
                .iter()
                .map(|m| rules.leaving(m))
                .collect()
        };
        let mut maze = Self {
            flood,
            stride,
            plane: floor.rows * stride,
            needs: (0..rules.poses.len()).map(needs).collect(),
            floor,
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

    /// A byte for each state, with no patch written.
    pub fn cells(&self) -> Result<Vec<u8>> {
        filled(UNWRITTEN, self.needs.len() * self.plane)
    }

    pub fn mark_goal(&self, cells: &mut [u8], state: State) {
        let index = self.index(state);
        if cells[index] == UNWRITTEN {
            self.write_patch(cells, index);
        }
        cells[index] = GOAL;
    }

    /// Writes the patch that holds a state.
    #[inline(never)]
    fn write_patch(&self, cells: &mut [u8], index: usize) {
        let pose = index / self.plane;
        let top = index % self.plane / self.stride / PATCH_ROWS * PATCH_ROWS;
        let word = index % self.stride / PATCH_COLS;
        let mut legal = [[0; PATCH_ROWS]; LEAPS];
        for (legal, needs) in legal.iter_mut().zip(&self.needs[pose]) {
            *legal = self.floor.column(needs, top, word);
        }
        let plane = &mut cells[pose * self.plane..][..self.plane];
        let rows = plane[top * self.stride..]
            .chunks_mut(self.stride)
            .take(PATCH_ROWS);
        dispatch!(self.flood.tuning.simd, simd => {
            for (row, cells) in rows.enumerate() {
                let bytes = waiting(simd, legal.each_ref().map(|legal| legal[row]));
                let cells = &mut cells[word * PATCH_COLS..];
                match cells.first_chunk_mut::<PATCH_COLS>() {
                    Some(whole) => bytes.store_slice(whole),
                    None => cells.copy_from_slice(&bytes.as_slice()[..cells.len()]),
                }
            }
        });
    }

    fn index(&self, state: State) -> usize {
        let (row, col) = self.flood.region.local(state.square);
        state.pose * self.plane + row * self.stride + col
    }

    /// The number of the move that found a state.
    pub fn last_move(&self, cells: &[u8], state: State) -> usize {
        usize::from(cells[self.index(state)] - VISITED)
    }

    /// The pose of a state, and of the move that found it.
    #[inline(always)]
    pub fn pose(&self, index: usize, number: usize) -> usize {
        let last = self.flood.rules.moves.get(number);
        last.map_or_else(|| index / self.plane, |m| m.to)
    }

    /// Visits each state, with the move that found it and its depth. Gives a goal and its depth.
    #[expect(clippy::cast_possible_truncation, reason = "moves are few")]
    pub fn run(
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
                let legal = cell.wrapping_sub(WAITING);
                if legal < WAITING {
                    cells[index] = VISITED + number as u8;
                    visit(index, number, depth);
                    let next = &successors[number][usize::from(legal)];
                    let end = |leap: usize| entry.wrapping_add_signed(next.shifts[leap]);
                    // A load waits longer for a vector's store, and few states have more than two.
                    queue[tail + usize::from(next.count > 1)] = end(1);
                    queue[tail] = end(0);
                    for leap in 2..next.count {
                        queue[tail + leap] = end(leap);
                    }
                    tail += next.count;
                } else if cell == UNWRITTEN {
                    self.write_patch(cells, index);
                    head -= 1;
                    continue;
                } else if cell == GOAL {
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
