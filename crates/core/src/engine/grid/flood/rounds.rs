//! The order in which a flood visits its panels.
//!
//! A short front is taken one depth at a time. A long one would not stay in the cache from one
//! depth to the next. So it is cut into slabs of strips, and each slab goes through a whole round of
//! depths before the next slab begins.
//!
//! A strip needs its two neighbours at the depth before. So the edge of a slab moves back by one
//! strip at each depth, and the panels that it leaves wait for the next slab.
//!
//! ```text
//! depth 3   a a a a b b b b b b c c c c c c
//! depth 2   a a a a a b b b b b b c c c c c
//! depth 1   a a a a a a b b b b b b c c c c      strips, by the slab that visits them
//! ```
//!
//! Two frontiers are still enough. A strip writes over its depth d at depth d + 2, and by then both
//! its neighbours have had depth d + 1, which was the last to read it.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashMap;

use super::floor::Floor;
use super::gauge::Gauge;
use super::panelling::PanelPlace;
use super::panels::{Front, PanelStates, Panels, SAMPLED};
use super::pending::PendingPanels;
use super::trail::Arrival;
use super::{Flood, Outcome, Task};
use crate::engine::grid::lane::Lane;
use crate::engine::grid::meeting::{Advanced, Border, Side, Stop};
use crate::error::Result;
use crate::rules::position::State;

/// The panels of a slab take about so much memory, and the cache must hold those beside them too.
pub const SLAB_BYTES: usize = 1 << 17;
const DEPTHS_IN_A_ROUND: usize = 32;
/// Panels that are too far from the goal are dropped after so many depths.
const DEPTHS_BETWEEN_DROPS: u64 = 32;

/// Searches the panels that meet the lane.
pub fn search(flood: &Flood, floor: Floor, lane: &Lane, task: Task) -> Result<Outcome> {
    let keeps_route = task.keeps_route;
    let mut panels = Panels::new(flood, &floor, lane, &task)?;
    panels.lay(flood, &floor, &panels.panelling.whole());
    drop(floor);
    let mut search = PanelSearch::new(flood, panels, None, lane, task);
    let stop = search.finish()?;
    flood.outcome(stop, keeps_route, &search.into_trail(), None)
}

pub struct PanelSearch<'a> {
    flood: &'a Flood<'a>,
    /// Where panels are laid only as the search comes to them.
    floor: Option<&'a Floor>,
    lane: &'a Lane,
    task: Task<'a>,
    panels: Panels,
    pending: PendingPanels,
    gauge: Gauge,
    /// The number of pending panels in a slab.
    slab: usize,
    goal: Option<PanelPlace>,
    /// Every state up to this depth has been found.
    depth: u64,
    next_drop: u64,
}

impl Side for PanelSearch<'_> {
    type Entry = PanelStates;
    type Arrival = Arrival;

    fn advance(&mut self) -> Advanced<Arrival> {
        if let Some(stop) = self.prepare() {
            return Ok(Break(stop));
        }
        let arrival = match self.pending.current().len() > 2 * self.slab && self.panels.has_depths()
        {
            true => self.round_in_slabs()?,
            false => self.one_depth()?,
        };
        Ok(arrival.map_or(Continue(()), |arrival| Break(Stop::Arrived(arrival))))
    }

    fn border(&mut self) -> Advanced<Arrival, Border<PanelStates>> {
        if let Some(stop) = self.prepare() {
            return Ok(Break(stop));
        }
        let visited = self.pending.current().to_vec();
        Ok(match self.one_depth()? {
            Some(arrival) => Break(Stop::Arrived(arrival)),
            None => Continue(Border {
                entries: self.panels.found_in(&visited, self.depth).collect(),
                least_cost: self.depth,
            }),
        })
    }

    fn has_touched(&self, states: &PanelStates) -> bool {
        self.panels.has_closed(states)
    }

    fn finish_at(&mut self, border: &Border<PanelStates>) -> Result<Stop<Arrival>> {
        let left = border.least_cost;
        self.task.horizon -= left;
        let key = |states: &PanelStates| (states.panel, states.pose);
        let goals = FxHashMap::from_iter(border.entries.iter().map(|goal| (key(goal), goal)));
        loop {
            let front = match self.border()? {
                Continue(front) => front,
                Break(stop) => return Ok(stop),
            };
            let shared = |found| self.panels.first_shared(found, goals.get(&key(found))?);
            if let Some(state) = front.entries.iter().find_map(shared) {
                let depth = self.depth;
                return Ok(Stop::Arrived(Arrival { state, depth, left }));
            }
        }
    }
}

impl<'a> PanelSearch<'a> {
    /// One that lays only the panels that it comes near.
    pub fn sparing(
        flood: &'a Flood<'a>,
        floor: &'a Floor,
        lane: &'a Lane,
        task: Task<'a>,
    ) -> Result<Self> {
        let mut panels = Panels::new(flood, floor, lane, &task)?;
        let start = panels.panelling.place(flood.problem.start().square());
        panels.lay_round(flood, floor, start.panel);
        Ok(Self::new(flood, panels, Some(floor), lane, task))
    }

    /// Gives the number of the move that found a state.
    pub fn into_trail(self) -> impl Fn(State) -> usize + use<> {
        self.panels.into_trail(self.flood)
    }

    fn new(
        flood: &'a Flood<'a>,
        mut panels: Panels,
        floor: Option<&'a Floor>,
        lane: &'a Lane,
        mut task: Task<'a>,
    ) -> Self {
        Self {
            flood,
            floor,
            lane,
            pending: panels.seed(flood, &mut task),
            gauge: Gauge::new(panels.panelling.panels()),
            slab: (flood.tuning.slab_bytes / panels.bytes_per_panel()).max(1),
            goal: task.goal.map(|goal| panels.panelling.place(goal)),
            panels,
            task,
            depth: 0,
            next_drop: DEPTHS_BETWEEN_DROPS,
        }
    }

    /// Drops the panels that are of no more use, and tells whether the search is over.
    fn prepare(&mut self) -> Option<Stop<Arrival>> {
        if let Some(arrival) = (self.depth == 0).then(|| self.arrival(0)).flatten() {
            return Some(Stop::Arrived(arrival));
        }
        if self.depth >= self.next_drop && self.lane.has_deadline() {
            let (panelling, depth) = (&self.panels.panelling, self.depth + 1);
            let is_too_late = |panel| self.lane.is_too_late(panelling.rect(panel), depth);
            self.pending.close(is_too_late);
            self.next_drop = self.depth + DEPTHS_BETWEEN_DROPS;
        }
        if self.pending.current().is_empty() || self.depth >= self.task.horizon {
            return Some(Stop::Exhausted);
        }
        self.gauge.is_thin.then_some(Stop::GaveUp)
    }

    fn one_depth(&mut self) -> Result<Option<Arrival>> {
        let mut front = Front::default();
        let arrival = self.visit(self.depth + 1, &mut front)?;
        self.book(front);
        Ok(arrival)
    }

    fn round_in_slabs(&mut self) -> Result<Option<Arrival>> {
        let strip = self.panels.panelling.panels_per_strip;
        let mut sorted = self.pending.current().to_vec();
        sorted.sort_unstable();
        let firsts = sorted.iter().step_by(self.slab).skip(1);
        let edges = firsts.map(|&panel| panel as usize / strip * strip);

        let depths = (self.depth + 1..=self.task.horizon).take(DEPTHS_IN_A_ROUND);
        let mut turns = Vec::from_iter(depths.map(|depth| (depth, Vec::new(), Front::default())));
        let mut for_next_round = Vec::new();
        for mut edge in edges.chain([usize::MAX]) {
            for (depth, left_behind, front) in &mut turns {
                let is_inside = |panel| (panel as usize) < edge;
                self.pending.exchange(left_behind, is_inside);
                if let Some(arrival) = self.visit(*depth, front)? {
                    return Ok(Some(arrival));
                }
                edge = edge.saturating_sub(strip);
            }
            self.pending.exchange(&mut for_next_round, |_| false);
        }
        self.pending.exchange(&mut for_next_round, |_| true);
        let fronts = turns.into_iter().map(|(_, _, front)| front);
        for front in fronts.take_while(|front| front.visits > 0) {
            self.book(front);
        }
        Ok(None)
    }

    fn visit(&mut self, depth: u64, front: &mut Front) -> Result<Option<Arrival>> {
        if let Some(floor) = self.floor {
            for &panel in self.pending.current() {
                self.panels.lay_round(self.flood, floor, panel as usize);
            }
        }
        let tally = self.task.tally.as_deref_mut();
        self.panels
            .advance(self.flood, depth, &mut self.pending, tally, front)?;
        Ok(self.arrival(depth))
    }

    fn arrival(&self, depth: u64) -> Option<Arrival> {
        let pose = self.panels.ending_on(self.goal?, depth)?;
        Some(Arrival::on_goal(State::new(self.task.goal?, pose), depth))
    }

    /// Books the next depth, once all its panels have had their turn.
    fn book(&mut self, front: Front) {
        self.depth += 1;
        if let Some(tally) = &mut self.task.tally {
            tally.add(self.depth, front.tallied);
        }
        if self.depth.is_multiple_of(SAMPLED) && self.panels.has_depths() {
            let budget = self.flood.budget;
            budget.report("searching moves", self.depth.into(), None);
            self.gauge.sample(front);
        }
    }
}
