//! The flood in whole rows: for riders, and for walks of an exact length.

use rustc_hash::FxHashMap;

use super::floor::Floor;
use super::plane::Plane;
use super::ride::Ride;
use super::{Flood, Outcome, Task};
use crate::budget::work;
use crate::engine::tally::Tally;
use crate::engine::{Unit, repeats};
use crate::error::{Error, Result};
use crate::math::bits::{self, BitGrid};
use crate::math::cycle;
use crate::model::route::Route;
use crate::rules::move_table::{MoveRule, Need, steps_across};
use crate::rules::position::State;

/// Which grids a move's steps and its landing must lie in, the landing pose's own aside.
struct Gates {
    pass: usize,
    land: Option<usize>,
    is_endless: bool,
}

struct Sweep<'a> {
    flood: &'a Flood<'a>,
    /// The squares open to each pose, then the grids that only gates use.
    grids: Vec<BitGrid>,
    gates: Vec<Gates>,
    next: Vec<Plane>,
    /// For rides of limited range, one step and the next.
    spare: Vec<Plane>,
    rows: usize,
    width: usize,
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
        let mut gates = Vec::new();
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
            gates.push(Gates {
                pass,
                land: (m.range.is_ride() && !m.enter.is_empty()).then(|| grid_of(m.enter.clone())),
                is_endless,
            });
        }
        let has_limited = rules
            .moves
            .iter()
            .zip(&gates)
            .any(|(m, gates)| m.range.is_ride() && !gates.is_endless);
        let planes = |count: usize| {
            (0..count)
                .map(|_| Plane::new(floor.rows, floor.words))
                .collect::<Result<Vec<_>>>()
        };
        hold_planes(flood, all.len() + 3 * rules.poses.len() + 3)?;
        Ok(Self {
            flood,
            grids: all
                .iter()
                .map(|needs| floor.grid(needs))
                .collect::<Result<_>>()?,
            gates,
            next: planes(rules.poses.len())?,
            spare: planes(if has_limited { 2 } else { 0 })?,
            rows: floor.rows,
            width: floor.words,
        })
    }

    fn seeds(&self) -> Vec<Plane> {
        let (mut planes, (row, col)) = (
            self.next.clone(),
            self.flood.region.local(self.flood.problem.start().square()),
        );
        for pose in self.flood.problem.seed_poses() {
            planes[pose].add(row, |words| {
                bits::set(words, col, true);
                col / 64..col / 64 + 1
            });
        }
        planes
    }

    /// Replaces the frontier by the open states one move on.
    fn advance(&mut self, frontier: &mut Vec<Plane>) -> Result<()> {
        for (m, gates) in self.flood.rules.moves.iter().zip(&self.gates) {
            let (from, into) = (&frontier[m.from], &mut self.next[m.to]);
            self.flood
                .budget
                .spend(work::SCAN + (from.rows.len() * (8 + self.width)) as u64)?;
            let ride = Ride {
                m,
                pass: &self.grids[gates.pass],
                land: gates.land.map(|land| &self.grids[land]),
                rows: self.rows,
            };
            match &mut self.spare[..] {
                _ if from.rows.is_empty() => {}
                _ if !m.range.is_ride() => ride.step(from, into),
                [near, far] if !gates.is_endless => {
                    ride.step(from, near);
                    for steps in 1..=m.range.steps_in_memory() {
                        near.retain(|row, words, span| ride.land(row, words, span, into));
                        if near.rows.is_empty() {
                            break;
                        }
                        self.flood
                            .budget
                            .spend((near.rows.len() * (8 + self.width)) as u64)?;
                        if steps < m.range.steps_in_memory() {
                            ride.step(near, far);
                        }
                        near.clear();
                        std::mem::swap(near, far);
                    }
                }
                _ if m.step.row == 0 => ride.along_rows(from, self.width, into),
                _ => ride.across_rows(from, self.width, into),
            }
        }
        for ((next, old), open) in self.next.iter_mut().zip(&mut *frontier).zip(&self.grids) {
            next.retain(|row, words, span| {
                words[span.clone()]
                    .iter_mut()
                    .zip(&open.row(row)[span])
                    .for_each(|(word, open)| *word &= open);
            });
            old.clear();
        }
        std::mem::swap(frontier, &mut self.next);
        Ok(())
    }

    fn count(
        &self,
        frontier: &[Plane],
        level: u64,
        counted: &mut Option<BitGrid>,
        tally: &mut Tally,
    ) {
        for pose in self.flood.end_poses() {
            each_word(&frontier[pose], |row, index, mut word| {
                if let Some(counted) = counted
                    .as_mut()
                    .map(|counted| &mut counted.row_mut(row)[index])
                {
                    word &= !*counted;
                    *counted |= word;
                }
                tally.add(level, word.count_ones().into());
                tally.mark(level, row, index * 64, word);
            });
        }
    }

    fn grid(&self) -> Result<BitGrid> {
        BitGrid::new(self.rows, self.width * 64)
    }
}

fn hold_planes(flood: &Flood, planes: usize) -> Result<()> {
    let (rows, words) = (
        flood.region.rows() as u128,
        (flood.region.cols() as u128).div_ceil(64),
    );
    let bytes = if words < u32::MAX.into() {
        planes as u128 * rows * (words + 1) * 8
    } else {
        u128::MAX
    };
    flood.budget.hold(bytes, "a search of the whole region")
}

#[inline(always)]
fn each_word(plane: &Plane, mut visit: impl FnMut(usize, usize, u64)) {
    for row in plane.rows.clone() {
        let (words, span) = plane.row(row);
        span.clone()
            .zip(&words[span])
            .for_each(|(index, &word)| visit(row, index, word));
    }
}

pub fn walk(flood: &Flood, floor: &Floor, length: u128, tally: &mut Tally) -> Result<()> {
    let mut sweep = Sweep::new(flood, floor, false)?;
    let mut done = 0;
    let ends = cycle::iterate(sweep.seeds(), length, |frontier| {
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
            .then(|| sweep.grid())
            .transpose()?,
        tally,
    );
    Ok(())
}

pub fn search(flood: &Flood, floor: &Floor, mut task: Task) -> Result<Outcome> {
    let mut sweep = Sweep::new(flood, floor, true)?;
    let mut frontier = sweep.seeds();
    let mut counted = flood
        .shares_squares(task.tally.as_deref())
        .then(|| sweep.grid())
        .transpose()?;
    let mut labels = Labels {
        is_reversible: flood.rules.is_reversible(),
        planes: Vec::new(),
    };
    for level in 0.. {
        for (plane, open) in frontier.iter().zip(&mut sweep.grids) {
            for row in plane.rows.clone() {
                let (words, span) = plane.row(row);
                open.row_mut(row)[span.clone()]
                    .iter_mut()
                    .zip(&words[span])
                    .for_each(|(open, word)| *open &= !word);
            }
        }
        if let Some(tally) = &mut task.tally {
            sweep.count(&frontier, level, &mut counted, tally);
        }
        if let Some(goal) = task.goal {
            let (row, col) = flood.region.local(goal);
            if let Some(pose) = flood
                .end_poses()
                .find(|&pose| bits::get(frontier[pose].row(row).0, col))
            {
                let steps = labels.route_to(
                    flood,
                    State { square: goal, pose },
                    if task.keeps_route { level } else { 0 },
                )?;
                return Ok(Outcome::Arrived(level, steps));
            }
        }
        if level == task.horizon || frontier.iter().all(|plane| plane.rows.is_empty()) {
            break;
        }
        if task.keeps_route {
            labels.write(&sweep, &frontier, level)?;
        }
        flood.budget.report("searching moves", level.into(), None);
        sweep.advance(&mut frontier)?;
    }
    Ok(Outcome::Exhausted)
}

/// Each state's level, one bit to a plane. Where moves can be taken back, neighbours differ by at most one
/// level, and the level modulo 3 tells them apart.
struct Labels {
    is_reversible: bool,
    planes: Vec<Vec<BitGrid>>,
}

impl Labels {
    fn label(&self, level: u64) -> u64 {
        1 + if self.is_reversible { level % 3 } else { level }
    }

    fn write(&mut self, sweep: &Sweep, frontier: &[Plane], level: u64) -> Result<()> {
        for bit in bits::ones(self.label(level)) {
            if bit == self.planes.len() {
                hold_planes(
                    sweep.flood,
                    sweep.grids.len() + (bit + 3) * frontier.len() + 3,
                )?;
                self.planes.push(
                    frontier
                        .iter()
                        .map(|_| sweep.grid())
                        .collect::<Result<_>>()?,
                );
            }
            for (plane, labels) in frontier.iter().zip(&mut self.planes[bit]) {
                each_word(plane, |row, index, word| labels.row_mut(row)[index] |= word);
            }
        }
        Ok(())
    }

    fn route_to(&self, flood: &Flood, mut state: State, levels: u64) -> Result<Route> {
        let (problem, arrivals, mut steps) = (flood.problem, flood.rules.arrivals(), Vec::new());
        let read = |state: State| {
            let (row, col) = flood.region.local(state.square);
            self.planes.iter().rev().fold(0, |label, planes| {
                label << 1 | u64::from(planes[state.pose].get(row, col))
            })
        };
        let bridges = &problem.start().memory;
        for level in (0..levels).rev() {
            let origin = |m: &MoveRule| {
                let mut square = state.square;
                for times in 1..=m.range.steps_in_memory() {
                    flood
                        .rules
                        .passage(m)
                        .all(|need| problem.game.holds(need, square, bridges))
                        .then_some(())?;
                    square =
                        Some(square - m.step).filter(|&square| flood.region.contains(square))?;
                    if read(State {
                        square,
                        pose: m.from,
                    }) == self.label(level)
                    {
                        return Some((
                            State {
                                square,
                                pose: m.from,
                            },
                            m.name(times.into()),
                        ));
                    }
                }
                None
            };
            let moves = arrivals[state.pose]
                .iter()
                .map(|&number| &flood.rules.moves[number]);
            let Some((before, step)) = moves
                .filter(|m| problem.game.may_land(m, state.square, bridges))
                .find_map(origin)
            else {
                return Err(Error::lost_route());
            };
            steps.push(step);
            state = before;
        }
        steps.reverse();
        Ok(repeats::folded(&steps))
    }
}
