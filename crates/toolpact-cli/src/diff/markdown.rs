//! The review as a pull request comment.
//!
//! Users' text stands in code spans alone. Escaping would not stop `@name` or `#12` from linking.

use std::iter::zip;

use toolpact_authoring::diff::code;
use toolpact_schema::listed;

use super::{
    entries::{Entry, entries},
    replay::{Affected, Totals},
    review::{GRADES, Report, Review, sentence},
    words::{self, Piece},
};
use crate::{
    exit::Failure,
    terminal::{self, counted},
};

/// GitHub takes comments of up to 65,536 characters. These leave room for the replay.
const MAX_CHANGE_BYTES: usize = 40_000;
const MAX_CALL_BYTES: usize = 4_000;
/// For each list of notes. A long list of changes does not take their room.
const MAX_NOTE_BYTES: usize = 4_000;
const MAX_PLACE_BYTES: usize = 8_000;
const MAX_QUOTED: usize = 2_000;
/// A longer report names its new tools at the top.
const MAX_GLANCED_ENTRIES: usize = 3;

#[derive(Default)]
pub struct Markdown {
    calls: String,
    calls_left_out: usize,
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => code(&text[..end]) + " …",
        None => code(text),
    }
}

fn place(tool: &str, path: &str) -> String {
    let parts = [tool, path].into_iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(quoted)).join(" ")
}

fn bullet(place: &str, sentence: &str, breaks_rust: bool) -> String {
    let warning = breaks_rust.then_some(" **Breaks handler code.**");
    format!("- {place}: {sentence}.{}\n", warning.unwrap_or_default())
}

/// Removed words are struck out, and added ones are bold.
fn changed_words(wording: &(String, String)) -> String {
    let pieces = words::pieces(wording).into_iter().filter_map(|piece| {
        let (mark, words) = match &piece {
            Piece::Same(words) if words.trim().is_empty() => return None,
            Piece::Same(words) => ("", words),
            Piece::Removed(words) => ("~~", words),
            Piece::Added(words) => ("**", words),
        };
        let trimmed = words.trim_matches(' ');
        let words = if trimmed.is_empty() { words } else { trimmed };
        Some(format!("{mark}{}{mark}", quoted(words)))
    });
    Vec::from_iter(pieces).join(" ")
}

/// A code block inside a list's item, with a fence that nothing in `page` can end.
fn fenced(page: &str) -> String {
    let longest = page.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let indented = |line| format!("  {line}").trim_end().to_owned() + "\n";
    let lines = String::from_iter(page.lines().map(indented));
    format!("  {fence}text\n{lines}  {fence}\n")
}

/// The places of a weakened safeguard are neither folded nor cut.
fn places(entry: &Entry<'_>) -> String {
    let places = Vec::from_iter(entry.places());
    if entry.change().weakens_safeguard {
        return format!("  - Reaches {}\n", places.join(", "));
    }
    let mut bytes = 0;
    let fits = |place: &&String| {
        bytes += place.len();
        bytes < MAX_PLACE_BYTES
    };
    let shown = places.iter().take_while(fits).count();
    let mut list = places[..shown].join(", ");
    if shown < places.len() {
        list += &format!(" and {} more", places.len() - shown);
    }
    let noun = entry.shared_type().map_or("place", |_| "tool");
    let summary = counted(places.len(), noun);
    format!("\n  <details><summary>Reaches {summary}</summary>\n\n  {list}\n\n  </details>\n\n")
}

fn item(review: &Review, entry: &Entry<'_>) -> String {
    let change = entry.change();
    let has_one_place = entry.count() == 1;
    let place = match entry.shared_type() {
        Some((name, path)) => format!("Type {}", place(name, path)),
        None if has_one_place => place(&change.tool, &change.path),
        None => format!("In {} places", entry.count()),
    };
    let mut text = bullet(&place, &sentence(change), entry.breaks_rust());
    text.extend(review.new_page(change).map(|page| fenced(page)));
    if let Some(wording) = &change.wording {
        text += &format!("  - {}\n", changed_words(wording));
    }
    if let Some(witness) = &change.witness {
        let tool = if has_one_place {
            String::new()
        } else {
            quoted(&change.tool) + " "
        };
        let arguments = quoted(&witness.arguments.to_string());
        text += &format!("  - Was accepted: {tool}{arguments}\n");
        text += &format!("  - Is refused: {}\n", quoted(&witness.refusal));
    }
    text.extend((!has_one_place).then(|| places(entry)));
    text
}

/// A heading, and those of `items` that fit into `room` bytes.
fn section(title: &str, items: impl Iterator<Item = String>, room: usize) -> String {
    let mut text = String::new();
    let mut left_out_count = 0;
    for item in items {
        if text.len() + item.len() <= room {
            text += &item;
        } else {
            left_out_count += 1;
        }
    }
    text += &left_out(left_out_count);
    if text.is_empty() {
        text
    } else {
        format!("\n### {title}\n\n{text}")
    }
}

impl Report for Markdown {
    fn review(&mut self, review: &Review) -> Result<(), Failure> {
        let entries = entries(&review.changes);
        let mut text = format!("## Tool contract\n\n**{}**\n", review.headline(&entries));
        let (weakened, others): (Vec<_>, Vec<_>) = entries
            .iter()
            .partition(|entry| entry.change().weakens_safeguard);
        let items = weakened.iter().map(|entry| item(review, entry));
        text += &section("Weakened safeguards", items, usize::MAX);
        // Their pages come last, and may not fit.
        let added = review.changes.iter().filter(|change| change.adds_tool);
        let added = Vec::from_iter(added.map(|change| quoted(&change.tool)));
        if entries.len() > MAX_GLANCED_ENTRIES && !added.is_empty() {
            text += &format!("\nNew tools: {}.\n", listed(added));
        }
        text.extend(review.origin().map(|origin| format!("\n{origin}.\n")));
        text.extend(review.order().map(|order| format!("\n{order}\n")));
        for (grade, title) in zip(GRADES, ["Breaking", "Behavioural", "Additive"]) {
            let graded = others.iter().filter(|entry| entry.change().grade == grade);
            let room = MAX_CHANGE_BYTES.saturating_sub(text.len());
            text += &section(title, graded.map(|entry| item(review, entry)), room);
        }

        let rust = review.rust_changes.iter().map(|change| {
            let place = place(&change.tool, &change.path);
            bullet(&place, &change.message, change.breaks_rust)
        });
        text += &section("In Rust only", rust, MAX_NOTE_BYTES);
        let stale = review.stale_texts.iter().map(|stale| {
            let place = place(&stale.span.file_and_line(), &stale.owner);
            bullet(&place, &format!("still names {}", stale.what), false)
        });
        text += &section("Stale texts", stale, MAX_NOTE_BYTES);
        let warnings = review.new_warnings.iter().map(|warning| {
            let place = quoted(&warning.span.file_and_line());
            let message = quoted(&warning.message);
            format!("- {place}, {}: {message}\n", warning.code)
        });
        text += &section("New warnings", warnings, MAX_NOTE_BYTES);
        let costs = review.costs.iter();
        let costs = costs.map(|cost| format!("- {}.\n", cost.sentence()));
        text += &section("Tokens", costs, MAX_NOTE_BYTES);
        terminal::print(text)
    }

    fn call(&mut self, call: &Affected) -> Result<(), Failure> {
        if self.calls.len() < MAX_CALL_BYTES {
            let detail = quoted(&call.detail());
            self.calls += &format!("- Line {}, {}: {detail}\n", call.line, call.verdict());
        } else {
            self.calls_left_out += 1;
        }
        Ok(())
    }

    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure> {
        let Some(totals) = totals else { return Ok(()) };
        let mut text = format!("\n### Replay\n\n{}.\n\n{}", totals.summary(), self.calls);
        text += &left_out(self.calls_left_out);
        terminal::print(format_args!("{}\n", text.trim_end()))
    }
}

fn left_out(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("- And {count} more, which `--format text` shows.\n"),
    }
}
