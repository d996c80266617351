//! The time, memory and effort that one query may use. Every engine polls it.

use std::cell::Cell;
use std::sync::Arc;

use crate::error::{Cause, Error, Result, refuse};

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

/// A clone is for another thread: it shares the monitor, and counts its own work.
#[derive(Clone)]
pub struct Budget {
    memory: u64,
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
            memory,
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

    /// The budget of one of several threads, which share the memory.
    pub fn share(&self, threads: u64) -> Self {
        let memory = self.memory / threads.max(1);
        Self {
            memory,
            ..self.clone()
        }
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

    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub fn fits(&self, bytes: u128) -> bool {
        bytes <= u128::from(self.memory) && bytes <= isize::MAX as u128
    }

    /// Fails unless `what` may take this many bytes.
    pub fn hold(&self, bytes: u128, what: &str) -> Result<()> {
        self.check_room(bytes, what)
    }

    /// Fails unless `what` would fit in this many bytes.
    pub fn check_room(&self, bytes: u128, what: &str) -> Result<()> {
        if self.fits(bytes) {
            return Ok(());
        }
        refuse!(
            Memory,
            "{what} needs {} or more, and `max_memory` is {}; raise it or ask a smaller question",
            size_text(bytes),
            size_text(self.memory.into())
        )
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

/// A vector of `len` copies, or a `limit` error where the system refuses the memory.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    // Reserving first turns a refusal into an error; `vec!` then gets zeroed pages without touching them.
    if len.saturating_mul(size_of::<T>()) >= 1 << 24 {
        Vec::<T>::new()
            .try_reserve_exact(len)
            .map_err(|_| out_of_memory())?;
    }
    Ok(vec![value; len])
}

/// Makes room for `more` items, or fails where the budget or the system refuses the memory.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize, what: &str, budget: &Budget) -> Result<()> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    let added = more.max(items.len() / 2).max(4);
    let capacity = items.len() as u128 + added as u128;
    budget.check_room(capacity * size_of::<T>() as u128, what)?;
    items.try_reserve_exact(added).map_err(|_| out_of_memory())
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
