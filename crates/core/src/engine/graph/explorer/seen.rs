//! Which keys of a level have been found, for a search that never asks for their numbers.
//!
//! With one memory, the piece usually reaches many places. So 64 places share an entry, with a bit
//! for each, and the set is small enough for the cache where a table of numbers is not.

use super::numbering::Numbering;
use crate::budget::out_of_memory;
use crate::error::Result;

/// With fewer keys than this to an entry, a table of numbers takes less memory.
const KEYS_PER_ENTRY: usize = 3;
/// So few entries are kept however empty they are. The small levels of tests pass this too.
const FEW_ENTRIES: usize = if cfg!(test) { 8 } else { 1 << 14 };

pub struct Seen {
    /// Where the place begins in a key's last word.
    place_shift: usize,
    /// Keys without the lowest six bits of their places.
    entries: Numbering,
    places: Vec<u64>,
    /// The entries of the keys that are being inserted.
    wanted: Vec<u64>,
}

impl Seen {
    pub fn new(words: usize, place_shift: usize) -> Self {
        Self {
            place_shift,
            entries: Numbering::new(words),
            places: Vec::new(),
            wanted: Vec::new(),
        }
    }

    pub fn pays_for(&self, keys: usize) -> bool {
        self.entries.len() <= FEW_ENTRIES.max(keys / KEYS_PER_ENTRY)
    }

    /// The memory in use once room is made for `more` keys.
    pub fn bytes_with(&self, more: usize) -> u128 {
        self.entries.bytes_with(more) + 8 * (self.places.len() + more) as u128
    }

    pub fn make_room(&mut self, more: usize) -> Result<()> {
        self.entries.make_room(more)?;
        self.wanted.clear();
        let wanted = self.wanted.try_reserve(more * self.entries.words());
        wanted
            .and(self.places.try_reserve(more))
            .map_err(|_| out_of_memory())
    }

    /// Inserts keys for which room was just made. `hear_new` gets the index of each that is new.
    #[inline(always)]
    pub fn insert_all(&mut self, keys: &[u64], words: usize, mut hear_new: impl FnMut(usize)) {
        let in_entry = 63 << self.place_shift;
        self.wanted.extend_from_slice(keys);
        for key in self.wanted.chunks_exact_mut(words) {
            key[words - 1] &= !in_entry;
        }
        let mut index = 0;
        self.entries
            .insert_all(&self.wanted, words, |entry, is_new| {
                if is_new {
                    self.places.push(0);
                }
                let place = (keys[index * words + words - 1] & in_entry) >> self.place_shift;
                let places = &mut self.places[entry as usize];
                if *places >> place & 1 == 0 {
                    *places |= 1 << place;
                    hear_new(index);
                }
                index += 1;
            });
    }
}
