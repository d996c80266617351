//! The flood in panels of 16 rows by 32 columns, one vector each.
//!
//! A plane is cut into strips of 32 columns with their rows side by side, so a move is two loads and a shift.
//! Each panel pulls the last frontier through every move and keeps what is legal and unvisited. Old frontier
//! bits are never cleared: everything one move from them has been visited, so they add nothing.

use fearless_simd::{Simd, dispatch, prelude::*, u32x16};

use super::floor::Floor;
use super::kernel::{
    COLS, DISTANCE, Inflow, Kernel, New, PoseInflows, ROUTE, ROUTE_BITS, ROWS, SATURATE, TALLY,
};
use super::lane::Lane;
use super::panelling::{Aligned, PanelPlace, Panelling};
use super::pending::{Border, PendingTiles};
use super::{Flood, Outcome, Task};
use crate::engine::Unit;
use crate::engine::tally::Tally;
use crate::error::Result;
use crate::math::square::{Offset, Square};
use crate::rules::move_table::{MoveTable, Need};
use crate::rules::position::State;

/// With fewer new squares than this for each visit to a panel, the queue is faster.
const THIN: u64 = 3;
/// One front in so many is measured for that.
const SAMPLED: u64 = 16;

#[expect(
    clippy::cast_possible_truncation,
    reason = "a row of a panel has 32 bits"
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

struct Panels {
    panelling: Panelling,
    poses: Vec<PoseInflows>,
    /// The layers, if conditions read them, then two frontiers of a plane for each pose.
    planes: Aligned,
    frontiers: [usize; 2],
    /// What is read only in place, kept together for each panel. The last record is of squares counted.
    records: Aligned,
    record_len: usize,
    shares_squares: bool,
    border: Border,
}

/// Searches the panels that meet the lane.
pub fn search(flood: &Flood, floor: Floor, lane: &Lane, task: &mut Task) -> Result<Outcome> {
    let mut panels = Panels::new(flood, floor, lane, task)?;
    let mut pending = panels.seed(flood, task);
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
    let mut gauge = Gauge::new(panels.panelling.panels());
    let mut depth = 0;
    loop {
        if let Some(end) = task
            .goal
            .and_then(|goal| panels.arrival(flood, goal, depth))
        {
            // The route takes the memory of the frontiers.
            panels.planes = Aligned::new(0)?;
            let arrivals = flood.rules.arrivals();
            let last_move = |state: State| arrivals[state.pose][panels.way_in(state)];
            return flood.arrived(end, depth, task.keeps_route, last_move);
        }
        let visits = pending.current().len() as u64;
        if visits == 0 || depth == task.horizon {
            return Ok(Outcome::Exhausted);
        }
        depth += 1;
        let (pending, tally) = (&mut pending, task.tally.as_deref_mut());
        let squares = dispatch!(flood.simd, simd => match mode {
            SATURATE => panels.advance::<_, SATURATE>(simd, depth, pending, tally),
            TALLY => panels.advance::<_, TALLY>(simd, depth, pending, tally),
            ROUTE => panels.advance::<_, ROUTE>(simd, depth, pending, tally),
            _ => panels.advance::<_, DISTANCE>(simd, depth, pending, tally),
        });
        let rounds = if mode == SATURATE { ROWS as u64 } else { 1 };
        flood
            .budget
            .spend(visits * rounds * (8 + flood.rules.moves.len() as u64))?;
        if let Some(squares) = squares {
            flood.budget.report("searching moves", depth.into(), None);
            if gauge.is_thin(visits, squares) {
                return Ok(Outcome::Thin);
            }
        }
    }
}

/// Watches whether panels pay, and judges each time that the work has doubled.
struct Gauge {
    visits: u64,
    squares: u64,
    next_verdict: u64,
}

impl Gauge {
    fn new(panels: usize) -> Self {
        Self {
            visits: 0,
            squares: 0,
            next_verdict: 4096.max(panels as u64) / SAMPLED,
        }
    }

    fn is_thin(&mut self, visits: u64, squares: u64) -> bool {
        (self.visits, self.squares) = (self.visits + visits, self.squares + squares);
        let is_due = self.visits > self.next_verdict;
        self.next_verdict <<= u32::from(is_due);
        is_due && self.squares < THIN * self.visits
    }
}

/// A pose's arrivals, and its place in a panel's records.
fn pose(flood: &Flood, panelling: &Panelling, numbers: &[usize], keeps_route: bool) -> PoseInflows {
    let arrival = |(index, &number): (usize, &usize)| {
        let m = &flood.rules.moves[number];
        let conditions = m
            .conditions()
            .map(|need| panelling.tap(need.layer, need.at));
        Inflow {
            tap: panelling.tap(m.from, -m.step),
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

impl Panels {
    fn new(flood: &Flood, floor: Floor, lane: &Lane, task: &Task) -> Result<Self> {
        let rules = &*flood.rules;
        let panelling = Panelling::new(flood.region, lane);
        let mut poses = Vec::new();
        let mut record_len = 0;
        for (rule, numbers) in rules.poses.iter().zip(rules.arrivals()) {
            let pose = PoseInflows {
                ends: rule.ends,
                record: record_len,
                ..pose(flood, &panelling, &numbers, task.keeps_route)
            };
            record_len += (1 + pose.route_bits) * ROWS;
            poses.push(pose);
        }
        let shares_squares = flood.shares_squares(task.tally.as_deref());
        record_len += usize::from(shares_squares) * ROWS;
        let mut records = Aligned::new(panelling.panels() * record_len)?;
        for (pose, rule) in poses.iter().zip(&rules.poses) {
            let words = &mut records.words_mut()[pose.record..];
            panelling.lay(&floor, &rule.rest, words, record_len);
        }
        let plane = panelling.plane();
        let layers = usize::from(rules.has_conditions()) * rules.layers.len();
        let words = (layers + 2 * poses.len()) * plane + panelling.height() + 2 * ROWS;
        let mut planes = Aligned::new(words)?;
        // A condition may lie outside the lane.
        let whole = Panelling::new(flood.region, &Lane::default());
        for layer in 0..layers {
            let at = Offset::ZERO;
            let words = &mut planes.words_mut()[layer * plane..];
            whole.lay(&floor, &[Need { layer, at }], words, ROWS);
        }
        Ok(Self {
            frontiers: [layers * plane, (layers + poses.len()) * plane],
            border: Border::new(rules),
            panelling,
            poses,
            planes,
            records,
            record_len,
            shares_squares,
        })
    }

    fn seed(&mut self, flood: &Flood, task: &mut Task) -> PendingTiles {
        let start = flood.problem.start().square();
        let PanelPlace { panel, row, bit } = self.panelling.place(start);
        let frontier = &mut self.planes.words_mut()[self.frontiers[0] + panel * ROWS + row..];
        let record = &mut self.records.words_mut()[panel * self.record_len + row..];
        for number in flood.problem.seed_poses() {
            let pose = &self.poses[number];
            frontier[number * self.panelling.plane()] |= bit;
            record[pose.record] &= !bit;
            if self.shares_squares && pose.ends {
                record[self.record_len - ROWS] |= bit;
            }
            if let Some(tally) = task.tally.as_mut().filter(|_| pose.ends) {
                tally.add(0, 1);
                tally.field.iter_mut().for_each(|field| field.set(start, 0));
            }
        }
        let panelling = &self.panelling;
        PendingTiles::new(
            panelling.panels(),
            panelling.panels_per_strip,
            panelling.open_panels(),
            panel,
        )
    }

    /// The first state on `goal` in which a route may end, among those found at `depth`.
    fn arrival(&self, flood: &Flood, goal: Square, depth: u64) -> Option<State> {
        let PanelPlace { panel, row, bit } = self.panelling.place(goal);
        let frontier = self.frontiers[(depth & 1) as usize];
        let planes = &self.planes.words()[frontier + panel * ROWS + row..];
        flood
            .rules
            .end_poses()
            .find(|pose| planes[pose * self.panelling.plane()] & bit != 0)
            .map(|pose| State { square: goal, pose })
    }

    /// Finds the states at `depth`. At some depths it also gives the number of new squares, as a sample.
    #[inline(always)]
    fn advance<S: Simd, const MODE: u8>(
        &mut self,
        simd: S,
        depth: u64,
        pending: &mut PendingTiles,
        mut tally: Option<&mut Tally>,
    ) -> Option<u64> {
        let [write, read] = [depth, depth - 1]
            .map(|depth| self.frontiers[usize::from(MODE != SATURATE && depth & 1 == 1)]);
        let planes = self.planes.words_mut();
        let records = self.records.words_mut();
        let by_state = tally
            .as_ref()
            .is_some_and(|tally| tally.unit == Unit::States);
        let kernel = Kernel {
            simd,
            poses: &self.poses,
            plane: self.panelling.plane(),
            height: self.panelling.height(),
            read,
            write,
            by_state,
        };
        let mut sample = (MODE != SATURATE && depth.is_multiple_of(SAMPLED)).then_some(0);
        let (zero, mut found) = (u32x16::splat(simd, 0), 0);
        let (current, mut next) = pending.turn();
        let mut listed = current.iter().map(|&panel| panel as usize);
        let mut below = None;
        while let Some(panel) = below.take().or_else(|| listed.next()) {
            let record = &mut records[panel * self.record_len..][..self.record_len];
            let mut new = New {
                any: zero,
                ending: zero,
                states: zero,
                is_full: false,
            };
            while kernel.step::<MODE>(planes, record, panel * ROWS, &mut new) {}
            next.visited(panel, new.is_full);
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
                    let (top, left) = self.panelling.corner(panel);
                    for (row, &bits) in (top..).zip(new.ending.as_slice()) {
                        tally.mark(depth, row, left, bits.into());
                    }
                }
            }
            let touched = self.border.touched(simd, new.any);
            next.wake_round(panel, touched, &self.border, MODE != SATURATE);
            // Without depths any order will do. A panel fills soonest from its long side, and the
            // next one down is also the next in memory.
            if MODE == SATURATE && next.is_woken(panel + 1) {
                below = Some(panel + 1);
            }
        }
        let woken = next.count;
        pending.finish_turn(woken);
        tally.iter_mut().for_each(|tally| tally.add(depth, found));
        sample
    }

    /// Which of the moves into its pose found a state.
    fn way_in(&self, state: State) -> usize {
        let PanelPlace { panel, row, bit } = self.panelling.place(state.square);
        let pose = &self.poses[state.pose];
        let planes = &self.records.words()[panel * self.record_len + pose.record + ROWS + row..];
        (0..pose.route_bits)
            .map(|index| usize::from(planes[index * ROWS] & bit != 0) << index)
            .sum()
    }
}
