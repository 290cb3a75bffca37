//! The record of what an import changed.

use std::fmt;

use toolpact_schema::escape_as_json;

/// One departure from the published list. It displays on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImportChange {
    /// The tool's name in the contract; `None` for a setting, or for an entry that was skipped.
    pub tool: Option<String>,
    /// A JSON Pointer into the tool, such as `/parameters/properties/id`. Without a tool it points
    /// into the contract, or for a skipped entry into the list.
    pub pointer: String,
    pub message: String,
}

impl ImportChange {
    pub(super) fn general(pointer: &str, message: impl Into<String>) -> Self {
        Self {
            tool: None,
            pointer: pointer.to_owned(),
            message: message.into(),
        }
    }
}

impl fmt::Display for ImportChange {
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
pub(super) struct ChangeLog<'a> {
    pub(super) tool: &'a str,
    /// The pointer of the part, such as `/parameters`.
    base: &'a str,
    changes: &'a mut Vec<ImportChange>,
}

impl<'a> ChangeLog<'a> {
    pub(super) fn new(tool: &'a str, changes: &'a mut Vec<ImportChange>) -> Self {
        Self {
            tool,
            base: "",
            changes,
        }
    }

    pub(super) fn note(&mut self, pointer: &str, message: impl Into<String>) {
        self.changes.push(ImportChange {
            tool: Some(self.tool.to_owned()),
            pointer: format!("{}{pointer}", self.base),
            message: message.into(),
        });
    }

    /// The log of a part inside this one.
    pub(super) fn part<'b>(&'b mut self, base: &'b str) -> ChangeLog<'b> {
        ChangeLog {
            tool: self.tool,
            base,
            changes: self.changes,
        }
    }
}
