//! Some moves whose ends are still to be numbered. Looking many up at once hides the wait for memory.

use crate::budget::{Budget, out_of_memory};
use crate::error::Result;

/// A batch is closed once it has this many moves, or more if one position has them.
const FULL: usize = 256;

/// A move between two numbered positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    pub cost: u64,
}

/// Only the first `len` keys and links count. The rest is room, which is written without a test.
pub struct Batch {
    pub words: usize,
    pub keys: Vec<u64>,
    pub links: Vec<Link>,
    pub len: usize,
}

impl Batch {
    pub fn new(words: usize) -> Self {
        Self {
            words,
            keys: Vec::new(),
            links: Vec::new(),
            len: 0,
        }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.len >= FULL
    }

    pub fn bytes(&self) -> u128 {
        (size_of_val(&self.keys[..]) + size_of_val(&self.links[..])) as u128
    }

    #[inline]
    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Result<()> {
        if self.len + more <= self.links.len() {
            return Ok(());
        }
        self.grow(2 * (self.len + more) + 16, budget)
    }

    #[cold]
    fn grow(&mut self, room: usize, budget: &Budget) -> Result<()> {
        let bytes = room as u128 * (8 * self.words + size_of::<Link>()) as u128;
        budget.check_room(bytes, "the moves of one position")?;
        let more = room - self.links.len();
        let keys = self.keys.try_reserve_exact(more * self.words);
        let links = self.links.try_reserve_exact(more);
        keys.and(links).map_err(|_| out_of_memory())?;
        self.keys.resize(room * self.words, 0);
        self.links.resize(room, Link::default());
        Ok(())
    }

    /// Adds a move, and gives its key to be filled in.
    #[inline]
    pub fn push(&mut self, from: u32, cost: u64, budget: &Budget) -> Result<&mut [u64]> {
        self.make_room(1, budget)?;
        self.links[self.len] = Link { from, to: 0, cost };
        self.len += 1;
        Ok(&mut self.keys[(self.len - 1) * self.words..][..self.words])
    }

    /// Of numbered moves with the same ends, keeps the cheapest. The keys no longer match.
    pub fn keep_distinct(&mut self) {
        let links = &mut self.links[..self.len];
        for of_one in links.chunk_by_mut(|a, b| a.from == b.from) {
            of_one.sort_unstable();
        }
        let mut kept = 0;
        for index in 0..links.len() {
            let link = links[index];
            if kept == 0 || (links[kept - 1].from, links[kept - 1].to) != (link.from, link.to) {
                links[kept] = link;
                kept += 1;
            }
        }
        self.len = kept;
    }
}
