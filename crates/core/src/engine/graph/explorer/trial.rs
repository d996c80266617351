//! A memory whose bits are not known, on which the game's own rules are run to tabulate a move.
//!
//! When a rule reads a bit, the bit is guessed to be on. The move is then run again with the last
//! such guess turned off, and so on, until every way through the rules has been taken. The guesses
//! of one run exclude those of every other, so each real memory agrees with exactly one run.

use std::cell::RefCell;

use crate::math::bits;
use crate::rules::position::Recall;

/// The most words in the key of a tabulated level.
pub const MAX_WORDS: usize = 4;

pub type Bits = [u64; MAX_WORDS];

/// Each bit that this run has read, with the value that it had before the move.
#[derive(Default)]
pub struct Guesses(RefCell<Vec<(usize, bool)>>);

impl Guesses {
    fn of(&self, bit: usize) -> bool {
        let mut guesses = self.0.borrow_mut();
        match guesses.iter().find(|(guessed, _)| *guessed == bit) {
            Some(&(_, on)) => on,
            None => {
                guesses.push((bit, true));
                true
            }
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// The bits that were read, and their values.
    pub fn read_and_wanted(&self) -> [Bits; 2] {
        let mut read = Bits::default();
        let mut wanted = Bits::default();
        for &(bit, on) in self.0.borrow().iter() {
            bits::set(&mut read, bit, true);
            bits::set(&mut wanted, bit, on);
        }
        [read, wanted]
    }

    /// Prepares the next run. `false` if there is none, and then no guess is left.
    #[inline]
    pub fn try_another(&self) -> bool {
        let mut guesses = self.0.borrow_mut();
        while let Some((bit, on)) = guesses.pop() {
            if on {
                guesses.push((bit, false));
                return true;
            }
        }
        false
    }
}

/// Stands for `before & kept ^ flipped`, where `before` is the memory before the move.
#[derive(Clone)]
pub struct Trial<'a> {
    guesses: &'a Guesses,
    pub kept: Bits,
    pub flipped: Bits,
    pub is_written: bool,
}

impl<'a> Trial<'a> {
    pub fn new(guesses: &'a Guesses) -> Self {
        Self {
            guesses,
            kept: [u64::MAX; MAX_WORDS],
            flipped: Bits::default(),
            is_written: false,
        }
    }
}

impl Recall for Trial<'_> {
    fn is_on(&self, bit: usize) -> bool {
        let was_on = bits::get(&self.kept, bit) && self.guesses.of(bit);
        was_on != bits::get(&self.flipped, bit)
    }

    fn set(&mut self, bit: usize, on: bool) {
        bits::set(&mut self.kept, bit, false);
        bits::set(&mut self.flipped, bit, on);
        self.is_written = true;
    }

    fn toggle(&mut self, bit: usize) {
        self.flipped[bit / 64] ^= 1 << (bit % 64);
        self.is_written = true;
    }
}
