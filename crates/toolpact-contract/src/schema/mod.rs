//! From a schema's YAML to a checked [`Document`](crate::Document).
//!
//! `expand` makes a [`Fragment`] of each named type and of each tool's schema, `link` finds the
//! types that it uses, `type_table` joins fragments into documents, `plain` writes the form that a
//! model reads, `check` looks at the whole, and `intent` finds what is legal but cannot be meant.

mod check;
mod enum_from;
mod expand;
mod export;
mod intent;
mod link;
mod mistakes;
mod plain;
mod rust_keys;
mod type_table;
mod values;

use std::collections::{HashMap, HashSet};

pub use export::types_schema;
use toolpact_schema::Json;
pub(crate) use type_table::{Root, TypeTable};

use crate::source::Span;

/// One schema with its shorthand expanded, without the named types that it uses.
#[derive(Default)]
struct Fragment {
    /// Where it stands in a linked document: nothing for a root, `/$types/Name` for a named type.
    /// Every pointer below starts with this.
    base: String,
    json: Json,
    spans: HashMap<String, Span>,
    /// The schemas that were written in shorthand, and so may be respelt for a model.
    shorthand: HashSet<String>,
    uses: Vec<TypeReference>,
    has_errors: bool,
}

/// A reference to a named type.
struct TypeReference {
    /// The type's index in `types`.
    target: usize,
    /// How many levels down the reference stands.
    depth: usize,
    /// It points at a part of the type.
    partial: bool,
}
