//! The flood in tiles of 16 rows by 32 columns, one vector each.
//!
//! A plane is cut into strips of 32 columns with their rows side by side, so a move is two loads and a shift.
//! Each tile pulls the last frontier through every move and keeps what is legal and unvisited. Old frontier
//! bits are never cleared: everything one move from them has been visited, so they add nothing.

use fearless_simd::{Simd, dispatch, prelude::*, u32x16};

use super::floor::Floor;
use super::kernel::{
    Arrival, COLS, DISTANCE, Kernel, New, Pose, ROUTE, ROUTE_BITS, ROWS, SATURATE, TALLY, Tap,
};
use super::pending::{Border, PendingTiles};
use super::{Flood, Outcome, Task};
use crate::budget::filled;
use crate::engine::Unit;
use crate::engine::tally::Tally;
use crate::error::Result;
use crate::math::bits::BitGrid;
use crate::math::square::{Offset, Square};
use crate::model::route::Route;
use crate::rules::move_table::{MoveRule, MoveTable};
use crate::rules::position::State;

/// With fewer new squares than this for each visit to a tile, the queue is faster.
const THIN: u64 = 3;
/// One level in so many is measured for that.
const SAMPLED: u64 = 16;

#[expect(
    clippy::cast_possible_truncation,
    reason = "a row of a tile has 32 bits"
)]
pub fn suits(rules: &MoveTable) -> bool {
    let mut arrivals = vec![0; rules.poses.len()];
    let is_near =
        |offset: Offset| offset.row.abs() <= ROWS as i32 && offset.col.abs() < COLS as i32;
    rules.moves.iter().all(|m| {
        arrivals[m.to] += 1;
        arrivals[m.to] <= 1 << ROUTE_BITS
            && is_near(m.step)
            && m.conditions().all(|need| is_near(need.at))
    })
}

/// Words whose first lies on a cache line.
struct Aligned(Vec<u32>, usize);

impl Aligned {
    fn new(words: usize) -> Result<Self> {
        let all = filled(0, words + ROWS)?;
        let skip = all.as_ptr().align_offset(4 * ROWS).min(ROWS);
        Ok(Self(all, skip))
    }

    #[inline(always)]
    fn words(&mut self) -> &mut [u32] {
        &mut self.0[self.1..]
    }
}

/// Tiles are numbered down each strip. Empty tiles surround them, so no read needs a test.
struct Tiles {
    strips: usize,
    tiles_per_strip: usize,
    plane: usize,
    poses: Vec<Pose>,
    /// The layers, then two frontiers of a plane for each pose.
    planes: Aligned,
    frontiers: [usize; 2],
    /// What is read only in place, kept together for each tile. The last record is of squares counted.
    records: Aligned,
    record_len: usize,
    shares_squares: bool,
    border: Border,
}

pub fn search(flood: &Flood, floor: Floor, task: &mut Task) -> Result<Outcome> {
    let mut tiles = Tiles::new(flood, floor, task)?;
    let mut pending = tiles.seed(flood, task);
    let mode = match &task.tally {
        Some(tally)
            if task.horizon == u64::MAX && tally.series.is_none() && tally.field.is_none() =>
        {
            SATURATE
        }
        Some(_) => TALLY,
        None if task.keeps_route => ROUTE,
        None => DISTANCE,
    };
    let (mut level, mut gauge) = (0, Gauge::new(pending.tiles()));
    loop {
        if let Some(end) = task.goal.and_then(|goal| tiles.arrival(flood, goal, level)) {
            return Ok(Outcome::Arrived(
                level,
                tiles.route(flood, end, if mode == ROUTE { level } else { 0 })?,
            ));
        }
        let visits = pending.current().len() as u64;
        if visits == 0 || level == task.horizon {
            return Ok(Outcome::Exhausted);
        }
        level += 1;
        let (pending, tally) = (&mut pending, task.tally.as_deref_mut());
        let squares = dispatch!(flood.simd, simd => match mode {
            SATURATE => tiles.advance::<_, SATURATE>(simd, level, pending, tally),
            TALLY => tiles.advance::<_, TALLY>(simd, level, pending, tally),
            ROUTE => tiles.advance::<_, ROUTE>(simd, level, pending, tally),
            _ => tiles.advance::<_, DISTANCE>(simd, level, pending, tally),
        });
        let rounds = if mode == SATURATE { ROWS as u64 } else { 1 };
        flood
            .budget
            .spend(visits * rounds * (8 + flood.rules.moves.len() as u64))?;
        if let Some(squares) = squares {
            flood.budget.report("searching moves", level.into(), None);
            if gauge.is_thin(visits, squares) {
                return Ok(Outcome::Thin);
            }
        }
    }
}

/// Watches whether tiles pay, and judges each time that the work has doubled.
struct Gauge {
    visits: u64,
    squares: u64,
    next_verdict: u64,
}

impl Gauge {
    fn new(tiles: usize) -> Self {
        Self {
            visits: 0,
            squares: 0,
            next_verdict: 4096.max(tiles as u64) / SAMPLED,
        }
    }

    fn is_thin(&mut self, visits: u64, squares: u64) -> bool {
        (self.visits, self.squares) = (self.visits + visits, self.squares + squares);
        let is_due = self.visits > self.next_verdict;
        self.next_verdict <<= u32::from(is_due);
        is_due && self.squares < THIN * self.visits
    }
}

impl Tiles {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a row of a tile has 32 bits"
    )]
    fn new(flood: &Flood, floor: Floor, task: &Task) -> Result<Self> {
        let rules = &*flood.rules;
        let (strips, tiles_per_strip) = (
            (flood.region.cols() as usize).div_ceil(COLS),
            floor.rows.div_ceil(ROWS) + 1,
        );
        let (height, count) = (tiles_per_strip * ROWS, (strips + 2) * tiles_per_strip + 1);
        // Neighbouring planes share one empty strip.
        let plane = (strips + 1) * height;
        let layers = rules.layers.len();
        let tap = |plane_number: usize, by: Offset| Tap {
            at: (plane_number * plane)
                .wrapping_add_signed(by.row as isize + (by.col >> 5) as isize * height as isize),
            shift: by.col as u32 % COLS as u32,
        };
        let (mut poses, mut record_len) = (Vec::new(), 0);
        for (pose, numbers) in rules.poses.iter().zip(rules.arrivals()) {
            let arrival = |(index, m): (usize, &MoveRule)| Arrival {
                tap: tap(m.from, -m.step),
                conditions: m
                    .conditions()
                    .map(|need| tap(need.layer, need.at))
                    .collect(),
                number: std::array::from_fn(|bit| if index >> bit & 1 == 1 { u32::MAX } else { 0 }),
            };
            let route_bits = if task.keeps_route {
                numbers.len().next_power_of_two().ilog2() as usize
            } else {
                0
            };
            let arrivals = numbers
                .iter()
                .map(|&number| &rules.moves[number])
                .enumerate()
                .map(arrival)
                .collect();
            let has_conditions = numbers
                .iter()
                .any(|&number| rules.moves[number].conditions().next().is_some());
            poses.push(Pose {
                arrivals,
                has_conditions,
                ends: pose.ends,
                record: record_len,
                route_bits,
            });
            record_len += (1 + route_bits) * ROWS;
        }
        let shares_squares = flood.shares_squares(task.tally.as_deref());
        record_len += if shares_squares { ROWS } else { 0 };
        let mut tiles = Self {
            tiles_per_strip,
            plane,
            planes: Aligned::new((layers + 2 * poses.len()) * plane + height + 2 * ROWS)?,
            frontiers: [layers * plane, (layers + poses.len()) * plane],
            records: Aligned::new(count * record_len)?,
            record_len,
            shares_squares,
            border: Border::new(rules),
            strips,
            poses,
        };
        for (layer, grid) in floor.into_layers().into_iter().enumerate() {
            lay(
                &grid,
                flood.region.rows() as usize,
                height,
                &mut tiles.planes.words()[layer * plane..][..plane],
            );
        }
        let (planes, records) = (tiles.planes.words(), tiles.records.words());
        for (pose, rule) in tiles.poses.iter().zip(&rules.poses) {
            let needs: Vec<Tap> = rule
                .rest
                .iter()
                .map(|need| tap(need.layer, need.at))
                .collect();
            for tile in (1..=strips)
                .flat_map(|strip| strip * tiles_per_strip + 1..(strip + 1) * tiles_per_strip)
            {
                let legal = &mut records[tile * record_len + pose.record..][..ROWS];
                legal.fill(u32::MAX);
                for need in &needs {
                    let at = (tile * ROWS).wrapping_add(need.at);
                    let pairs = planes[at..][..ROWS]
                        .iter()
                        .zip(&planes[at + height..][..ROWS]);
                    legal
                        .iter_mut()
                        .zip(pairs)
                        .for_each(|(legal, (low, high))| {
                            *legal &= low >> need.shift | high << 1 << (31 - need.shift)
                        });
                }
            }
        }
        Ok(tiles)
    }

    /// A square's tile, its row there and its bit.
    fn place(&self, flood: &Flood, square: Square) -> (usize, usize, u32) {
        let (row, col) = flood.region.local(square);
        (
            (col / COLS + 1) * self.tiles_per_strip + row / ROWS + 1,
            row % ROWS,
            1 << (col % COLS),
        )
    }

    fn seed(&mut self, flood: &Flood, task: &mut Task) -> PendingTiles {
        let start = flood.problem.start().square();
        let (tile, row, bit) = self.place(flood, start);
        for pose in flood.problem.seed_poses() {
            self.planes.words()[self.frontiers[0] + pose * self.plane + tile * ROWS + row] |= bit;
            self.records.words()[tile * self.record_len + self.poses[pose].record + row] &= !bit;
            if self.shares_squares && self.poses[pose].ends {
                self.records.words()[(tile + 1) * self.record_len - ROWS + row] |= bit;
            }
            if let Some(tally) = task.tally.as_mut().filter(|_| self.poses[pose].ends) {
                tally.add(0, 1);
                tally.field.iter_mut().for_each(|field| field.set(start, 0));
            }
        }
        PendingTiles::new(self.strips, self.tiles_per_strip, tile)
    }

    /// The first state on `goal` in which a route may end, among those found at `level`.
    fn arrival(&self, flood: &Flood, goal: Square, level: u64) -> Option<State> {
        let (tile, row, bit) = self.place(flood, goal);
        let planes = &self.planes.0
            [self.planes.1 + self.frontiers[(level & 1) as usize] + tile * ROWS + row..];
        flood
            .end_poses()
            .find(|pose| planes[pose * self.plane] & bit != 0)
            .map(|pose| State { square: goal, pose })
    }

    /// Finds the states at `level`. At some levels it also gives the number of new squares, as a sample.
    #[inline(always)]
    fn advance<S: Simd, const MODE: u8>(
        &mut self,
        simd: S,
        level: u64,
        pending: &mut PendingTiles,
        mut tally: Option<&mut Tally>,
    ) -> Option<u64> {
        let [write, read] = [level, level - 1]
            .map(|level| self.frontiers[usize::from(MODE != SATURATE && level & 1 == 1)]);
        let (planes, records, per_strip) = (
            self.planes.words(),
            self.records.words(),
            self.tiles_per_strip,
        );
        let by_state = tally
            .as_ref()
            .is_some_and(|tally| tally.unit == Unit::States);
        let kernel = Kernel {
            simd,
            poses: &self.poses,
            plane: self.plane,
            height: per_strip * ROWS,
            read,
            write,
            by_state,
        };
        let mut sample = (MODE != SATURATE && level.is_multiple_of(SAMPLED)).then_some(0);
        let (zero, mut found) = (u32x16::splat(simd, 0), 0);
        let (current, mut next) = pending.turn();
        for tile in current.iter().map(|&tile| tile as usize) {
            let record = &mut records[tile * self.record_len..][..self.record_len];
            let mut new = New {
                any: zero,
                ending: zero,
                states: zero,
                is_full: false,
            };
            while kernel.step::<MODE>(planes, record, tile * ROWS, &mut new) {}
            next.visited(tile, new.is_full);
            if !new.any.simd_ne(zero).any_true() {
                continue;
            }
            if let Some(squares) = &mut sample {
                *squares += u64::from(new.any.count_ones().reduce_sum());
            }
            if let Some(tally) = tally.as_mut().filter(|_| MODE >= TALLY) {
                if self.shares_squares {
                    let counted = &mut record[self.record_len - ROWS..];
                    let before = u32x16::from_slice(simd, counted);
                    (before | new.ending).store_slice(counted);
                    new.ending &= !before;
                }
                found += u64::from(
                    if by_state {
                        new.states
                    } else {
                        new.ending.count_ones()
                    }
                    .reduce_sum(),
                );
                if tally.field.is_some() {
                    mark(
                        tally,
                        level,
                        [(tile % per_strip - 1) * ROWS, (tile / per_strip - 1) * COLS],
                        new.ending.as_slice(),
                    );
                }
            }
            next.wake_round(
                tile,
                self.border.touched(simd, new.any),
                &self.border,
                MODE != SATURATE,
            );
        }
        let woken = next.count;
        pending.finish_turn(woken);
        tally.iter_mut().for_each(|tally| tally.add(level, found));
        sample
    }

    fn route(&self, flood: &Flood, end: State, level: u64) -> Result<Route> {
        flood.route_to(end, level, |state| {
            let ((tile, row, bit), pose) =
                (self.place(flood, state.square), &self.poses[state.pose]);
            let planes = &self.records.0
                [self.records.1 + tile * self.record_len + pose.record + ROWS + row..];
            (0..pose.route_bits)
                .map(|index| usize::from(planes[index * ROWS] & bit != 0) << index)
                .sum()
        })
    }
}

fn mark(tally: &mut Tally, level: u64, [top, left]: [usize; 2], rows: &[u32]) {
    (top..)
        .zip(rows)
        .for_each(|(row, &bits)| tally.mark(level, row, left, bits.into()));
}

/// Cuts a grid into the strips of a plane, a band of rows at a time so that both stay in cache.
#[expect(
    clippy::cast_possible_truncation,
    reason = "a row of a tile has 32 bits"
)]
fn lay(grid: &BitGrid, rows: usize, height: usize, plane: &mut [u32]) {
    for top in (0..rows).step_by(ROWS) {
        for (strip, words) in plane.chunks_exact_mut(height).skip(1).enumerate() {
            let halves = words[ROWS + top..]
                .iter_mut()
                .zip(top..rows.min(top + ROWS));
            halves.for_each(|(half, row)| {
                *half = (grid.row(row)[strip / 2] >> (strip % 2 * COLS)) as u32
            });
        }
    }
}
