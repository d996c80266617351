//! Marks the positions of a level on sheets, front by front.

use std::ops::Range;

use super::{Change, Sheets, Spot, memory_and_place};
use crate::budget::{Budget, Held, give_back, make_room, work};
use crate::engine::graph::explorer::dominance::Dominance;
use crate::engine::graph::explorer::found::{STATES, with_count};
use crate::engine::graph::explorer::narrow;
use crate::engine::graph::explorer::routes::Finish;
use crate::engine::graph::explorer::tabulation::{PLAIN, Tabulation};
use crate::engine::graph::explorer::trial::MAX_WORDS;
use crate::error::{Error, Result};
use crate::rules::problem::Problem;

/// Room is made, and the budget polled, once for about so many moves.
const MOVES_AT_ONCE: usize = 1 << 10;

#[derive(Clone, Copy, Default)]
struct Found {
    spot: Spot,
    /// Where the position that it was first found from is in the list. A seed is its own parent.
    parent: u32,
}

pub struct SheetSearch<'a> {
    problem: &'a Problem,
    pub table: Tabulation,
    pub(super) sheets: Sheets,
    /// In the order of finding. The frontier is its tail.
    found: Vec<Found>,
    frontier_start: usize,
    /// Room for the ends of some moves, which is written without a test.
    ends: Vec<Found>,
    /// Leaves out positions that no best route needs.
    pub dominance: Option<Dominance>,
    held: Held,
}

impl<'a> SheetSearch<'a> {
    /// Starts at the seeds. This and `advance` fail with a survivable error where sheets do not pay.
    pub fn new(problem: &'a Problem, table: Tabulation, budget: &Budget) -> Result<Self> {
        let mut search = Self {
            problem,
            sheets: Sheets::new(table.words, budget),
            table,
            found: Vec::new(),
            frontier_start: 0,
            ends: Vec::new(),
            dominance: None,
            held: budget.holder(STATES),
        };
        for seed in problem.seeds() {
            budget.spend(work::HASHED_MOVE)?;
            search.table.number(seed.body, budget)?;
            search.sheets.widen(search.table.places())?;
            let (memory, place) = memory_and_place(&seed, &search.table)
                .ok_or_else(|| Error::bug("a start has no place"))?;
            let sheet = search.sheets.sheet_of(&memory[..search.table.words])?;
            let spot = Spot { sheet, place };
            if search.sheets.mark(spot) {
                search.sheets.count(1)?;
                search.make_room(1)?;
                let parent = narrow(search.found.len());
                search.found.push(Found { spot, parent });
            }
        }
        Ok(search)
    }

    /// How many positions have been marked.
    pub fn marked(&self) -> usize {
        self.sheets.len
    }

    pub fn is_over(&self) -> bool {
        self.frontier_start == self.found.len()
    }

    pub(super) fn frontier(&self) -> impl ExactSizeIterator<Item = Spot> {
        let frontier = &self.found[self.frontier_start..];
        frontier.iter().map(|found| found.spot)
    }

    /// Saves memory, for a search that will not be asked for a path.
    pub(super) fn drop_earlier_fronts(&mut self) {
        self.found.drain(..self.frontier_start);
        self.frontier_start = 0;
    }

    /// The first position of the frontier in which a route ends.
    pub fn first_end(&self, finish: &mut Finish) -> Option<usize> {
        finish.look_at(&self.table, &self.problem.game);
        let is_end = |spot: Spot| finish.is_end(spot.place as usize, || self.sheets.memory(spot));
        Some(self.frontier_start + self.frontier().position(is_end)?)
    }

    /// The positions from one back to its seed.
    pub fn path_from(&self, number: usize) -> impl Iterator<Item = usize> {
        let parent = |&number: &usize| {
            Some(self.found[number].parent as usize).filter(|&parent| parent != number)
        };
        std::iter::successors(Some(number), parent)
    }

    pub fn key(&self, number: usize) -> impl Iterator<Item = u64> {
        let key = self.sheets.key(self.found[number].spot, &self.table);
        key.into_iter().take(self.table.words)
    }

    /// Finds the next front.
    pub fn advance(&mut self, budget: &Budget) -> Result<()> {
        let mut sources = self.frontier_start..self.found.len();
        self.frontier_start = sources.end;
        while !sources.is_empty() {
            let followed = match self.table.words {
                1 => self.follow_some::<1>(&mut sources, budget),
                2 => self.follow_some::<2>(&mut sources, budget),
                3 => self.follow_some::<3>(&mut sources, budget),
                _ => self.follow_some::<MAX_WORDS>(&mut sources, budget),
            };
            if let Err(error) = followed {
                give_back(&mut self.found);
                return Err(with_count(error, self.marked()));
            }
        }
        budget.report("searching states", self.marked() as u128, None);
        Ok(())
    }

    /// Takes the first few sources, and lists the new ends of their moves.
    #[inline(never)]
    fn follow_some<const WORDS: usize>(
        &mut self,
        sources: &mut Range<usize>,
        budget: &Budget,
    ) -> Result<()> {
        let (first, mut moves) = (sources.start, 0);
        for source in &self.found[sources.clone()] {
            let place = source.spot.place as usize;
            moves += self.table.span(&self.problem.game, place, budget)?.len();
            sources.start += 1;
            if moves >= MOVES_AT_ONCE {
                break;
            }
        }
        budget.spend(work::ARITHMETIC * (moves + sources.start - first) as u64)?;
        self.sheets.widen(self.table.places())?;
        self.make_room(moves)?;
        let new = self.mark_ends::<WORDS>(first..sources.start)?;
        self.sheets.count(new)?;
        let Some(dominance) = &mut self.dominance else {
            self.found.extend_from_slice(&self.ends[..new]);
            return Ok(());
        };
        let memories = self.sheets.memories.keys().as_chunks::<WORDS>().0;
        let is_needed = |Found { spot, .. }: &&Found| {
            dominance.admits(spot.place as usize, memories[spot.sheet as usize])
        };
        self.found.extend(self.ends[..new].iter().filter(is_needed));
        Ok(())
    }

    /// Marks the end of each move from some positions. Those that are new come first in `ends`,
    /// and this gives their count.
    #[inline(always)]
    fn mark_ends<const WORDS: usize>(&mut self, sources: Range<usize>) -> Result<usize> {
        let (table, sheets, ends) = (&self.table, &mut self.sheets, &mut self.ends[..]);
        let mut new = 0;
        for (parent, source) in (narrow(sources.start)..).zip(&self.found[sources]) {
            let from = source.spot;
            for row in table.rows_of(from.place as usize) {
                let mut spot = Spot {
                    sheet: from.sheet,
                    place: row.to,
                };
                if row.effect != PLAIN {
                    let before = sheets.memories.keys().as_chunks().0[from.sheet as usize];
                    let outcome = table.apply::<WORDS>(row.effect, before);
                    if !outcome.is_legal {
                        continue;
                    }
                    if outcome.memory != before {
                        spot.sheet = sheets.sheet_of(&outcome.memory)?;
                        if let Some(changes) = &mut sheets.changes {
                            changes.push(Change { from, to: spot });
                        }
                    }
                }
                ends[new] = Found { spot, parent };
                new += usize::from(sheets.mark(spot));
            }
        }
        Ok(new)
    }

    /// Makes room for the ends of so many moves.
    fn make_room(&mut self, moves: usize) -> Result<()> {
        let listed = self.found.len() + moves + self.ends.len().max(moves);
        let bytes = listed as u128 * size_of::<Found>() as u128;
        self.held.resize(bytes + self.table.bytes())?;
        if let Some(more) = moves.checked_sub(self.ends.len()) {
            make_room(&mut self.ends, more)?;
            self.ends.resize(moves, Found::default());
        }
        if let Some(changes) = &mut self.sheets.changes {
            make_room(changes, moves)?;
        }
        make_room(&mut self.found, moves)
    }
}
