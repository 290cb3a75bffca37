//! Prints the tables of "Calls" in docs/performance.md. With `--check`, it checks every contestant's
//! answers and times nothing.

mod binding;
mod derived;
mod dispatch;
mod kinds;
mod pydantic;
mod readers;
mod samples;
mod timing;

mod tools {
    toolpact::include_tools!();
}

use std::{env, io, time::Duration};

use serde::{Serialize, de::DeserializeOwned};

use pydantic::Pydantic;
use samples::Sample;
use timing::{race, ratio, shown};

/// Each row's name, and its cell for one sample.
type Column = Vec<(&'static str, String)>;

fn column<T: DeserializeOwned + Serialize>(
    sample: Sample,
    pydantic: &Pydantic,
    is_timed: bool,
) -> Column {
    let registry = dispatch::registry();
    let readers = readers::all::<T>(&sample, pydantic).into_iter();
    let (names, mut batches): (Vec<_>, Vec<_>) = readers.map(|one| (one.name, one.batch)).unzip();
    let mut threads = [1, 2].map(|count| dispatch::on_threads(count, &registry, &sample));
    if !is_timed {
        for batch in batches.iter_mut().chain(&mut threads) {
            batch(1);
        }
        return Vec::new();
    }

    let heading = format!("{}, {} B", sample.label, sample.arguments.len());
    let mut column = vec![("", heading)];
    let times = race(&mut batches, 501, Duration::from_micros(300));
    for (name, own) in names.into_iter().zip(&times) {
        let cell = format!("{} ({:.2}x)", shown(own), ratio(own, &times[0]));
        column.push((name, cell));
    }
    // Long turns, beside which starting a thread is nothing.
    let times = race(&mut threads, 31, Duration::from_millis(20));
    let gain = format!("{:.2}x", ratio(&times[0], &times[1]));
    column.push(("toolpact, full dispatch", shown(&times[0])));
    column.push(("Dispatches a second, two threads over one", gain));
    column
}

fn main() -> io::Result<()> {
    let is_timed = !env::args().any(|word| word == "--check");
    let pydantic = Pydantic::start()?;
    let columns = [
        column::<derived::Search>(samples::search(), &pydantic, is_timed),
        column::<derived::Shipment>(samples::shipment(), &pydantic, is_timed),
        column::<derived::Stock>(samples::stock(), &pydantic, is_timed),
        column::<derived::Article>(samples::article(), &pydantic, is_timed),
    ];
    for (row, (name, _)) in columns[0].iter().enumerate() {
        let cells = columns.each_ref().map(|column| column[row].1.as_str());
        println!("| {name} | {} |", cells.join(" | "));
        if row == 0 {
            println!("|---|{}", "--:|".repeat(columns.len()));
        }
    }
    kinds::print_table(is_timed);
    dispatch::print_repair_table(is_timed);
    binding::print_table(is_timed);
    Ok(())
}
