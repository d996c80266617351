//! Sweeps from the start and from the goal in turn, for a rider that can take every move back.
//!
//! A shortest route of `a + b` moves has a square that is `a` moves from the start and `b` from the
//! goal. Each turn adds one to that sum, so the frontiers first meet at the fewest moves.

use std::borrow::Cow;

use super::floor::Floor;
use super::sweep::SweepSearch;
use super::{Flood, Outcome, Task};
use crate::engine::route::repeats;
use crate::error::Result;
use crate::math::square::Square;
use crate::model::route::Step;
use crate::rules::position::State;

/// Two searches take at most so many times the memory that is reckoned for one.
const MEMORY_FACTOR: u128 = 4;

pub fn suits(flood: &Flood, goal: Square) -> bool {
    let rules = &*flood.rules;
    let start = flood.problem.start();
    let bears = |&need| flood.problem.game.holds(need, goal, &start.memory);
    matches!(&rules.poses[..], [pose] if pose.ends && pose.rest.iter().all(bears))
        && rules.is_reversible()
        && rules.moves.iter().all(|m| m.roll.is_none())
        && flood.budget.fits(MEMORY_FACTOR * flood.bytes())
}

pub fn search(flood: &Flood, floor: &Floor, goal: Square, task: &Task) -> Result<Outcome> {
    let from_goal = Flood {
        problem: &flood.problem.starting_on(goal),
        rules: Cow::Borrowed(&flood.rules),
        ..*flood
    };
    let mut outward = SweepSearch::new(flood, floor, task.keeps_route)?;
    let mut homeward = SweepSearch::new(&from_goal, floor, task.keeps_route)?;
    loop {
        let moves = outward.depth + homeward.depth;
        if let Some((row, col)) = outward.frontier[0].first_shared(&homeward.frontier[0]) {
            let square = flood.region.min + Square::new(row as i128, col as i128);
            let middle = State { square, pose: 0 };
            let halves = outward.words_to(middle)?.zip(homeward.words_to(middle)?);
            let route = halves.map(|(mut words, back)| {
                words.extend(back.into_iter().rev().map(taken_back));
                repeats::folded(&words)
            });
            return Ok(Outcome::Arrived(moves, route));
        }
        if moves == task.horizon || outward.has_run_dry() || homeward.has_run_dry() {
            return Ok(Outcome::Exhausted);
        }
        match outward.depth <= homeward.depth {
            true => outward.advance()?,
            false => homeward.advance()?,
        }
    }
}

/// The piece has one pose and no roll, so a word is no more than its offset.
fn taken_back(word: Step) -> Step {
    Step::naming(None, -word.shift())
}
