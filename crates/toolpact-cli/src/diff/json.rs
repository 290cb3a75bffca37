//! The review as one JSON object, written in pieces.

use toolpact_authoring::diff::Change;
use toolpact_schema::{Json, escape_as_json};

use super::{Affected, Report, Review, Totals, sentence, words};
use crate::{exit::Failure, terminal, tokens};

#[derive(Default)]
pub struct Object {
    has_calls: bool,
}

fn line(json: Json) -> String {
    escape_as_json(&json.to_string())
}

fn list(items: impl Iterator<Item = Json>) -> String {
    let items: Vec<_> = items.map(|item| format!("\n    {}", line(item))).collect();
    format!(
        "[{}{}]",
        items.join(","),
        if items.is_empty() { "" } else { "\n  " }
    )
}

fn change(change: &Change) -> Json {
    let mut message = sentence(change);
    message.extend(
        change
            .wording
            .iter()
            .map(|wording| format!(": {}", words::diff(wording))),
    );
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
        ("message", message.into()),
        ("undecided", change.is_undecided.into()),
        ("witness", witness.unwrap_or_default()),
    ])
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
        let base = review.base.as_ref().map(|base| {
            let renamed_from = base.renamed_from.as_deref().map(Json::from);
            Json::object([
                ("revision", base.revision.as_str().into()),
                ("new_file", base.is_new_file.into()),
                ("renamed_from", renamed_from.unwrap_or_default()),
            ])
        });
        let tokens = Json::object([
            ("provider", review.provider.as_str().into()),
            ("encoding", tokens::ENCODING.into()),
            ("old", review.tokens[0].into()),
            ("new", review.tokens[1].into()),
        ]);
        terminal::print(format_args!(
            "{{\n  \"changes\": {},\n  \"rust_only\": {},\n  \"base\": {},\n  \"tokens\": {tokens}",
            list(review.changes.iter().map(change)),
            list(rust_changes),
            line(base.unwrap_or_default()),
        ))
    }

    fn call(&mut self, call: &Affected) -> Result<(), Failure> {
        let start = if self.has_calls {
            ","
        } else {
            ",\n  \"calls\": ["
        };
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
        let replay = totals.map(|totals| {
            let calls = if self.has_calls {
                "\n  ]"
            } else {
                ",\n  \"calls\": []"
            };
            let totals = Json::object([
                ("calls", totals.calls.into()),
                ("newly_refused", totals.newly_refused.into()),
                ("read_differently", totals.read_differently.into()),
                ("newly_accepted", totals.newly_accepted.into()),
                ("still_refused", totals.still_refused.into()),
                ("bad_lines", totals.bad_lines.into()),
            ]);
            format!("{calls},\n  \"replay\": {totals}")
        });
        terminal::print(format_args!("{}\n}}\n", replay.unwrap_or_default()))
    }
}
