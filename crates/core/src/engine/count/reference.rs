//! The slow, obvious count that every other method is checked against.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Routes;
use crate::budget::{Budget, work};
use crate::engine::reference::{Position, Reference};
use crate::error::{Result, refuse};
use crate::math::square::Square;
use crate::model::goal::Goal;
use crate::rules::problem::Problem;

const WHAT: &str = "the reference count";

/// With no goal, routes may end anywhere.
pub fn routes(
    problem: &Problem,
    goal: Option<Square>,
    routes: Routes,
    budget: &Budget,
) -> Result<BigUint> {
    let goal = goal.map_or(Goal::Anywhere, Goal::Square);
    routes_to(&Reference::new(problem, budget)?, &goal, routes, budget)
}

pub fn routes_to(
    reference: &Reference,
    goal: &Goal,
    routes: Routes,
    budget: &Budget,
) -> Result<BigUint> {
    let reference = &Reference {
        referee: reference.referee.toward(goal),
        starts: reference.starts.clone(),
    };
    match routes {
        Routes::Length(length) => walks(reference, goal, length, budget),
        _ => CountedMoves::new(reference, goal, routes, budget)?.paths(budget),
    }
}

/// Keeps the number of routes to each state, move after move.
fn walks(reference: &Reference, goal: &Goal, length: u128, budget: &Budget) -> Result<BigUint> {
    let starts = reference.starts.iter().map(Position::state);
    let mut counts: FxHashMap<Position, BigUint> = starts.map(|at| (at, 1_u8.into())).collect();
    for _ in 0..length {
        for (from, count) in std::mem::take(&mut counts) {
            for exit in reference.referee.exits(&from)? {
                *counts.entry(exit.to.state()).or_default() += &count;
                budget.spend(work::ALLOCATION + count.bits() / 64)?;
            }
            let bytes = 2 * from.bytes() + u128::from(count.bits()) / 2;
            budget.check_room(bytes * counts.len() as u128, WHAT)?;
        }
        if counts.is_empty() {
            break;
        }
    }
    counts.retain(|at, _| reference.referee.arrives(at, goal));
    Ok(counts.into_values().sum())
}

/// Numbered states, with the moves that a counted route may make.
struct CountedMoves {
    /// For each state, those from which such a move leads to it.
    sources: Vec<Vec<usize>>,
    starts: Vec<usize>,
    ends: Vec<usize>,
}

impl CountedMoves {
    fn new(reference: &Reference, goal: &Goal, routes: Routes, budget: &Budget) -> Result<Self> {
        let is_shortest = routes == Routes::Shortest;
        let visits = reference.visits(u128::MAX, is_shortest.then_some(goal))?;
        let states = visits.iter().map(|visit| visit.position.state());
        let numbers: FxHashMap<Position, usize> = states.zip(0..).collect();
        let mut sources = vec![Vec::new(); visits.len()];
        let mut moves = 0;
        for (from, visit) in visits.iter().enumerate() {
            for exit in reference.referee.exits(&visit.position)? {
                let Some(&to) = numbers.get(&exit.to.state()) else {
                    continue;
                };
                if !is_shortest || visit.cost + exit.cost == visits[to].cost {
                    sources[to].push(from);
                    moves += 1;
                }
            }
            budget.check_room(2 * moves * size_of::<usize>() as u128, WHAT)?;
        }
        let arrives = |&at: &usize| reference.referee.arrives(&visits[at].position, goal);
        let starts = reference.starts.iter();
        Ok(Self {
            sources,
            starts: starts.map(|start| numbers[&start.state()]).collect(),
            ends: (0..visits.len()).filter(arrives).collect(),
        })
    }

    /// Counts backward from the ends. A state is taken once all that it leads to are done, so
    /// any that remain lie on a cycle, or before one.
    fn paths(&self, budget: &Budget) -> Result<BigUint> {
        let mut waiting = self.useful_moves();
        let mut counts = vec![BigUint::ZERO; self.sources.len()];
        for &end in &self.ends {
            counts[end] = 1_u8.into();
        }
        let mut ready = self.ends.clone();
        ready.retain(|&end| waiting[end] == 0);
        let mut bytes = 0;
        while let Some(to) = ready.pop() {
            let count = counts[to].clone();
            bytes += u128::from(count.bits()) / 4;
            budget.check_room(bytes, WHAT)?;
            for &from in &self.sources[to] {
                budget.spend(work::SCAN + count.bits() / 64)?;
                counts[from] += &count;
                waiting[from] -= 1;
                if waiting[from] == 0 {
                    ready.push(from);
                }
            }
        }
        if waiting.iter().any(|&moves| moves > 0) {
            refuse!(
                Infinite,
                "there are infinitely many such routes, since one can go round a cycle; \
                 give `length`"
            );
        }
        Ok(self.starts.iter().map(|&start| &counts[start]).sum())
    }

    /// For each state, how many of its moves lead on to an end.
    fn useful_moves(&self) -> Vec<usize> {
        let mut useful = vec![0; self.sources.len()];
        let mut is_found = vec![false; self.sources.len()];
        let mut found = self.ends.clone();
        while let Some(to) = found.pop() {
            if !std::mem::replace(&mut is_found[to], true) {
                for &from in &self.sources[to] {
                    useful[from] += 1;
                    found.push(from);
                }
            }
        }
        useful
    }
}
