//! Tries a contract's examples on a model.

pub mod check;
pub mod compare;
pub mod endpoint;
mod follow_up;
mod history;
pub mod journal;
mod judge;
mod lock;
pub mod questions;
pub mod report;
pub mod request;
pub mod results;
pub mod runner;
pub mod secrets;
mod statistics;
pub mod suite;

/// A short stand-in for a text, by which results notice that it has changed: the first 64 bits of
/// its SHA-256, which is plenty for that.
fn digest(text: impl std::fmt::Display) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.to_string().as_bytes());
    let start = hash.as_ref().iter().take(8);
    start.map(|byte| format!("{byte:02x}")).collect()
}
