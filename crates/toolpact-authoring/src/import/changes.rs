//! The record of what an import changed.

use std::fmt;

use toolpact_schema::escape_as_json;

/// One departure from the published list. It displays on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The tool's name in the contract; `None` for a setting, or for an entry that was skipped.
    pub tool: Option<String>,
    /// A JSON Pointer into the tool, such as `/parameters/properties/id`. Without a tool it points
    /// into the contract, or for a skipped entry into the list.
    pub pointer: String,
    pub message: String,
}

impl Change {
    pub(super) fn general(pointer: &str, message: impl Into<String>) -> Self {
        Self {
            tool: None,
            pointer: pointer.to_owned(),
            message: message.into(),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tool = self.tool.iter().map(|tool| format!("{tool}: "));
        let line = format!(
            "{}{}: {}",
            String::from_iter(tool),
            self.pointer,
            self.message
        );
        f.write_str(&escape_as_json(&line))
    }
}

/// Records changes to one part of one tool.
pub(super) struct Log<'a> {
    pub(super) tool: &'a str,
    /// The pointer of the part, such as `/parameters`.
    pub(super) base: &'a str,
    pub(super) changes: &'a mut Vec<Change>,
}

impl Log<'_> {
    pub(super) fn note(&mut self, pointer: &str, message: impl Into<String>) {
        self.changes.push(Change {
            tool: Some(self.tool.to_owned()),
            pointer: format!("{}{pointer}", self.base),
            message: message.into(),
        });
    }

    /// The log of a part inside this one.
    pub(super) fn part<'b>(&'b mut self, base: &'b str) -> Log<'b> {
        Log {
            tool: self.tool,
            base,
            changes: self.changes,
        }
    }
}
