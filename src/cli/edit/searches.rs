//! The one search that the page is waiting for. Beginning another cancels it.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use piecewalk_core::budget::Progress;

use crate::limits::Watcher;

#[derive(Default)]
struct Latest {
    number: u64,
    progress: Option<Progress>,
}

#[derive(Clone, Default)]
pub struct Searches(Arc<Mutex<Latest>>);

impl Searches {
    /// The watcher of a new search.
    pub fn begin(&self) -> Watcher {
        let mut latest = self.latest();
        latest.number += 1;
        latest.progress = None;
        let number = latest.number;
        let searches = self.clone();
        Arc::new(move |progress| {
            let mut latest = searches.latest();
            if latest.number != number {
                return ControlFlow::Break(());
            }
            latest.progress = Some(progress);
            ControlFlow::Continue(())
        })
    }

    pub fn progress(&self) -> Option<Progress> {
        self.latest().progress
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
