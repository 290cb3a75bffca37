//! From a schema's YAML to a checked [`Document`](crate::Document).
//!
//! `expand` makes a [`Fragment`] of each named type and of each tool's schema, `link` finds the
//! types that it uses, `type_table` joins fragments into documents, `plain` writes the form that a
//! model reads, and `check` looks at the whole.

mod check;
mod enum_from;
mod expand;
mod export;
mod extends;
mod link;
mod merged_fields;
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
#[derive(Clone, Default)]
struct Fragment {
    /// Where it stands in a linked document: nothing for a root, `/$types/Name` for a named type.
    /// Every pointer below starts with this.
    base: String,
    json: Json,
    spans: HashMap<String, Span>,
    /// The schemas that were written in shorthand, and so may be respelt for a model.
    shorthand: HashSet<String>,
    /// The objects that are closed only because they were written with `fields`.
    closed_by_fields: HashSet<String>,
    /// The schemas in which several lists of fields may meet.
    merges: Vec<String>,
    uses: Vec<TypeReference>,
    has_errors: bool,
}

/// A reference to a named type.
#[derive(Clone)]
struct TypeReference {
    /// The type's index in `types`.
    target: usize,
    /// How many levels down the reference stands.
    depth: usize,
    /// It points at a part of the type.
    partial: bool,
}
