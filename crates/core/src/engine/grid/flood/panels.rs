//! The flood in panels of 16 rows by 32 columns, one vector each.
//!
//! A plane is cut into strips of 32 columns with their rows side by side, so a move is two loads and a shift.
//! Each panel pulls the last frontier through every move and keeps what is legal and unvisited. Old frontier
//! bits are never cleared: everything one move from them has been visited, so they add nothing.

use fearless_simd::{Simd, dispatch, prelude::*, u32x16};

use super::floor::Floor;
use super::kernel::{
    COLS, DISTANCE, GROUP, Kernel, New, PoseInflows, ROUTE, ROUTE_BITS, ROWS, Record, SATURATE,
    TALLY,
};
use super::panelling::{Aligned, PanelBlock, PanelPlace, Panelling};
use super::pending::{PendingPanels, Rim};
use super::{Flood, Task};
use crate::engine::Unit;
use crate::engine::grid::lane::Lane;
use crate::engine::tally::Tally;
use crate::error::Result;
use crate::math::square::{Offset, Square};
use crate::rules::move_table::{MoveRule, MoveTable, Need};
use crate::rules::position::State;

/// One front in so many has its new squares counted.
pub const SAMPLED: u64 = 16;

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

pub struct Panels {
    pub panelling: Panelling,
    poses: Vec<PoseInflows>,
    /// The layers, if conditions read them, then two frontiers of a plane for each pose.
    planes: Aligned,
    frontiers: [usize; 2],
    /// What is read only in place, kept together for each panel. The last record is of squares counted.
    records: Aligned,
    records_per_panel: usize,
    shares_squares: bool,
    /// For each panel, whether `lay_round` has laid it.
    is_laid: Vec<bool>,
    rim: Rim,
    mode: u8,
}

/// Some states of one pose in one panel.
pub struct PanelStates {
    pub panel: usize,
    pub pose: usize,
    pub squares: Record,
}

/// What was done and found at one depth.
#[derive(Clone, Copy, Default)]
pub struct Front {
    pub visits: u64,
    /// What the tally counts.
    pub tallied: u64,
    /// The new squares, at a depth that is sampled.
    pub squares: u64,
}

fn mode(task: &Task) -> u8 {
    let needs_depths = |tally: &Tally| tally.series.is_some() || tally.field.is_some();
    match &task.tally {
        Some(tally) if task.horizon == u64::MAX && !needs_depths(tally) => SATURATE,
        Some(_) => TALLY,
        None if task.keeps_route => ROUTE,
        None => DISTANCE,
    }
}

/// A pose's arrivals, and its place in a panel's records.
fn pose(flood: &Flood, panelling: &Panelling, numbers: &[usize], keeps_route: bool) -> PoseInflows {
    let members = 0..numbers.len().next_multiple_of(GROUP);
    let moves = members.map(|member| &flood.rules.moves[numbers[member.min(numbers.len() - 1)]]);
    let taps = Vec::from_iter(moves.clone().map(|m| panelling.tap(m.from, -m.step)));
    let conditions = |m: &MoveRule| {
        let tap = |need: Need| panelling.tap(need.layer, need.at);
        m.conditions().map(tap).collect()
    };
    let has_conditions = moves.clone().any(|m| m.conditions().next().is_some());
    PoseInflows {
        arrivals: taps.as_chunks().0.to_vec(),
        conditions: moves.filter(|_| has_conditions).map(conditions).collect(),
        ends: false,
        record: 0,
        route_bits: usize::from(keeps_route) * numbers.len().next_power_of_two().ilog2() as usize,
    }
}

impl Panels {
    /// Those that meet the lane. Each must be laid before it is visited.
    pub fn new(flood: &Flood, floor: &Floor, lane: &Lane, task: &Task) -> Result<Self> {
        let rules = &*flood.rules;
        let panelling = Panelling::new(flood.region, lane);
        let mut poses = Vec::new();
        let mut records_per_panel = 0;
        for (rule, numbers) in rules.poses.iter().zip(rules.arrivals()) {
            let pose = PoseInflows {
                ends: rule.ends,
                record: records_per_panel,
                ..pose(flood, &panelling, &numbers, task.keeps_route)
            };
            records_per_panel += 1 + pose.route_bits;
            poses.push(pose);
        }
        let shares_squares = flood.shares_squares(task.tally.as_deref());
        records_per_panel += usize::from(shares_squares);
        let records = Aligned::new(panelling.panels() * records_per_panel * ROWS)?;
        let plane = panelling.plane();
        let layers = usize::from(rules.has_conditions()) * rules.layers.len();
        let words = (layers + 2 * poses.len()) * plane + panelling.height() + 2 * ROWS;
        let mut planes = Aligned::new(words)?;
        // A condition may lie outside the lane.
        let whole = Panelling::new(flood.region, &Lane::default());
        for layer in 0..layers {
            let at = Offset::ZERO;
            let words = &mut planes.words_mut()[layer * plane..];
            whole.lay(floor, &whole.whole(), &[Need { layer, at }], words, ROWS);
        }
        Ok(Self {
            frontiers: [layers * plane, (layers + poses.len()) * plane],
            rim: Rim::new(rules),
            is_laid: vec![false; panelling.panels()],
            panelling,
            poses,
            planes,
            records,
            records_per_panel,
            shares_squares,
            mode: mode(task),
        })
    }

    pub fn lay(&mut self, flood: &Flood, floor: &Floor, block: &PanelBlock) {
        let gap = self.records_per_panel * ROWS;
        for (pose, rule) in self.poses.iter().zip(&flood.rules.poses) {
            let words = &mut self.records.words_mut()[pose.record * ROWS..];
            self.panelling.lay(floor, block, &rule.rest, words, gap);
        }
    }

    /// Lays the block round a panel, unless that is done. Memory that is never laid is never taken.
    #[inline]
    pub fn lay_round(&mut self, flood: &Flood, floor: &Floor, panel: usize) {
        if !self.is_laid[panel] {
            let block = self.panelling.block_of(panel, flood.tuning.block);
            self.lay(flood, floor, &block);
            self.claim(&block);
        }
    }

    /// Writes the block's empty frontiers. A fresh page that is first read and then written is
    /// mapped twice, and the second time stops the other core too.
    fn claim(&mut self, block: &PanelBlock) {
        let frontiers = &mut self.planes.records_mut()[self.frontiers[0] / ROWS..];
        for run in self.panelling.runs(block) {
            for plane in 0..2 * self.poses.len() {
                let first = plane * self.panelling.plane() / ROWS;
                frontiers[first..][run.clone()].fill([0; ROWS]);
            }
            self.is_laid[run].fill(true);
        }
    }

    /// Whether each call of `advance` finds the states of just one depth.
    pub fn has_depths(&self) -> bool {
        self.mode != SATURATE
    }

    /// The memory that a visit to a panel reads and writes.
    pub fn bytes_per_panel(&self) -> usize {
        size_of::<Record>() * (self.records_per_panel + 2 * self.poses.len())
    }

    pub fn seed(&mut self, flood: &Flood, task: &mut Task) -> PendingPanels {
        let start = flood.problem.start().square();
        let PanelPlace { panel, row, bit } = self.panelling.place(start);
        let frontier = &mut self.planes.words_mut()[self.frontiers[0] + panel * ROWS + row..];
        let records = &mut self.records.records_mut()[panel * self.records_per_panel..];
        for number in flood.problem.seed_poses() {
            let pose = &self.poses[number];
            frontier[number * self.panelling.plane()] |= bit;
            records[pose.record][row] &= !bit;
            if self.shares_squares && pose.ends {
                records[self.records_per_panel - 1][row] |= bit;
            }
            if let Some(tally) = task.tally.as_mut().filter(|_| pose.ends) {
                tally.add(0, 1);
                tally.field.iter_mut().for_each(|field| field.set(start, 0));
            }
        }
        let panelling = &self.panelling;
        PendingPanels::new(
            panelling.panels(),
            panelling.panels_per_strip,
            panelling.open_panels(),
            panel,
        )
    }

    /// The first pose in which a route may end on a square, among the states found at `depth`.
    #[inline]
    pub fn ending_on(
        &self,
        PanelPlace { panel, row, bit }: PanelPlace,
        depth: u64,
    ) -> Option<usize> {
        let frontier = self.frontiers[(depth & 1) as usize];
        let planes = &self.planes.words()[frontier + panel * ROWS + row..];
        let is_found = |pose: usize| planes[pose * self.panelling.plane()] & bit != 0;
        (0..self.poses.len()).find(|&pose| is_found(pose) && self.poses[pose].ends)
    }

    /// The states that were found at `depth` in some panels, which were visited then.
    pub fn found_in(&self, panels: &[u32], depth: u64) -> impl Iterator<Item = PanelStates> {
        let frontier = &self.planes.words()[self.frontiers[(depth & 1) as usize]..];
        let (frontier, _) = frontier.as_chunks::<ROWS>();
        let plane = self.panelling.plane() / ROWS;
        let in_panel = move |&panel: &u32| {
            (0..self.poses.len()).map(move |pose| PanelStates {
                panel: panel as usize,
                pose,
                squares: frontier[pose * plane + panel as usize],
            })
        };
        let all = panels.iter().flat_map(in_panel);
        all.filter(|states| states.squares != [0; ROWS])
    }

    /// Whether one of some states is visited, or is not to be.
    pub fn has_closed(&self, states: &PanelStates) -> bool {
        let record = states.panel * self.records_per_panel + self.poses[states.pose].record;
        let open = &self.records.words()[record * ROWS..][..ROWS];
        let mut rows = states.squares.iter().zip(open);
        self.is_laid[states.panel] && rows.any(|(squares, open)| squares & !open != 0)
    }

    /// The first state that two sets of one pose and panel share.
    pub fn first_shared(&self, one: &PanelStates, other: &PanelStates) -> Option<State> {
        let mut shared = (0..).zip(one.squares.iter().zip(other.squares).map(|(a, b)| a & b));
        let (row, bits) = shared.find(|&(_, bits)| bits != 0)?;
        let inside = Square::new(row, bits.trailing_zeros().into());
        Some(State::new(
            self.panelling.rect(one.panel).min + inside,
            one.pose,
        ))
    }

    pub fn into_trail(mut self, flood: &Flood) -> impl Fn(State) -> usize + use<> {
        // The route takes the memory of the frontiers.
        self.planes = Aligned::default();
        let arrivals = flood.rules.arrivals();
        move |state| arrivals[state.pose][self.way_in(state)]
    }

    /// Finds the states at `depth` in the pending panels, and adds them to `front`.
    pub fn advance(
        &mut self,
        flood: &Flood,
        depth: u64,
        pending: &mut PendingPanels,
        tally: Option<&mut Tally>,
        front: &mut Front,
    ) -> Result<()> {
        let visits = pending.current().len() as u64;
        front.visits += visits;
        dispatch!(flood.tuning.simd, simd => match self.mode {
            SATURATE => self.visit_all::<_, SATURATE>(simd, depth, pending, tally, front),
            TALLY => self.visit_all::<_, TALLY>(simd, depth, pending, tally, front),
            ROUTE => self.visit_all::<_, ROUTE>(simd, depth, pending, tally, front),
            _ => self.visit_all::<_, DISTANCE>(simd, depth, pending, tally, front),
        });
        let steps = if self.has_depths() { 1 } else { ROWS as u64 };
        let work = 8 + flood.rules.moves.len() as u64;
        flood.budget.spend(visits * steps * work)
    }

    #[inline(always)]
    fn visit_all<S: Simd, const MODE: u8>(
        &mut self,
        simd: S,
        depth: u64,
        pending: &mut PendingPanels,
        mut tally: Option<&mut Tally>,
        front: &mut Front,
    ) {
        let [write, read] = [depth, depth - 1]
            .map(|depth| self.frontiers[usize::from(MODE != SATURATE && depth & 1 == 1)]);
        let planes = self.planes.words_mut();
        let records = self.records.records_mut();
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
        let is_sampled = MODE != SATURATE && depth.is_multiple_of(SAMPLED);
        let zero = u32x16::splat(simd, 0);
        let (current, mut next) = pending.turn(depth);
        let mut listed = current.iter().map(|&panel| panel as usize);
        let mut below = None;
        while let Some(panel) = below.take().or_else(|| listed.next()) {
            let records = &mut records[panel * self.records_per_panel..][..self.records_per_panel];
            let mut new = New {
                any: zero,
                ending: zero,
                states: zero,
                is_full: false,
            };
            while kernel.step::<MODE>(planes, records, panel * ROWS, &mut new) {}
            next.visited(panel, new.is_full);
            if !new.any.simd_ne(zero).any_true() {
                continue;
            }
            if is_sampled {
                front.squares += u64::from(new.any.count_ones().reduce_sum());
            }
            if let Some(tally) = tally.as_mut().filter(|_| MODE >= TALLY) {
                if self.shares_squares {
                    let counted = &mut records[self.records_per_panel - 1];
                    let before = u32x16::from_slice(simd, counted);
                    (before | new.ending).store_slice(counted);
                    new.ending &= !before;
                }
                front.tallied += u64::from(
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
            let touched = self.rim.touched(simd, new.any);
            next.wake_round(panel, touched, &self.rim, MODE != SATURATE);
            // Without depths any order will do. A panel fills soonest from its long side, and the
            // next one down is also the next in memory.
            if MODE == SATURATE && next.is_woken(panel + 1) {
                below = Some(panel + 1);
            }
        }
        let woken = next.count;
        pending.finish_turn(woken);
    }

    /// Which of the moves into its pose found a state.
    fn way_in(&self, state: State) -> usize {
        let PanelPlace { panel, row, bit } = self.panelling.place(state.square);
        let pose = &self.poses[state.pose];
        let first = panel * self.records_per_panel + pose.record + 1;
        let planes = &self.records.words()[first * ROWS + row..];
        (0..pose.route_bits)
            .map(|index| usize::from(planes[index * ROWS] & bit != 0) << index)
            .sum()
    }
}
