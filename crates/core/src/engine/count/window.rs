//! Counts routes by length on a large board: the counts of a whole window, move after move, a row at a time.

use std::ops::Range;

use num_integer::Integer;

use super::effort::{self, Weight};
use super::frame::{Fence, Frame, WHOLE_LINE, fenced};
use super::pruner::Pruner;
use super::stencil::{Feed, Line, Stencil, VECTOR_GAIN, Wiring};
use crate::budget::Budget;
use crate::engine::periodic::pace::{Pace, STEEPEST};
use crate::error::Result;
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};

/// The work spent on finding the fastest cycles of poses.
const CYCLES_EFFORT: u64 = 50_000_000;

pub struct WindowCount<'a> {
    pruner: &'a Pruner<'a>,
    /// The most moves.
    most: u128,
    wiring: Wiring,
    frame: Frame,
    paces: Vec<Pace>,
}

impl<'a> WindowCount<'a> {
    /// `None` where the method does not apply.
    pub fn new(pruner: &'a Pruner<'a>, most: u128) -> Option<Self> {
        let problem = pruner.problem;
        let wiring = Wiring::new(problem, Rect::PLANE).filter(|_| !problem.table().has_rides())?;
        let (window, mut axes) = (problem.window(most), [Square::new(1, 0), Square::new(0, 1)]);
        if window.rows() > window.cols() {
            axes.reverse();
        }
        Some(Self {
            pruner,
            most,
            wiring,
            frame: Frame::new(problem.start().square(), axes, &problem.table().steps()),
            paces: pruner.paces.clone(),
        })
    }

    /// The same counts with less work, where the moves barely suffice to reach a goal. The routes
    /// then keep to a thin band behind the fastest front, and the lines are laid along it.
    pub fn narrowed(mut self, budget: &Budget) -> Result<Self> {
        if self.pruner.goal.is_none() {
            return Ok(self);
        }
        let problem = self.pruner.problem;
        let of_cycles = || Pace::of_cycles(problem.table(), budget);
        let of_cycles = budget.attempt(CYCLES_EFFORT, of_cycles)?;
        self.paces.extend(of_cycles.unwrap_or_default());
        let steps = problem.table().steps();
        let directions = self.paces.iter().map(|pace| pace.direction);
        for across in Vec::from_iter(directions.filter(|direction| direction.size() <= STEEPEST)) {
            let bezout = across.row.extended_gcd(&across.col);
            let along = Square::new(-bezout.y, bezout.x);
            let work = self.move_work();
            let frame = Frame::new(problem.start().square(), [across, along], &steps);
            let former = std::mem::replace(&mut self.frame, frame);
            if self.move_work() >= work {
                self.frame = former;
            }
        }
        Ok(self)
    }

    /// Where a route can be after `done` moves: its tiers, and fences for their lines.
    fn reach(&self, done: u128) -> (Range<i128>, Vec<Fence>) {
        let (problem, frame) = (self.pruner.problem, &self.frame);
        let mut fences: Vec<Fence> = frame.fences(problem.board().area()).collect();
        for pace in &self.paces {
            fences.push(frame.fence(pace.direction, pace.furthest(done)));
            if let Some(way) = self.pruner.goal.map(|goal| goal - problem.start().square()) {
                let behind = pace.furthest(self.most - done) - pace.direction.dot(way);
                fences.push(frame.fence(-pace.direction, behind));
            }
        }
        let across: Vec<Fence> = fences
            .iter()
            .map(Fence::transposed)
            .filter(Fence::is_straight)
            .collect();
        (fenced(&across, 0, WHOLE_LINE), fences)
    }

    /// About the number of counts held at a time.
    pub fn states(&self) -> u128 {
        let squares = |part: u128| {
            let (tiers, fences) = self.reach(self.most * (2 * part + 1) / 8);
            let width = |part: i128| {
                let places = fenced(
                    &fences,
                    tiers.start + (tiers.end - tiers.start) * (2 * part + 1) / 8,
                    WHOLE_LINE,
                );
                (places.end - places.start) as u128
            };
            ((tiers.end - tiers.start) as u128)
                .saturating_mul((0..4).map(width).sum::<u128>() / 4 + 1)
                / 4
        };
        (0..4)
            .map(squares)
            .fold(0, u128::saturating_add)
            .saturating_mul(self.wiring.nodes as u128)
    }

    /// With numbers of one word.
    pub fn work(&self) -> u128 {
        self.most.saturating_mul(self.move_work())
    }

    fn move_work(&self) -> u128 {
        let (nodes, tiers) = (self.wiring.nodes as u128, self.reach(self.most / 2).0);
        let per_link = (self.states() / nodes / VECTOR_GAIN)
            .saturating_add(40 * (tiers.end - tiers.start + 1) as u128);
        per_link.saturating_mul(self.wiring.links() + nodes)
    }

    /// The routes of each of some lengths, which must not fall.
    pub fn by_length<R: Ring>(
        &self,
        ring: &R,
        lengths: &[u128],
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        self.read(
            ring,
            lengths.iter().map(|&length| (length, self.pruner.goal)),
            budget,
        )
    }

    /// The routes of each length, which must not fall, to the goal beside it. The pruner must not cut any off.
    #[expect(clippy::cast_possible_truncation, reason = "the window is in memory")]
    pub fn read<R: Ring>(
        &self,
        ring: &R,
        readings: impl Iterator<Item = (u128, Option<Square>)>,
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let (problem, nodes, move_work) =
            (self.pruner.problem, self.wiring.nodes, self.move_work());
        effort::check_work(self.work(), budget)?;
        let stencil = Stencil::new(
            problem,
            &self.wiring,
            self.frame,
            problem.window(self.most),
            budget,
        )?;
        let blank = vec![Line::default(); nodes + 1];
        let (mut rows, mut older, mut top, mut done) = (vec![blank.clone()], Vec::new(), 0, 0);
        problem
            .seed_poses()
            .for_each(|pose| rows[0][pose].cells.push(ring.one()));
        let mut routes = Vec::new();
        for (length, goal) in readings {
            while done < length {
                let weight = Weight::of(ring, rows.iter().flatten().map(|line| &line.cells[..]));
                weight.check(3, (self.most - done) * move_work * VECTOR_GAIN, budget)?;
                budget.report("counting move by move", done, Some(self.most));
                done += 1;
                let (tiers, fences) = self.reach(done);
                std::mem::swap(&mut rows, &mut older);
                rows.resize((tiers.end - tiers.start) as usize, blank.clone());
                for (tier, lines) in tiers.clone().zip(&mut rows) {
                    let places = fenced(&fences, tier, WHOLE_LINE);
                    budget.spend(
                        self.wiring.links() as u64
                            * (40 + (places.end - places.start) as u64 * weight.addition()),
                    )?;
                    let source = |link: &Feed| {
                        older
                            .get(usize::try_from(tier - link.tiers - top).ok()?)?
                            .get(link.from)
                    };
                    stencil.fill(ring, (tier, places), lines, source);
                }
                top = tiers.start;
            }
            routes.push(self.ended(ring, &rows, top, goal));
        }
        Ok(routes)
    }

    fn ended<R: Ring>(
        &self,
        ring: &R,
        rows: &[Vec<Line<R::Value>>],
        top: i128,
        goal: Option<Square>,
    ) -> R::Value {
        let ends = || self.pruner.problem.table().end_poses();
        let Some(goal) = goal else {
            return ring.sum(
                rows.iter()
                    .flat_map(|lines| ends().flat_map(|pose| &lines[pose].cells)),
            );
        };
        let count = |pose: usize| {
            let [tier, place] = self.frame.locate(goal)?;
            rows.get(usize::try_from(tier - top).ok()?)?[pose].get(place)
        };
        ring.sum(ends().filter_map(count))
    }
}
