//! The time, memory and effort that one query may use. Engines poll it; it holds the only clock.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result, over_limit};

pub(crate) const DEFAULT_MEMORY: u64 = 2 << 30;

/// Work between looks at the clock. A unit of work is roughly a nanosecond.
const POLL_EVERY: u64 = 1 << 19;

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

pub(crate) type Watcher = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;

pub(crate) struct Budget {
    deadline: Option<(Instant, Duration)>,
    memory: u64,
    watcher: Option<Watcher>,
    work: Cell<u64>,
    next_poll: Cell<u64>,
    work_cap: Cell<u64>,
    cancelled: Cell<bool>,
    progress: Cell<Progress>,
    /// Set while an outer task, such as a table, reports progress for the searches inside it.
    progress_held: Cell<bool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(None, DEFAULT_MEMORY, None)
    }
}

impl Budget {
    pub fn new(timeout: Option<Duration>, memory: u64, watcher: Option<Watcher>) -> Self {
        Self {
            deadline: timeout.and_then(|timeout| Some((Instant::now().checked_add(timeout)?, timeout))),
            memory,
            watcher,
            work: Cell::new(0),
            next_poll: Cell::new(POLL_EVERY),
            work_cap: Cell::new(u64::MAX),
            cancelled: Cell::new(false),
            progress: Cell::new(Progress { stage: "working", done: 0, total: None }),
            progress_held: Cell::new(false),
        }
    }

    /// Records work, and now and then checks the clock.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<()> {
        let total = self.work.get().saturating_add(work);
        self.work.set(total);
        if total < self.next_poll.get() { Ok(()) } else { self.poll() }
    }

    /// Fails if the query is out of time or effort, or was cancelled.
    #[cold]
    pub fn poll(&self) -> Result<()> {
        self.next_poll.set(self.work.get().saturating_add(POLL_EVERY).min(self.work_cap.get()));
        if self.cancelled.get() || self.watcher.as_ref().is_some_and(|watch| watch(self.progress.get()).is_break()) {
            self.cancelled.set(true);
            over_limit!("the query was cancelled");
        }
        if let Some((deadline, timeout)) = self.deadline
            && Instant::now() >= deadline
        {
            over_limit!("out of time after {timeout:?}; raise `timeout` (0 is none) or ask a smaller question");
        }
        if self.work.get() >= self.work_cap.get() {
            over_limit!("this takes too much work");
        }
        Ok(())
    }

    /// Runs an optional task for at most `effort`. `None` means that it met a limit which the query can survive.
    pub fn attempt<T>(&self, effort: u64, task: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer = self.work_cap.get();
        self.work_cap.set(outer.min(self.work.get().saturating_add(effort)));
        self.next_poll.set(self.next_poll.get().min(self.work_cap.get()));
        let outcome = task();
        self.work_cap.set(outer);
        match outcome {
            Err(error) if error.is_limit() => self.poll().map(|()| None),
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
        if self.fits(bytes) {
            return Ok(());
        }
        over_limit!(
            "{what} needs {} or more, and `max_memory` is {}; raise it or ask a smaller question",
            size_text(bytes),
            size_text(self.memory.into())
        )
    }

    pub fn report(&self, stage: &'static str, done: u128, total: Option<u128>) {
        if !self.progress_held.get() {
            let narrow = |n: u128| u64::try_from(n).unwrap_or(u64::MAX);
            self.progress.set(Progress { stage, done: narrow(done), total: total.map(narrow) });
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
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    // Reserving first turns a refusal into an error; `vec!` then gets zeroed pages without touching them.
    if len.saturating_mul(size_of::<T>()) >= 1 << 24 {
        Vec::<T>::new().try_reserve_exact(len).map_err(|_| out_of_memory())?;
    }
    Ok(vec![value; len])
}

pub(crate) fn out_of_memory() -> Error {
    Error::limit("the system has no more memory to give; ask a smaller question")
}

fn size_text(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let tenths = bytes.saturating_mul(10).div_ceil(1 << (10 * unit));
    let fraction = if tenths.is_multiple_of(10) { String::new() } else { format!(".{}", tenths % 10) };
    format!("{}{fraction} {}", tenths / 10, UNITS[unit])
}
