//! A short stand-in for a text, by which results notice that it has changed.

use std::fmt::Display;

/// The first 64 bits of the text's SHA-256, which is plenty to notice a change.
pub fn digest(text: impl Display) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.to_string().as_bytes());
    let start = hash.as_ref().iter().take(8);
    start.map(|byte| format!("{byte:02x}")).collect()
}
