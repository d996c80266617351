//! The positions that a search has found, each with the one that it was found from.

use super::batch::Batch;
use super::numbering::Numbering;
use super::seen::Seen;
use crate::budget::{Budget, Held, out_of_memory};
use crate::error::Result;

const STATES: &str = "the search of every state";

pub struct FoundKeys {
    pub numbering: Numbering,
    /// A seed is its own parent.
    pub parents: Vec<u32>,
    /// While this tells which keys are new, the numbering only lists them.
    seen: Option<Seen>,
    held: Held,
}

impl FoundKeys {
    pub fn new(words: usize, budget: &Budget) -> Self {
        Self {
            numbering: Numbering::new(words),
            parents: Vec::new(),
            seen: None,
            held: budget.holder(STATES),
        }
    }

    /// From now on a batch's ends may go unnumbered, and the numbering may not find a key.
    pub fn do_without_numbers(&mut self, place_shift: usize) -> Result<()> {
        let words = self.numbering.words();
        let mut seen = Seen::new(words, place_shift);
        seen.make_room(self.numbering.len())?;
        seen.insert_all(self.numbering.keys(), words, |_| {});
        self.seen = Some(seen);
        Ok(())
    }

    /// Adds the new ends of a batch's moves, and writes each end's number in its link. The search
    /// holds `other_bytes` besides.
    pub fn add(&mut self, batch: &mut Batch, other_bytes: u128) -> Result<()> {
        let more = batch.len;
        let most = (self.parents.len() + more) as u128;
        let other_bytes = other_bytes + 4 * most;
        let gives_up_seen = self
            .seen
            .take_if(|seen| !seen.pays_for(self.parents.len()))
            .is_some();
        if let Some(seen) = &mut self.seen {
            let keys = 8 * most * batch.words as u128;
            self.held
                .resize(seen.bytes_with(more) + keys + other_bytes)?;
            seen.make_room(more)?;
            self.numbering.make_room_to_append(more)?;
        } else {
            self.held
                .resize(self.numbering.bytes_with(more) + other_bytes)?;
            if gives_up_seen {
                self.numbering.index_all()?;
            }
            self.numbering.make_room(more)?;
        }
        self.parents
            .try_reserve(more)
            .map_err(|_| out_of_memory())?;
        // A length that is known when compiling turns each loop over words into one instruction.
        match batch.words {
            1 => self.add_keys(batch, 1),
            2 => self.add_keys(batch, 2),
            words => self.add_keys(batch, words),
        }
        Ok(())
    }

    #[inline(always)]
    fn add_keys(&mut self, batch: &mut Batch, words: usize) {
        let keys = &batch.keys[..batch.len * words];
        if let Some(seen) = &mut self.seen {
            return seen.insert_all(keys, words, |index| {
                self.numbering.append(&keys[index * words..][..words]);
                self.parents.push(batch.links[index].from);
            });
        }
        let mut index = 0;
        self.numbering.insert_all(keys, words, |number, is_new| {
            let link = &mut batch.links[index];
            link.to = number;
            if is_new {
                self.parents.push(link.from);
            }
            index += 1;
        });
    }
}
