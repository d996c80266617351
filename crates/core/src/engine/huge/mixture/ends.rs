//! Settles the first and the last moves one by one, where edges or obstacles hem them in.
//!
//! A *gap* is what is left of a route once some moves at each end are chosen. Their cost, plus that
//! of the cheapest mixture across the gap, is a lower bound. The gap with the least bound goes
//! first. If its mixture has a legal order, that completes a cheapest route. If not, the gap gives
//! way to one for each legal move at one of its ends.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::cheapest::{Mixer, Mixture};
use super::order;
use crate::budget::Budget;
use crate::engine::outcome::Solution;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::route::{Part, Route, Step};
use crate::rules::move_table::MoveRule;
use crate::rules::problem::Problem;

const BYTES_PER_GAP: u128 = 4096;

#[derive(Clone, Default)]
struct Gap {
    from: Square,
    to: Square,
    /// The moves from the start to `from`.
    head: Vec<Step>,
    /// The moves from `to` to the goal.
    tail: Vec<Step>,
    /// The cost of both.
    cost: u128,
}

impl Gap {
    fn after(&self, m: &MoveRule) -> Self {
        Self {
            from: self.from + m.step,
            head: [&self.head[..], &[m.name(1)]].concat(),
            cost: self.cost + u128::from(m.cost()),
            ..self.clone()
        }
    }

    fn before(&self, m: &MoveRule) -> Self {
        Self {
            to: self.to - Square::from(m.step),
            tail: [&[m.name(1)], &self.tail[..]].concat(),
            cost: self.cost + u128::from(m.cost()),
            ..self.clone()
        }
    }

    fn closed_by(self, mixture: &Mixture, middle: Route) -> Solution {
        let chosen = (self.head.len() + self.tail.len()) as u128;
        let head = self.head.into_iter().map(Part::Step);
        let tail = self.tail.into_iter().map(Part::Step);
        Solution {
            cost: self.cost + mixture.cost,
            moves: chosen + mixture.counts.iter().sum::<u128>(),
            route: Some(Route(head.chain(middle.0).chain(tail).collect())),
            ends: None,
        }
    }
}

/// `None` if there is no route.
pub fn best_route(problem: &Problem, goal: Square, budget: &Budget) -> Result<Option<Solution>> {
    let mut mixer = Mixer::new(problem.table(), budget)?;
    let mut fresh = vec![Gap {
        from: problem.start().square(),
        to: goal,
        ..Gap::default()
    }];
    // Among equal bounds the newest goes first, since it has come furthest into the open.
    let mut waiting = BTreeMap::new();
    let mut number = 0;
    let mut tried = FxHashSet::default();
    let mut held = budget.holder("the mixtures of leaps");
    loop {
        for gap in fresh.drain(..) {
            number += 1;
            held.resize(number * BYTES_PER_GAP)?;
            if let Some(mixture) = mixer.cheapest(gap.to - gap.from, budget)? {
                waiting.insert((gap.cost + mixture.cost, Reverse(number)), (gap, mixture));
            }
        }
        let Some((_, (gap, mixture))) = waiting.pop_first() else {
            return Ok(None);
        };
        if !tried.insert((gap.from, gap.to)) {
            continue;
        }
        if let Some(middle) = order::legal_route(problem, gap.from, &mixture.counts, budget)? {
            return Ok(Some(gap.closed_by(&mixture, middle)));
        }
        fresh = narrower(problem, &gap, budget)?;
    }
}

/// A gap for each legal move at the end that has fewer. If they tie, the ends take turns.
fn narrower(problem: &Problem, gap: &Gap, budget: &Budget) -> Result<Vec<Gap>> {
    let is_legal = |from: Square, m: &MoveRule| -> Result<bool> {
        let mut rest = problem.table().poses[m.from].rest.iter();
        let stands = rest.all(|need| problem.board().kind(from + need.at).is_some());
        let memory = &problem.start().memory;
        Ok(stands && problem.game.free_steps(from, m, 1, memory, budget)? == 1)
    };
    let mut onward = Vec::new();
    let mut backward = Vec::new();
    for m in &problem.table().moves {
        if is_legal(gap.from, m)? {
            onward.push(gap.after(m));
        }
        if is_legal(gap.to - Square::from(m.step), m)? {
            backward.push(gap.before(m));
        }
    }
    let goes_onward = (onward.len(), gap.head.len()) <= (backward.len(), gap.tail.len());
    Ok(if goes_onward { onward } else { backward })
}
