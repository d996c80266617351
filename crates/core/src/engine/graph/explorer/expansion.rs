//! The inner loop of a level's search: applies the rows of the table to keys.

use super::batch::{Batch, Link};
use super::tabulation::{FLIPPED, KEPT, MASKS, READ, Tabulation, WANTED};
use crate::budget::{Budget, work};
use crate::error::Result;
use crate::rules::game::Game;

impl Tabulation {
    /// Adds the moves of numbered positions to a batch until it is full. `WORDS` is `self.words`.
    ///
    /// With `parents`, a move back to the position before is left out: it finds nothing new.
    #[inline(always)]
    pub fn expand<const WORDS: usize>(
        &mut self,
        game: &Game,
        keys: &[[u64; WORDS]],
        parents: Option<&[u32]>,
        sources: &mut impl Iterator<Item = u32>,
        batch: &mut Batch,
        budget: &Budget,
    ) -> Result<()> {
        let effect_len = MASKS * WORDS + 1;
        while !batch.is_full()
            && let Some(from) = sources.next()
        {
            let key = keys[from as usize];
            let span = self.span(game, self.place_of(&key), budget)?;
            batch.make_room(span.len(), budget)?;
            let before = parents.map(|parents| keys[parents[from as usize] as usize]);
            let (ends, _) = batch.keys.as_chunks_mut::<WORDS>();
            let mut len = batch.len;
            for row in &self.rows[span] {
                let effect = &self.effects.keys()[row.effect as usize * effect_len..][..effect_len];
                let mut unmet = 0;
                let mut end = [0; WORDS];
                for word in 0..WORDS {
                    let mask = |which: usize| effect[which * WORDS + word];
                    unmet |= key[word] & mask(READ) ^ mask(WANTED);
                    end[word] = key[word] & mask(KEPT) ^ mask(FLIPPED);
                }
                end[WORDS - 1] |= u64::from(row.to) << self.place_shift;
                // Every move is written, and only a legal one is kept, so that nothing branches.
                ends[len] = end;
                batch.links[len] = Link {
                    from,
                    to: 0,
                    cost: effect[MASKS * WORDS],
                };
                len += usize::from((unmet == 0) & (Some(end) != before));
            }
            batch.len = len;
        }
        budget.spend(work::SCAN * (batch.len as u64 + 1))
    }
}
