//! Tries a contract's examples on a model.

pub mod check;
pub mod compare;
pub mod endpoint;
mod follow_up;
pub mod journal;
mod judge;
mod lock;
pub mod report;
pub mod request;
pub mod results;
pub mod runner;
pub mod secrets;
mod statistics;
pub mod suite;

use std::fmt::Display;

/// The first 64 bits of the text's SHA-256, which is plenty to notice a change.
fn digest(text: impl Display) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.to_string().as_bytes());
    let start = hash.as_ref().iter().take(8);
    start.map(|byte| format!("{byte:02x}")).collect()
}
