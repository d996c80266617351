//! Shares tasks among the cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Cause, Error, Result};

/// The threads divide the memory, so many would each have little.
const MOST_THREADS: usize = 4;

/// The tasks that fall to one thread.
pub type Tasks<'a, T> = &'a mut dyn Iterator<Item = T>;

/// The results of all tasks, in no order. `work` is called once on each thread.
pub fn shared_out<T: Copy + Sync, R: Send>(
    tasks: &[T],
    budget: &Budget,
    work: impl Fn(Tasks<T>, &Budget) -> Result<Vec<R>> + Sync,
) -> Result<Vec<R>> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(MOST_THREADS).min(tasks.len());
    match on_threads(threads, tasks, budget, &work) {
        Err(error) if error.caused_by() == Cause::Memory && threads > 1 => {
            on_threads(1, tasks, budget, &work)
        }
        results => results,
    }
}

/// The calling thread works too, since only there can Python hear of an interrupt.
fn on_threads<T: Copy + Sync, R: Send>(
    threads: usize,
    tasks: &[T],
    budget: &Budget,
    work: &(impl Fn(Tasks<T>, &Budget) -> Result<Vec<R>> + Sync),
) -> Result<Vec<R>> {
    let taken = AtomicUsize::new(0);
    let run = |share: Budget| {
        let reporter = &share;
        let mut own = std::iter::from_fn(|| {
            let next = taken.fetch_add(1, Ordering::Relaxed);
            let total = Some(tasks.len() as u128);
            reporter.report("trying each edit", next.min(tasks.len()) as u128, total);
            tasks.get(next).copied()
        });
        // After a failure the other threads take no more.
        work(&mut own, &share).inspect_err(|_| taken.store(tasks.len(), Ordering::Relaxed))
    };
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..threads {
            let share = budget.share(threads as u64);
            // If the system has no thread to give, the others do its part.
            helpers.extend(thread::Builder::new().spawn_scoped(scope, || run(share)));
        }
        let mut results = run(budget.share(threads as u64))?;
        for helper in helpers {
            results.extend(helper.join().map_err(|_| Error::bug("a search failed"))??);
        }
        Ok(results)
    })
}
