//! The moves of a level, worked out once for each place and then applied to keys by masks.
//!
//! A place is a body without the memory. A key holds the memory in its low bits and the number of
//! its place in the high bits of its last word. A move is a row of the table: it is legal where
//! `key & read == wanted`, and leads to `key & kept ^ flipped`. A place is tabulated when a search
//! first leaves it, so a short search pays only for what it visits.

use std::ops::Range;

use super::batch::{Batch, Link};
use super::numbering::Numbering;
use super::trial::{Bits, Guesses, MAX_WORDS, Trial};
use crate::budget::{Budget, reserve, work};
use crate::engine::packing::{Packing, bits_for, leading_memory};
use crate::error::{Error, Result};
use crate::math::bits::low_bits;
use crate::rules::features::Features;
use crate::rules::game::{Exit, Game};
use crate::rules::position::{Body, Position};
use crate::rules::problem::Problem;

/// A row is these masks, each as long as a key, and then the cost.
pub const READ: usize = 0;
pub const WANTED: usize = 1;
pub const KEPT: usize = 2;
pub const FLIPPED: usize = 3;
const MASKS: usize = 4;

/// A table of more rows than this pays only if places come back with many memories.
const FEW_ROWS: u128 = 1 << 20;
const MANY_BITS: usize = 8;
/// A map has at most 2^28 squares, so a body takes at most two words.
const BODY_WORDS: usize = 2;
const TABLE: &str = "the table of the level's moves";
const NOT_YET: Range<usize> = usize::MAX..usize::MAX;

pub struct Tabulation {
    pub words: usize,
    pub memory_bits: usize,
    /// Where the place's number begins in the last word.
    place_shift: usize,
    bodies: Packing,
    places: Numbering,
    /// Each place's part of `rows`.
    spans: Vec<Range<usize>>,
    pub rows: Vec<u64>,
    /// For each place, the bits of a key that are kept there. Empty while all are.
    pub remembered: Vec<Bits>,
    guesses: Guesses,
}

impl Tabulation {
    /// `None` where a table would not pay, or the memory is too wide for one.
    pub fn new(problem: &Problem) -> Option<Self> {
        let game = &problem.game;
        let area = game.board.area();
        let changes = Features::MEMORY - Features::SPLITS;
        if !game.has_any(changes) || !area.is_finite() {
            return None;
        }
        let memory_bits = game.memory_bits();
        let cubes = if game.has_any(Features::SPLITS) {
            area.area()
        } else {
            0
        };
        let places = area
            .area()
            .saturating_mul(game.table().poses.len() as u128 + cubes);
        let words = (memory_bits + bits_for(places).clamp(1, 32)).div_ceil(64);
        let bodies = Packing::new(problem, area, 0);
        let pays = memory_bits >= MANY_BITS || whole_rows(problem) <= FEW_ROWS;
        let fits = words <= MAX_WORDS && bodies.words <= BODY_WORDS;
        (pays && fits).then(|| Self {
            words,
            memory_bits,
            place_shift: 64 - (64 * words - memory_bits).min(32),
            places: Numbering::new(bodies.words),
            bodies,
            spans: Vec::new(),
            rows: Vec::new(),
            remembered: Vec::new(),
            guesses: Guesses::default(),
        })
    }

    pub fn bytes(&self) -> u128 {
        let lists = size_of_val(&self.rows[..]) + size_of_val(&self.spans[..]);
        lists as u128 + self.places.bytes_with(0)
    }

    /// How many places have been numbered.
    pub fn places(&self) -> usize {
        self.places.len()
    }

    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a place has at most 32 bits"
    )]
    pub fn place_of(&self, key: &[u64]) -> usize {
        (key[key.len() - 1] >> self.place_shift) as usize
    }

    /// The bits of a key's last word that number its place.
    pub fn place_mask(&self) -> u64 {
        !low_bits(self.place_shift)
    }

    pub fn row_len(&self) -> usize {
        MASKS * self.words + 1
    }

    pub fn body(&self, place: usize) -> Body {
        self.bodies.body(self.places.key(place))
    }

    pub fn unpack(&self, key: &[u64]) -> Position {
        Position {
            body: self.body(self.place_of(key)),
            memory: leading_memory(key, self.memory_bits),
        }
    }

    /// `None` if the position's place has no number.
    pub fn pack(&self, position: &Position, into: &mut [u64]) -> Option<()> {
        let packed = &mut [0; BODY_WORDS][..self.bodies.words];
        self.bodies.pack(position.body, &[], packed)?;
        let place = self.places.find(packed)?;
        into.fill(0);
        into[..position.memory.0.len()].copy_from_slice(&position.memory.0);
        into[self.words - 1] |= (place as u64) << self.place_shift;
        if let Some(remembered) = self.remembered.get(place) {
            for (word, kept) in into.iter_mut().zip(remembered) {
                *word &= kept;
            }
        }
        Some(())
    }

    /// The number of a place, which may be new.
    #[inline]
    pub fn number(&mut self, body: Body, budget: &Budget) -> Result<u32> {
        let packed = &mut [0; BODY_WORDS][..self.bodies.words];
        if self.bodies.pack(body, &[], packed).is_none() {
            return Err(Error::bug("the piece has left its level"));
        }
        self.places.make_room(1)?;
        reserve(&mut self.spans, 1, TABLE, budget)?;
        let (place, is_new) = match *packed {
            [word] => self.places.insert(&[word]),
            _ => self.places.insert(packed),
        };
        if is_new {
            self.spans.push(NOT_YET);
        }
        Ok(place)
    }

    /// A place's part of `rows`.
    #[inline(always)]
    pub fn span(&mut self, game: &Game, place: usize, budget: &Budget) -> Result<Range<usize>> {
        if self.spans[place].start == NOT_YET.start {
            self.spans[place] = self.tabulate(game, place, budget)?;
        }
        Ok(self.spans[place].clone())
    }

    #[inline(never)]
    fn tabulate(&mut self, game: &Game, place: usize, budget: &Budget) -> Result<Range<usize>> {
        let guesses = std::mem::take(&mut self.guesses);
        let from = Position {
            body: self.body(place),
            memory: Trial::new(&guesses),
        };
        let first = self.rows.len();
        for way in game.ways(from.body) {
            loop {
                budget.spend(work::HASHED_MOVE)?;
                let first_of_run = self.rows.len();
                game.each_move_by(&from, way, budget, &mut |exit| self.add_row(&exit, budget))?;
                if guesses.is_empty() {
                    break;
                }
                self.guard(first_of_run, guesses.read_and_wanted());
                if !guesses.try_another() {
                    break;
                }
            }
        }
        self.guesses = guesses;
        Ok(first..self.rows.len())
    }

    /// Adds a move that is legal whatever the memory.
    #[inline]
    fn add_row(&mut self, exit: &Exit<Trial>, budget: &Budget) -> Result<()> {
        let place = self.number(exit.to.body, budget)?;
        let words = self.words;
        let mut row = [0; MASKS * MAX_WORDS + 1];
        for word in 0..words {
            row[KEPT * words + word] = exit.to.memory.kept[word];
            row[FLIPPED * words + word] = exit.to.memory.flipped[word];
        }
        row[KEPT * words + words - 1] &= !self.place_mask();
        row[FLIPPED * words + words - 1] |= u64::from(place) << self.place_shift;
        row[MASKS * words] = exit.cost;
        let row = &row[..self.row_len()];
        reserve(&mut self.rows, row.len(), TABLE, budget)?;
        self.rows.extend_from_slice(row);
        Ok(())
    }

    /// Makes the rows from `first` on depend on the bits that their run has read.
    fn guard(&mut self, first: usize, [read, wanted]: [Bits; 2]) {
        let words = self.words;
        let row_len = self.row_len();
        for row in self.rows[first..].chunks_exact_mut(row_len) {
            row[READ * words..][..words].copy_from_slice(&read[..words]);
            row[WANTED * words..][..words].copy_from_slice(&wanted[..words]);
        }
    }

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
        let row_len = MASKS * WORDS + 1;
        while !batch.is_full()
            && let Some(from) = sources.next()
        {
            let key = keys[from as usize];
            let span = self.span(game, self.place_of(&key), budget)?;
            batch.make_room(span.len() / row_len, budget)?;
            let before = parents.map(|parents| keys[parents[from as usize] as usize]);
            let (ends, _) = batch.keys.as_chunks_mut::<WORDS>();
            let mut len = batch.len;
            for row in self.rows[span].chunks_exact(row_len) {
                let mut unmet = 0;
                let mut end = [0; WORDS];
                for word in 0..WORDS {
                    let mask = |which: usize| row[which * WORDS + word];
                    unmet |= key[word] & mask(READ) ^ mask(WANTED);
                    end[word] = key[word] & mask(KEPT) ^ mask(FLIPPED);
                }
                // Every move is written, and only a legal one is kept, so that nothing branches.
                ends[len] = end;
                batch.links[len] = Link {
                    from,
                    to: 0,
                    cost: row[MASKS * WORDS],
                };
                len += usize::from((unmet == 0) & (Some(end) != before));
            }
            batch.len = len;
        }
        budget.spend(work::SCAN * (batch.len as u64 + 1))
    }
}

/// About the most rows that the places of a whole piece need.
fn whole_rows(problem: &Problem) -> u128 {
    let area = problem.board().area();
    let longest_ride = area.rows().max(area.cols());
    let moves = problem.table().moves.iter();
    let landings = moves.map(|m| m.range.steps().min(longest_ride).unsigned_abs());
    area.area().saturating_mul(landings.sum())
}
