//! The review for a terminal.

use toolpact_contract::{Diagnostic, escape_for_terminal};
use toolpact_schema::escape_as_json;

use super::{
    costs::Cost,
    entries::{Entry, entries},
    replay::{Affected, Totals},
    review::{Report, Review, sentence},
    words::{self, Piece},
};
use crate::{exit::Failure, terminal};

const BREAKS_RUST: &str = "    breaks handler code";

/// Starts each line of a contract's own text. Without it, a CI runner would take a line such as
/// `::error::` for a command.
const BAR: &str = "    | ";

pub struct Text;

fn place(tool: &str, path: &str) -> String {
    format!("{tool} {path}").trim().to_owned()
}

/// `text` on one line, on which it can steer nothing.
fn plain(text: &str) -> String {
    escape_for_terminal(&escape_as_json(text))
}

fn plain_lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| plain(&line) + "\n").collect()
}

fn changed_words(wording: &(String, String), has_colour: bool) -> String {
    let mut text = BAR.to_owned();
    for piece in words::pieces(wording) {
        let (start, end) = match piece {
            Piece::Removed(_) if has_colour => ("\x1b[31m", "\x1b[0m"),
            Piece::Added(_) if has_colour => ("\x1b[32m", "\x1b[0m"),
            _ => ("", ""),
        };
        let mut marked = piece.marked();
        if text.ends_with('#') && marked.starts_with('[') {
            // The piece's own bracket would complete `##[`.
            marked.insert(0, ' ');
        }
        let coloured = |line| format!("{start}{}{end}", plain(line));
        text += &Vec::from_iter(marked.split('\n').map(coloured)).join(&format!("\n{BAR}"));
    }
    text + "\n"
}

fn item(review: &Review, entry: &Entry<'_>, has_colour: bool) -> String {
    let change = entry.change();
    let has_one_place = entry.count() == 1;
    let place = match entry.shared_type() {
        Some((name, path)) => format!("type {}", place(name, path)),
        None if has_one_place => place(&change.tool, &change.path),
        None => format!("in {} places", entry.count()),
    };
    let safeguard = change.weakens_safeguard.then_some("weakened safeguard: ");
    let safeguard = safeguard.unwrap_or_default();
    let grade = change.grade.as_str();
    let mut text = plain_lines([format!("{grade}: {safeguard}{place}: {}", sentence(change))]);
    if let Some(wording) = &change.wording {
        text += &changed_words(wording, has_colour);
    }

    let page = review.new_page(change).map_or("", String::as_str);
    let mut lines = Vec::from_iter(page.lines().map(|line| format!("{BAR}{line}")));
    if !has_one_place {
        let places = Vec::from_iter(entry.places()).join(", ");
        lines.push(format!("    reaches: {places}"));
    }
    if let Some(witness) = &change.witness {
        let tool = if has_one_place {
            String::new()
        } else {
            format!("{} ", change.tool)
        };
        lines.push(format!("    was accepted: {tool}{}", witness.arguments));
        lines.push(format!("    is refused: {}", witness.refusal));
    }
    lines.extend(entry.breaks_rust().then(|| BREAKS_RUST.into()));
    text + &plain_lines(lines)
}

impl Report for Text {
    fn review(&mut self, review: &Review) -> Result<(), Failure> {
        let entries = entries(&review.changes);
        let has_colour = terminal::has_colour(&std::io::stdout());
        let items = String::from_iter(entries.iter().map(|entry| item(review, entry, has_colour)));
        let mut lines = Vec::new();
        for change in &review.rust_changes {
            let place = place(&change.tool, &change.path);
            lines.push(format!("in Rust only: {place}: {}", change.message));
            lines.extend(change.breaks_rust.then(|| BREAKS_RUST.into()));
        }
        for stale in &review.stale_texts {
            let place = place(&stale.span.file_and_line(), &stale.owner);
            lines.push(format!("stale text: {place}: still names {}", stale.what));
        }
        for warning in &review.new_warnings {
            let Diagnostic { message, code, .. } = warning;
            let place = warning.span.file_and_line();
            lines.push(format!("new warning: {place}: {message} [{code}]"));
        }
        lines.extend((!items.is_empty() || !lines.is_empty()).then(String::new));
        lines.extend(review.origin());
        lines.push(review.headline(&entries));
        lines.extend(review.order());
        lines.extend(review.costs.iter().map(Cost::sentence));
        terminal::print(items + &plain_lines(lines))
    }

    fn call(&mut self, call: &Affected) -> Result<(), Failure> {
        let line = format!("line {}: {}: {}", call.line, call.verdict(), call.detail());
        terminal::print(plain_lines([line]))
    }

    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure> {
        terminal::print(plain_lines(totals.map(Totals::summary)))
    }
}
