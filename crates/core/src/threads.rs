//! Shares work among the cores.
//!
//! Each call has threads of its own, since Python may fork and a lasting pool would not survive that.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use crate::budget::Budget;
use crate::error::{Cause, Result};

const STACK_BYTES: usize = 8 << 20;
/// The address space that a new thread may take: its stack, and a heap of its own from glibc.
pub const THREAD_BYTES: u128 = STACK_BYTES as u128 + (128 << 20);
/// How often the calling thread polls the budget while it waits for the others.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The threads of `shared_out` divide the memory, so many would each have little.
const MOST_THREADS: usize = 4;

/// The tasks that fall to one thread.
pub type Tasks<'a, T> = &'a mut dyn Iterator<Item = T>;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Works on each part in a thread of its own, with a share of the budget. The results are in the
/// order of the parts.
///
/// The calling thread takes the first part, and then keeps polling, because only there can Python
/// hear of an interrupt.
pub fn side_by_side<T: Send, R: Send>(
    parts: Vec<T>,
    budget: &Budget,
    work: impl Fn(T, &Budget) -> R + Sync,
) -> Result<Vec<R>> {
    let threads = parts.len() as u64;
    if threads <= 1 {
        return Ok(parts.into_iter().map(|part| work(part, budget)).collect());
    }
    let mut parts = parts.into_iter().enumerate();
    let first_part = parts.next();
    let waiting = Mutex::new(parts);
    let take_part = || waiting.lock().ok()?.next();
    let (sender, receiver) = mpsc::channel();
    let mut results = Vec::new();
    thread::scope(|scope| {
        let mut own_parts = Vec::from_iter(first_part);
        for _ in 1..threads {
            let (sender, share, work) = (sender.clone(), budget.share(threads), &work);
            let run =
                move || take_part().map(|(index, part)| sender.send((index, work(part, &share))));
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            // If the system has no thread to give, the caller does that part too.
            if builder.spawn_scoped(scope, run).is_err() {
                own_parts.extend(take_part());
            }
        }
        drop(sender);
        let share = budget.share(threads);
        results.extend(
            own_parts
                .into_iter()
                .map(|(index, part)| (index, work(part, &share))),
        );
        budget.spend(share.spent() - budget.spent())?;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(result) => results.push(result),
                Err(RecvTimeoutError::Timeout) => budget.poll()?,
                Err(RecvTimeoutError::Disconnected) => return Result::Ok(()),
            }
        }
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// `produce` sends items from a thread of its own while `consume` takes them, at most `lead` ahead.
/// If the system has no thread to give, no item comes and `produce` has no result.
pub fn piped<Item: Send, Produced: Send, Consumed>(
    lead: usize,
    produce: impl FnOnce(SyncSender<Item>) -> Produced + Send,
    consume: impl FnOnce(Receiver<Item>) -> Consumed,
) -> (Option<Produced>, Consumed) {
    let (sender, receiver) = mpsc::sync_channel(lead);
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let producer = builder.spawn_scoped(scope, || produce(sender));
        let consumed = consume(receiver);
        let joined = producer.ok().map(|producer| producer.join());
        let produced = joined.map(|joined| joined.unwrap_or_else(|panic| resume_unwind(panic)));
        (produced, consumed)
    })
}

/// The results of all tasks, in no order. `work` is called once on each thread, which takes tasks
/// as it needs them. `stage` names them in the progress.
pub fn shared_out<T: Copy + Sync, R: Send>(
    stage: &'static str,
    tasks: &[T],
    budget: &Budget,
    work: impl Fn(Tasks<T>, &Budget) -> Result<Vec<R>> + Sync,
) -> Result<Vec<R>> {
    let on_threads = |threads: usize| {
        let taken = AtomicUsize::new(0);
        let take_tasks = |(), share: &Budget| {
            let mut own = std::iter::from_fn(|| {
                let next = taken.fetch_add(1, Ordering::Relaxed);
                let total = Some(tasks.len() as u128);
                share.report(stage, next.min(tasks.len()) as u128, total);
                tasks.get(next).copied()
            });
            // After a failure the other threads take no more.
            work(&mut own, share).inspect_err(|_| taken.store(tasks.len(), Ordering::Relaxed))
        };
        let mut all = Vec::new();
        for results in side_by_side(vec![(); threads], budget, take_tasks)? {
            all.extend(results?);
        }
        Result::Ok(all)
    };
    let threads = cores().min(MOST_THREADS).min(tasks.len());
    match on_threads(threads) {
        Err(error) if error.caused_by() == Cause::Memory && threads > 1 => on_threads(1),
        results => results,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::budget::{DEFAULT_MEMORY, Monitor};
    use crate::error::Error;

    #[test]
    fn results_come_in_the_order_of_the_parts() {
        let squares = side_by_side(vec![1, 2, 3, 4], &Budget::default(), |n, _| n * n);
        assert_eq!(squares, Ok(vec![1, 4, 9, 16]));
    }

    #[test]
    fn a_caller_that_waits_still_hears_of_an_interrupt() {
        let (caller, is_heard) = (std::thread::current().id(), AtomicBool::new(false));
        let monitor: Monitor = Arc::new(move |_| {
            is_heard.fetch_or(std::thread::current().id() == caller, Ordering::Relaxed);
            match is_heard.load(Ordering::Relaxed) {
                true => Err(Error::new(Cause::Cancelled, "interrupted")),
                false => Ok(()),
            }
        });
        let budget = Budget::new(DEFAULT_MEMORY, Some(monitor));
        let work = |is_endless: bool, share: &Budget| while is_endless && share.poll().is_ok() {};
        let stopped = side_by_side(vec![false, true], &budget, work);
        assert_eq!(stopped.unwrap_err().caused_by(), Cause::Cancelled);
    }
}
