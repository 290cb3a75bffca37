//! The review for a terminal.

use toolpact_schema::escape_as_json;

use super::{Affected, Report, Review, Totals, sentence, words};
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
        for change in &review.changes {
            let (grade, place) = (change.grade.as_str(), place(&change.tool, &change.path));
            lines.push(format!("{grade}: {place}: {}", sentence(change)));
            if let Some(wording) = &change.wording {
                // Without the bar, a CI runner would take a line such as `::error::` for a command.
                lines.extend(
                    words::diff(wording)
                        .lines()
                        .map(|line| format!("    | {line}")),
                );
            }
            if let Some(witness) = &change.witness {
                lines.push(format!("    was accepted: {}", witness.arguments));
                lines.push(format!("    is refused: {}", witness.refusal));
            }
            lines.extend(change.breaks_rust.then(|| BREAKS_RUST.into()));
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
