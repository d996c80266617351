//! What methods keep from one query to the next. It never changes an answer.
//!
//! One rule serves fields, tables of rectangles and quadtrees alike: the entries that were used
//! last are kept, as far as they fit in a part of the memory.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

const MOST_ENTRIES: usize = 64;
/// The entries may take one part in so many of a query's memory.
const MEMORY_SHARE: u64 = 4;
/// Between queries they take no more than this.
const RESTING_BYTES: u64 = 128 << 20;

/// An entry of the cache.
pub trait Kept: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn bytes(&self) -> u128;
}

/// The entry that was used last comes first.
#[derive(Default)]
pub struct Cache(Vec<Box<dyn Kept>>);

impl Cache {
    /// The entry of a type that is wanted, if there is one.
    pub fn find<T: Kept>(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        let index = self.0.iter().position(|entry| {
            (&**entry as &dyn Any)
                .downcast_ref()
                .is_some_and(&is_wanted)
        })?;
        if index > 0 {
            self.0[..=index].rotate_right(1);
        }
        self.newest()
    }

    /// The same for an entry that may grow. If there is none, or it has outgrown its part of the
    /// query's `memory`, a `new` one takes its place.
    pub fn entry<T: Kept>(
        &mut self,
        memory: u64,
        is_wanted: impl Fn(&T) -> bool,
        new: impl FnOnce() -> T,
    ) -> &mut T {
        let allowed = memory / MEMORY_SHARE;
        if self
            .find(is_wanted)
            .is_none_or(|entry| entry.bytes() > allowed.into())
        {
            self.keep_within(allowed);
            self.0.insert(0, Box::new(new()));
        }
        self.newest().expect("the entry was just put first")
    }

    /// Ends a query that was allowed this much `memory`.
    pub fn trim(&mut self, memory: u64) {
        self.keep_within(RESTING_BYTES.min(memory / MEMORY_SHARE));
    }

    fn newest<T: Kept>(&mut self) -> Option<&mut T> {
        let entry: &mut dyn Any = &mut **self.0.first_mut()?;
        entry.downcast_mut()
    }

    fn keep_within(&mut self, bytes: u64) {
        let mut left = u128::from(bytes);
        self.0.truncate(MOST_ENTRIES);
        self.0.retain(|entry| {
            let rest = left.checked_sub(entry.bytes());
            left = rest.unwrap_or(left);
            rest.is_some()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Block(u128);

    impl Kept for Block {
        fn bytes(&self) -> u128 {
            self.0
        }
    }

    #[test]
    fn the_entries_used_last_stay_as_far_as_they_fit() {
        let mut cache = Cache::default();
        let has = |cache: &mut Cache, bytes| cache.find(|entry: &Block| entry.0 == bytes).is_some();
        for bytes in [40, 50, 30, 200] {
            cache.entry(4000, |_| false, || Block(bytes));
        }
        assert!(has(&mut cache, 40));
        cache.trim(400);
        assert_eq!(
            [30, 40, 50, 200].map(|bytes| has(&mut cache, bytes)),
            [true, true, false, false]
        );
    }
}
