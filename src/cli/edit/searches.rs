//! The one search that the page is waiting for. Beginning another cancels it.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use piecewalk_core::budget::Progress;

use crate::limits::Watcher;
use crate::lock::locked;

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
        let mut latest = locked(&self.0);
        latest.number += 1;
        latest.progress = None;
        let number = latest.number;
        let searches = self.clone();
        Arc::new(move |progress| {
            let mut latest = locked(&searches.0);
            if latest.number != number {
                return ControlFlow::Break(());
            }
            latest.progress = Some(progress);
            ControlFlow::Continue(())
        })
    }

    pub fn progress(&self) -> Option<Progress> {
        locked(&self.0).progress
    }
}
