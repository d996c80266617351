//! The flood in tiles of 16 rows by 32 columns, one vector each.
//!
//! A plane is cut into strips of 32 columns with their rows side by side, so a move is two loads and a shift.
//! Each tile pulls the last frontier through every move and keeps what is legal and unvisited. Old frontier
//! bits are never cleared: everything one move from them has been visited, so they add nothing.

use fearless_simd::{Simd, dispatch, prelude::*, u32x16};

use super::floor::Floor;
use super::kernel::{
    COLS, DISTANCE, Inflow, Kernel, New, PoseInflows, ROUTE, ROUTE_BITS, ROWS, SATURATE, TALLY,
};
use super::lane::Lane;
use super::pending::{Border, PendingTiles};
use super::tiling::{Aligned, PanelPlace, Tiling};
use super::{Flood, Outcome, Task};

use crate::engine::Unit;
use crate::engine::tally::Tally;
use crate::error::Result;

use crate::math::square::{Offset, Square};

use crate::rules::move_table::{MoveTable, Need};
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

struct Tiles {
    tiling: Tiling,
    poses: Vec<PoseInflows>,
    /// The layers, if conditions read them, then two frontiers of a plane for each pose.
    planes: Aligned,
    frontiers: [usize; 2],
    /// What is read only in place, kept together for each tile. The last record is of squares counted.
    records: Aligned,
    record_len: usize,
    shares_squares: bool,
    border: Border,
}

/// Searches the tiles that meet the lane.
pub fn search(flood: &Flood, floor: Floor, lane: &Lane, task: &mut Task) -> Result<Outcome> {
    let mut tiles = Tiles::new(flood, floor, lane, task)?;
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
    let mut gauge = Gauge::new(tiles.tiling.tiles());
    let mut level = 0;
    loop {
        if let Some(end) = task.goal.and_then(|goal| tiles.arrival(flood, goal, level)) {
            // The route takes the memory of the frontiers.
            tiles.planes = Aligned::new(0)?;
            let arrivals = flood.rules.arrivals();
            let last_move = |state: State| arrivals[state.pose][tiles.way_in(state)];
            return flood.arrived(end, level, task.keeps_route, last_move);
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

/// A pose's arrivals, and its place in a tile's records.
fn pose(flood: &Flood, tiling: &Tiling, numbers: &[usize], keeps_route: bool) -> PoseInflows {
    let arrival = |(index, &number): (usize, &usize)| {
        let m = &flood.rules.moves[number];
        let conditions = m.conditions().map(|need| tiling.tap(need.layer, need.at));
        Inflow {
            tap: tiling.tap(m.from, -m.step),
            conditions: conditions.collect(),
            number: std::array::from_fn(|bit| if index >> bit & 1 == 1 { u32::MAX } else { 0 }),
        }
    };
    let arrivals: Vec<Inflow> = numbers.iter().enumerate().map(arrival).collect();
    PoseInflows {
        has_conditions: arrivals.iter().any(|way| !way.conditions.is_empty()),
        arrivals,
        ends: false,
        record: 0,
        route_bits: usize::from(keeps_route) * numbers.len().next_power_of_two().ilog2() as usize,
    }
}

impl Tiles {
    fn new(flood: &Flood, floor: Floor, lane: &Lane, task: &Task) -> Result<Self> {
        let rules = &*flood.rules;
        let tiling = Tiling::new(flood.region, lane);
        let mut poses = Vec::new();
        let mut record_len = 0;
        for (rule, numbers) in rules.poses.iter().zip(rules.arrivals()) {
            let pose = PoseInflows {
                ends: rule.ends,
                record: record_len,
                ..pose(flood, &tiling, &numbers, task.keeps_route)
            };
            record_len += (1 + pose.route_bits) * ROWS;
            poses.push(pose);
        }
        let shares_squares = flood.shares_squares(task.tally.as_deref());
        record_len += usize::from(shares_squares) * ROWS;
        let mut records = Aligned::new(tiling.tiles() * record_len)?;
        for (pose, rule) in poses.iter().zip(&rules.poses) {
            let words = &mut records.words_mut()[pose.record..];
            tiling.lay(&floor, &rule.rest, words, record_len);
        }
        let plane = tiling.plane();
        let layers = usize::from(rules.has_conditions()) * rules.layers.len();
        let words = (layers + 2 * poses.len()) * plane + tiling.height() + 2 * ROWS;
        let mut planes = Aligned::new(words)?;
        // A condition may lie outside the lane.
        let whole = Tiling::new(flood.region, &Lane::default());
        for layer in 0..layers {
            let at = Offset::ZERO;
            let words = &mut planes.words_mut()[layer * plane..];
            whole.lay(&floor, &[Need { layer, at }], words, ROWS);
        }
        Ok(Self {
            frontiers: [layers * plane, (layers + poses.len()) * plane],
            border: Border::new(rules),
            tiling,
            poses,
            planes,
            records,
            record_len,
            shares_squares,
        })
    }

    fn seed(&mut self, flood: &Flood, task: &mut Task) -> PendingTiles {
        let start = flood.problem.start().square();
        let PanelPlace { tile, row, bit } = self.tiling.place(start);
        let frontier = &mut self.planes.words_mut()[self.frontiers[0] + tile * ROWS + row..];
        let record = &mut self.records.words_mut()[tile * self.record_len + row..];
        for number in flood.problem.seed_poses() {
            let pose = &self.poses[number];
            frontier[number * self.tiling.plane()] |= bit;
            record[pose.record] &= !bit;
            if self.shares_squares && pose.ends {
                record[self.record_len - ROWS] |= bit;
            }
            if let Some(tally) = task.tally.as_mut().filter(|_| pose.ends) {
                tally.add(0, 1);
                tally.field.iter_mut().for_each(|field| field.set(start, 0));
            }
        }
        let tiling = &self.tiling;
        PendingTiles::new(
            tiling.tiles(),
            tiling.tiles_per_strip,
            tiling.open_tiles(),
            tile,
        )
    }

    /// The first state on `goal` in which a route may end, among those found at `level`.
    fn arrival(&self, flood: &Flood, goal: Square, level: u64) -> Option<State> {
        let PanelPlace { tile, row, bit } = self.tiling.place(goal);
        let frontier = self.frontiers[(level & 1) as usize];
        let planes = &self.planes.words()[frontier + tile * ROWS + row..];
        flood
            .end_poses()
            .find(|pose| planes[pose * self.tiling.plane()] & bit != 0)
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
        let planes = self.planes.words_mut();
        let records = self.records.words_mut();
        let by_state = tally
            .as_ref()
            .is_some_and(|tally| tally.unit == Unit::States);
        let kernel = Kernel {
            simd,
            poses: &self.poses,
            plane: self.tiling.plane(),
            height: self.tiling.height(),
            read,
            write,
            by_state,
        };
        let mut sample = (MODE != SATURATE && level.is_multiple_of(SAMPLED)).then_some(0);
        let (zero, mut found) = (u32x16::splat(simd, 0), 0);
        let (current, mut next) = pending.turn();
        let mut listed = current.iter().map(|&tile| tile as usize);
        let mut below = None;
        while let Some(tile) = below.take().or_else(|| listed.next()) {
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
                    let (top, left) = self.tiling.corner(tile);
                    for (row, &bits) in (top..).zip(new.ending.as_slice()) {
                        tally.mark(level, row, left, bits.into());
                    }
                }
            }
            let touched = self.border.touched(simd, new.any);
            next.wake_round(tile, touched, &self.border, MODE != SATURATE);
            // Without levels any order will do. A tile fills soonest from its long side, and the
            // next one down is also the next in memory.
            if MODE == SATURATE && next.is_woken(tile + 1) {
                below = Some(tile + 1);
            }
        }
        let woken = next.count;
        pending.finish_turn(woken);
        tally.iter_mut().for_each(|tally| tally.add(level, found));
        sample
    }

    /// Which of the moves into its pose found a state.
    fn way_in(&self, state: State) -> usize {
        let PanelPlace { tile, row, bit } = self.tiling.place(state.square);
        let pose = &self.poses[state.pose];
        let planes = &self.records.words()[tile * self.record_len + pose.record + ROWS + row..];
        (0..pose.route_bits)
            .map(|index| usize::from(planes[index * ROWS] & bit != 0) << index)
            .sum()
    }
}
