//! What generated code stands on. Only `include_tools!` and its kin are promised.

mod drift;
mod embedded;
mod include;
mod macros;
mod mock;
mod runner;
mod snapshots;
mod validated;

pub use drift::{Fallback, Probe, check_own_types};
pub use embedded::{Calls, Embedded, VariableValue};
pub use macros::serialize_call;
pub use mock::Stubs;
pub use runner::{Generated, finished, running, toolset, typed};
pub use snapshots::check_snapshots;
pub use validated::InvalidValue;
