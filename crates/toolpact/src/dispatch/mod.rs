//! From a call to its result: read the arguments, check limits, ask approval, run.

mod attempt;
mod call_log;
mod conversation;
mod counts;
mod decisions;
mod declarations;
mod errors;
mod futures;
mod middleware;
mod outcome;
mod registry;
mod respond;
mod span;
mod state;
mod stored;
mod tool;
mod toolset;
mod unfinished;
mod usage;

pub use call_log::CallLog;
pub use conversation::Conversation;
pub use counts::Counts;
pub use decisions::Granted;
pub use declarations::Declarations;
pub use errors::{ConversationError, RegistryError};
pub use futures::Running;
pub(crate) use futures::locked;
pub use middleware::{Middleware, Request};
pub use outcome::{Outcome, Pending};
pub use registry::Registry;
pub use respond::{Exchange, Reply};
pub use stored::ConversationState;
pub use tool::Tool;
pub(crate) use toolset::{Arguments, Runner};
pub use toolset::{ToolInfo, Toolset, ToolsetInfo};
pub use usage::Usage;
