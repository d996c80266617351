//! Dijkstra's search of a window, with one bit for each state and no table of costs.
//!
//! States leave the queue in order of cost, so a state's first exit from it is at its least cost,
//! and then it is closed. Where every move into a pose has the same price, even the first offer is
//! the best, and the state is closed as it enters the queue.
//!
//! A ride costs the same however far it goes. So once a ride has crossed a square, the same ride
//! from any later state can stop there: all that lies beyond has had an offer at least as good.

use super::layout::Layout;
use super::moves::{self, Moves};
use super::prices::TilePrices;
use crate::engine::paths::buckets::Buckets;

use super::terrain::{Layers, resting_states};
use crate::budget::{Budget, Held, filled, make_room, reserve, work};
use crate::error::{Error, Result, over_limit};
use crate::math::bits;
use crate::math::square::Square;
use crate::model::piece::StepLimit;
use crate::model::route::Step;
use crate::rules::move_table::{MoveRule, steps_across};
use crate::rules::problem::Problem;

const WHAT: &str = "the cheapest-first search";
/// So many states are expanded between two reports to the budget.
const STATES_AT_ONCE: usize = 256;
/// The queue's memory is checked after about so much work.
const WORK_BETWEEN_CHECKS: u64 = 1 << 16;
/// The work of one plain move.
const LEAP: u64 = 3;
/// One more move cannot overflow a cost up to this.
const HIGHEST_COST: u64 = 1 << 63;
/// No state has this number, since there are fewer than 2^32.
const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub state: u32,
    /// Where routes are kept, a place in the history: in the queue that of the state before, and
    /// in a batch its own. Else it counts the moves, in a batch with the one to come.
    trail: u32,
}

/// A move that is one addition to the number of a state.
#[derive(Clone, Copy)]
struct Leap {
    jump: u32,
    /// What it costs where no tile has a price.
    cost: u64,
    /// What it adds to the prices of tiles.
    price: u64,
}

/// A move that is followed by its coordinates.
struct Walked<'a> {
    rule: &'a MoveRule,
    /// The cells that this ride has crossed; empty if that cannot shorten it.
    crossed: Vec<u64>,
}

pub struct Search<'a> {
    budget: &'a Budget,
    pub layout: Layout,
    moves: Moves<'a>,
    /// The states in which a move may still end.
    open: Vec<u64>,
    closes_on_offer: bool,
    /// Whether the tile prices have taken over from `open`.
    closes_prices: bool,
    /// By the pose that they leave.
    leaps: Vec<Vec<Leap>>,
    most_leaps: usize,
    /// The same; empty if there are none at all.
    walked: Vec<Vec<Walked<'a>>>,
    queue: Buckets<Entry>,
    /// Each settled state as it left the queue, if routes are kept. Writing them in order is far
    /// quicker than writing a table of parents.
    history: Option<Vec<Entry>>,
    /// The states that were settled last, which all have `cost`.
    pub batch: Vec<Entry>,
    pub cost: u64,
    fixed_bytes: u128,
    held: Held,
    next_check: u64,
}

impl<'a> Search<'a> {
    /// The memory of a search and its goals, its queue and history aside.
    pub fn bytes(problem: &Problem, layout: &Layout) -> u128 {
        let table = problem.table();
        let rides = table.moves.iter().filter(|m| m.range.is_ride()).count();
        let read = Layers::rect(problem, layout.window);
        let layer = read.rows().unsigned_abs() * (read.cols().unsigned_abs() / 8 + 8);
        layout.states() as u128 / 8
            + TilePrices::bytes(problem, layout)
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
        let fixed_bytes = Self::bytes(problem, &layout);
        let held = budget.hold(fixed_bytes, WHAT)?;
        let table = problem.table();
        let layers = Layers::new(problem, layout.window, budget)?;
        let tile_prices = TilePrices::new(problem, layout, budget)?;
        let mut search = Self {
            budget,
            layout,
            open: resting_states(problem, &layout, &layers, budget)?,
            moves: Moves {
                problem,
                layout,
                layers,
                tile_prices,
            },
            closes_on_offer: moves::has_one_price_for_each_pose(problem),
            closes_prices: false,
            leaps: vec![Vec::new(); table.poses.len()],
            most_leaps: 1,
            walked: Vec::new(),
            queue: Buckets::new(moves::dearest_move(problem)),
            history: keeps_routes.then(Vec::new),
            batch: Vec::new(),
            cost: 0,
            fixed_bytes,
            held,
            next_check: 0,
        };
        for rule in &table.moves {
            search.learn(rule)?;
        }
        search.seed()?;
        let is_simple = search.closes_on_offer && search.walked.is_empty() && layout.pose_bits == 0;
        if let Some(prices) = search.moves.tile_prices.as_mut().filter(|_| is_simple) {
            prices.close_all_but(&search.open);
            search.closes_prices = true;
        }
        Ok(search)
    }

    fn learn(&mut self, rule: &'a MoveRule) -> Result<()> {
        let layout = &self.layout;
        if layout.is_plain(rule) {
            self.leaps[rule.from].push(Leap {
                jump: layout.jump(rule),
                cost: rule.cost(),
                price: rule.price.unwrap_or(0),
            });
            self.most_leaps = self.most_leaps.max(self.leaps[rule.from].len());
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
        self.walked.resize_with(self.leaps.len(), Vec::new);
        self.walked[rule.from].push(Walked { rule, crossed });
        Ok(())
    }

    fn seed(&mut self) -> Result<()> {
        let trail = if self.history.is_some() { NO_PARENT } else { 0 };
        for seed in self.moves.problem.seeds().filter_map(|seed| seed.whole()) {
            self.budget.spend(work::MOVE)?;
            if !self.layout.window.contains(seed.square) {
                return Err(Error::bug("a start lies outside the search"));
            }
            let place = self.layout.place_of(seed.square);
            let state = self.layout.state(place, seed.pose);
            close(&mut self.open, state);
            reserve(&mut self.batch, 1, WHAT, self.budget)?;
            self.batch.push(Entry { state, trail });
        }
        self.record()
    }

    /// Settles the next batch, which may be empty. Gives `false` once no state is left.
    pub fn advance(&mut self) -> Result<bool> {
        let mut batch = std::mem::take(&mut self.batch);
        for entries in batch.chunks(STATES_AT_ONCE) {
            self.offer_leaps(entries);
            self.spend(LEAP * (entries.len() * self.most_leaps) as u64)?;
        }
        if !self.walked.is_empty() {
            for &entry in &batch {
                self.offer_walked(entry)?;
            }
        }
        let Some(cost) = self.queue.take(&mut batch) else {
            return Ok(false);
        };
        if cost > HIGHEST_COST {
            over_limit!("a least cost is past 2^63; use lower prices");
        }
        if !self.closes_on_offer {
            batch.retain(|entry| close(&mut self.open, entry.state));
        }
        self.batch = batch;
        self.cost = cost;
        self.record().map(|()| true)
    }

    /// Gives each entry of a new batch the trail that its moves pass on.
    #[expect(clippy::cast_possible_truncation, reason = "states are below 2^32")]
    fn record(&mut self) -> Result<()> {
        let Some(history) = &mut self.history else {
            self.batch.iter_mut().for_each(|entry| entry.trail += 1);
            return Ok(());
        };
        let first = history.len() as u32;
        make_room(history, self.batch.len())?;
        history.extend_from_slice(&self.batch);
        for (entry, place) in self.batch.iter_mut().zip(first..) {
            entry.trail = place;
        }
        Ok(())
    }

    fn offer_leaps(&mut self, entries: &[Entry]) {
        let open = &mut self.open[..];
        let offers = Offers {
            entries,
            layout: self.layout,
            leaps: &self.leaps,
            cost: self.cost,
        };
        let queue = &mut self.queue;
        let closes = self.closes_on_offer;
        let mut admits = |state: u32| {
            let is_open = bits::get(open, state as usize);
            if is_open && closes {
                close(open, state);
            }
            is_open
        };
        match &mut self.moves.tile_prices {
            None => offers.make(queue, |state| admits(state).then_some(None)),
            Some(prices) if self.closes_prices => offers.make(queue, |state| prices.close(state)),
            Some(prices) => offers.make(queue, |state| admits(state).then(|| prices.under(state))),
        }
    }

    fn offer_walked(&mut self, Entry { state, trail }: Entry) -> Result<()> {
        let (cell, pose) = self.layout.split(state);
        let start = self.layout.place(cell);
        let mut steps = 0;
        for Walked { rule, crossed } in &mut self.walked[pose] {
            let mut place = start;
            for _ in 0..rule.range.steps_in_memory() {
                steps += 1;
                let Some(next) = self.moves.stepped(rule, start, place) else {
                    break;
                };
                place = next;
                if !crossed.is_empty() {
                    let cell = self.layout.cell(place) as usize;
                    if bits::get(crossed, cell) {
                        break;
                    }
                    bits::set(crossed, cell, true);
                }
                let state = self.layout.state(place, rule.to);
                if bits::get(&self.open, state as usize) && self.moves.may_enter(rule, place) {
                    if self.closes_on_offer {
                        close(&mut self.open, state);
                    }
                    let cost = self.cost + self.moves.cost(rule.price, state);
                    self.queue.push(cost, Entry { state, trail });
                }
                if steps % WORK_BETWEEN_CHECKS == 0 {
                    self.budget.poll()?;
                    self.held.resize(self.fixed_bytes + self.queue.bytes())?;
                }
            }
        }
        self.spend(work::ARITHMETIC * steps)
    }

    #[inline]
    fn spend(&mut self, work: u64) -> Result<()> {
        self.budget.spend(work)?;
        if self.budget.spent() < self.next_check {
            return Ok(());
        }
        self.next_check = self.budget.spent().saturating_add(WORK_BETWEEN_CHECKS);
        let history = self.history.as_deref().map_or(0, size_of_val);
        let bytes = self.fixed_bytes + self.queue.bytes() + history as u128;
        self.held.resize(bytes)
    }

    /// The square of a state on the board.
    pub fn square(&self, state: u32) -> Square {
        let square = self.layout.square(self.layout.split(state).0);
        self.moves.problem.board().wrapped(square)
    }

    /// The number of moves to an entry of the batch, where routes are not kept.
    pub fn moves_to(&self, last: Entry) -> u32 {
        last.trail.saturating_sub(1)
    }

    /// The start and the words of the way to an entry of the batch, where routes are kept.
    pub fn route_to(&self, last: Entry) -> Result<(u32, Vec<Step>)> {
        let history = self.history.as_ref().ok_or_else(Error::lost_route)?;
        let mut words = Vec::new();
        let mut at = history[last.trail as usize];
        while at.trail != NO_PARENT {
            let before = history[at.trail as usize];
            reserve(&mut words, 1, "the route", self.budget)?;
            words.push(
                self.moves
                    .word_between(before.state, at.state, self.budget)?,
            );
            at = before;
        }
        words.reverse();
        Ok((at.state, words))
    }
}

/// The plain moves of some settled states.
struct Offers<'a> {
    entries: &'a [Entry],
    layout: Layout,
    leaps: &'a [Vec<Leap>],
    cost: u64,
}

impl Offers<'_> {
    /// `enters` gives the price of the tiles under a state, or `None` if the state is closed. This
    /// is the search's inner loop, and is compiled once for each way of telling that.
    #[inline(never)]
    fn make(self, queue: &mut Buckets<Entry>, mut enters: impl FnMut(u32) -> Option<Option<u64>>) {
        let mut offer = |from: Entry, leap: &Leap| {
            let state = from.state.wrapping_add(leap.jump);
            if let Some(tiles) = enters(state) {
                let cost = tiles.map_or(leap.cost, |tiles| tiles + leap.price);
                queue.push(self.cost + cost, Entry { state, ..from });
            }
        };
        for &from in self.entries {
            // In fours, so that each of a usual piece's moves has a branch, and a history, of its own.
            let (fours, rest) = self.leaps[self.layout.split(from.state).1].as_chunks::<4>();
            for four in fours {
                four.iter().for_each(|leap| offer(from, leap));
            }
            rest.iter().for_each(|leap| offer(from, leap));
        }
    }
}

/// Tells whether the state was open.
#[inline(always)]
fn close(open: &mut [u64], state: u32) -> bool {
    let word = &mut open[state as usize / 64];
    let before = *word;
    *word = before & !(1 << (state % 64));
    *word != before
}
