//! The memory of one query: a total that all its tables and threads share.

use std::hint::black_box;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Budget;
use crate::error::{Cause, Error, Result};

/// The total counts whole pages, so that a table which grows item by item seldom writes to it.
const PAGE: u64 = 4096;

#[derive(Debug)]
pub(super) struct Pool {
    limit: u64,
    taken: AtomicU64,
}

impl Pool {
    pub fn new(limit: u64) -> Self {
        Self {
            limit,
            taken: AtomicU64::new(0),
        }
    }

    /// Whether `bytes` fit in place of the `own` bytes that the caller has taken.
    #[inline]
    pub fn has_room(&self, bytes: u128, own: u64) -> bool {
        self.fits_beside(bytes, self.taken.load(Relaxed) - own)
    }

    #[inline]
    fn fits_beside(&self, bytes: u128, others: u64) -> bool {
        bytes <= u128::from(self.limit - others) && bytes <= isize::MAX as u128
    }

    #[cold]
    pub fn refusal(&self, bytes: u128, own: u64, what: &str) -> Error {
        let needed = size_text(bytes);
        let limit = size_text(self.limit.into());
        let others = self.taken.load(Relaxed) - own;
        let beside = match others > 0 && bytes <= self.limit.into() {
            true => format!(" beside the {} in use", size_text(others.into())),
            false => String::new(),
        };
        let message = format!(
            "{what} needs {needed} or more{beside}, and `max_memory` is {limit}; raise it or ask a smaller question"
        );
        Error::new(Cause::Memory, message)
    }
}

/// The memory of one table. The table keeps this, and dropping it gives the memory back.
#[derive(Debug)]
#[must_use = "the memory is given back as soon as this is dropped"]
pub struct Held {
    pool: Arc<Pool>,
    taken: u64,
    what: &'static str,
}

impl Held {
    pub(super) fn new(pool: Arc<Pool>, what: &'static str) -> Self {
        Self {
            pool,
            taken: 0,
            what,
        }
    }

    /// Holds this many bytes in all. If they do not fit, it holds what it did.
    #[inline]
    pub fn resize(&mut self, bytes: u128) -> Result<()> {
        let pages = u64::try_from(bytes).unwrap_or(u64::MAX) / PAGE * PAGE;
        let fits = match pages == self.taken {
            true => self.pool.has_room(bytes, self.taken),
            false => self.take(bytes, pages),
        };
        if fits {
            Ok(())
        } else {
            Err(self.pool.refusal(bytes, self.taken, self.what))
        }
    }

    /// Ties the memory to a finished table, for a function that hands that on.
    pub fn guarding<T>(self, table: T) -> Guarded<T> {
        Guarded {
            table,
            _held: Arc::new(self),
        }
    }

    /// Tests and takes in one step, since another thread may want the same room.
    fn take(&mut self, bytes: u128, pages: u64) -> bool {
        let with_new_size = |total: u64| {
            let others = total - self.taken;
            self.pool.fits_beside(bytes, others).then(|| others + pages)
        };
        let fits = self
            .pool
            .taken
            .fetch_update(Relaxed, Relaxed, with_new_size)
            .is_ok();
        if fits {
            self.taken = pages;
        }
        fits
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.taken > 0 {
            self.pool.taken.fetch_sub(self.taken, Relaxed);
        }
    }
}

/// A table that holds its memory for as long as it lives. A clone is not counted again.
#[derive(Clone, Debug)]
pub struct Guarded<T> {
    table: T,
    _held: Arc<Held>,
}

impl<T> Deref for Guarded<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.table
    }
}

impl<T> DerefMut for Guarded<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.table
    }
}

/// A vector of `len` copies, or a `limit` error where the system refuses the memory.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    // Reserving first turns a refusal into an error; `vec!` then gets zeroed pages without touching them.
    let bytes = len.saturating_mul(size_of::<T>());
    if bytes >= 1 << 24 && !system_has_room(bytes as u128) {
        return Err(out_of_memory());
    }
    Ok(vec![value; len])
}

/// Whether the system would give so many bytes now. None of them is touched.
pub fn system_has_room(bytes: u128) -> bool {
    let mut probe = Vec::<u8>::new();
    let has_room = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    // The compiler may leave out an allocation that is never used.
    give_back(black_box(&mut probe));
    has_room
}

/// Makes room for `more` items of a list that no guard holds. Fails where the whole list would not
/// fit beside what is held, or the system refuses the memory.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize, what: &str, budget: &Budget) -> Result<()> {
    if items.capacity() - items.len() < more {
        let capacity = items.len() as u128 + growth(items, more) as u128;
        budget.check_room(capacity * size_of::<T>() as u128, what)?;
    }
    make_room(items, more)
}

/// The same for a list that a guard holds, which only the system can refuse.
#[inline]
pub fn make_room<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    items
        .try_reserve_exact(growth(items, more))
        .map_err(|_| out_of_memory())
}

/// Empties a long list before it is dropped. Once glibc has seen a large block freed, it keeps all
/// blocks up to that size on its heap, where lists that grow leave holes which no guard counts. A
/// block that shrinks goes back to the system with no such effect.
pub fn give_back<T>(items: &mut Vec<T>) {
    items.clear();
    items.shrink_to(1);
}

fn growth<T>(items: &[T], more: usize) -> usize {
    more.max(items.len() / 2).max(4)
}

pub fn out_of_memory() -> Error {
    Error::new(
        Cause::Memory,
        "the system has no more memory to give; ask a smaller question",
    )
}

fn size_text(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let tenths = bytes.saturating_mul(10).div_ceil(1 << (10 * unit));
    let fraction = if tenths.is_multiple_of(10) {
        String::new()
    } else {
        format!(".{}", tenths % 10)
    };
    format!("{}{fraction} {}", tenths / 10, UNITS[unit])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tally::DistanceGrid;
    use crate::math::square::{Rect, Square};
    use crate::threads::side_by_side;

    const MEMORY: u64 = 1_000_000;

    /// It takes 0.6 of the memory.
    fn table(budget: &Budget) -> Result<DistanceGrid> {
        DistanceGrid::new(Rect::sized(Square::default(), 300, 500), budget)
    }

    #[test]
    fn two_large_tables_are_refused_together_and_accepted_in_turn() {
        let budget = Budget::new(MEMORY, None);
        let first = table(&budget).unwrap();
        let refusal = table(&budget).unwrap_err();
        assert_eq!(refusal.caused_by(), Cause::Memory);
        assert!(refusal.to_string().contains("in use"), "{refusal}");
        drop(first);
        table(&budget).unwrap();
    }

    #[test]
    fn threads_share_one_total() {
        let budget = Budget::new(MEMORY, None);
        let tables = side_by_side(vec![(); 2], &budget, |(), budget| table(budget)).unwrap();
        assert_eq!(tables.iter().flatten().count(), 1);
    }

    #[test]
    fn a_list_with_no_guard_keeps_to_the_part_of_its_thread() {
        let budget = Budget::new(MEMORY, None);
        let fits = side_by_side(vec![600_000, 400_000], &budget, |bytes, budget| {
            budget.fits(bytes)
        });
        assert_eq!(fits, Ok(vec![false, true]));
    }

    #[test]
    fn a_guard_grows_shrinks_and_survives_a_refusal() {
        let budget = Budget::new(MEMORY, None);
        let mut held = budget.hold(600_000, "a table").unwrap();
        held.resize(900_000).unwrap();
        assert!(held.resize(u128::MAX).is_err());
        assert!(!budget.fits(200_000));
        held.resize(100_000).unwrap();
        assert!(budget.fits(900_000));
        drop(held);
        assert!(budget.fits(MEMORY.into()));
    }
}
