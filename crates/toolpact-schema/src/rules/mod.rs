//! JSON Schema as written: each subschema is a node, and each keyword a rule.

mod compile;
mod depth;
mod format;
mod hostname;
mod integer_format;
mod keywords;
mod limit;
mod pattern;
mod problem;
mod types;
mod validate;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

pub(crate) use compile::compile;
pub use format::Format;
pub(crate) use format::{parse_date, parse_date_time, parse_uuid};
pub use integer_format::IntegerFormat;
pub use limit::Limit;
pub(crate) use limit::Measured;
pub use pattern::Pattern;
pub(crate) use problem::{Faults, MAX_FAULTS, Problem, one_of, step_pointer};
pub use types::Types;
pub(crate) use validate::{ByAddress, Validator};

use crate::{json::Json, keyword::Keyword};

/// An index into a schema's nodes.
pub type NodeId = usize;

/// A subschema, with the rules that its keywords compile to.
#[derive(Clone, Debug)]
pub struct Node {
    /// Where it stands in the document.
    pub pointer: String,
    /// What is written there, annotations included.
    pub source: Json,
    /// All of them must hold.
    pub rules: Vec<Rule>,
    /// Whether a `$ref` points here.
    pub is_referenced: bool,
}

/// The compiled form of a keyword, or of a few that only have a meaning together.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Rule {
    /// `type`. The schema `false` is the empty set.
    Types(Types),
    /// `enum` and `const`.
    Values(Arc<IndexSet<Json>>),
    Limit(Limit),
    IntegerFormat(IntegerFormat),
    UniqueItems,
    /// `prefixItems` and `items`.
    Items {
        prefix: Vec<NodeId>,
        rest: Option<NodeId>,
    },
    Contains {
        node: NodeId,
        min: usize,
        max: Option<usize>,
    },
    Members(Arc<Members>),
    Required(Vec<String>),
    PropertyNames(NodeId),
    DependentRequired {
        key: String,
        needs: Vec<String>,
    },
    DependentSchema {
        key: String,
        node: NodeId,
    },
    /// `allOf` and `$ref`.
    All(Vec<NodeId>),
    /// `anyOf`, or `oneOf` when exclusive.
    Union {
        branches: Vec<NodeId>,
        exclusive: bool,
    },
    Not(NodeId),
    If {
        condition: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
    },
}

/// `properties`, `patternProperties` and `additionalProperties`.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct Members {
    pub properties: IndexMap<String, NodeId>,
    pub patterns: Vec<(Arc<Pattern>, NodeId)>,
    pub rest: Option<NodeId>,
    /// Whether it lists properties, and so closes the object unless something opens it.
    pub lists_properties: bool,
}

/// A mistake in a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError {
    /// The keyword's JSON Pointer.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// The edit that fixes it.
    pub help: String,
}

impl SchemaError {
    pub(crate) fn new(pointer: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            pointer: pointer.to_owned(),
            message: message.into(),
            help: help.into(),
        }
    }
}

impl Node {
    /// The Rust type that its `x-rust-type` names.
    pub fn own_type(&self) -> Option<&str> {
        self.source.get(Keyword::RustType.name())?.as_str()
    }

    /// Whether it has `x-rust-newtype: true`.
    pub fn is_newtype(&self) -> bool {
        self.source.get(Keyword::RustNewtype.name()) == Some(&Json::Bool(true))
    }

    /// Whether it is the schema `false`.
    pub fn is_false(&self) -> bool {
        matches!(self.source, Json::Bool(false))
    }
}

impl Members {
    /// The subschemas that the value under `key` must meet.
    pub fn nodes_for(&self, key: &str) -> Vec<NodeId> {
        let matching = self
            .patterns
            .iter()
            .filter(|(pattern, _)| pattern.is_match(key));
        let listed = self.properties.get(key).copied();
        let nodes: Vec<_> = listed
            .into_iter()
            .chain(matching.map(|(_, node)| *node))
            .collect();
        if nodes.is_empty() {
            self.rest.into_iter().collect()
        } else {
            nodes
        }
    }
}

impl Rule {
    /// The types that it constrains; values of any other type pass.
    pub fn applies_to(&self) -> Types {
        match self {
            Self::Limit(limit) => limit.applies_to(),
            Self::IntegerFormat(_) => Types::NUMBER,
            Self::UniqueItems | Self::Items { .. } | Self::Contains { .. } => Types::ARRAY,
            Self::Members(_)
            | Self::Required(_)
            | Self::PropertyNames(_)
            | Self::DependentRequired { .. }
            | Self::DependentSchema { .. } => Types::OBJECT,
            Self::Types(_) | Self::Values(_) | Self::All(_) | Self::Union { .. } => Types::ALL,
            Self::Not(_) | Self::If { .. } => Types::ALL,
        }
    }

    /// The subschemas that it applies to the very value that it judges.
    pub fn in_place_nodes(&self) -> Vec<NodeId> {
        self.subschemas().0
    }

    /// Its subschemas: those for the value itself, and those for its items, members or keys.
    fn subschemas(&self) -> (Vec<NodeId>, Vec<NodeId>) {
        let none = Vec::new();
        match self {
            Self::All(branches) | Self::Union { branches, .. } => (branches.clone(), none),
            Self::Not(node) | Self::DependentSchema { node, .. } => (vec![*node], none),
            Self::If {
                condition,
                then,
                otherwise,
            } => (
                [*condition]
                    .into_iter()
                    .chain(*then)
                    .chain(*otherwise)
                    .collect(),
                none,
            ),
            Self::Items { prefix, rest } => (none, prefix.iter().chain(rest).copied().collect()),
            Self::Contains { node, .. } | Self::PropertyNames(node) => (none, vec![*node]),
            Self::Members(members) => {
                let by_pattern = members.patterns.iter().map(|(_, node)| node);
                let nodes = members
                    .properties
                    .values()
                    .chain(by_pattern)
                    .chain(&members.rest);
                (none, nodes.copied().collect())
            }
            Self::Types(_) | Self::Values(_) | Self::Limit(_) | Self::IntegerFormat(_) => {
                (none, vec![])
            }
            Self::UniqueItems | Self::Required(_) | Self::DependentRequired { .. } => {
                (none, vec![])
            }
        }
    }
}
