//! Counts a rider's routes by length. A running sum along each ray makes a ride cost no more than a leap.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use num_traits::Zero;

use super::effort::{self, Weight};
use super::pruner::Pruner;
use super::region;
use crate::budget::{Budget, filled, work};
use crate::error::Result;
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};
use crate::rules::move_table::MoveRule;

/// The work of one move on one square.
const CELL_WORK: u128 = 4;

/// What a move may do on a square.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Barred,
    Passes,
    Lands,
}

/// The routes that are riding over a square, and the most steps that any of them has taken.
type Riding<V> = (V, u64);

pub struct Rays<'a> {
    pruner: &'a Pruner<'a>,
    /// The most moves.
    most: u128,
    window: Rect,
}

impl<'a> Rays<'a> {
    /// `None` where the method does not apply.
    pub fn new(pruner: &'a Pruner<'a>, most: u128) -> Option<Self> {
        let problem = pruner.problem;
        let window = problem
            .window(most)
            .intersection(region::toward(problem, pruner.goal))
            .union(Rect::at(problem.start().square()));
        (window.is_finite() && !problem.game.has_overlaps()).then_some(Self {
            pruner,
            most,
            window,
        })
    }

    pub fn states(&self) -> u128 {
        self.window
            .area()
            .saturating_mul(self.pruner.problem.table().poses.len() as u128)
    }

    fn move_work(&self) -> u128 {
        self.window
            .area()
            .saturating_mul(CELL_WORK * self.pruner.problem.table().moves.len() as u128 + 1)
    }

    /// With numbers of one word.
    pub fn work(&self) -> u128 {
        self.move_work().saturating_mul(self.most + 4)
    }

    /// The routes of each of some lengths, which must not fall.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the region is in memory, and bounds the steps"
    )]
    pub fn by_length<R: Ring>(
        &self,
        ring: &R,
        lengths: &[u128],
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let (problem, window) = (self.pruner.problem, self.window);
        let (rules, area) = (problem.table(), window.area());
        effort::check_work(self.work(), budget)?;
        let bytes = 3 * self.states() * size_of::<R::Value>() as u128
            + area * (rules.moves.len() as u128 + 8);
        let _held = budget.hold(bytes, "a count for every square")?;
        let needs = |m: &'a MoveRule| (m.to, &m.legs, &m.enter);
        let mut access = BTreeMap::new();
        for m in &rules.moves {
            if let Entry::Vacant(entry) = access.entry(needs(m)) {
                entry.insert(self.access(m, budget)?);
            }
        }
        let mut riding = filled(Riding::default(), area as usize)?;
        let blank = || {
            rules
                .poses
                .iter()
                .map(|_| filled(R::Value::zero(), area as usize))
                .collect::<Result<Vec<_>>>()
        };
        let (mut counts, mut done, mut routes) = (blank()?, 0, Vec::new());
        problem
            .seed_poses()
            .for_each(|pose| counts[pose][window.index(problem.start().square())] = ring.one());
        for &length in lengths {
            while done < length {
                let weight = Weight::of(ring, counts.iter().map(Vec::as_slice));
                weight.check_growth(3, (self.most - done) * self.move_work(), budget)?;
                budget.report("counting move by move", done, Some(self.most));
                let mut further = blank()?;
                for m in &rules.moves {
                    riding.fill(Riding::default());
                    self.ride(
                        ring,
                        m,
                        &access[&needs(m)],
                        &counts[m.from],
                        &mut riding,
                        &mut further[m.to],
                    );
                    budget.spend((area * CELL_WORK) as u64 * weight.addition())?;
                }
                (counts, done) = (further, done + 1);
            }
            let ends = rules.end_poses().map(|pose| &counts[pose]);
            routes.push(match self.pruner.goal {
                None => ring.sum(ends.flatten()),
                Some(goal) => ring.sum(
                    ends.filter(|_| window.contains(goal))
                        .map(|counts| &counts[window.index(goal)]),
                ),
            });
        }
        Ok(routes)
    }

    fn access(&self, m: &MoveRule, budget: &Budget) -> Result<Vec<Access>> {
        let problem = self.pruner.problem;
        let (mut access, bridges) = (
            filled(Access::Barred, self.window.area() as usize)?,
            &problem.start().memory,
        );
        for (cell, square) in access.iter_mut().zip(self.window.squares()) {
            budget.spend(work::SCAN)?;
            if problem.game.may_land(m, square, bridges) {
                *cell = Access::Lands;
            } else if problem
                .table()
                .passage(m)
                .all(|need| problem.game.holds(need, square, bridges))
            {
                *cell = Access::Passes;
            }
        }
        Ok(access)
    }

    /// Adds the routes that end with this move. Squares are taken in the order in which its rays meet them.
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the region is in memory, and bounds the steps"
    )]
    fn ride<R: Ring>(
        &self,
        ring: &R,
        m: &MoveRule,
        access: &[Access],
        from: &[R::Value],
        riding: &mut [Riding<R::Value>],
        to: &mut [R::Value],
    ) {
        let step = Square::from(m.step);
        let landings = self.window.intersection(self.window.shifted(step));
        if landings.is_empty() {
            return;
        }
        let (first, stride) = (
            self.window.index(landings.min),
            (step.row * self.window.cols() + step.col) as isize,
        );
        let ordered = |count: i128| {
            (0..count as usize).map(move |n| {
                if stride > 0 {
                    n
                } else {
                    count as usize - 1 - n
                }
            })
        };
        for row in ordered(landings.rows()).map(|row| first + row * self.window.cols() as usize) {
            for cell in ordered(landings.cols())
                .map(|col| row + col)
                .filter(|&cell| access[cell] != Access::Barred)
            {
                let behind = |steps: u64| cell.wrapping_add_signed(-stride * steps as isize);
                let (mut sum, steps) = std::mem::take(&mut riding[behind(1)]);
                ring.add(&mut sum, &from[behind(1)]);
                if steps == m.range.steps_in_memory() {
                    ring.add(&mut sum, &ring.negated(from[behind(steps + 1)].clone()));
                }
                if access[cell] == Access::Lands {
                    ring.add(&mut to[cell], &sum);
                }
                riding[cell] = (sum, m.range.steps_in_memory().min(steps + 1));
            }
        }
    }
}
