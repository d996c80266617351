//! What methods keep from one query to the next. It never changes an answer.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// The store of one family of methods.
pub trait Kept: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Forgets enough that the rest is a small part of a query's `memory`.
    fn trim(&mut self, memory: u64);
}

#[derive(Default)]
pub struct Cache(Vec<Box<dyn Kept>>);

impl Cache {
    /// The store of a type, which is empty at first.
    pub fn store<T: Kept + Default>(&mut self) -> &mut T {
        let known = self
            .0
            .iter()
            .position(|store| (&**store as &dyn Any).is::<T>());
        let index = known.unwrap_or_else(|| {
            self.0.push(Box::new(T::default()));
            self.0.len() - 1
        });
        let store: &mut dyn Any = &mut *self.0[index];
        store
            .downcast_mut()
            .expect("the store was chosen by its type")
    }

    pub fn trim(&mut self, memory: u64) {
        self.0.iter_mut().for_each(|store| store.trim(memory));
    }
}
