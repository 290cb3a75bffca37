//! The review as one JSON object, written in pieces.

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

#[derive(Default)]
pub struct Object {
    has_calls: bool,
}

fn line(json: Json) -> String {
    escape_as_json(&json.to_string())
}

fn list(items: impl Iterator<Item = Json>) -> String {
    let items: Vec<_> = items.map(|item| format!("\n    {}", line(item))).collect();
    let end = if items.is_empty() { "" } else { "\n  " };
    format!("[{}{end}]", items.join(","))
}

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

fn note(span: &Span, key: &'static str, value: &str, message: String) -> Json {
    Json::object([
        ("file", span.source.path().into()),
        ("line", span.line_column().0.into()),
        (key, value.into()),
        ("message", message.into()),
    ])
}

fn token_counts(costs: &[Cost]) -> Json {
    let of_provider = |cost: &Cost| {
        let [old, new] = cost.first_request;
        let first_request = Json::object([("old", old.into()), ("new", new.into())]);
        vec![
            ("provider", cost.provider.as_str().into()),
            ("old", cost.all_tools[0].into()),
            ("new", cost.all_tools[1].into()),
            ("first_request", first_request),
        ]
    };
    let each = Json::array(costs.iter().map(|cost| Json::object(of_provider(cost))));
    let mut members = of_provider(&costs[0]);
    members.extend([("encoding", tokens::ENCODING.into()), ("providers", each)]);
    Json::object(members)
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
        let stale = review.stale_texts.iter().map(|stale| {
            let message = format!("still names {}", stale.what);
            note(&stale.span, "owner", &stale.owner, message)
        });
        let warnings = review
            .new_warnings
            .iter()
            .map(|warning| note(&warning.span, "code", warning.code, warning.message.clone()));
        let members = [
            ("changes", list(review.changes.iter().map(change))),
            ("rust_only", list(rust_changes)),
            ("needs_engineer", review.needs_engineer().to_string()),
            ("stale_texts", list(stale)),
            ("new_warnings", list(warnings)),
            ("reordered", line(Json::array(review.reordered.clone()))),
            ("base", line(base.unwrap_or_default())),
            ("tokens", line(token_counts(&review.costs))),
        ];
        let members = members.map(|(key, value)| format!("\n  \"{key}\": {value}"));
        terminal::print(format_args!("{{{}", members.join(",")))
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
            let totals = serde_json::to_string(totals).expect("its keys are text");
            format!("{calls},\n  \"replay\": {totals}")
        });
        terminal::print(format_args!("{}\n}}\n", replay.unwrap_or_default()))
    }
}
