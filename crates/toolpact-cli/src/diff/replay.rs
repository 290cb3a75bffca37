//! Reads each logged call by both contracts, one line at a time.

use std::collections::HashMap;

use serde::Serialize;
use toolpact_authoring::diff::Grade;
use toolpact_contract::{Contract, Tool};
use toolpact_schema::{Json, child_pointer, shortened};

use crate::{
    call_log::{Call, CallLog},
    exit::Failure,
    terminal::{self, counted},
};

/// A logged call that the change bears on.
pub struct Affected {
    pub line: usize,
    pub tool: String,
    pub is_refused: bool,
    /// The first fault, or the first value that differs.
    pub path: String,
    pub message: String,
}

#[derive(Default, Serialize)]
pub struct Totals {
    pub calls: usize,
    pub newly_refused: usize,
    pub read_differently: usize,
    pub newly_accepted: usize,
    pub still_refused: usize,
    pub bad_lines: usize,
}

pub fn run(
    old: &Contract,
    new: &Contract,
    log: CallLog,
    mut report: impl FnMut(&Affected) -> Result<(), Failure>,
) -> Result<Totals, Failure> {
    let old = old.tools_by_name();
    let new = new.tools_by_name();
    let name = log.name.clone();
    let mut totals = Totals::default();
    for entry in log {
        let entry = entry?;
        let call = match entry.call {
            Ok(call) => call,
            Err(cause) => {
                totals.bad_lines += 1;
                terminal::note(format_args!("{name}:{}: skipped: {cause}", entry.line));
                continue;
            }
        };
        totals.calls += 1;
        let (is_refused, (path, message)) = match (read(&old, &call), read(&new, &call)) {
            (Ok(before), Err(_)) if reveals_secret(&old, &new, &call, &before) => {
                let message = "the call holds a value that was secret, so its fault is not shown";
                (true, (String::new(), message.to_owned()))
            }
            (Ok(_), Err(fault)) => (true, fault),
            (Ok(before), Ok(after))
                if before != after && !is_only_renamed(&new, &call, &before, &after) =>
            {
                let (path, mut message) = difference(Some(&before), Some(&after), "");
                if shows_secret(&old, &call, &before, &path)
                    || shows_secret(&new, &call, &after, &path)
                {
                    message = "a secret value differs".to_owned();
                }
                (false, (path, message))
            }
            (before, after) => {
                totals.newly_accepted += usize::from(before.is_err() && after.is_ok());
                totals.still_refused += usize::from(after.is_err());
                continue;
            }
        };
        totals.newly_refused += usize::from(is_refused);
        totals.read_differently += usize::from(!is_refused);
        report(&Affected {
            line: entry.line,
            tool: call.tool,
            is_refused,
            path,
            message,
        })?;
    }
    Ok(totals)
}

/// The arguments as a handler would get them, or the first fault's path and message.
fn read(tools: &HashMap<&str, &Tool>, call: &Call) -> Result<Json, (String, String)> {
    let Some(tool) = tools.get(&*call.tool) else {
        return Err((String::new(), "there is no such tool".to_owned()));
    };
    let accepted = call.read(tool).map_err(|error| match error.faults() {
        [first, ..] => (first.path().to_owned(), first.message().to_owned()),
        [] => Default::default(),
    })?;
    Ok(accepted.arguments)
}

/// Whether the two readings are the same, apart from fields that have a new name and an alias.
fn is_only_renamed(new: &HashMap<&str, &Tool>, call: &Call, before: &Json, after: &Json) -> bool {
    let schema = &new[&*call.tool].arguments.compiled;
    schema.with_current_names(before).as_ref() == Some(after)
}

/// Whether the value at `path` is, holds or lies in a secret. A report is often posted for all to read.
fn shows_secret(tools: &HashMap<&str, &Tool>, call: &Call, arguments: &Json, path: &str) -> bool {
    let schema = &tools[&*call.tool].arguments.compiled;
    schema.masked_valid(arguments).pointer(path) != arguments.pointer(path)
}

/// Whether a refusal by the new contract could quote what the old one keeps secret.
fn reveals_secret(
    old: &HashMap<&str, &Tool>,
    new: &HashMap<&str, &Tool>,
    call: &Call,
    arguments: &Json,
) -> bool {
    new.get(&*call.tool).is_some_and(|tool| {
        let quotable = tool.arguments.compiled.masked(arguments);
        old[&*call.tool].arguments.compiled.masked_valid(&quotable) != quotable
    })
}

fn difference(old: Option<&Json>, new: Option<&Json>, path: &str) -> (String, String) {
    let inner = match (old, new) {
        (Some(Json::Object(old)), Some(Json::Object(new))) => (old.keys().chain(new.keys()))
            .map(|key| (old.get(key), new.get(key), key.clone()))
            .find(|(old, new, _)| old != new),
        (Some(Json::Array(old)), Some(Json::Array(new))) => (0..old.len().max(new.len()))
            .map(|index| (old.get(index), new.get(index), index.to_string()))
            .find(|(old, new, _)| old != new),
        _ => None,
    };
    if let Some((old, new, step)) = inner {
        return difference(old, new, &child_pointer(path, &step));
    }
    let [old, new] = [old, new].map(|value| value.map_or("absent".into(), shortened));
    (path.to_owned(), format!("was {old}, and is {new}"))
}

impl Affected {
    pub fn verdict(&self) -> &'static str {
        if self.is_refused {
            "newly refused"
        } else {
            "read differently"
        }
    }

    pub fn detail(&self) -> String {
        let at = if self.path.is_empty() { "" } else { " at " };
        format!("{}{at}{}: {}", self.tool, self.path, self.message)
    }
}

impl Totals {
    pub fn grade(&self) -> Option<Grade> {
        match (self.newly_refused, self.read_differently) {
            (1.., _) => Some(Grade::Breaking),
            (_, 1..) => Some(Grade::Behavioural),
            _ => None,
        }
    }

    pub fn summary(&self) -> String {
        format!(
            "{} replayed: {} newly refused, {} read differently, {} newly accepted, {} still refused; {} skipped",
            counted(self.calls, "call"),
            self.newly_refused,
            self.read_differently,
            self.newly_accepted,
            self.still_refused,
            counted(self.bad_lines, "bad line"),
        )
    }
}
