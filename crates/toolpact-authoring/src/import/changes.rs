//! The record of what an import changed.

use std::fmt;

use toolpact_schema::escape_as_json;

/// What a change means to the user. The kinds that most need a look come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    Skipped,
    NotEnforced,
    Cut,
    LeftOut,
    Renamed,
    Assumed,
    Setting,
    Corrected,
    Lint,
    Copied,
}

impl ChangeKind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Skipped => "Not imported",
            Self::NotEnforced => "Rules that are not enforced",
            Self::Cut => "Results whose schema was cut",
            Self::LeftOut => "Parts that were left out",
            Self::Renamed => "New names",
            Self::Assumed => "What was missing, and was filled in",
            Self::Setting => "Settings",
            Self::Corrected => "Faults that were corrected",
            Self::Lint => "Lints that are allowed where they are broken",
            Self::Copied => "Schemas that were copied",
        }
    }
}

/// One departure from the published list. It displays on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportChange {
    pub kind: ChangeKind,
    /// The tool's name in the contract; `None` for a setting, or for an entry that was skipped.
    pub tool: Option<String>,
    /// A JSON Pointer into the tool, such as `/parameters/properties/id`. Without a tool it points
    /// into the contract, or for a skipped entry into the list.
    pub pointer: String,
    pub message: String,
}

/// Records a change that belongs to no tool.
pub(super) fn record(
    changes: &mut Vec<ImportChange>,
    kind: ChangeKind,
    pointer: &str,
    message: &str,
) {
    changes.push(ImportChange {
        kind,
        tool: None,
        pointer: pointer.to_owned(),
        message: message.to_owned(),
    });
}

/// Records that an entry of the document was not imported.
pub(super) fn skip(changes: &mut Vec<ImportChange>, pointer: &str, reason: &str) {
    let message = format!("skipped, because {reason}");
    record(changes, ChangeKind::Skipped, pointer, &message);
}

impl fmt::Display for ImportChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tool = String::from_iter(self.tool.iter().map(|tool| format!("{tool}: ")));
        let line = format!("{tool}{}: {}", self.pointer, self.message);
        f.write_str(&escape_as_json(&line))
    }
}

/// Changes whose place the caller knows.
pub(super) type Notes = Vec<(ChangeKind, String)>;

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

    /// Records a fault that was corrected.
    pub(super) fn note(&mut self, pointer: &str, message: impl Into<String>) {
        self.record(ChangeKind::Corrected, pointer, message);
    }

    pub(super) fn record(&mut self, kind: ChangeKind, pointer: &str, message: impl Into<String>) {
        self.changes.push(ImportChange {
            kind,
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
