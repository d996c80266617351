//! Every move of a level, to be followed backward, in little more than four bytes each.
//!
//! Moves are listed in the order of their sources, and one bit marks the first of each source, so
//! counting the marks tells where a move comes from. The moves into one position form a chain. With
//! no prices, the move that first found a position is left out: the search keeps it as the parent.

use crate::budget::{Budget, Held, out_of_memory};
use crate::engine::graph::explorer::{Explorer, Link, narrow};
use crate::error::{Result, over_limit};
use crate::rules::ranked_bits::RankedBits;

/// Ends a chain.
const NONE: u32 = u32::MAX;

pub struct Arrivals {
    /// For each position, the last move into it.
    pub newest: Vec<u32>,
    /// For each move, the one before it into the same position.
    earlier: Vec<u32>,
    /// Whether a move is the first of its source. A source with no move has an unused one.
    opens_source: RankedBits,
    /// Each move's cost, if there are prices.
    pub costs: Vec<u64>,
    is_priced: bool,
    held: Held,
}

impl Arrivals {
    /// Runs a search to its end.
    pub fn explore(search: &mut Explorer, is_priced: bool, budget: &Budget) -> Result<Self> {
        let mut arrivals = Self {
            newest: Vec::new(),
            earlier: Vec::new(),
            opens_source: RankedBits::default(),
            costs: Vec::new(),
            is_priced,
            held: budget.holder("the list of every move"),
        };
        arrivals.make_room(search.len())?;
        arrivals.newest.resize(search.len(), NONE);
        let (bytes_per_state, bytes_per_move) = if is_priced { (36, 13) } else { (5, 5) };
        search.extra_bytes = bytes_per_state;
        while !search.frontier().is_empty() {
            search.advance_hearing(None, budget, |links| {
                let moves = (arrivals.earlier.len() + links.len()) as u128;
                arrivals.held.resize(moves * bytes_per_move)?;
                arrivals.add(links)
            })?;
        }
        Ok(arrivals)
    }

    fn make_room(&mut self, more: usize) -> Result<()> {
        if self.earlier.len() + more >= NONE as usize {
            over_limit!("the level has more than 2^32 moves; ask a smaller question");
        }
        let has_room = self.newest.try_reserve(more).is_ok()
            && self.earlier.try_reserve(more).is_ok()
            && self.opens_source.try_reserve(more)
            && (!self.is_priced || self.costs.try_reserve(more).is_ok());
        if has_room {
            Ok(())
        } else {
            Err(out_of_memory())
        }
    }

    fn add(&mut self, links: &[Link]) -> Result<()> {
        let Some(last) = links.last() else {
            return Ok(());
        };
        self.make_room(links.len() + last.from as usize + 1 - self.opens_source.count_ones())?;
        for link in links {
            let to = link.to as usize;
            if to == self.newest.len() {
                self.newest.push(NONE);
                if !self.is_priced {
                    continue;
                }
            }
            while self.opens_source.count_ones() < link.from as usize {
                self.push(NONE, true, 0);
            }
            let is_first = self.opens_source.count_ones() == link.from as usize;
            let earlier = std::mem::replace(&mut self.newest[to], narrow(self.earlier.len()));
            self.push(earlier, is_first, link.cost);
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, earlier: u32, is_first: bool, cost: u64) {
        self.earlier.push(earlier);
        self.opens_source.push(is_first);
        if self.is_priced {
            self.costs.push(cost);
        }
    }

    /// A chain of moves into one position, from its newest.
    #[inline]
    pub fn before(&self, newest: u32) -> impl Iterator<Item = usize> {
        let some = |arrival: u32| (arrival != NONE).then_some(arrival as usize);
        std::iter::successors(some(newest), move |&arrival| some(self.earlier[arrival]))
    }

    #[inline]
    pub fn source(&self, arrival: usize) -> usize {
        self.opens_source.rank(arrival) - 1
    }
}
