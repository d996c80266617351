//! Numbers keys of a fixed number of words, in the order in which they first come.
//!
//! The keys lie in one list, and an open-addressed table holds their numbers. A table of 2^k slots
//! holds numbers below 2^k, so the other bits of a slot keep part of the hash, and a probe seldom
//! reads a key that is not its own.

use crate::budget::{filled, give_back, out_of_memory};
use crate::error::{Result, over_limit};

/// The table is doubled when it is fuller than so many sixteenths.
const FULLEST: usize = 11;
/// A table of up to this many slots grows fourfold, since rebuilding it costs more than its memory.
const SMALL_TABLE: usize = 1 << 16;
const FIRST_SLOTS: usize = 1 << 9;
const MAX_SLOTS: u64 = 1 << 32;
const EMPTY: u32 = 0;
const TOO_MANY: &str = "there are too many states to number in 32 bits; ask a smaller question";
/// So many keys are looked up together.
const AT_ONCE: usize = 128;

/// A key's first slot, and its part of the hash.
#[derive(Clone, Copy, Default)]
struct Home {
    index: u32,
    tag: u32,
}

pub struct Numbering {
    words: usize,
    keys: Vec<u64>,
    len: usize,
    /// Part of the hash in the high bits, and one more than the number in the low.
    slots: Vec<u32>,
}

impl Numbering {
    pub fn new(words: usize) -> Self {
        Self {
            words,
            keys: Vec::new(),
            len: 0,
            slots: vec![EMPTY; FIRST_SLOTS],
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// Every key, one after another.
    #[inline]
    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    #[inline]
    pub fn key(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    fn slots_for(&self, more: usize) -> usize {
        let mut slots = self.slots.len();
        while self.len + more > slots / 16 * FULLEST {
            slots *= if slots < SMALL_TABLE { 4 } else { 2 };
        }
        slots
    }

    /// The memory in use once room is made for `more` keys.
    pub fn bytes_with(&self, more: usize) -> u128 {
        let keys = (self.len + more) as u128 * self.words as u128;
        8 * keys + 4 * self.slots_for(more) as u128
    }

    /// Must come before `insert`, for as many keys as may be new.
    #[inline]
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        let reserved = self.keys.try_reserve(more * self.words);
        reserved.map_err(|_| out_of_memory())?;
        match self.slots_for(more) {
            slots if slots == self.slots.len() => Ok(()),
            slots => self.rebuild(slots),
        }
    }

    /// The old table is freed first, and the keys are read in order.
    #[cold]
    fn rebuild(&mut self, slots: usize) -> Result<()> {
        if slots as u64 > MAX_SLOTS {
            over_limit!("{TOO_MANY}");
        }
        give_back(&mut self.slots);
        self.slots = filled(EMPTY, slots)?;
        match self.words {
            1 => self.refill(1),
            words => self.refill(words),
        }
        Ok(())
    }

    #[inline(always)]
    fn refill(&mut self, words: usize) {
        let last = self.slots.len() - 1;
        let mut homes = [Home::default(); AT_ONCE];
        let mut stored = 0;
        for keys in self.keys.chunks(AT_ONCE * words) {
            for home in self.fetch(keys, words, &mut homes) {
                let mut index = home.index as usize;
                while self.slots[index] != EMPTY {
                    index = (index + 1) & last;
                }
                stored += 1;
                self.slots[index] = home.tag | stored;
            }
        }
    }

    /// Finds the homes of some keys, and reads their slots. The reads do not wait for each other, so
    /// the memory serves them together, and the probes that follow find them in the cache.
    #[inline(always)]
    fn fetch<'h>(&self, keys: &[u64], words: usize, homes: &'h mut [Home]) -> &'h [Home] {
        let homes = &mut homes[..keys.len() / words];
        for (home, key) in homes.iter_mut().zip(keys.chunks_exact(words)) {
            *home = home_of(key, self.slots.len());
        }
        if self.slots.len() > SMALL_TABLE {
            let mut read = 0;
            for home in homes.iter() {
                read ^= self.slots[home.index as usize];
            }
            std::hint::black_box(read);
        }
        homes
    }

    /// Inserts many keys. `hear` gets what `insert` would give for each, in order.
    #[inline(always)]
    pub fn insert_all(&mut self, keys: &[u64], words: usize, mut hear: impl FnMut(u32, bool)) {
        if keys.len() < AT_ONCE / 4 || self.slots.len() <= SMALL_TABLE {
            for key in keys.chunks_exact(words) {
                let (number, is_new) = self.insert(key);
                hear(number, is_new);
            }
            return;
        }
        let mut homes = [Home::default(); AT_ONCE];
        for keys in keys.chunks(AT_ONCE * words) {
            let homes = self.fetch(keys, words, &mut homes);
            for (key, &home) in keys.chunks_exact(words).zip(homes) {
                let (number, is_new) = self.insert_from(key, home);
                hear(number, is_new);
            }
        }
    }

    /// The key's number, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, key: &[u64], home: Home) -> std::result::Result<u32, usize> {
        let last = self.slots.len() - 1;
        let mut index = home.index as usize;
        loop {
            let slot = self.slots[index];
            if slot == EMPTY {
                return Err(index);
            }
            let stored = slot ^ home.tag;
            if stored as usize <= last {
                let known = &self.keys[(stored as usize - 1) * key.len()..][..key.len()];
                if known.iter().zip(key).all(|(a, b)| a == b) {
                    return Ok(stored - 1);
                }
            }
            index = (index + 1) & last;
        }
    }

    #[inline(always)]
    pub fn find(&self, key: &[u64]) -> Option<usize> {
        let home = home_of(key, self.slots.len());
        self.probe(key, home).ok().map(|number| number as usize)
    }

    /// The key's number, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, key: &[u64]) -> (u32, bool) {
        self.insert_from(key, home_of(key, self.slots.len()))
    }

    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "there are fewer keys than `MAX_SLOTS`"
    )]
    fn insert_from(&mut self, key: &[u64], home: Home) -> (u32, bool) {
        match self.probe(key, home) {
            Ok(number) => (number, false),
            Err(index) => {
                let number = self.len as u32;
                self.slots[index] = home.tag | (number + 1);
                self.keys.extend_from_slice(key);
                self.len += 1;
                (number, true)
            }
        }
    }
}

impl Drop for Numbering {
    fn drop(&mut self) {
        give_back(&mut self.keys);
        give_back(&mut self.slots);
    }
}

#[inline(always)]
#[expect(
    clippy::cast_possible_truncation,
    reason = "any bits of a hash will do"
)]
fn home_of(key: &[u64], slots: usize) -> Home {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hash = ODD;
    for word in key {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        hash = product as u64 ^ (product >> 64) as u64;
    }
    hash = hash.wrapping_mul(ODD);
    Home {
        index: (hash >> (64 - slots.trailing_zeros())) as u32,
        tag: hash as u32 & !((slots - 1) as u32),
    }
}
