//! The JSON Schema engine of toolpact. The build script, the command and the run time all check
//! values with this one implementation.
//!
//! ```
//! use toolpact_schema::{Json, Schema};
//!
//! let document = r#"{"properties": {"days": {"type": "integer", "maximum": 7, "default": 3}}}"#;
//! let schema = Schema::compile_arguments(&Json::parse(document)?).expect("it is a valid schema");
//!
//! let is_strict = false;
//! assert_eq!(schema.read("{}", is_strict)?.arguments.to_string(), r#"{"days":3}"#);
//! let refusal = schema.read(r#"{"days": 14}"#, is_strict).unwrap_err();
//! assert_eq!(refusal.faults()[0].to_string(), "/days: expected at most 7, got 14");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Schema`] is compiled in two steps. Each subschema becomes a [`Node`] with one [`Rule`] for
//! each keyword. The nodes are then merged into [`Shape`]s, which say what kind of value each place
//! holds. The readers follow those shapes, and hand values to Rust types through [`decode`].
//!
//! The crate is released in lockstep with `toolpact`. **No promise covers it:** any release may
//! change any item that `toolpact` does not re-export.
#![warn(missing_docs)]

mod json;
mod keyword;
mod read;
mod rules;
mod schema;
mod secrets;
mod shape;
pub mod subschemas;
mod text;
mod types;
mod variables;

pub use json::{
    Json, MAX_DEPTH, Map, ParseError, child_pointer, compare_numbers, is_exact, rounded_floats,
    rounded_integer, unescape_step,
};
pub use keyword::{Holds, JSON_TYPES, Keyword, Role, TYPES_KEY};
pub use read::{
    Accepted, ArgumentError, Fault, MAX_ARGUMENT_BYTES, Repair, check_size, decode, own_types,
    summary, type_mismatch_error, unbound_error, unknown_tool,
};
pub use rules::{
    Format, IntegerFormat, Limit, ListVariable, Members, Node, NodeId, Pattern, Rule, SchemaError,
};
pub use schema::{Schema, lowercase};
pub use secrets::MASK;
pub use shape::{Field, Kind, Object, Shape, ShapeId, ShapeRef, Tag, Union};
pub use text::*;
pub use types::Types;
pub use variables::{
    approval_sentence, filled_in, placeholder_names, placeholders, strings, with_values,
};
