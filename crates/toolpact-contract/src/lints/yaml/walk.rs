//! Walks the YAML of a tool or a schema, and tells its keys from names and data.

use crate::yaml::{Entry, Node};

/// The keys under which an author chooses the names.
const NAME_HOLDERS: &[&str] = &[
    "args",
    "fields",
    "properties",
    "patternProperties",
    "dependentSchemas",
    "$defs",
    "definitions",
];
/// The keys that hold values for a schema to judge.
const VALUE_HOLDERS: &[&str] = &[
    "arguments",
    "default",
    "const",
    "example",
    "examples",
    "enum",
];

/// What the keys of a map are.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::lints) enum Keys {
    /// Those of a tool or a schema.
    Keywords,
    /// The names of fields or definitions.
    Names,
    /// The values of an `enum`, each with its description.
    EnumValues,
    /// The members of a value, such as a default.
    Members,
    /// Whatever `provider_options` holds.
    Options,
    /// Whatever one of the team's own keys holds.
    Private,
}

impl Keys {
    /// What the keys are inside the value of `entry`, which is in a map of this kind.
    pub(in crate::lints) fn inside(self, entry: &Entry) -> Self {
        let key = entry.key.as_str();
        match self {
            Self::Names => Self::Keywords,
            Self::Keywords if NAME_HOLDERS.contains(&key) => Self::Names,
            Self::Keywords if key == "enum" && entry.value.entries().is_some() => Self::EnumValues,
            Self::Keywords if VALUE_HOLDERS.contains(&key) => Self::Members,
            Self::Keywords if key == "provider_options" => Self::Options,
            Self::Keywords if key.starts_with("x-") || key == "$comment" => Self::Private,
            same => same,
        }
    }
}

/// Visits every entry in `node`, at any depth, with the kind of map that has it.
pub(in crate::lints) fn entries<'n>(
    node: &'n Node,
    keys: Keys,
    visit: &mut impl FnMut(&'n Entry, Keys),
) {
    for entry in node.entries().unwrap_or_default() {
        visit(entry, keys);
        entries(&entry.value, keys.inside(entry), visit);
    }
    for item in node.items().unwrap_or_default() {
        entries(item, keys, visit);
    }
}
