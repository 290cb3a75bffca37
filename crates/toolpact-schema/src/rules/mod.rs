//! JSON Schema as written: each subschema is a node, and each keyword a rule.

mod compile;
mod depth;
mod format;
mod hostname;
mod integer_format;
mod keywords;
mod limit;
mod node;
mod pattern;
mod problem;
mod validate;

pub(crate) use compile::compile;
pub use format::Format;
pub(crate) use format::{parse_date, parse_date_time, parse_uuid};
pub use integer_format::IntegerFormat;
pub use limit::{Limit, ListVariable};
pub use node::{Members, Node, NodeId, Rule, SchemaError};

pub(crate) use limit::Measured;
pub(crate) use node::nodes_with_secrets;
pub use pattern::Pattern;
pub(crate) use problem::{
    Faults, MAX_FAULTS, NoSecrets, Problem, Quotable, Secrets, one_of, step_pointer,
};
pub(crate) use validate::{ByAddress, Validator};
