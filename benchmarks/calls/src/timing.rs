//! Times contestants in turn, so that whatever else the machine does falls on all of them alike.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// Makes so many calls, and says how long they took.
pub type Batch<'a> = Box<dyn FnMut(u32) -> Duration + 'a>;

/// Dropping each result is part of the time.
pub fn repeat<T>(calls: u32, mut call: impl FnMut() -> T) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        black_box(call());
    }
    start.elapsed()
}

/// For each batch, the nanoseconds of one call in each round. A turn lasts about `turn`.
pub fn race(batches: &mut [Batch<'_>], rounds: usize, turn: Duration) -> Vec<Vec<f64>> {
    let sizes: Vec<_> = batches.iter_mut().map(|one| size(one, turn)).collect();
    let mut times = vec![Vec::new(); batches.len()];
    for round in 0..rounds {
        for place in 0..batches.len() {
            let index = (round + place) % batches.len();
            // Refills the caches that the last contestant took over.
            batches[index](sizes[index].div_ceil(8));
            let took = batches[index](sizes[index]);
            times[index].push(took.as_secs_f64() * 1e9 / f64::from(sizes[index]));
        }
    }
    times
}

fn size(batch: &mut Batch<'_>, turn: Duration) -> u32 {
    let mut calls = 1;
    while (0..3).any(|_| batch(calls) < turn) {
        calls += calls.div_ceil(2);
    }
    calls
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of the ratios within each round.
pub fn ratio(times: &[f64], base: &[f64]) -> f64 {
    median(times.iter().zip(base).map(|(time, base)| time / base))
}

/// The median time, to three digits.
pub fn shown(times: &[f64]) -> String {
    match median(times.iter().copied()) {
        time if time < 1e3 => format!("{time:.0} ns"),
        time if time < 1e4 => format!("{:.2} µs", time / 1e3),
        time => format!("{:.1} µs", time / 1e3),
    }
}
