//! Calls in, results out: each provider's responses, streams and result messages, as JSON.
//!
//! Knows nothing of contracts or dispatch, and never judges arguments.

mod answer;
mod budget;
mod choice;
mod error;
mod exact;
mod format;
mod formats;
mod fragments;
mod ids;
mod stream;
mod turn;

pub use choice::ToolChoice;
pub use error::WireError;
pub use stream::TurnStream;
pub use turn::Turn;
