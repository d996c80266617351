//! The flood in tiles of 16 rows by 32 columns, one vector each.
//!
//! A plane is cut into strips of 32 columns with their rows side by side, so a move is two loads and a shift.
//! Each tile pulls the last frontier through every move and keeps what is legal and unvisited. Old frontier
//! bits are never cleared: everything one move from them has been visited, so they add nothing.

use fearless_simd::{Simd, dispatch, prelude::*, u32x16};

use super::floor::Floor;
use super::kernel::{
    Arrival, Border, COLS, DISTANCE, Kernel, New, Pose, ROUTE, ROUTE_BITS, ROWS, SATURATE, TALLY, Tap,
};
use super::{Flood, Outcome, Task};
use crate::budget::filled;
use crate::engine::Unit;
use crate::error::Result;
use crate::model::position::State;
use crate::model::route::Step;
use crate::model::rules::{MoveRule, Need, Rules};
use crate::model::square::{Offset, Square};

/// With fewer new squares than this for each visit to a tile, the queue is faster.
const THIN: u64 = 3;

pub fn suits(rules: &Rules) -> bool {
    let mut arrivals = vec![0; rules.poses.len()];
    let is_near = |offset: Offset| offset.row.abs() <= ROWS as i32 && offset.col.abs() < COLS as i32;
    rules.moves.iter().all(|m| {
        arrivals[m.to] += 1;
        arrivals[m.to] <= 1 << ROUTE_BITS && is_near(m.step) && m.conditions().all(|need| is_near(need.at))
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
    tiles_per_strip: usize,
    plane: usize,
    poses: Vec<Pose>,
    /// The layers that conditions read, then two frontiers of a plane for each pose.
    planes: Aligned,
    frontiers: [usize; 2],
    /// What is read only in place, kept together for each tile. The last record is of squares counted.
    records: Aligned,
    record_len: usize,
    /// For each tile, a bit for each of the two lists that holds it. The border is in both for ever.
    listed: Vec<u8>,
}

pub fn search(flood: &Flood, floor: &Floor, task: &mut Task) -> Result<Outcome> {
    let mut tiles = Tiles::new(flood, floor, task)?;
    let needs_levels = task.tally.as_ref().is_none_or(|tally| tally.series.is_some() || tally.field.is_some());
    dispatch!(flood.simd, simd => match &task.tally {
        Some(_) if task.horizon == u64::MAX && !needs_levels => tiles.run::<_, SATURATE>(simd, flood, task),
        Some(_) => tiles.run::<_, TALLY>(simd, flood, task),
        None if task.keeps_route => tiles.run::<_, ROUTE>(simd, flood, task),
        None => tiles.run::<_, DISTANCE>(simd, flood, task),
    })
}

impl Tiles {
    fn new(flood: &Flood, floor: &Floor, task: &Task) -> Result<Self> {
        let rules = &*flood.rules;
        let (strips, tiles_per_strip) = ((flood.region.cols() as usize).div_ceil(COLS), floor.rows.div_ceil(ROWS) + 1);
        let (height, count) = (tiles_per_strip * ROWS, (strips + 2) * tiles_per_strip + 1);
        // Neighbouring planes share one empty strip.
        let plane = (strips + 1) * height;
        let has_conditions = rules.moves.iter().any(|m| m.conditions().next().is_some());
        let layers = if has_conditions { rules.layers.len() } else { 0 };
        let tap = |plane_number: usize, by: Offset| Tap {
            at: (plane_number * plane).wrapping_add_signed(by.row as isize + (by.col >> 5) as isize * height as isize),
            shift: by.col as u32 % COLS as u32,
        };
        let (mut poses, mut record_len) = (Vec::new(), 0);
        for (pose, numbers) in rules.poses.iter().zip(rules.arrivals()) {
            let arrival = |(index, m): (usize, &MoveRule)| Arrival {
                tap: tap(m.from, -m.step),
                conditions: m.conditions().map(|need| tap(need.layer, need.at)).collect(),
                number: std::array::from_fn(|bit| if index >> bit & 1 == 1 { u32::MAX } else { 0 }),
            };
            let route_bits = if task.keeps_route { numbers.len().next_power_of_two().ilog2() as usize } else { 0 };
            let arrivals = numbers.iter().map(|&number| &rules.moves[number]).enumerate().map(arrival).collect();
            poses.push(Pose { arrivals, ends: pose.ends, record: record_len, route_bits });
            record_len += (1 + route_bits) * ROWS;
        }
        record_len += if flood.shares_squares(task.tally.as_deref()) { ROWS } else { 0 };
        let mut tiles = Self {
            tiles_per_strip,
            plane,
            planes: Aligned::new((layers + 2 * poses.len()) * plane + height + 2 * ROWS)?,
            frontiers: [layers * plane, (layers + poses.len()) * plane],
            records: Aligned::new(count * record_len)?,
            record_len,
            listed: filled(3, count)?,
            poses,
        };
        for strip in 1..=strips {
            tiles.listed[strip * tiles_per_strip..][1..tiles_per_strip].fill(0);
        }
        let mut band = vec![0; ROWS * floor.words];
        for (pose, rule) in tiles.poses.iter().zip(&rules.poses) {
            let place = |tile: usize| tile * record_len + pose.record;
            lay(floor, &rule.rest, &mut band, (strips, tiles_per_strip), tiles.records.words(), place);
        }
        for layer in 0..layers {
            let (need, place) = (Need { layer, at: Offset::ZERO }, |tile: usize| layer * plane + tile * ROWS);
            lay(floor, &[need], &mut band, (strips, tiles_per_strip), tiles.planes.words(), place);
        }
        Ok(tiles)
    }

    /// A square's tile, its row there and its bit.
    fn place(&self, flood: &Flood, square: Square) -> (usize, usize, u32) {
        let (row, col) = flood.region.local(square);
        ((col / COLS + 1) * self.tiles_per_strip + row / ROWS + 1, row % ROWS, 1 << (col % COLS))
    }

    fn seed(&mut self, flood: &Flood, task: &mut Task) -> Vec<u32> {
        let start = flood.problem.start.square();
        let (tile, row, bit) = self.place(flood, start);
        for pose in flood.problem.seed_poses() {
            self.planes.words()[self.frontiers[0] + pose * self.plane + tile * ROWS + row] |= bit;
            self.records.words()[tile * self.record_len + self.poses[pose].record + row] &= !bit;
            if flood.shares_squares(task.tally.as_deref()) && self.poses[pose].ends {
                self.records.words()[(tile + 1) * self.record_len - ROWS + row] |= bit;
            }
            if let Some(tally) = task.tally.as_mut().filter(|_| self.poses[pose].ends) {
                tally.add(0, 1);
                tally.field.iter_mut().for_each(|field| field.set(start, 0));
            }
        }
        let strips = [tile - self.tiles_per_strip, tile, tile + self.tiles_per_strip];
        let around = strips.into_iter().flat_map(|middle| middle - 1..=middle + 1);
        around.filter(|&tile| self.listed[tile] == 0).map(|tile| tile as u32).collect()
    }

    #[inline(always)]
    fn run<S: Simd, const MODE: u8>(&mut self, simd: S, flood: &Flood, task: &mut Task) -> Result<Outcome> {
        let mut current = self.seed(flood, task);
        let mut active = current.len();
        current.resize(self.listed.len() + 1, 0);
        let mut next = vec![0; current.len()];
        let border = Border::new(simd, &flood.rules);
        let goal = task.goal.map(|goal| (goal, self.place(flood, goal)));
        let (shares, by_state) = match &task.tally {
            Some(tally) => (flood.shares_squares(Some(tally)), tally.unit == Unit::States),
            None => (false, false),
        };
        let (mut level, mut visits, mut sampled, mut checkpoint) =
            (0u64, 0, (0, 0), 4096.max(self.listed.len() as u64));
        let zero = u32x16::splat(simd, 0);
        loop {
            let phase = (level & 1) as usize;
            let [read, write] =
                if MODE == SATURATE { [0, 0] } else { [phase, 1 - phase] }.map(|half| self.frontiers[half]);
            if let Some((square, (tile, row, bit))) = goal {
                let planes = &self.planes.words()[read + tile * ROWS + row..];
                if let Some(pose) = flood.end_poses().find(|pose| planes[pose * self.plane] & bit != 0) {
                    let steps =
                        if MODE == ROUTE { self.route(flood, State { square, pose }, level)? } else { Vec::new() };
                    return Ok(Outcome::Arrived(level, steps));
                }
            }
            if active == 0 || level == task.horizon {
                return Ok(Outcome::Exhausted);
            }
            level += 1;
            let is_sampled = MODE != SATURATE && level % 16 == 0;
            let (mut woken, mut found, mut rounds) = (0, 0, 0);
            let (planes, records) = (self.planes.words(), self.records.words());
            let height = self.tiles_per_strip * ROWS;
            let kernel = Kernel { simd, poses: &self.poses, plane: self.plane, height, read, write, by_state };
            for &tile in &current[..active] {
                let tile = tile as usize;
                self.listed[tile] &= !(1 << phase);
                let record = &mut records[tile * self.record_len..][..self.record_len];
                let mut new = New { any: zero, ending: zero, states: zero };
                while kernel.step::<MODE>(planes, record, tile * ROWS, &mut new) {
                    rounds += 1;
                }
                if !new.any.simd_ne(zero).any_true() {
                    continue;
                }
                if is_sampled {
                    sampled.0 += u64::from(new.any.count_ones().reduce_sum());
                }
                if let Some(tally) = task.tally.as_mut().filter(|_| MODE >= TALLY) {
                    if shares {
                        let counted = &mut record[self.record_len - ROWS..];
                        let before = u32x16::from_slice(simd, counted);
                        (before | new.ending).store_slice(counted);
                        new.ending &= !before;
                    }
                    found += u64::from(if by_state { new.states } else { new.ending.count_ones() }.reduce_sum());
                    if tally.field.is_some() {
                        let (top, left) =
                            ((tile % self.tiles_per_strip - 1) * ROWS, (tile / self.tiles_per_strip - 1) * COLS);
                        (top..)
                            .zip(new.ending.as_slice())
                            .for_each(|(row, &bits)| tally.mark(level, row, left, bits.into()));
                    }
                }
                let mut wake = |tile: usize, wanted: bool| {
                    let (flag, listed) = (u8::from(wanted) << (1 - phase), &mut self.listed[tile]);
                    next[woken] = tile as u32;
                    woken += usize::from(flag & !*listed != 0);
                    *listed |= flag;
                };
                let [left, middle, right] = border.touched(new.any);
                let sides = [(tile - self.tiles_per_strip, left), (tile + self.tiles_per_strip, right)];
                wake(sides[0].0, left != 0);
                wake(tile - 1, middle & border.top != 0);
                wake(tile, MODE != SATURATE);
                wake(tile + 1, middle & border.bottom != 0);
                wake(sides[1].0, right != 0);
                if border.has_corners {
                    for (side, rows) in sides {
                        wake(side - 1, rows & border.top != 0);
                        wake(side + 1, rows & border.bottom != 0);
                    }
                }
            }
            task.tally.iter_mut().for_each(|tally| tally.add(level, found));
            flood.budget.spend((active + rounds) as u64 * (8 + flood.rules.moves.len() as u64))?;
            visits += active as u64;
            if is_sampled {
                sampled.1 += active as u64;
                flood.budget.report(
                    "searching moves",
                    level.into(),
                    (task.horizon < u64::MAX).then_some(task.horizon.into()),
                );
                if visits > checkpoint {
                    if sampled.0 < THIN * sampled.1 {
                        return Ok(Outcome::Thin);
                    }
                    checkpoint *= 2;
                }
            }
            std::mem::swap(&mut current, &mut next);
            active = woken;
        }
    }

    fn route(&self, flood: &Flood, end: State, level: u64) -> Result<Vec<Step>> {
        flood.steps_back(end, level, |state| {
            let ((tile, row, bit), pose) = (self.place(flood, state.square), &self.poses[state.pose]);
            let planes = &self.records.0[self.records.1 + tile * self.record_len + pose.record + ROWS + row..];
            (0..pose.route_bits).map(|index| usize::from(planes[index * ROWS] & bit != 0) << index).sum()
        })
    }
}

/// Writes the squares that meet `needs` into each tile's `place`.
fn lay(
    floor: &Floor,
    needs: &[Need],
    band: &mut [u64],
    (strips, tiles_per_strip): (usize, usize),
    into: &mut [u32],
    place: impl Fn(usize) -> usize,
) {
    for (tile_row, top) in (1..).zip((0..floor.rows).step_by(ROWS)) {
        let band = &mut band[..(floor.rows - top).min(ROWS) * floor.words];
        band.chunks_exact_mut(floor.words).zip(top..).for_each(|(words, row)| floor.meeting(needs, row, words));
        for strip in 0..strips {
            let tile = &mut into[place((strip + 1) * tiles_per_strip + tile_row)..][..ROWS];
            let words = band[strip / 2..].iter().step_by(floor.words);
            tile.iter_mut().zip(words).for_each(|(half, word)| *half = (word >> (strip % 2 * COLS)) as u32);
        }
    }
}
