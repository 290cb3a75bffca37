//! What generated code stands on. Only `include_tools!` and its kin are promised.

mod drift;
mod embedded;
mod finite;
mod include;
mod macros;
mod mock;
mod runner;
mod snapshots;
mod validated;

pub use drift::{Fallback, Probe, Reading, check_own_types};
pub use embedded::{Embedded, VariableValue, bindings};
pub use macros::serialize_call;
pub use mock::{CopyByClone, CopyByReading, IntoRuling, Original, Stubs};
pub use runner::{Generated, finished, running, toolset, typed};
pub use snapshots::{ContractSnapshots, check_snapshots};
pub use validated::InvalidValue;
