//! Dijkstra's search of a window, with one byte for each state and no table of costs.
//!
//! States leave the queue in order of cost, so a state's first exit from it is at its least cost,
//! and then it is closed. Where every move into a pose has the same price, even the first offer is
//! the best, and the state is closed as it enters the queue.
//!
//! A ride costs the same however far it goes. So once a ride has crossed a square, the same ride
//! from any later state can stop there: all that lies beyond has had an offer at least as good.

use super::layout::Layout;
use super::moves::{Moves, dearest_move, has_one_price_for_each_pose};
use super::queue::Queue;
use super::terrain::{CLOSED, CODES, Code, Codes, Layers, UNLISTED};
use crate::budget::{Budget, filled, reserve, work};
use crate::error::{Error, Result, over_limit};
use crate::math::bits;
use crate::math::square::Square;
use crate::model::piece::StepLimit;
use crate::model::route::Step;
use crate::rules::move_table::{MoveRule, steps_across};
use crate::rules::problem::Problem;

const WHAT: &str = "the cheapest-first search";
/// About so many offers are gathered before they are queued.
const OFFERS_AT_ONCE: usize = 1024;
/// The queue's memory is checked after about so much work.
const WORK_BETWEEN_CHECKS: u64 = 1 << 16;
/// The work of one plain move.
const LEAP: u64 = 3;
/// One more move cannot overflow a cost up to this.
const HIGHEST_COST: u64 = 1 << 63;
/// A move's own price and its pose's are together at most 2·10^9, which is less.
const NO_PRICE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub state: u32,
    /// The state before, where routes are kept, and else the number of moves so far.
    pub trail: u32,
}

#[derive(Clone, Copy)]
struct Leap {
    jump: u32,
    price: u32,
}

#[derive(Clone, Copy, Default)]
struct Offer {
    entry: Entry,
    price: u32,
    code: Code,
}

/// A move that is followed by its coordinates.
struct Walked<'a> {
    rule: &'a MoveRule,
    /// The cells that this ride has crossed; empty if that cannot shorten it.
    crossed: Vec<u64>,
}

pub struct Search<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    pub layout: Layout,
    moves: Moves<'a>,
    codes: Vec<Code>,
    /// For each code, what a move with no price of its own costs, and what the tiles add to any other.
    tile_costs: Box<[[u64; 2]; CODES]>,
    /// By the pose that they leave.
    leaps: Vec<Vec<Leap>>,
    walked: Vec<Vec<Walked<'a>>>,
    closes_on_offer: bool,
    /// Empty unless routes are kept. A start is its own parent.
    parents: Vec<u32>,
    offers: Vec<Offer>,
    queue: Queue<Entry>,
    /// The states that were settled last, which all have `cost`.
    pub batch: Vec<Entry>,
    pub cost: u64,
    fixed_bytes: u128,
    next_check: u64,
}

impl<'a> Search<'a> {
    /// The memory of a search, its queue aside.
    pub fn bytes(problem: &Problem, layout: &Layout, keeps_routes: bool) -> u128 {
        let table = problem.table();
        let per_state = if keeps_routes { 5 } else { 1 };
        let rides = table.moves.iter().filter(|m| m.range.is_ride()).count();
        let read = Layers::rect(problem, layout.window);
        let layer = read.rows().unsigned_abs() * (read.cols().unsigned_abs() / 8 + 8);
        layout.states() as u128 * per_state
            + u128::from(layout.cells / 8) * (rides as u128 + 1)
            + layer * (table.layers.len() as u128 + 2)
    }

    /// The first batch holds the starts, which must lie in the window.
    pub fn new(
        problem: &'a Problem,
        layout: Layout,
        keeps_routes: bool,
        budget: &'a Budget,
    ) -> Result<Self> {
        let fixed_bytes = Self::bytes(problem, &layout, keeps_routes);
        budget.hold(fixed_bytes, WHAT)?;
        let layers = Layers::new(problem, layout.window, budget)?;
        let codes = Codes::new(problem, &layout, &layers, budget)?;
        let costs = |code: usize| [1, 0].map(|unpriced| codes.prices[code].unwrap_or(unpriced));
        let poses = layout.poses as usize;
        let mut search = Self {
            problem,
            budget,
            layout,
            moves: Moves {
                problem,
                layout,
                layers,
            },
            tile_costs: Box::new(std::array::from_fn(costs)),
            codes: codes.of_state,
            leaps: vec![Vec::new(); poses],
            walked: (0..poses).map(|_| Vec::new()).collect(),
            closes_on_offer: has_one_price_for_each_pose(problem),
            parents: filled(0, if keeps_routes { layout.states() } else { 0 })?,
            offers: vec![Offer::default(); OFFERS_AT_ONCE + problem.table().moves.len()],
            queue: Queue::new(dearest_move(problem)),
            batch: Vec::new(),
            cost: 0,
            fixed_bytes,
            next_check: 0,
        };
        for rule in &problem.table().moves {
            search.learn(rule)?;
        }
        search.seed()?;
        Ok(search)
    }

    fn learn(&mut self, rule: &'a MoveRule) -> Result<()> {
        let layout = &self.layout;
        if layout.is_plain(rule) {
            let (jump, price) = (layout.jump(rule), own_price(rule));
            self.leaps[rule.from].push(Leap { jump, price });
            return Ok(());
        }
        // A ride round a wrapped board skips its own square, which is settled unless the pose changes.
        let goes_all_the_way = match layout.wraps {
            [false, false] => rule.range >= steps_across(layout.window, rule.step),
            _ => rule.range == StepLimit::Endless && rule.from == rule.to,
        };
        let is_marked = rule.range.is_ride() && goes_all_the_way;
        let words = if is_marked { layout.cells / 64 + 1 } else { 0 };
        let crossed = filled(0, words as usize)?;
        self.walked[rule.from].push(Walked { rule, crossed });
        Ok(())
    }

    fn seed(&mut self) -> Result<()> {
        for seed in self.problem.seeds().filter_map(|seed| seed.whole()) {
            self.budget.spend(work::MOVE)?;
            if !self.layout.window.contains(seed.square) {
                return Err(Error::bug("a start lies outside the search"));
            }
            let place = self.layout.place_of(seed.square);
            let state = self.layout.state(place, seed.pose);
            self.codes[state as usize] = CLOSED;
            if let Some(parent) = self.parents.get_mut(state as usize) {
                *parent = state;
            }
            reserve(&mut self.batch, 1, WHAT, self.budget)?;
            self.batch.push(Entry { state, trail: 0 });
        }
        Ok(())
    }

    /// Settles the next batch, which may be empty. Gives `false` once no state is left.
    pub fn advance(&mut self) -> Result<bool> {
        let mut batch = std::mem::take(&mut self.batch);
        let mut rest = &batch[..];
        while !rest.is_empty() {
            rest = self.offer_leaps(rest)?;
        }
        if self.walked.iter().any(|moves| !moves.is_empty()) {
            batch
                .iter()
                .try_for_each(|&entry| self.offer_walked(entry))?;
        }
        let Some(cost) = self.queue.take(&mut batch) else {
            return Ok(false);
        };
        if cost > HIGHEST_COST {
            over_limit!("a least cost is past 2^63; use lower prices");
        }
        if !self.closes_on_offer {
            let codes = &mut self.codes;
            batch.retain(|entry| {
                std::mem::replace(&mut codes[entry.state as usize], CLOSED) != CLOSED
            });
        }
        if !self.parents.is_empty() {
            for entry in &batch {
                self.parents[entry.state as usize] = entry.trail;
            }
        }
        self.batch = batch;
        self.cost = cost;
        Ok(true)
    }

    #[inline(always)]
    fn trail_after(&self, entry: Entry) -> u32 {
        match self.parents.is_empty() {
            true => entry.trail + 1,
            false => entry.state,
        }
    }

    /// Queues the plain moves of the first few entries, and gives the others back. Whether a state
    /// is open is as good as random, so the loop that gathers offers does not branch on it.
    fn offer_leaps<'b>(&mut self, entries: &'b [Entry]) -> Result<&'b [Entry]> {
        let kept = if self.closes_on_offer {
            CLOSED
        } else {
            !CLOSED
        };
        let mut offers = std::mem::take(&mut self.offers);
        let mut rest = entries.iter();
        let mut count = 0;
        let mut tried = 0;
        for &entry in rest.by_ref() {
            let trail = self.trail_after(entry);
            let leaps = &self.leaps[self.layout.split(entry.state).1];
            let codes = &mut self.codes[..];
            for &Leap { jump, price } in leaps {
                let state = entry.state.wrapping_add(jump);
                let code = codes[state as usize];
                codes[state as usize] = code & kept;
                let entry = Entry { state, trail };
                offers[count] = Offer { entry, price, code };
                count += usize::from(code != CLOSED);
            }
            tried += leaps.len() + 1;
            if tried >= OFFERS_AT_ONCE {
                break;
            }
        }
        for &offer in &offers[..count] {
            self.enqueue(offer);
        }
        self.offers = offers;
        self.spend(LEAP * tried as u64)?;
        Ok(rest.as_slice())
    }

    fn offer_walked(&mut self, from: Entry) -> Result<()> {
        let (cell, pose) = self.layout.split(from.state);
        let start = self.layout.place(cell);
        let trail = self.trail_after(from);
        for number in 0..self.walked[pose].len() {
            let rule = self.walked[pose][number].rule;
            let price = own_price(rule);
            let mut place = start;
            for _ in 0..rule.range.steps_in_memory() {
                self.spend(work::ARITHMETIC)?;
                let Some(next) = self.moves.stepped(rule, start, place) else {
                    break;
                };
                place = next;
                let crossed = &mut self.walked[pose][number].crossed;
                if !crossed.is_empty() {
                    let cell = self.layout.cell(place) as usize;
                    if bits::get(crossed, cell) {
                        break;
                    }
                    bits::set(crossed, cell, true);
                }
                let state = self.layout.state(place, rule.to);
                let code = self.codes[state as usize];
                if code != CLOSED && self.moves.may_enter(rule, place) {
                    if self.closes_on_offer {
                        self.codes[state as usize] = CLOSED;
                    }
                    let entry = Entry { state, trail };
                    self.enqueue(Offer { entry, price, code });
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn enqueue(&mut self, Offer { entry, price, code }: Offer) {
        let [alone, added] = match code {
            UNLISTED => self.unlisted_costs(entry.state),
            _ => self.tile_costs[usize::from(code)],
        };
        let cost = match price {
            NO_PRICE => alone,
            _ => u64::from(price) + added,
        };
        self.queue.push(self.cost + cost, entry);
    }

    #[cold]
    fn unlisted_costs(&self, state: u32) -> [u64; 2] {
        let price = self.moves.tile_price(state);
        [1, 0].map(|unpriced| price.unwrap_or(unpriced))
    }

    #[inline]
    fn spend(&mut self, work: u64) -> Result<()> {
        self.budget.spend(work)?;
        if self.budget.spent() >= self.next_check {
            self.next_check = self.budget.spent().saturating_add(WORK_BETWEEN_CHECKS);
            self.budget
                .hold(self.fixed_bytes + self.queue.bytes(), WHAT)?;
        }
        Ok(())
    }

    /// The square of a state on the board.
    pub fn square(&self, state: u32) -> Square {
        let square = self.layout.square(self.layout.split(state).0);
        self.problem.board().wrapped(square)
    }

    /// The start and the words of the way to a settled state. Routes must have been kept.
    pub fn route_to(&self, mut state: u32) -> Result<(u32, Vec<Step>)> {
        let mut words = Vec::new();
        while self.parents[state as usize] != state {
            let parent = self.parents[state as usize];
            reserve(&mut words, 1, "the route", self.budget)?;
            words.push(self.moves.word_between(parent, state, self.budget)?);
            state = parent;
        }
        words.reverse();
        Ok((state, words))
    }
}

fn own_price(rule: &MoveRule) -> u32 {
    let price = rule.price.and_then(|price| price.try_into().ok());
    price.unwrap_or(NO_PRICE)
}
