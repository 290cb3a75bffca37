//! Spreads the work on a large contract over every core. Cargo does not optimise a build script, and
//! can compile nothing of the user's crate until it ends.

use std::{
    num::NonZero,
    panic::resume_unwind,
    thread::{self, Scope},
};

use crate::report::Report;

/// As much as a main thread usually has. Unoptimised, deep schemas need more than the default.
const STACK_BYTES: usize = 8 << 20;

/// Fewer items are not worth a thread.
const ITEMS_PER_THREAD: usize = 32;

/// Starts `work` on a thread, and gives the function that waits for its result.
fn spawn<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> impl FnOnce() -> R {
    let running = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, work)
        .expect("a thread can be started");
    || running.join().unwrap_or_else(|panic| resume_unwind(panic))
}

/// Runs `work` on a thread with a stack of 8 MiB. On Windows the main thread has only 1 MiB.
pub fn with_large_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| spawn(scope, work)())
}

/// Runs the two at the same time.
pub fn join<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let wait = spawn(scope, second);
        (first(), wait())
    })
}

/// What `check` gives for each item, in order.
pub(crate) fn check_each<T: Sync, R: Send>(
    items: &[T],
    report: &mut Report,
    check: impl Fn(&T, &mut Report) -> R + Sync,
) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(items.len() / ITEMS_PER_THREAD);
    if threads < 2 {
        return items.iter().map(|item| check(item, report)).collect();
    }
    // Neighbours tend to cost alike, so the threads take turns.
    let share = &|first: usize| {
        let mut own = Report::default();
        let turns = items.iter().skip(first).step_by(threads);
        let results: Vec<_> = turns.map(|item| check(item, &mut own)).collect();
        (results, own)
    };
    let mut shares = Vec::new();
    thread::scope(|scope| {
        let running = (0..threads).map(|first| spawn(scope, move || share(first)));
        for wait in running.collect::<Vec<_>>() {
            let (results, own) = wait();
            for found in own.diagnostics {
                report.add(found);
            }
            shares.push(results.into_iter());
        }
    });
    (0..items.len())
        .filter_map(|index| shares[index % threads].next())
        .collect()
}
