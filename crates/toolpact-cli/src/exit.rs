//! How a command ends.

use std::{fmt, io, path::Path};

use toolpact_contract::Source;

pub type Outcome = Result<Verdict, Failure>;

/// What a command that ran to its end found.
#[derive(Clone, Copy)]
pub enum Verdict {
    Fine,
    Findings,
}

impl Verdict {
    pub fn findings_if(has_findings: bool) -> Self {
        if has_findings {
            Self::Findings
        } else {
            Self::Fine
        }
    }
}

/// Why a command could not run.
pub enum Failure {
    Because(String),
    /// Whoever read the output has stopped, as `head` does, and needs no message.
    OutputClosed,
}

impl Failure {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self::Because(cause.to_string())
    }

    pub fn unsound(contract: &Source) -> Self {
        Self::new(format!("{} has errors", contract.path()))
    }

    pub fn writing_file(path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot write {}: {cause}", path.display()))
    }

    pub fn reading(name: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot read {name}: {cause}"))
    }

    pub fn writing(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::OutputClosed,
            _ => Self::new(format!("cannot write the output: {cause}")),
        }
    }
}
