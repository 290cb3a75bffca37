//! Refusals and repairs, as the application and the model see them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    rules::{Faults, MAX_FAULTS, Secrets},
    text::{all_quoted, quoted, similar},
};

/// Why a call was refused. Its `Display` text is meant for the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentError(Box<Refusal>);

/// The contents of an `ArgumentError`, boxed to keep results small.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Refusal {
    faults: Vec<Fault>,
    omitted: usize,
    is_unknown_tool: bool,
}

/// One thing that is wrong with a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    path: String,
    message: String,
}

/// A slip in a call that was put right before the handler ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    path: String,
    message: String,
}

impl ArgumentError {
    /// The first 20 faults.
    pub fn faults(&self) -> &[Fault] {
        &self.0.faults
    }

    /// Whether the call named no known tool, so that its arguments were never read.
    pub fn is_unknown_tool(&self) -> bool {
        self.0.is_unknown_tool
    }

    /// The refusal of a call as a whole.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::at(String::new(), message.into())
    }

    pub(crate) fn at(path: String, message: String) -> Self {
        Self(Box::default()).after(path, message)
    }

    pub(crate) fn from_faults(found: &Faults<'_>, secrets: &dyn Secrets) -> Self {
        let mut refusal = Box::<Refusal>::default();
        refusal.omitted = found.omitted();
        for (path, message) in found.messages(secrets) {
            let fault = Fault { path, message };
            if !refusal.faults.contains(&fault) {
                refusal.faults.push(fault);
            }
        }
        Self(refusal)
    }

    /// This refusal, with one more fault before its own.
    pub(crate) fn after(mut self, path: String, message: String) -> Self {
        self.0.faults.insert(0, Fault { path, message });
        if self.0.faults.len() > MAX_FAULTS {
            self.0.faults.pop();
            self.0.omitted += 1;
        }
        self
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_unknown_tool() {
            return f.write_str(&summary(self));
        }
        f.write_str("Invalid arguments. The tool did not run.")?;
        for fault in self.faults() {
            write!(f, "\n- {fault}")?;
        }
        match self.0.omitted {
            0 => Ok(()),
            omitted => write!(f, "\n- and {omitted} more"),
        }
    }
}

impl std::error::Error for ArgumentError {}

impl Fault {
    /// A JSON Pointer into the arguments; empty for the call as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What was expected, and what came.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Repair {
    pub(crate) fn new(path: String, message: String) -> Self {
        Self { path, message }
    }

    /// A JSON Pointer into the arguments.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What came, and what it was read as.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// A key may hold a line break or a terminal's escape code, so the path is escaped.
fn write_located(f: &mut fmt::Formatter<'_>, path: &str, message: &str) -> fmt::Result {
    if !path.is_empty() {
        write!(f, "{}: ", crate::text::escape_as_json(path))?;
    }
    f.write_str(message)
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.path, &self.message)
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.path, &self.message)
    }
}

/// The refusal of a call to a tool that is not among `known`.
pub fn unknown_tool<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> ArgumentError {
    let nearest = similar(name, known.clone());
    let advice = if !nearest.is_empty() {
        format!("Did you mean {}?", all_quoted(nearest.iter().take(3)))
    } else if known.clone().next().is_some() {
        format!("The tools are {}.", all_quoted(known))
    } else {
        "No tools are available.".to_owned()
    };
    let mut error = ArgumentError::new(format!("Unknown tool {}. {advice}", quoted(name)));
    error.0.is_unknown_tool = true;
    error
}

/// The faults on one line, for a reader who is not the model.
pub fn summary(error: &ArgumentError) -> String {
    let faults: Vec<_> = error.faults().iter().map(Fault::to_string).collect();
    faults.join("; ")
}

/// Refuses arguments that are longer than `limit` bytes.
#[inline]
pub fn check_size(text: &str, limit: usize) -> Result<(), ArgumentError> {
    if text.len() <= limit {
        return Ok(());
    }
    let message = format!(
        "the arguments have {} bytes, past the limit of {limit}",
        text.len()
    );
    Err(ArgumentError::new(message))
}

/// The refusal of a call that cannot be checked without the values of its variables.
pub fn unbound_error(variables: &[String]) -> ArgumentError {
    let message = format!(
        "this tool needs values for {}, so only a bound registry can read its calls",
        variables.join(", ")
    );
    ArgumentError::new(message)
}

/// The refusal of a value that meets its schema and not its Rust type, which is a fault in toolpact.
pub fn type_mismatch_error() -> ArgumentError {
    ArgumentError::new("the value does not fit the tool's types")
}
