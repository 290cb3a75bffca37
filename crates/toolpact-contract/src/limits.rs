//! How large a contract may be.

use std::ops::AddAssign;

use toolpact_schema::{Json, MAX_DEPTH, Rule, Schema};

use crate::{diagnostic::Diagnostic, source::Span};

pub(crate) const MAX_NODES: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_PATTERN_STATES: usize = 5_000_000;

/// A limit that a contract went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    File,
    Nodes,
    Text,
    Depth,
    Patterns,
}

impl Limit {
    fn message(self) -> String {
        let expanded = "once its aliases, named types and variables are written out";
        match self {
            Self::File => "the contract is larger than the limit of 16 MiB".to_owned(),
            Self::Nodes => format!("the contract passes the limit of 1,000,000 nodes {expanded}"),
            Self::Text => format!("the contract passes the limit of 64 MiB of text {expanded}"),
            Self::Patterns => {
                format!("the contract's patterns pass the limit of 5,000,000 states {expanded}")
            }
            Self::Depth => {
                format!("the contract passes the limit of {MAX_DEPTH} levels {expanded}")
            }
        }
    }

    pub(crate) fn diagnostic(self, span: Span) -> Diagnostic {
        let help = match self {
            Self::File => "split it into several contracts",
            Self::Nodes | Self::Text => "repeat less, or split it into several contracts",
            Self::Patterns => {
                "limit a length with `maxLength`, and not with a count such as `{1,5000}`"
            }
            Self::Depth => "nest less deeply, and let no alias stand inside its own anchor",
        };
        Diagnostic::error("limit-exceeded", self.message(), span).help(help)
    }
}

/// Whether `found` says that the whole contract is too large. Its place is then only where the
/// total passed the limit, and the schema there need not be at fault.
pub fn is_contract_too_large(found: &Diagnostic) -> bool {
    let totals = [Limit::File, Limit::Nodes, Limit::Text, Limit::Patterns];
    totals.iter().any(|limit| found.message == limit.message())
}

/// Each node's pointer spells out the keys above it, so very long ones count as text every time.
pub(crate) fn path_cost(key_bytes_above: usize) -> usize {
    key_bytes_above.saturating_sub(256)
}

/// What the limits measure.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(crate) nodes: usize,
    pub(crate) bytes: usize,
    pub(crate) depth: usize,
    pattern_states: usize,
}

impl Size {
    pub(crate) fn node(bytes: usize, depth: usize) -> Self {
        Self {
            nodes: 1,
            bytes,
            depth,
            pattern_states: 0,
        }
    }

    /// Each tool compiles its own patterns, so one that many share counts for each.
    pub(crate) fn of_patterns(schema: &Schema) -> Self {
        let rules = schema.nodes().iter().flat_map(|node| &node.rules);
        let states = rules.map(|rule| match rule {
            Rule::Limit(toolpact_schema::Limit::Pattern(pattern)) => pattern.size(),
            Rule::Members(members) => members.patterns.iter().map(|(key, _)| key.size()).sum(),
            _ => 0,
        });
        Self {
            pattern_states: states.sum(),
            ..Self::default()
        }
    }

    pub(crate) fn of(value: &Json) -> Self {
        Self::under(0, value)
    }

    fn under(path: usize, value: &Json) -> Self {
        let mut size = Self::node(value.as_str().map_or(0, str::len) + path_cost(path), 0);
        for item in value.as_array().into_iter().flatten() {
            size += Self::under(path, item).below(1);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            size += Self::under(path + key.len(), member).below(1);
            size.bytes += key.len();
        }
        size
    }

    /// The same thing, standing `levels` further down.
    pub(crate) fn below(mut self, levels: usize) -> Self {
        self.depth += levels;
        self
    }

    pub(crate) fn check(self) -> Result<(), Limit> {
        if self.nodes > MAX_NODES {
            Err(Limit::Nodes)
        } else if self.bytes > MAX_TEXT_BYTES {
            Err(Limit::Text)
        } else if self.depth > MAX_DEPTH {
            Err(Limit::Depth)
        } else if self.pattern_states > MAX_PATTERN_STATES {
            Err(Limit::Patterns)
        } else {
            Ok(())
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.pattern_states = self.pattern_states.saturating_add(other.pattern_states);
        self.depth = self.depth.max(other.depth);
    }
}
