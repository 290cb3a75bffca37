//! Run time.

mod call;
mod envelope;
mod json;
mod output;
mod provider;
mod read;
mod result;
mod rules;
mod schema;
mod shape;
mod text;
mod tool_error;
mod wire;

pub use call::ToolCall;
pub use output::{Media, Output, Part};
pub use provider::Provider;
pub use read::{ArgumentError, Fault, Repair};
pub use result::{Failure, ToolResult};
pub use text::UnknownValue;
pub use tool_error::ToolError;
pub use wire::{ToolChoice, Turn, TurnStream, WireError};

#[doc(hidden)]
pub mod __private {
    pub use crate::envelope::{DeclarationParts, envelope, renamed};
    pub use crate::json::{Json, MAX_DEPTH, Map, ParseError, child_pointer};
    pub use crate::provider::{
        MAX_STRICT_OPTIONAL_FIELDS, MAX_STRICT_TOOLS, MAX_STRICT_UNIONS, NameRule, tool_name_rule,
    };
    pub use crate::read::{Accepted, MAX_ARGUMENT_BYTES, check_size, decode::*};
    pub use crate::rules::{
        Format, Limit, Members as MembersRule, Node, NodeId, Pattern, Rule, SchemaError, Types,
    };
    pub use crate::schema::Schema;
    pub use crate::shape::{Edge, Field, Kind, Object, Shape, ShapeId, Tag, Union};
    pub use crate::text::{is_unprintable, listed, nearest, printable, quoted, shortened, similar};
}
