//! How a command ends, and the exit status for it.

use std::{fmt, io, path::Path, process::ExitCode};

use crate::terminal;

pub type Outcome = Result<Verdict, Failure>;

/// What a command that ran to its end found.
#[derive(Clone, Copy)]
pub enum Verdict {
    Fine,
    Findings,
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

pub fn code(outcome: Outcome) -> ExitCode {
    if let Err(Failure::Because(cause)) = &outcome {
        terminal::note(format_args!("error: {cause}"));
    }
    ExitCode::from(match outcome {
        Ok(Verdict::Fine) => 0,
        Ok(Verdict::Findings) => 1,
        Err(_) => 2,
    })
}
