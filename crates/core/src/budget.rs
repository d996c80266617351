//! The time, memory and effort that one query may use. Every engine polls it.

mod memory;

use std::cell::Cell;
use std::sync::Arc;

use self::memory::Pool;
pub use self::memory::{
    Guarded, Held, filled, give_back, make_room, out_of_memory, reserve, system_has_room,
};
use crate::error::{Result, refuse};

pub const DEFAULT_MEMORY: u64 = 2 << 30;
/// The work between two calls of the monitor.
const POLL_EVERY: u64 = 1 << 19;

/// What common steps cost, for `Budget::spend`. A unit of work is roughly a nanosecond.
pub mod work {
    /// Blending one pixel.
    pub const PIXEL: u64 = 4;
    pub const MODULAR_PRODUCT: u64 = 8;
    /// A few operations on 128-bit numbers.
    pub const ARITHMETIC: u64 = 10;
    /// Reading one square or one edge of a graph.
    pub const SCAN: u64 = 20;
    pub const QUEUE_STEP: u64 = 30;
    /// Crossing two lines, or testing a point against one.
    pub const GEOMETRY: u64 = 50;
    /// Testing one move on the board.
    pub const MOVE: u64 = 60;
    /// The same, with a look into a hash table.
    pub const HASHED_MOVE: u64 = 120;
    /// A step that allocates.
    pub const ALLOCATION: u64 = 200;
    /// Building one node of a tree.
    pub const NODE: u64 = 300;
    /// Setting up one small problem.
    pub const SET_UP: u64 = 500;
    /// A few operations on numbers of any size.
    pub const BIG_NUMBER_STEP: u64 = 1000;
    /// Measuring one long ride.
    pub const RIDE: u64 = 3000;
}

/// How far a running query has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in a few words.
    pub stage: &'static str,
    /// Steps of this stage that are finished.
    pub done: u64,
    /// Steps in this stage, where that is known.
    pub total: Option<u64>,
}

/// Hears of the progress, and ends the query by failing. The caller's clock lives here.
pub type Monitor = Arc<dyn Fn(Progress) -> Result<()> + Send + Sync>;

/// A clone is for another thread: it shares the memory and the monitor, and counts its own work.
#[derive(Clone)]
pub struct Budget {
    memory: Arc<Pool>,
    /// This thread's part of the memory. It bounds what no guard holds, which the others cannot see.
    share: u64,
    monitor: Option<Monitor>,
    work: Cell<u64>,
    next_poll: Cell<u64>,
    work_cap: Cell<u64>,
    progress: Cell<Progress>,
    /// Set while an outer task, such as a table, reports progress for the searches inside it.
    progress_held: Cell<bool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(DEFAULT_MEMORY, None)
    }
}

impl Budget {
    pub fn new(memory: u64, monitor: Option<Monitor>) -> Self {
        Self {
            memory: Arc::new(Pool::new(memory)),
            share: memory,
            monitor,
            work: Cell::new(0),
            next_poll: Cell::new(POLL_EVERY),
            work_cap: Cell::new(u64::MAX),
            progress: Cell::new(Progress {
                stage: "working",
                done: 0,
                total: None,
            }),
            progress_held: Cell::new(false),
        }
    }

    /// The budget of one of several threads. Their guards count in one total.
    pub fn share(&self, threads: u64) -> Self {
        let share = self.share / threads.max(1);
        Self {
            share,
            ..self.clone()
        }
    }

    /// A budget with half of this one's memory, which the guard sets aside. What fits in either
    /// then does not depend on how fast the other's thread runs.
    pub fn half_apart(&self, what: &'static str) -> Result<(Self, Held)> {
        let share = self.share / 2;
        let held = self.hold(share.into(), what)?;
        let half = Self {
            memory: Arc::new(Pool::new(share)),
            share,
            ..self.clone()
        };
        Ok((half, held))
    }

    /// Records work, and now and then calls the monitor.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<()> {
        let total = self.work.get().saturating_add(work);
        self.work.set(total);
        if total < self.next_poll.get() {
            Ok(())
        } else {
            self.poll()
        }
    }

    /// The work recorded so far.
    pub fn spent(&self) -> u64 {
        self.work.get()
    }

    /// Fails if the query is out of time or effort, or was cancelled.
    #[cold]
    pub fn poll(&self) -> Result<()> {
        let next_poll = self.work.get().saturating_add(POLL_EVERY);
        self.next_poll.set(next_poll.min(self.work_cap.get()));
        if let Some(monitor) = &self.monitor {
            monitor(self.progress.get())?;
        }
        if self.work.get() >= self.work_cap.get() {
            refuse!(Effort, "this takes too much work");
        }
        Ok(())
    }

    /// Runs an optional task for at most `effort`. `None` means that it gave up at a limit which
    /// the query can survive.
    pub fn attempt<T>(&self, effort: u64, task: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer_cap = self.work_cap.get();
        let cap = outer_cap.min(self.work.get().saturating_add(effort));
        self.work_cap.set(cap);
        self.next_poll.set(self.next_poll.get().min(cap));
        let outcome = task();
        self.work_cap.set(outer_cap);
        match outcome {
            Err(error) if error.is_survivable() => self.poll().map(|()| None),
            outcome => outcome.map(Some),
        }
    }

    /// Whether `work` more fits in the present attempt, so that a hopeless task need not begin.
    pub fn affords(&self, work: u128) -> bool {
        work < u128::from(self.work_cap.get().saturating_sub(self.work.get()))
    }

    /// The query's `max_memory`, or this thread's part of it.
    pub fn memory(&self) -> u64 {
        self.share
    }

    /// Whether this many bytes would fit beside what is held now.
    pub fn fits(&self, bytes: u128) -> bool {
        bytes <= self.share.into() && self.memory.has_room(bytes, 0)
    }

    /// The same, with a refusal that names `what`. It holds nothing, so it is only for an estimate
    /// that refuses early, or a list that is gone before the next table is made.
    pub fn check_room(&self, bytes: u128, what: &str) -> Result<()> {
        match self.fits(bytes) {
            true => Ok(()),
            false => Err(self.memory.refusal(bytes, 0, what)),
        }
    }

    /// Takes this many bytes for `what`, until the guard is dropped.
    pub fn hold(&self, bytes: u128, what: &'static str) -> Result<Held> {
        let mut held = self.holder(what);
        held.resize(bytes)?;
        Ok(held)
    }

    /// A guard with no bytes yet, for a table that grows.
    pub fn holder(&self, what: &'static str) -> Held {
        Held::new(self.memory.clone(), what)
    }

    pub fn report(&self, stage: &'static str, done: u128, total: Option<u128>) {
        if !self.progress_held.get() {
            let narrow = |n: u128| u64::try_from(n).unwrap_or(u64::MAX);
            self.progress.set(Progress {
                stage,
                done: narrow(done),
                total: total.map(narrow),
            });
        }
    }

    /// Runs one step of an outer task without letting it replace that task's progress.
    pub fn quietly<T>(&self, step: impl FnOnce() -> T) -> T {
        let held = self.progress_held.replace(true);
        let outcome = step();
        self.progress_held.set(held);
        outcome
    }
}
