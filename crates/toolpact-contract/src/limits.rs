//! How large a contract may be.

use std::ops::AddAssign;

use toolpact::__private::{Json, MAX_DEPTH};

use crate::{diagnostic::Diagnostic, model::Span};

pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_NODES: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

/// A limit that a contract went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    File,
    Nodes,
    Text,
    Depth,
}

impl Limit {
    pub(crate) fn diagnostic(self, span: Span) -> Diagnostic {
        let expanded = "once its aliases and named types are written out";
        let message = match self {
            Self::File => "the contract is larger than the limit of 16 MiB".to_owned(),
            Self::Nodes => format!("the contract passes the limit of 1,000,000 nodes {expanded}"),
            Self::Text => format!("the contract passes the limit of 64 MiB of text {expanded}"),
            Self::Depth => {
                format!("the contract passes the limit of {MAX_DEPTH} levels {expanded}")
            }
        };
        let help = match self {
            Self::File => "split it into several contracts",
            Self::Nodes | Self::Text => "repeat less, or split it into several contracts",
            Self::Depth => "nest less deeply, and let no alias stand inside its own anchor",
        };
        Diagnostic::error("limit-exceeded", message, span).help(help)
    }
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
}

impl Size {
    pub(crate) fn node(bytes: usize, depth: usize) -> Self {
        Self {
            nodes: 1,
            bytes,
            depth,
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
        } else {
            Ok(())
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.depth = self.depth.max(other.depth);
    }
}
