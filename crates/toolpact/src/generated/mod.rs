//! What generated code stands on. Only `include_tools!` and its kin are promised.

mod embedded;
mod include;
mod macros;
mod mock;
mod runner;
mod snapshots;

pub use embedded::{Calls, Embedded};
pub use macros::serialize_call;
pub use mock::Stubs;
pub use runner::{Generated, finished, running, toolset, typed};
pub use snapshots::check_snapshots;
