//! The search of a level without prices, with one bit for each position.
//!
//! Most moves leave the memory as it is, and with one memory the piece usually reaches a good part
//! of the places. So each memory that is met gets a *sheet*, with a bit for each place. A move that
//! keeps the memory only sets a bit of the same sheet, and just the others look into a hash table.
//! Where the sheets stay nearly empty, as they do on floor that crumbles, the search gives up and
//! leaves the level to the `Explorer`.
//!
//! `search` goes front by front, in the order that the `Explorer` has. `ranked` numbers all that
//! it has found, and `backward` goes back from the goal.

mod backward;
mod ranked;
mod search;
#[cfg(test)]
mod tests;

pub use self::ranked::RankedSheets;
pub use self::search::SheetSearch;
use super::numbering::Numbering;
use super::tabulation::Tabulation;
use super::trial::Bits;
use crate::budget::{Budget, Held, give_back, make_room};
use crate::error::{Result, refuse};
use crate::rules::position::Position;

/// With more than this for each position, a hash table of them is smaller.
const MOST_BYTES_EACH: u128 = 16;
/// So much is spent however few the positions are. The small levels of tests fall on both sides.
const FEW_BYTES: u128 = if cfg!(test) { 400 } else { 1 << 22 };
/// About what a hash table takes for a memory, beside its words.
const BYTES_PER_SLOT: usize = 8;

/// A position, by the numbers of its memory and of its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    sheet: u32,
    place: u32,
}

/// A move from one sheet to another.
#[derive(Clone, Copy)]
struct Change {
    from: Spot,
    to: Spot,
}

/// A set of positions.
struct Sheets {
    /// Keys without their places.
    memories: Numbering,
    /// The words of one sheet.
    width: usize,
    bits: Vec<u64>,
    /// How many bits are set, as far as `count` was told.
    len: usize,
    /// Every move between sheets, if the search is to be followed backward.
    changes: Option<Vec<Change>>,
    held: Held,
}

impl Sheets {
    fn new(words: usize, budget: &Budget) -> Self {
        Self {
            memories: Numbering::new(words),
            width: 1,
            bits: Vec::new(),
            len: 0,
            changes: None,
            held: budget.holder(super::found::STATES),
        }
    }

    #[inline(always)]
    fn memory(&self, spot: Spot) -> &[u64] {
        self.memories.key(spot.sheet as usize)
    }

    #[inline(always)]
    fn index(&self, spot: Spot) -> usize {
        64 * self.width * spot.sheet as usize + spot.place as usize
    }

    fn spot(&self, index: usize) -> Spot {
        Spot {
            sheet: super::narrow(index / (64 * self.width)),
            place: super::narrow(index % (64 * self.width)),
        }
    }

    /// Sets a position's bit, and tells whether it was new.
    #[inline(always)]
    fn mark(&mut self, spot: Spot) -> bool {
        let word = &mut self.bits[self.width * spot.sheet as usize + spot.place as usize / 64];
        let before = *word;
        *word |= 1 << (spot.place % 64);
        *word != before
    }

    /// Takes note of so many new positions.
    fn count(&mut self, more: usize) -> Result<()> {
        self.len += more;
        if self.len >= i32::MAX as usize {
            refuse!(Size, "there are too many states to number");
        }
        self.hold(self.memories.len(), self.width)
    }

    /// The sheet of a memory, which may be new.
    #[inline(always)]
    fn sheet_of(&mut self, memory: &[u64]) -> Result<u32> {
        match self.memories.find(memory) {
            Some(sheet) => Ok(super::narrow(sheet)),
            None => self.add_sheet(memory),
        }
    }

    #[inline(never)]
    fn add_sheet(&mut self, memory: &[u64]) -> Result<u32> {
        self.hold(self.memories.len() + 1, self.width)?;
        self.memories.make_room(1)?;
        make_room(&mut self.bits, self.width)?;
        self.bits.resize(self.bits.len() + self.width, 0);
        Ok(self.memories.insert(memory).0)
    }

    /// Gives each sheet room for so many places.
    fn widen(&mut self, places: usize) -> Result<()> {
        let (old, sheets) = (self.width, self.memories.len());
        if places <= 64 * old {
            return Ok(());
        }
        let new = places.div_ceil(64).max(old + old / 4);
        self.hold(sheets, new)?;
        make_room(&mut self.bits, sheets * (new - old))?;
        self.bits.resize(sheets * new, 0);
        for sheet in (0..sheets).rev() {
            let words = sheet * old..(sheet + 1) * old;
            self.bits.copy_within(words, sheet * new);
            self.bits[sheet * new..][old..new].fill(0);
        }
        self.width = new;
        Ok(())
    }

    /// Fails if so many sheets of this width would not fit, or would not pay.
    fn hold(&mut self, sheets: usize, width: usize) -> Result<()> {
        let each = 8 * (width + self.memories.words()) + BYTES_PER_SLOT;
        let changes = self.changes.as_deref().map_or(0, size_of_val);
        let bytes = sheets as u128 * each as u128 + changes as u128;
        if bytes > FEW_BYTES + MOST_BYTES_EACH * self.len as u128 {
            refuse!(Effort, "the positions are too sparse for a bit each");
        }
        self.held.resize(bytes)
    }

    /// A position's key, in its first words.
    fn key(&self, spot: Spot, table: &Tabulation) -> Bits {
        let mut key = Bits::default();
        key[..table.words].copy_from_slice(self.memory(spot));
        key[table.words - 1] |= u64::from(spot.place) << table.place_shift;
        key
    }
}

/// Another search may follow, if this one has given up.
impl Drop for Sheets {
    fn drop(&mut self) {
        give_back(&mut self.bits);
        self.changes.iter_mut().for_each(give_back);
    }
}

/// A position's memory, in the first words, and its place if that has a number.
fn memory_and_place(position: &Position, table: &Tabulation) -> Option<(Bits, u32)> {
    let mut key = Bits::default();
    table.pack(position, &mut key[..table.words])?;
    let place = table.place_of(&key[..table.words]);
    key[table.words - 1] &= !table.place_mask();
    Some((key, super::narrow(place)))
}
