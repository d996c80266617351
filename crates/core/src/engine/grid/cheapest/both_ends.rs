//! The cheapest-first search from the start and from the goal at once. `meeting` says why it is exact.
//!
//! Often a price belongs to the state that a move enters, as a tile's or a face's does. A move taken
//! backward would pay for the state that it leaves, which is slower to search. So the homeward search
//! pays for each state that it enters too, and for the goal. Both searches have then paid for the
//! state in which they meet, and that *toll* is taken off once.
//!
//! ```text
//!              start   a   meeting   b   goal
//!   outward            2      5
//!   homeward                  5      1    3        the route costs 7 + 9 - 5
//! ```

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashMap;

use super::goals::Goals;
use super::history::{History, Queued};
use super::layout::WindowLayout;
use super::moves::price_of_each_pose;
use super::prices::read_from_board;
use super::search::WindowSearch;
use crate::budget::{Budget, reserve};
use crate::engine::grid::lane::Lane;
use crate::engine::grid::meeting::{Advanced, Border, Pairing, Side, Stop, meet};
use crate::engine::outcome::Solved;
use crate::engine::route::repeats;
use crate::engine::{NoRoute, Solution};
use crate::error::Result;
use crate::math::square::Square;
use crate::model::goal::Goal;
use crate::rules::features::Features;
use crate::rules::move_table::sum_of_prices;
use crate::rules::problem::Problem;

/// A state takes about so many times as long here as in the flood.
const SLOWER_THAN_FLOOD: u128 = 8;
/// For the history and the queue. It is reckoned with no route too, so that the moves are the same.
const BYTES_PER_STATE: u128 = 12;

/// A question whose routes all lie in one window.
#[derive(Clone, Copy)]
pub struct Trip<'a> {
    pub problem: &'a Problem,
    pub layout: WindowLayout,
    pub goal: Square,
    pub keeps_route: bool,
}

/// A queued state of the homeward search, with its cost there.
type Entry = (u64, Queued);

#[derive(Clone, Copy)]
struct Arrival {
    cost: u128,
    last: Queued,
    /// The same state in the homeward search, unless the outward one came all the way.
    onward: Option<Queued>,
}

/// What both searches pay for a state.
struct Tolls<'a> {
    problem: &'a Problem,
    layout: WindowLayout,
    /// `None` if prices belong to moves, so that there are no tolls.
    pose_prices: Option<Vec<Option<u64>>>,
}

impl Tolls<'_> {
    fn of(&self, state: u32) -> u64 {
        let Some(prices) = &self.pose_prices else {
            return 0;
        };
        let tiles = read_from_board(self.problem, &self.layout, state);
        sum_of_prices([prices[self.layout.split(state).1], tiles]).unwrap_or(1)
    }
}

impl<'a> Trip<'a> {
    /// `None` if one search must do.
    pub fn solve(self, pairing: Pairing, budget: &Budget) -> Result<Option<Solved>> {
        let Self {
            problem, layout, ..
        } = self;
        let is_large = layout.states() as u128 * SLOWER_THAN_FLOOD >= pairing.least_states;
        if !is_large || !layout.window.contains(self.goal) {
            return Ok(None);
        }
        let tolls = Tolls {
            problem,
            layout,
            pose_prices: price_of_each_pose(problem),
        };
        let mut reversed = problem.table().reversed();
        match &tolls.pose_prices {
            Some(prices) => reversed
                .moves
                .iter_mut()
                .for_each(|m| m.price = prices[m.to]),
            None if problem.game.has_any(Features::TILE_PRICES) => return Ok(None),
            None => {}
        }
        match problem.homeward(self.goal, reversed) {
            Some(homeward) => self.side_by_side(&homeward, &tolls, pairing, budget),
            None => Ok(None),
        }
    }

    fn side_by_side(
        self,
        homeward: &Problem,
        tolls: &Tolls,
        pairing: Pairing,
        budget: &Budget,
    ) -> Result<Option<Solved>> {
        let back = Trip {
            problem: homeward,
            goal: self.problem.start().square(),
            ..self
        };
        let from_start = || self.begin(tolls, budget);
        let bytes = WindowSearch::bytes(self.problem, &self.layout)
            + BYTES_PER_STATE * self.layout.states() as u128;
        let met = meet(pairing, bytes, budget, from_start, |budget, outlet| {
            let mut side = back.begin(tolls, budget)?;
            if tolls.pose_prices.is_some() {
                side.search.charge_starts(|state| tolls.of(state));
            }
            outlet.feed(&mut side, budget);
            Ok(side.search.history)
        })?;
        let Some(mut met) = met else {
            return Ok(None);
        };
        let Stop::Arrived(arrival) = met.stop else {
            return Ok(Some(Err(NoRoute::Exhausted)));
        };
        let onward = arrival.onward.map(|entry| Ok((entry, met.take_trail()?)));
        let onward = onward.transpose()?;
        let solution = self.solution(&met.outward.search, arrival, onward, budget)?;
        Ok(Some(Ok(solution)))
    }

    fn begin(self, tolls: &'a Tolls, budget: &'a Budget) -> Result<PricedSide<'a>> {
        let Self {
            problem, layout, ..
        } = self;
        Ok(PricedSide {
            search: WindowSearch::new(problem, layout, &Lane::default(), self.keeps_route, budget)?,
            goals: Goals::new(problem, &layout, &Goal::Square(self.goal), budget)?,
            tolls,
        })
    }

    fn solution(
        self,
        outward: &WindowSearch,
        Arrival { cost, last, .. }: Arrival,
        onward: Option<(Queued, History)>,
        budget: &Budget,
    ) -> Result<Solution> {
        let (mut moves, mut route) = (u128::from(outward.moves_to(last)), None);
        if self.keeps_route {
            let (_, mut words) = outward.route_to(last)?;
            if let Some((entry, history)) = onward {
                let mut at = entry.state;
                for next in history.states_back_from(entry)? {
                    reserve(&mut words, 1, "the route", budget)?;
                    words.push(outward.moves.word_between(at, next, budget)?);
                    at = next;
                }
            }
            moves = words.len() as u128;
            route = Some(repeats::folded(&words));
        } else if let Some((entry, _)) = onward {
            moves += u128::from(History::moves_to_queued(entry));
        }
        Ok(Solution {
            cost,
            moves,
            route,
            ends: None,
        })
    }
}

struct PricedSide<'a> {
    search: WindowSearch<'a>,
    goals: Goals<'a>,
    tolls: &'a Tolls<'a>,
}

impl PricedSide<'_> {
    fn arrival(&self) -> Option<Stop<Arrival>> {
        Some(Stop::Arrived(Arrival {
            cost: self.search.cost.into(),
            last: self.goals.first_among(&self.search.batch)?,
            onward: None,
        }))
    }
}

impl Side for PricedSide<'_> {
    type Entry = Entry;
    type Arrival = Arrival;

    fn advance(&mut self) -> Advanced<Arrival> {
        Ok(match self.arrival() {
            Some(stop) => Break(stop),
            None if self.search.advance()? => Continue(()),
            None => Break(Stop::Exhausted),
        })
    }

    fn border(&mut self) -> Advanced<Arrival, Border<Entry>> {
        let advanced = self.advance()?;
        if let Some(stop) = advanced.break_value().or_else(|| self.arrival()) {
            return Ok(Break(stop));
        }
        let least_cost = self.search.cost;
        // A loop of `next` would be far slower over these nested lists.
        let mut entries = Vec::new();
        self.search.queued()?.for_each(|entry| entries.push(entry));
        Ok(Continue(Border {
            entries,
            least_cost,
        }))
    }

    fn has_touched(&self, (_, entry): &Entry) -> bool {
        !self.search.is_open(entry.state)
    }

    fn finish_at(&mut self, border: &Border<Entry>) -> Result<Stop<Arrival>> {
        let mut goals = FxHashMap::default();
        for &(cost, entry) in &border.entries {
            // Where prices belong to moves, a state may be queued more than once.
            let known = goals.entry(entry.state).or_insert((cost, entry));
            if cost < known.0 {
                *known = (cost, entry);
            }
        }
        let tolls = self.tolls;
        let improve = |best: &mut Option<Arrival>, so_far: u64, last: Queued| {
            let Some(&(left, onward)) = goals.get(&last.state) else {
                return;
            };
            let cost = u128::from(so_far) + u128::from(left - tolls.of(last.state));
            if best.is_none_or(|best| cost < best.cost) {
                let onward = Some(onward);
                *best = Some(Arrival { cost, last, onward });
            }
        };
        // A route through a state that has had no offer costs at least this, its toll included.
        let bound = |so_far: u64| u128::from(so_far) + u128::from(border.least_cost);
        let (search, mut best) = (&mut self.search, None);
        while best.is_none_or(|best: Arrival| best.cost > bound(search.cost)) && search.advance()? {
            for &last in &search.batch {
                improve(&mut best, search.cost, last);
            }
        }
        // One that has had its offer has paid its toll, and may still be better.
        let settled = best.map(|best| best.cost);
        let queued = search.queued()?;
        queued.for_each(|(so_far, last)| improve(&mut best, so_far, last));
        if let Some(best) = best.as_mut().filter(|best| Some(best.cost) != settled) {
            search
                .history
                .record(std::slice::from_mut(&mut best.last))?;
        }
        Ok(best.map_or(Stop::Exhausted, Stop::Arrived))
    }
}
