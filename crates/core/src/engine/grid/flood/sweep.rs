//! The flood in whole rows: for riders, and for walks of an exact length.

use rustc_hash::FxHashMap;

use super::bundle::{Bundle, Ways};
use super::floor::Floor;
use super::labels::Labels;
use super::plane::Plane;
use super::ride::Ride;
use super::{Flood, Outcome, Task};
use crate::budget::{Held, work};
use crate::engine::Unit;
use crate::engine::route::repeats;
use crate::engine::tally::Tally;
use crate::error::Result;
use crate::math::bits::{self, BitGrid};
use crate::math::cycle;
use crate::model::route::Step;
use crate::rules::move_table::{MoveRule, Need, steps_across};
use crate::rules::position::State;

/// A move's poses, and the grids that its steps and its landing must lie in.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Gates {
    from: usize,
    to: usize,
    pass: usize,
    /// `None` if it may land wherever it may pass.
    land: Option<usize>,
}

struct Sweep<'a> {
    flood: &'a Flood<'a>,
    /// The squares open to each pose, then the grids that only gates use.
    grids: Vec<BitGrid>,
    /// Leaps, and rides of limited range.
    steps: Vec<(Gates, &'a MoveRule)>,
    bundles: Vec<(Gates, Bundle)>,
    visits_once: bool,
    next: Vec<Plane>,
    /// For rides of limited range, one step and the next.
    spare: Vec<Plane>,
    rows: usize,
    width: usize,
    _held: Held,
}

impl<'a> Sweep<'a> {
    /// With `visits_once`, a state is dropped from its pose's grid when found.
    fn new(flood: &'a Flood, floor: &Floor, visits_once: bool) -> Result<Self> {
        let rules = &*flood.rules;
        let mut all: Vec<Vec<Need>> = rules.poses.iter().map(|pose| pose.rest.clone()).collect();
        let mut numbers = FxHashMap::default();
        let mut grid_of = |needs: Vec<Need>| {
            *numbers.entry(needs).or_insert_with_key(|needs| {
                all.push(needs.clone());
                all.len() - 1
            })
        };
        let mut steps = Vec::new();
        let mut bundles: Vec<(Gates, Bundle)> = Vec::new();
        for m in &rules.moves {
            let is_endless = m.range.is_ride() && m.range >= steps_across(flood.region, m.step);
            let passage: Vec<Need> = if m.range.is_ride() {
                rules.passage(m).collect()
            } else {
                rules.landing(m).collect()
            };
            // A ray may stop at a state found earlier, since that state's own ray went on from there.
            let may_stop = !m.range.is_ride() || !visits_once || is_endless && m.from == m.to;
            let pass = if may_stop && passage == rules.poses[m.to].rest {
                m.to
            } else {
                grid_of(passage)
            };
            let gates = Gates {
                from: m.from,
                to: m.to,
                pass,
                land: (m.range.is_ride() && !m.enter.is_empty()).then(|| grid_of(m.enter.clone())),
            };
            let shared = bundles
                .iter_mut()
                .rev()
                .take_while(|(known, _)| known.from == m.from)
                .find(|(known, bundle)| *known == gates && bundle.takes(m.step));
            match shared {
                _ if !is_endless => steps.push((gates, m)),
                Some((_, bundle)) => bundle.add(m.step),
                None => bundles.push((gates, Bundle::of(m.step))),
            }
        }
        let has_limited = steps.iter().any(|(_, m)| m.range.is_ride());
        let width = flood.sweep_width();
        let planes = |count: usize| {
            (0..count)
                .map(|_| Plane::new(floor.rows, width))
                .collect::<Result<Vec<_>>>()
        };
        Ok(Self {
            _held: flood.hold_planes(all.len() + 3 * rules.poses.len() + 3)?,
            flood,
            grids: all
                .iter()
                .map(|needs| floor.grid(needs, width))
                .collect::<Result<_>>()?,
            steps,
            bundles,
            visits_once,
            next: planes(rules.poses.len())?,
            spare: planes(if has_limited { 2 } else { 0 })?,
            rows: floor.rows,
            width,
        })
    }

    fn seeds(&mut self) -> Result<Vec<Plane>> {
        let planes = self.next.iter().map(|_| Plane::new(self.rows, self.width));
        let mut planes: Vec<Plane> = planes.collect::<Result<_>>()?;
        let (row, col) = self.flood.region.local(self.flood.problem.start().square());
        for pose in self.flood.problem.seed_poses() {
            planes[pose].add(row, |words| {
                bits::set(words, col, true);
                col / 64..col / 64 + 1
            });
            if self.visits_once {
                self.grids[pose].set(row, col, false);
            }
        }
        Ok(planes)
    }

    /// Replaces the frontier by the open states one move on.
    fn advance(&mut self, frontier: &mut Vec<Plane>) -> Result<()> {
        let budget = self.flood.budget;
        let spend_on =
            |plane: &Plane| budget.spend(work::SCAN + (plane.rows.len() * (8 + self.width)) as u64);
        for (gates, bundle) in &self.bundles {
            spend_on(&frontier[gates.from])?;
            let ways = Ways {
                pass: &self.grids[gates.pass],
                land: &self.grids[gates.land.unwrap_or(gates.pass)],
                rows: self.rows,
                width: self.width,
            };
            bundle.ride(
                self.flood.tuning.simd,
                &frontier[gates.from],
                ways,
                &mut self.next[gates.to],
            );
        }
        for &(gates, m) in &self.steps {
            let (from, into) = (&frontier[gates.from], &mut self.next[gates.to]);
            spend_on(from)?;
            let ride = Ride {
                m,
                pass: &self.grids[gates.pass],
                land: gates.land.map(|land| &self.grids[land]),
                rows: self.rows,
            };
            match &mut self.spare[..] {
                [near, far] if m.range.is_ride() => {
                    ride.step(from, near);
                    for steps in 1..=m.range.steps_in_memory() {
                        near.retain(|row, words, span| ride.land(row, words, span, into));
                        if near.rows.is_empty() {
                            break;
                        }
                        spend_on(near)?;
                        if steps < m.range.steps_in_memory() {
                            ride.step(near, far);
                        }
                        near.clear();
                        std::mem::swap(near, far);
                    }
                }
                _ => ride.step(from, into),
            }
        }
        let closes = if self.visits_once { u64::MAX } else { 0 };
        for (next, open) in self.next.iter_mut().zip(&mut self.grids) {
            next.retain(|row, words, span| {
                let open = &mut open.row_mut(row)[span.clone()];
                for (word, open) in words[span].iter_mut().zip(open) {
                    *word &= *open;
                    *open ^= *word & closes;
                }
            });
        }
        frontier.iter_mut().for_each(Plane::clear);
        std::mem::swap(frontier, &mut self.next);
        Ok(())
    }

    fn count(
        &self,
        frontier: &[Plane],
        depth: u64,
        counted: &mut Option<BitGrid>,
        tally: &mut Tally,
    ) {
        for pose in self.flood.rules.end_poses() {
            frontier[pose].each_word(|row, index, mut word| {
                if let Some(counted) = counted
                    .as_mut()
                    .map(|counted| &mut counted.row_mut(row)[index])
                {
                    word &= !*counted;
                    *counted |= word;
                }
                tally.add(depth, word.count_ones().into());
                tally.mark(depth, row, index * 64, word);
            });
        }
    }
}

pub fn walk(flood: &Flood, floor: &Floor, length: u128, tally: &mut Tally) -> Result<()> {
    let mut sweep = Sweep::new(flood, floor, false)?;
    let mut done = 0;
    let ends = cycle::iterate(sweep.seeds()?, length, |frontier| {
        done += 1;
        flood.budget.report("walking", done, Some(length));
        flood
            .budget
            .spend(work::SCAN)
            .and_then(|()| sweep.advance(frontier))
    })?;
    sweep.count(
        &ends,
        0,
        &mut (tally.unit == Unit::Squares)
            .then(|| flood.empty_grid())
            .transpose()?,
        tally,
    );
    Ok(())
}

/// A breadth-first search by sweeps, which is taken one front at a time.
pub struct SweepSearch<'a> {
    sweep: Sweep<'a>,
    pub frontier: Vec<Plane>,
    pub depth: u64,
    /// `None` if no route is kept.
    labels: Option<Labels>,
}

impl<'a> SweepSearch<'a> {
    pub fn new(flood: &'a Flood, floor: &Floor, keeps_route: bool) -> Result<Self> {
        let mut sweep = Sweep::new(flood, floor, true)?;
        Ok(Self {
            frontier: sweep.seeds()?,
            sweep,
            depth: 0,
            labels: keeps_route.then(|| Labels::new(flood)),
        })
    }

    pub fn has_run_dry(&self) -> bool {
        self.frontier.iter().all(|plane| plane.rows.is_empty())
    }

    pub fn advance(&mut self) -> Result<()> {
        let flood = self.sweep.flood;
        if let Some(labels) = &mut self.labels {
            labels.write(flood, &self.frontier, self.depth)?;
        }
        flood
            .budget
            .report("searching moves", self.depth.into(), None);
        self.depth += 1;
        self.sweep.advance(&mut self.frontier)
    }

    /// The words of the way to a state of the frontier, if routes are kept.
    pub fn words_to(&self, state: State) -> Result<Option<Vec<Step>>> {
        let labels = self.labels.as_ref();
        labels
            .map(|labels| labels.words_to(self.sweep.flood, state, self.depth))
            .transpose()
    }
}

pub fn search(flood: &Flood, floor: &Floor, mut task: Task) -> Result<Outcome> {
    let mut search = SweepSearch::new(flood, floor, task.keeps_route)?;
    let mut counted = flood
        .shares_squares(task.tally.as_deref())
        .then(|| flood.empty_grid())
        .transpose()?;
    loop {
        if let Some(tally) = &mut task.tally {
            search
                .sweep
                .count(&search.frontier, search.depth, &mut counted, tally);
        }
        if let Some(square) = task.goal {
            let (row, col) = flood.region.local(square);
            let is_there = |&pose: &usize| bits::get(search.frontier[pose].row(row).0, col);
            if let Some(pose) = flood.rules.end_poses().find(is_there) {
                let words = search.words_to(State { square, pose })?;
                let route = words.map(|words| repeats::folded(&words));
                return Ok(Outcome::Arrived(search.depth, route));
            }
        }
        if search.depth == task.horizon || search.has_run_dry() {
            return Ok(Outcome::Exhausted);
        }
        search.advance()?;
    }
}
