//! The review for a terminal.

use toolpact_schema::escape_as_json;

use super::{Affected, Report, Review, Totals, entries, sentence, words};
use crate::{exit::Failure, terminal};

const BREAKS_RUST: &str = "    breaks handler code";

pub struct Text;

fn place(tool: &str, path: &str) -> String {
    format!("{tool} {path}").trim().to_owned()
}

fn print(lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    terminal::print(String::from_iter(
        lines.into_iter().map(|line| escape_as_json(&line) + "\n"),
    ))
}

impl Report for Text {
    fn review(&mut self, review: &Review) -> Result<(), Failure> {
        let mut lines = Vec::new();
        for entry in entries(&review.changes) {
            let change = entry.change();
            let place = match entry.shared_type() {
                Some((name, path)) => format!("type {}", place(name, path)),
                None => place(&change.tool, &change.path),
            };
            lines.push(format!(
                "{}: {place}: {}",
                change.grade.as_str(),
                sentence(change)
            ));
            lines.extend(
                entry
                    .shared_type()
                    .map(|_| format!("    reaches: {}", entry.tools())),
            );
            if let Some(wording) = &change.wording {
                // Without the bar, a CI runner would take a line such as `::error::` for a command.
                lines.extend(
                    words::diff(wording)
                        .lines()
                        .map(|line| format!("    | {line}")),
                );
            }
            if let Some(witness) = &change.witness {
                let tool = entry
                    .shared_type()
                    .map_or(String::new(), |_| format!("{} ", change.tool));
                lines.push(format!("    was accepted: {tool}{}", witness.arguments));
                lines.push(format!("    is refused: {}", witness.refusal));
            }
            lines.extend(entry.breaks_rust().then(|| BREAKS_RUST.into()));
        }
        for change in &review.rust_changes {
            lines.push(format!(
                "in Rust only: {}: {}",
                place(&change.tool, &change.path),
                change.message
            ));
            lines.extend(change.breaks_rust.then(|| BREAKS_RUST.into()));
        }
        lines.extend((!lines.is_empty()).then(String::new));
        lines.extend(review.origin());
        print(lines.into_iter().chain([review.summary(), review.cost()]))
    }

    fn call(&mut self, call: &Affected) -> Result<(), Failure> {
        print([format!(
            "line {}: {}: {}",
            call.line,
            call.verdict(),
            call.detail()
        )])
    }

    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure> {
        print(totals.map(Totals::summary))
    }
}
