//! Checks the items of a large contract on every core. Cargo does not optimise a build script, and
//! can compile nothing of the user's crate until it ends.

use std::{num::NonZero, panic::resume_unwind, thread};

use crate::report::Report;

/// As much as a main thread usually has. Unoptimised, deep schemas need more than the default.
pub const STACK_BYTES: usize = 8 << 20;

/// Fewer items are not worth a thread.
const ITEMS_PER_THREAD: usize = 32;

/// Runs `work` on a thread with a stack of [`STACK_BYTES`]. On Windows the main thread has only 1 MiB.
pub fn with_large_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| {
        let running = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        running
            .expect("a thread can be started")
            .join()
            .unwrap_or_else(|panic| resume_unwind(panic))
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
    let share = |first: usize| {
        let mut own = Report::default();
        let results: Vec<_> = items
            .iter()
            .skip(first)
            .step_by(threads)
            .map(|item| check(item, &mut own))
            .collect();
        (results, own)
    };
    let mut shares = Vec::new();
    thread::scope(|scope| {
        let share = &share;
        let spawn = |first| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || share(first))
        };
        for running in Vec::from_iter((0..threads).map(spawn)) {
            let (results, own) = running
                .expect("a thread can be started")
                .join()
                .unwrap_or_else(|panic| resume_unwind(panic));
            own.diagnostics
                .into_iter()
                .for_each(|found| report.add(found));
            shares.push(results.into_iter());
        }
    });
    (0..items.len())
        .filter_map(|index| shares[index % threads].next())
        .collect()
}
