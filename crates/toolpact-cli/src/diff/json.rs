//! The review as one JSON object, written in pieces.

use std::fmt::Display;

use serde_json::{Value, json};
use toolpact_authoring::diff::Change;
use toolpact_contract::Span;
use toolpact_schema::{Json, escape_as_json};

use super::{
    costs::Cost,
    replay::{Affected, Totals},
    review::{Report, Review, sentence},
    words,
};
use crate::{exit::Failure, terminal, tokens};

/// Opens the list of calls.
const CALLS: &str = ",\n  \"calls\": [";

#[derive(Default)]
pub struct Object {
    has_calls: bool,
}

fn line(json: impl Display) -> String {
    escape_as_json(&json.to_string())
}

fn list(items: impl Iterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.map(|item| format!("\n    {}", line(item))).collect();
    let end = if items.is_empty() { "" } else { "\n  " };
    format!("[{}{end}]", items.join(","))
}

/// A witness can hold an integer that is too large for a `Value`.
fn change(change: &Change) -> Json {
    let mut message = sentence(change);
    if let Some(wording) = &change.wording {
        message += &format!(": {}", words::marked(wording));
    }
    let witness = change.witness.as_ref().map(|witness| {
        Json::object([
            ("tool", change.tool.as_str().into()),
            ("arguments", witness.arguments.clone()),
            ("refusal", witness.refusal.as_str().into()),
        ])
    });
    Json::object([
        ("tool", change.tool.as_str().into()),
        ("path", change.path.as_str().into()),
        ("grade", change.grade.as_str().into()),
        ("breaks_rust", change.breaks_rust.into()),
        ("weakens_safeguard", change.weakens_safeguard.into()),
        ("message", message.into()),
        ("undecided", change.is_undecided.into()),
        ("witness", witness.unwrap_or_default()),
    ])
}

fn note(span: &Span, key: &str, value: &str, message: &str) -> Value {
    let (line, _) = span.line_column();
    json!({"file": span.source.path(), "line": line, key: value, "message": message})
}

fn token_counts(costs: &[Cost]) -> Value {
    let mut counts = json!(costs[0]);
    counts["encoding"] = json!(tokens::ENCODING);
    counts["providers"] = json!(costs);
    counts
}

impl Report for Object {
    fn review(&mut self, review: &Review) -> Result<(), Failure> {
        let rust_changes = review.rust_changes.iter().map(|change| {
            Json::object([
                ("tool", change.tool.as_str().into()),
                ("path", change.path.as_str().into()),
                ("breaks_rust", change.breaks_rust.into()),
                ("message", change.message.as_str().into()),
            ])
        });
        let stale = review.stale_texts.iter().map(|stale| {
            let message = format!("still names {}", stale.what);
            note(&stale.span, "owner", &stale.owner, &message)
        });
        let warnings = review.new_warnings.iter();
        let warnings = warnings.map(|found| note(&found.span, "code", found.code, &found.message));
        let members = [
            ("changes", list(review.changes.iter().map(change))),
            ("rust_only", list(rust_changes)),
            ("needs_engineer", review.needs_engineer().to_string()),
            ("stale_texts", list(stale)),
            ("new_warnings", list(warnings)),
            ("reordered", line(json!(review.reordered))),
            ("base", line(json!(review.base))),
            ("tokens", line(token_counts(&review.costs))),
        ];
        let members = members.map(|(key, value)| format!("\n  \"{key}\": {value}"));
        terminal::print(format_args!("{{{}", members.join(",")))
    }

    fn call(&mut self, call: &Affected) -> Result<(), Failure> {
        let start = if self.has_calls { "," } else { CALLS };
        self.has_calls = true;
        let call = Json::object([
            ("line", call.line.into()),
            ("tool", call.tool.as_str().into()),
            ("effect", call.verdict().replace(' ', "_").into()),
            ("path", call.path.as_str().into()),
            ("message", call.message.as_str().into()),
        ]);
        terminal::print(format_args!("{start}\n    {}", line(call)))
    }

    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure> {
        let Some(totals) = totals else {
            return terminal::print("\n}\n");
        };
        let calls = if self.has_calls { "\n  " } else { CALLS };
        let totals = json!(totals);
        terminal::print(format_args!("{calls}],\n  \"replay\": {totals}\n}}\n"))
    }
}
