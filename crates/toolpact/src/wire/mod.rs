//! Calls in, results out: each provider's responses, streams and result messages, as JSON.
//!
//! Knows nothing of contracts or dispatch, and never judges arguments.

mod answer;
mod budget;
mod calls;
mod choice;
mod echo;
mod error;
mod events;
mod exact;
mod format;
mod formats;
mod fragments;
mod history;
mod stop;
mod stream;
mod text;
mod turn;
mod usage;

pub use choice::ToolChoice;
pub(crate) use echo::legal_name;
pub use error::WireError;
pub use events::StreamEvent;
pub(crate) use history::SentTools;
pub use stop::Stop;
pub use stream::TurnStream;
pub use turn::Turn;
pub use usage::TokenUsage;
