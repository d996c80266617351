//! A search from the start and one from the goal, each on a core of its own.
//!
//! The *outward* search is the usual one, and could finish alone. The *homeward* search takes the
//! moves backward from the goal. Now and then it sends its *border*: the states that it has found
//! but not left, each with its cost to the goal. Until it has found the start, every route passes
//! through each border.
//!
//! ```text
//!              outward                      borders
//!   start ░░░░░░░░░░░░░░░░░░░░░░░│░░░│░░ │       │               │ goal
//!                                8   7   6       4               0
//!                              touched   ▲ the newest that is untouched
//! ```
//!
//! Take any border in which the outward search has visited no state. If that search goes on and
//! looks out for the border's states, it learns the least cost to each. The least sum of the two
//! costs is the answer. An empty border proves that there is no route.
//!
//! So the two share no table and need not wait for each other at each move. They run until a border
//! turns out to be touched, and the outward search then finishes at an older one. It tests a border
//! once it has done as much work as that border took. The route thus depends on no clock, and is the
//! same on one core. Where memory might run short, one search runs alone from the outset.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::{Receiver, SyncSender};

use crate::budget::{Budget, Guarded, system_has_room};
use crate::error::{Error, Result};
use crate::threads::{THREAD_BYTES, piped};

const WHAT: &str = "the search from the goal";
/// The homeward search may be so many borders ahead.
const LEAD: usize = 4;
/// A hash table of a border takes up to so many times its memory.
const INDEX_FACTOR: u128 = 4;

/// When two searches pay, and how often they compare. Tests set it low.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub least_states: u128,
    /// The work between two borders is this, and more for each entry of the last.
    pub least_work: u64,
    pub work_per_entry: u64,
    /// The homeward search gives up once a border takes one part in so many of a search's memory.
    /// Dear moves make such borders, since their ends wait long in the queue.
    pub border_parts: u128,
}

impl Pairing {
    pub const DEFAULT: Self = Self {
        least_states: 1 << 21,
        least_work: 1 << 17,
        work_per_entry: 128,
        border_parts: 32,
    };

    #[cfg(test)]
    pub fn eager(dice: &mut crate::testing::dice::Dice) -> Self {
        Self {
            least_states: 0,
            least_work: dice.pick(&[0, 30, 500]),
            work_per_entry: dice.pick(&[0, 0, 8]),
            border_parts: dice.pick(&[1, 1, 1, 32]),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Stop<Arrival> {
    /// Nothing is left to search.
    Exhausted,
    Arrived(Arrival),
    /// This way of searching does not pay here.
    GaveUp,
}

/// What a search goes on with, or why it has stopped.
pub type Advanced<Arrival, Going = ()> = Result<ControlFlow<Stop<Arrival>, Going>>;

pub struct Border<Entry> {
    pub entries: Vec<Entry>,
    /// How far the homeward search has come. No entry has a lower cost there.
    pub least_cost: u64,
}

impl<Entry> Border<Entry> {
    fn bytes(&self) -> u128 {
        size_of_val(&self.entries[..]) as u128
    }
}

/// A search that can be either of the two.
pub trait Side {
    /// One state of a border, or several.
    type Entry: Send;
    type Arrival;

    /// Goes a little further toward its own goal.
    fn advance(&mut self) -> Advanced<Self::Arrival>;

    /// The same, and gives the border there.
    fn border(&mut self) -> Advanced<Self::Arrival, Border<Self::Entry>>;

    /// It may also say yes for a state that it can never visit.
    fn has_touched(&self, entry: &Self::Entry) -> bool;

    /// Goes on to the best arrival on a border that it has not touched.
    fn finish_at(&mut self, border: &Border<Self::Entry>) -> Result<Stop<Self::Arrival>>;

    /// Goes on to its own goal.
    fn finish(&mut self) -> Result<Stop<Self::Arrival>> {
        loop {
            if let Break(stop) = self.advance()? {
                return Ok(stop);
            }
        }
    }
}

/// Where the homeward search sends its borders, each with the work that it has taken.
pub struct Outlet<Entry> {
    sender: SyncSender<(Border<Entry>, u64)>,
    pairing: Pairing,
    most_bytes: u128,
}

impl<Entry> Outlet<Entry> {
    /// Runs the homeward search for as long as its borders are wanted. If it fails, the outward
    /// search goes on alone, and meets any timeout by itself.
    pub fn feed(self, homeward: &mut impl Side<Entry = Entry>, budget: &Budget) {
        let began = budget.spent();
        let mut entries = 0;
        while let Ok(progress) = self.next_border(homeward, entries, budget) {
            let border = match progress {
                Continue(border) if border.bytes() > self.most_bytes => return,
                Continue(border) => border,
                Break(Stop::Exhausted) => Border {
                    entries: Vec::new(),
                    least_cost: 0,
                },
                Break(Stop::Arrived(_) | Stop::GaveUp) => return,
            };
            entries = border.entries.len() as u64;
            if self.sender.send((border, budget.spent() - began)).is_err() || entries == 0 {
                return;
            }
        }
    }

    fn next_border<S: Side<Entry = Entry>>(
        &self,
        homeward: &mut S,
        entries: u64,
        budget: &Budget,
    ) -> Advanced<S::Arrival, Border<Entry>> {
        let work = self.pairing.least_work + self.pairing.work_per_entry * entries;
        match advance_until(homeward, budget.spent().saturating_add(work), budget)? {
            Continue(()) => homeward.border(),
            Break(stop) => Ok(Break(stop)),
        }
    }
}

/// The outward search once it has stopped, and what the homeward one has left for tracing a route.
pub struct Met<S: Side, Trail> {
    pub outward: S,
    pub stop: Stop<S::Arrival>,
    trail: Option<Trail>,
}

impl<S: Side, Trail> Met<S, Trail> {
    /// There is one whenever the search has arrived on a border.
    pub fn take_trail(&mut self) -> Result<Trail> {
        self.trail.take().ok_or_else(Error::lost_route)
    }
}

/// Sets up the two searches side by side, and runs them. Each has half of the memory, and is likely to
/// need at most `bytes_each`. `None` if one search must do.
pub fn meet<S: Side, Trail: Send>(
    pairing: Pairing,
    bytes_each: u128,
    budget: &Budget,
    outward: impl FnOnce() -> Result<S>,
    homeward: impl FnOnce(&Budget, Outlet<S::Entry>) -> Result<Trail> + Send,
) -> Result<Option<Met<S, Trail>>> {
    let most_bytes = bytes_each / pairing.border_parts;
    // One more border is being made, and one more tested.
    let on_their_way = (LEAD as u128 + 2) * most_bytes;
    let both = 2 * (bytes_each + on_their_way);
    if both > budget.memory().into() || !system_has_room(both + THREAD_BYTES) {
        return Ok(None);
    }
    let side_by_side = budget.attempt(u64::MAX, || {
        let (half, _held) = budget.half_apart(WHAT)?;
        let produce = move |sender| {
            let _held = half.hold(on_their_way, WHAT)?;
            homeward(
                &half,
                Outlet {
                    sender,
                    pairing,
                    most_bytes,
                },
            )
        };
        let (trail, followed) = piped(LEAD, produce, |borders| {
            let mut outward = outward()?;
            let stop = follow(&mut outward, borders, budget)?;
            Result::Ok((outward, stop))
        });
        let (outward, stop) = followed?;
        let trail = trail.and_then(Result::ok).filter(|_| stop.is_some());
        Ok((outward, stop, trail))
    })?;
    let Some((mut outward, stop, trail)) = side_by_side else {
        return Ok(None);
    };
    // By now the other search has given back its memory.
    let stop = stop.map_or_else(|| outward.finish(), Ok)?;
    Ok(Some(Met {
        outward,
        stop,
        trail,
    }))
}

/// `None` if the outward search must finish alone.
fn follow<S: Side>(
    outward: &mut S,
    borders: Receiver<(Border<S::Entry>, u64)>,
    budget: &Budget,
) -> Result<Option<Stop<S::Arrival>>> {
    let began = budget.spent();
    let is_untouched = |outward: &S, border: &Border<S::Entry>| {
        !border
            .entries
            .iter()
            .any(|entry| outward.has_touched(entry))
    };
    let mut kept: Vec<(u64, Guarded<Border<S::Entry>>)> = Vec::new();
    let mut have_met = false;
    for (number, (border, work)) in (1..).zip(borders) {
        if border.entries.is_empty() {
            return Ok(Some(Stop::Exhausted));
        }
        if let Break(stop) = advance_until(outward, began.saturating_add(work), budget)? {
            return Ok(Some(stop));
        }
        have_met = !is_untouched(outward, &border);
        if have_met {
            break;
        }
        // One border is kept for each power of two, so the older they are, the fewer.
        kept.retain(|(older, _)| older.trailing_zeros() != u64::trailing_zeros(number));
        kept.push((number, budget.hold(border.bytes(), WHAT)?.guarding(border)));
    }
    let mut newest_first = kept.iter().rev().map(|(_, border)| border);
    let Some(border) = newest_first.find(|border| have_met && is_untouched(outward, border)) else {
        return Ok(None);
    };
    let _index = budget.hold(INDEX_FACTOR * border.bytes(), WHAT)?;
    outward.finish_at(border).map(Some)
}

fn advance_until<S: Side>(search: &mut S, work: u64, budget: &Budget) -> Advanced<S::Arrival> {
    while budget.spent() < work {
        if let Break(stop) = search.advance()? {
            return Ok(Break(stop));
        }
    }
    Ok(Continue(()))
}
