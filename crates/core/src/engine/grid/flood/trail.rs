//! Spells out a route of leaps, from the move that found each state.

use super::{Flood, Outcome};
use crate::engine::grid::meeting::Stop;
use crate::engine::route::repeats;
use crate::error::Result;
use crate::model::route::{Part, Step};
use crate::rules::move_table::MoveTable;
use crate::rules::position::State;

/// A state on the goal, or on a border.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub state: State,
    pub depth: u64,
    /// The moves from there to the goal.
    pub left: u64,
}

impl Arrival {
    pub fn on_goal(state: State, depth: u64) -> Self {
        Self {
            state,
            depth,
            left: 0,
        }
    }
}

/// The moves of a search, and which of them found each state.
#[derive(Clone, Copy)]
pub struct Traced<'a> {
    pub rules: &'a MoveTable,
    pub last_move: &'a dyn Fn(State) -> usize,
}

impl Traced<'_> {
    /// The numbers of so many moves that lead to a state, the last first.
    #[expect(clippy::cast_possible_truncation, reason = "moves are few")]
    fn back_from(self, mut state: State, moves: u64) -> impl Iterator<Item = u32> {
        (0..moves).map(move |_| {
            let number = (self.last_move)(state);
            let m = &self.rules.moves[number];
            state = State::new(state.square - m.step, m.from);
            number as u32
        })
    }
}

impl Flood<'_> {
    /// The end of a search. `homeward` is the search from the goal, if it stopped on a border of that.
    #[expect(clippy::cast_possible_truncation, reason = "moves are few")]
    pub(super) fn outcome(
        &self,
        stop: Stop<Arrival>,
        keeps_route: bool,
        last_move: &dyn Fn(State) -> usize,
        homeward: Option<Traced>,
    ) -> Result<Outcome> {
        let Arrival { state, depth, left } = match stop {
            Stop::Exhausted => return Ok(Outcome::Exhausted),
            Stop::GaveUp => return Ok(Outcome::Thin),
            Stop::Arrived(arrival) => arrival,
        };
        if !keeps_route {
            return Ok(Outcome::Arrived(depth + left, None));
        }
        self.budget.check_room(
            u128::from(depth + left) * (4 + size_of::<Part>() as u128),
            "the route, which `no_route` leaves out,",
        )?;
        let rules = &*self.rules;
        let names: Vec<Step> = rules.moves.iter().map(|m| m.name(1)).collect();
        // Numbers are folded many times faster than the words that they stand for.
        let mut numbers = Vec::from_iter(Traced { rules, last_move }.back_from(state, depth));
        numbers.reverse();
        if let Some(homeward) = homeward {
            let forward = rules.in_reversed_order();
            let onward = homeward.back_from(state, left);
            numbers.extend(onward.map(|number| forward[number as usize] as u32));
        }
        let route = repeats::folded_by(&numbers, &|number| names[number as usize]);
        Ok(Outcome::Arrived(depth + left, Some(route)))
    }
}
