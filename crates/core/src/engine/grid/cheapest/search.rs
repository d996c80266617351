//! Dijkstra's search of a window, with one bit for each state and no table of costs.
//!
//! States leave the queue in order of cost, so a state's first exit from it is at its least cost.
//! Then it is closed, and later offers are turned away. So nothing needs to remember a cost: the
//! caller reads each batch of states as it is settled, and all of a batch cost the same.
//!
//! ```text
//! batch ──▶ leaps, walked moves ──▶ open? ──▶ queue ──▶ next batch ──▶ history
//! ```
//!
//! The shared `Dijkstra` keeps eight bytes a state. The benchmarks of priced boards rest on the bit.

use super::history::{History, Queued};
use super::layout::WindowLayout;
use super::leaps::{Leaps, Offers};
use super::moves::{WindowMoves, cheapest_move, dearest_move};
use super::open::{Closing, Open, close};
use super::prices::TilePrices;
use super::terrain::{Layers, resting_states};
use super::walked::Walked;
use crate::budget::{Budget, Held, reserve, work};
use crate::engine::grid::lane::Lane;
use crate::engine::paths::buckets::Buckets;
use crate::error::{Error, Result, over_limit};
use crate::math::bits;
use crate::math::square::Square;
use crate::model::route::Step;
use crate::rules::problem::Problem;

const WHAT: &str = "the cheapest-first search";
/// So many states are expanded between two reports to the budget.
const STATES_AT_ONCE: usize = 256;
/// The memory is measured after about so much work.
const WORK_BETWEEN_CHECKS: u64 = 1 << 16;
/// One more move cannot overflow a cost up to this.
const HIGHEST_COST: u64 = 1 << 63;

pub struct WindowSearch<'a> {
    pub moves: WindowMoves<'a>,
    leaps: Leaps,
    walked: Vec<Vec<Walked<'a>>>,
    open: Open,
    queue: Buckets<Queued>,
    cheapest_move: u64,
    pub history: History,
    meter: Meter<'a>,
    /// The states that were settled last, which all have `cost`.
    pub batch: Vec<Queued>,
    pub cost: u64,
}

impl<'a> WindowSearch<'a> {
    /// The memory of a search and its goals, its queue and history aside.
    pub fn bytes(problem: &Problem, layout: &WindowLayout) -> u128 {
        let table = problem.table();
        let rides = table.moves.iter().filter(|m| m.range.is_ride()).count();
        let read = Layers::rect(problem, layout.window);
        let layer = read.rows().unsigned_abs() * (read.cols().unsigned_abs() / 8 + 8);
        layout.states() as u128 / 8
            + TilePrices::bytes(problem, layout)
            + u128::from(layout.cells / 8) * (rides as u128 + 1)
            + layer * (table.layers.len() as u128 + 2)
    }

    /// The first batch holds the starts, which must lie in the window. No move ends outside the lane.
    pub fn new(
        problem: &'a Problem,
        layout: WindowLayout,
        lane: &Lane,
        keeps_routes: bool,
        budget: &'a Budget,
    ) -> Result<Self> {
        let meter = Meter::new(Self::bytes(problem, &layout), budget)?;
        let mut moves = WindowMoves {
            problem,
            layout,
            layers: Layers::new(problem, layout.window, budget)?,
            tile_prices: TilePrices::new(problem, layout, budget)?,
        };
        let walked = Walked::all(problem.table(), &layout)?;

        let mut history = History::new(keeps_routes);
        let mut batch = starts(problem, &layout, &history, budget)?;
        history.record(&mut batch)?;
        let mut open = resting_states(problem, &layout, lane, &moves.layers, budget)?;
        for entry in &batch {
            close(&mut open, entry.state);
        }

        Ok(Self {
            open: Open::new(open, &mut moves, walked.is_empty()),
            leaps: Leaps::new(problem.table(), &layout),
            queue: Buckets::new(dearest_move(problem), problem.table().poses.len()),
            cheapest_move: cheapest_move(problem),
            moves,
            walked,
            history,
            meter,
            batch,
            cost: 0,
        })
    }

    /// Puts the starts back in the queue, each at a cost. Every move into a state must have one price.
    pub fn charge_starts(&mut self, cost_of: impl Fn(u32) -> u64) {
        let problem = self.moves.problem;
        let starts = Vec::from_iter(self.batch.drain(..).map(|entry| entry.state));
        let costs = starts.iter().map(|&state| cost_of(state));
        let dearest = costs.fold(dearest_move(problem), u64::max);
        self.queue = Buckets::new(dearest, problem.table().poses.len());
        for state in starts {
            let (_, pose) = self.layout().split(state);
            self.queue
                .push(cost_of(state), pose, self.history.start(state));
        }
    }

    /// Offers the moves of the batch at once, and lists all that is then queued, with its cost.
    pub fn queued(&mut self) -> Result<impl Iterator<Item = (u64, Queued)>> {
        let batch = std::mem::take(&mut self.batch);
        self.offer_moves(&batch)?;
        Ok(self.queue.entries())
    }

    /// Whether a state may still be offered.
    #[inline]
    pub fn is_open(&self, state: u32) -> bool {
        match (self.open.closing, &self.moves.tile_prices) {
            (Closing::InPrices, Some(prices)) => prices.is_open(state),
            _ => bits::get(&self.open.bits, state as usize),
        }
    }

    #[inline]
    pub fn layout(&self) -> &WindowLayout {
        &self.moves.layout
    }

    /// Settles the next batch, which may be empty. Gives `false` once no state is left.
    pub fn advance(&mut self) -> Result<bool> {
        self.advance_within(u128::MAX)
    }

    /// The same, where states that cost more than `horizon` may be missed.
    pub fn advance_within(&mut self, horizon: u128) -> Result<bool> {
        let mut batch = std::mem::take(&mut self.batch);
        if u128::from(self.cost + self.cheapest_move) <= horizon {
            self.offer_moves(&batch)?;
        }
        let Some(cost) = self.queue.take(&mut batch) else {
            return Ok(false);
        };
        if cost > HIGHEST_COST {
            over_limit!("a least cost is past 2^63; use lower prices");
        }
        if self.open.closing == Closing::WhenSettled {
            batch.retain(|entry| close(&mut self.open.bits, entry.state));
        }
        self.history.record(&mut batch)?;
        self.batch = batch;
        self.cost = cost;
        Ok(true)
    }

    fn offer_moves(&mut self, batch: &[Queued]) -> Result<()> {
        let layout = self.moves.layout;
        let pose = |entry: &Queued| layout.split(entry.state).1;
        // The queue has a shelf for each pose. The starts did not come from it.
        let poses = self.moves.problem.table().poses.len();
        if self.cost > 0 && self.queue.keeps_apart(poses) {
            self.offer_leaps(batch)?;
        } else {
            for entries in batch.chunk_by(|a, b| pose(a) == pose(b)) {
                self.offer_leaps(entries)?;
            }
        }
        if !self.walked.is_empty() {
            for &entry in batch {
                self.offer_walked(entry)?;
            }
        }
        Ok(())
    }

    /// The states must all have one pose.
    fn offer_leaps(&mut self, states: &[Queued]) -> Result<()> {
        for entries in states.chunks(STATES_AT_ONCE) {
            let (_, pose) = self.layout().split(entries[0].state);
            let offers = Offers {
                cost: self.cost,
                open: &mut self.open,
                tile_prices: self.moves.tile_prices.as_mut(),
                queue: &mut self.queue,
            };
            self.leaps.offer(pose, entries, offers);
            let work = self.leaps.work * entries.len() as u64;
            self.meter.spend(work, &self.queue, &self.history)?;
        }
        Ok(())
    }

    fn offer_walked(&mut self, from: Queued) -> Result<()> {
        let Self {
            moves, open, queue, ..
        } = self;
        let (cell, pose) = moves.layout.split(from.state);
        let start = moves.layout.place(cell);
        let mut steps = 0;
        for walked in &mut self.walked[pose] {
            let rule = walked.rule;
            let mut place = start;
            for _ in 0..rule.range.steps_in_memory() {
                steps += 1;
                let Some(next) = walked.step(moves, start, place) else {
                    break;
                };
                place = next;
                let state = moves.layout.state(place, rule.to);
                if bits::get(&open.bits, state as usize) && moves.may_enter(rule, place) {
                    if open.closing != Closing::WhenSettled {
                        close(&mut open.bits, state);
                    }
                    queue.push(
                        self.cost + moves.cost(rule.price, state),
                        rule.to,
                        Queued { state, ..from },
                    );
                }
                // One ride may be long enough to use up the time or the memory.
                if steps % WORK_BETWEEN_CHECKS == 0 {
                    self.meter.budget.poll()?;
                    self.meter.measure(queue, &self.history)?;
                }
            }
        }
        self.meter
            .spend(work::ARITHMETIC * steps, queue, &self.history)
    }

    /// The square of a state on the board.
    pub fn square(&self, state: u32) -> Square {
        let square = self.layout().square(self.layout().split(state).0);
        self.moves.problem.board().wrapped(square)
    }

    /// The number of moves to an entry of the batch, where routes are not kept.
    pub fn moves_to(&self, last: Queued) -> u32 {
        self.history.moves_to(last)
    }

    /// The start and the words of the way to an entry of the batch, where routes are kept.
    pub fn route_to(&self, last: Queued) -> Result<(u32, Vec<Step>)> {
        let budget = self.meter.budget;
        let mut words = Vec::new();
        let mut at = last.state;
        for before in self.history.states_back_from(last)?.skip(1) {
            reserve(&mut words, 1, "the route", budget)?;
            words.push(self.moves.word_between(before, at, budget)?);
            at = before;
        }
        words.reverse();
        Ok((at, words))
    }
}

fn starts(
    problem: &Problem,
    layout: &WindowLayout,
    history: &History,
    budget: &Budget,
) -> Result<Vec<Queued>> {
    let mut starts = Vec::new();
    for seed in problem.seeds().filter_map(|seed| seed.whole()) {
        budget.spend(work::MOVE)?;
        if !layout.window.contains(seed.square) {
            return Err(Error::bug("a start lies outside the search"));
        }
        reserve(&mut starts, 1, WHAT, budget)?;
        let state = layout.state(layout.place_of(seed.square), seed.pose);
        starts.push(history.start(state));
    }
    Ok(starts)
}

/// Reports the search's work to the budget, and now and then its memory.
struct Meter<'a> {
    budget: &'a Budget,
    held: Held,
    fixed_bytes: u128,
    next_check: u64,
}

impl<'a> Meter<'a> {
    fn new(fixed_bytes: u128, budget: &'a Budget) -> Result<Self> {
        Ok(Self {
            budget,
            held: budget.hold(fixed_bytes, WHAT)?,
            fixed_bytes,
            next_check: 0,
        })
    }

    #[inline]
    fn spend(&mut self, work: u64, queue: &Buckets<Queued>, history: &History) -> Result<()> {
        self.budget.spend(work)?;
        if self.budget.spent() < self.next_check {
            return Ok(());
        }
        self.measure(queue, history)
    }

    fn measure(&mut self, queue: &Buckets<Queued>, history: &History) -> Result<()> {
        self.next_check = self.budget.spent().saturating_add(WORK_BETWEEN_CHECKS);
        self.held
            .resize(self.fixed_bytes + queue.bytes() + history.bytes())
    }
}
