//! A compiled subschema, and its rules.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{IntegerFormat, Limit, Pattern};
use crate::{json::Json, keyword::Keyword, subschemas::without_hidden_keys, types::Types};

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
    /// What is written here, as a message to a model may quote it.
    pub fn shown(&self) -> Json {
        without_hidden_keys(&self.source)
    }

    /// The Rust type that its `x-rust-type` names.
    pub fn own_type(&self) -> Option<&str> {
        self.source.str_at(Keyword::RustType.name())
    }

    /// Whether it has `x-rust-newtype: true`.
    pub fn is_newtype(&self) -> bool {
        self.source.is_set(Keyword::RustNewtype.name())
    }

    /// Whether it has `secret: true`, or one of JSON Schema's own ways to say so.
    pub fn is_secret(&self) -> bool {
        self.source.is_set("secret")
            || self.source.is_set("writeOnly")
            || self.source.str_at("format") == Some("password")
    }

    /// Whether it is the schema `false`.
    pub fn is_false(&self) -> bool {
        matches!(self.source, Json::Bool(false))
    }
}

impl Members {
    /// The subschemas that the value under `key` must meet.
    pub fn nodes_for(&self, key: &str) -> Vec<NodeId> {
        let mut nodes = Vec::from_iter(self.properties.get(key).copied());
        for (pattern, node) in &self.patterns {
            if pattern.is_match(key) {
                nodes.push(*node);
            }
        }
        if nodes.is_empty() {
            nodes.extend(self.rest);
        }
        nodes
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
    pub fn subschemas(&self) -> (Vec<NodeId>, Vec<NodeId>) {
        let mut in_place = Vec::new();
        let mut inside = Vec::new();
        match self {
            Self::All(branches) | Self::Union { branches, .. } => in_place.extend(branches),
            Self::Not(node) | Self::DependentSchema { node, .. } => in_place.push(*node),
            Self::If {
                condition,
                then,
                otherwise,
            } => in_place = [&[*condition], then.as_slice(), otherwise.as_slice()].concat(),
            Self::Items { prefix, rest } => inside = [prefix, rest.as_slice()].concat(),
            Self::Contains { node, .. } | Self::PropertyNames(node) => inside.push(*node),
            Self::Members(members) => {
                inside.extend(members.properties.values());
                inside.extend(members.patterns.iter().map(|(_, node)| node));
                inside.extend(members.rest);
            }
            Self::Types(_) | Self::Values(_) | Self::Limit(_) | Self::IntegerFormat(_) => {}
            Self::UniqueItems | Self::Required(_) | Self::DependentRequired { .. } => {}
        }
        (in_place, inside)
    }
}

/// For each node, whether it or any subschema below it is secret. It is empty if none is.
pub(crate) fn nodes_with_secrets(nodes: &[Node]) -> Vec<bool> {
    let mut pending: Vec<_> = (0..nodes.len())
        .filter(|id| nodes[*id].is_secret())
        .collect();
    if pending.is_empty() {
        return Vec::new();
    }
    let mut parents = vec![Vec::new(); nodes.len()];
    for (id, node) in nodes.iter().enumerate() {
        for (in_place, inner) in node.rules.iter().map(Rule::subschemas) {
            for child in in_place.into_iter().chain(inner) {
                parents[child].push(id);
            }
        }
    }
    let mut has_secret = vec![false; nodes.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut has_secret[id], true) {
            pending.extend(&parents[id]);
        }
    }
    has_secret
}
