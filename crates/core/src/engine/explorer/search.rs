//! Numbers positions as moves find them, level by level.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::batch::{Batch, Link};
use super::coding::Coding;
use super::numbering::Numbering;
use super::trial::MAX_WORDS;
use crate::budget::{Budget, out_of_memory, work};
use crate::error::{Cause, Error, Result};
use crate::math::square::Rect;
use crate::rules::position::{Body, Position};
use crate::rules::problem::Problem;

const STATES: &str = "the search of every state";

/// Hears of one position that a move leads to, with the move's cost.
pub type Visit<'v> = &'v mut dyn FnMut(&Position, u64) -> Result<()>;

/// Lists the moves of a position in place of the game, to prune them or to move their ends.
pub type Guide<'g> = &'g dyn Fn(&Position, Visit) -> Result<()>;

/// Which moves of a position a search follows.
#[derive(Clone, Copy)]
enum Moves<'g> {
    /// Those that may find something new, perhaps several times over.
    Onward,
    /// The cheapest to each position.
    Distinct,
    Guided(Guide<'g>),
}

/// Positions are numbered as they are found, so each level is a range of numbers. The seeds come first.
pub struct Explorer<'a> {
    pub problem: &'a Problem,
    pub(super) coding: Coding,
    pub(super) numbering: Numbering,
    /// The position that each one was found from. A seed is its own parent.
    pub(super) parents: Vec<u32>,
    batch: Batch,
    seeds: usize,
    frontier: Range<usize>,
    level: u64,
    /// Bytes for each position that the caller keeps beside the search.
    pub extra_bytes: usize,
}

impl<'a> Explorer<'a> {
    /// `window` must hold every position that the search is to keep.
    pub fn new(problem: &'a Problem, window: Rect, budget: &Budget) -> Result<Self> {
        let coding = Coding::new(problem, window);
        let mut search = Self {
            problem,
            numbering: Numbering::new(coding.words()),
            batch: Batch::new(coding.words()),
            coding,
            parents: Vec::new(),
            seeds: 0,
            frontier: 0..0,
            level: 0,
            extra_bytes: 0,
        };
        search.restart(budget)?;
        Ok(search)
    }

    /// Goes back to the seeds.
    pub(super) fn restart(&mut self, budget: &Budget) -> Result<()> {
        if self.seeds > 0 {
            self.numbering = Numbering::new(self.coding.words());
            self.parents.clear();
        }
        for seed in self.problem.seeds() {
            budget.spend(work::HASHED_MOVE + seed.memory.0.len() as u64)?;
            self.batch.len = 0;
            let key = self.batch.push(narrow(self.parents.len()), 0, budget)?;
            self.coding.admit(&seed, key, budget)?;
            self.number_batch(budget)?;
        }
        self.seeds = self.len();
        self.frontier = 0..self.len();
        self.level = 0;
        Ok(())
    }

    #[expect(clippy::len_without_is_empty, reason = "there is always a seed")]
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// The positions held at move 0.
    pub fn seeds(&self) -> Range<usize> {
        0..self.seeds
    }

    /// The positions whose fewest moves are `level()`. Empty once all are found.
    pub fn frontier(&self) -> Range<usize> {
        self.frontier.clone()
    }

    pub fn level(&self) -> u64 {
        self.level
    }

    /// The position that this one was first found from, unless it is a seed.
    #[inline]
    pub fn parent(&self, number: usize) -> Option<usize> {
        Some(self.parents[number] as usize).filter(|&parent| parent != number)
    }

    /// Of a split block's cubes, the first in reading order is active.
    #[inline]
    pub fn position(&self, number: usize) -> Position {
        self.coding.unpack(self.numbering.key(number))
    }

    pub fn number(&self, position: &Position) -> Option<usize> {
        let mut key: SmallVec<[u64; MAX_WORDS]> = smallvec![0; self.coding.words()];
        self.coding.pack(position, &mut key)?;
        self.numbering.find(&key)
    }

    /// Where the piece has been, whatever the memory. On a level a body seldom comes twice.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        let mut is_listed = match &self.coding {
            Coding::Tabulated(table) => vec![false; table.places()],
            Coding::Spelled(_) => Vec::new(),
        };
        let keys = self.numbering.keys().chunks_exact(self.coding.words());
        keys.filter_map(move |key| match &self.coding {
            Coding::Spelled(packing) => Some(packing.body(key)),
            Coding::Tabulated(table) => {
                let place = table.place_of(key);
                let is_new = !std::mem::replace(&mut is_listed[place], true);
                is_new.then(|| table.body(place))
            }
        })
    }

    /// Finds the next level.
    pub fn advance(&mut self, budget: &Budget) -> Result<()> {
        self.advance_by(Moves::Onward, budget, &mut |_| Ok(()))
    }

    /// Finds the next level. `hear` gets every move from the old frontier, in the order of their
    /// sources. Without a guide, those with the same ends come once, at the least cost.
    pub fn advance_hearing(
        &mut self,
        guide: Option<Guide>,
        budget: &Budget,
        mut hear: impl FnMut(&[Link]) -> Result<()>,
    ) -> Result<()> {
        self.advance_by(
            guide.map_or(Moves::Distinct, Moves::Guided),
            budget,
            &mut hear,
        )
    }

    fn advance_by(
        &mut self,
        moves: Moves,
        budget: &Budget,
        hear: &mut dyn FnMut(&[Link]) -> Result<()>,
    ) -> Result<()> {
        let mut sources = narrow(self.frontier.start)..narrow(self.frontier.end);
        while !sources.is_empty() {
            hear(self.follow_some(&mut sources, moves, budget)?)?;
        }
        self.frontier = self.frontier.end..self.len();
        self.level += 1;
        budget.report("searching states", self.len() as u128, None);
        Ok(())
    }

    /// The moves of one position, for a search that does not go by levels.
    pub fn follow(&mut self, from: u32, guide: Option<Guide>, budget: &Budget) -> Result<&[Link]> {
        let moves = guide.map_or(Moves::Distinct, Moves::Guided);
        self.follow_some(&mut (from..from + 1), moves, budget)
    }

    /// The moves that were followed last.
    pub(super) fn followed(&self) -> &[Link] {
        &self.batch.links[..self.batch.len]
    }

    /// Takes sources until a batch is full, and numbers the ends of their moves.
    fn follow_some(
        &mut self,
        sources: &mut Range<u32>,
        moves: Moves,
        budget: &Budget,
    ) -> Result<&[Link]> {
        self.batch.len = 0;
        let followed = self.fill_batch(sources, moves, budget);
        let numbered = followed.and_then(|()| self.number_batch(budget));
        numbered.map_err(|error| self.with_count(error))?;
        if matches!(moves, Moves::Distinct) && self.problem.game.may_coincide() {
            self.batch.keep_distinct();
        }
        Ok(self.followed())
    }

    /// Adds to a limit how far the search has come.
    pub fn with_count(&self, error: Error) -> Error {
        match error.caused_by() {
            Cause::Memory | Cause::Size | Cause::Timeout => {
                error.and(format_args!("{} states were found so far", self.len()))
            }
            _ => error,
        }
    }

    fn fill_batch(
        &mut self,
        sources: &mut Range<u32>,
        moves: Moves,
        budget: &Budget,
    ) -> Result<()> {
        let game = &self.problem.game;
        let keys = self.numbering.keys();
        let batch = &mut self.batch;
        if let (Coding::Tabulated(table), Moves::Onward | Moves::Distinct) =
            (&mut self.coding, moves)
        {
            let parents = matches!(moves, Moves::Onward).then_some(&self.parents[..]);
            return match table.words {
                1 => table.expand::<1>(game, keys.as_chunks().0, parents, sources, batch, budget),
                2 => table.expand::<2>(game, keys.as_chunks().0, parents, sources, batch, budget),
                3 => table.expand::<3>(game, keys.as_chunks().0, parents, sources, batch, budget),
                _ => table.expand::<MAX_WORDS>(
                    game,
                    keys.as_chunks().0,
                    parents,
                    sources,
                    batch,
                    budget,
                ),
            };
        }
        let work_per_move = work::MOVE + batch.words as u64;
        while !batch.is_full()
            && let Some(from) = sources.next()
        {
            budget.spend(work::SCAN)?;
            let position = self.coding.unpack(self.numbering.key(from as usize));
            let mut visit = |end: &Position, cost: u64| {
                budget.spend(work_per_move)?;
                self.coding
                    .admit(end, batch.push(from, cost, budget)?, budget)
            };
            match moves {
                Moves::Guided(guide) => guide(&position, &mut visit)?,
                _ => game.each_move(&position, budget, |exit| visit(&exit.to, exit.cost))?,
            }
        }
        Ok(())
    }

    fn number_batch(&mut self, budget: &Budget) -> Result<()> {
        let more = self.batch.len;
        let beside = (self.len() + more) as u128 * (size_of::<u32>() + self.extra_bytes) as u128;
        let working = self.coding.bytes() + self.batch.bytes();
        budget.hold(self.numbering.bytes_with(more) + beside + working, STATES)?;
        self.numbering.make_room(more)?;
        self.parents
            .try_reserve(more)
            .map_err(|_| out_of_memory())?;
        // A length that is known when compiling turns each loop over words into one instruction.
        match self.numbering.words() {
            1 => self.number_keys(1),
            2 => self.number_keys(2),
            words => self.number_keys(words),
        }
        Ok(())
    }

    #[inline(always)]
    fn number_keys(&mut self, words: usize) {
        let keys = &self.batch.keys[..self.batch.len * words];
        let mut index = 0;
        self.numbering.insert_all(keys, words, |number, is_new| {
            let link = &mut self.batch.links[index];
            link.to = number;
            if is_new {
                self.parents.push(link.from);
            }
            index += 1;
        });
    }
}

/// A position's number, or one past the last.
#[expect(
    clippy::cast_possible_truncation,
    reason = "the numbering refuses 2^32 keys"
)]
pub fn narrow(number: usize) -> u32 {
    number as u32
}
