//! Inputs and helpers that several crates' tests and the fuzz targets share.

pub mod chunks;
pub mod random_contracts;
pub mod random_schemas;
pub mod random_values;
pub mod recorder;
mod run;
pub mod script;

pub use run::Run;

/// A property test's seeds. `TOOLPACT_ROUNDS=20` runs twenty times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TOOLPACT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}
