//! Descriptions that have swallowed a key, or that a `#` has cut short.

use toolpact_schema::{Approval, Format, Holds, JSON_TYPES, Keyword, quoted, shortened};

use super::{Line, lines_below};
use crate::{
    diagnostic::Diagnostic,
    report::Report,
    yaml::{Entry, Node},
};

/// No sentence ends with one of these.
const OPEN_ENDINGS: &[&str] = &[
    "a", "an", "the", "and", "or", "of", "by", "its", "their", "with", "per",
];
/// After `#` for "number", a sentence goes on with one of these.
const CONTINUATIONS: &[&str] = &["of", "to", "is", "or", "and", "that", "which", "in", "on"];

/// `is_free_key` says whether the map that holds `entry` could have a key, and does not.
pub(super) fn check(entry: &Entry, is_free_key: &dyn Fn(&str) -> bool, report: &mut Report) {
    if matches!(entry.key.as_str(), "description" | "title") {
        cut_sentence(&entry.value, report);
        swallowed_keys(entry, is_free_key, report);
    }
}

pub(super) fn in_described_values(entry: &Entry, report: &mut Report) {
    for value in entry.value.entries().unwrap_or_default() {
        cut_sentence(&value.value, report);
    }
}

/// Finds `Gives the # of items`. A comment after a whole sentence, or set apart by two spaces, is meant.
fn cut_sentence(node: &Node, report: &mut Report) {
    let rest = node
        .span
        .text_after()
        .strip_prefix(" # ")
        .filter(|_| node.plain);
    let (Some(text), Some(comment)) = (node.as_str(), rest.and_then(|rest| rest.lines().next()))
    else {
        return;
    };
    let last_word = text
        .split_whitespace()
        .next_back()
        .unwrap_or_default()
        .to_lowercase();
    let next_word = comment.split_whitespace().next().unwrap_or_default();
    let goes_on = CONTINUATIONS.contains(&next_word) && text.ends_with(char::is_alphanumeric);
    if goes_on || OPEN_ENDINGS.contains(&last_word.as_str()) {
        let message = format!(
            "`# {}` is a comment, and not part of the text",
            shortened(comment)
        );
        let help = format!(
            "put quotes around the text, {}, or two spaces before a comment",
            quoted(&format!("{text} # {comment}"))
        );
        report.add(Diagnostic::warning("cut-at-comment", message, node.span.clone()).help(help));
    }
}

fn swallowed_keys(entry: &Entry, is_free_key: &dyn Fn(&str) -> bool, report: &mut Report) {
    let after_colon = entry.key_span.text_after().trim_start_matches([':', ' ']);
    if !after_colon.starts_with(['|', '>']) {
        return;
    }
    let (lines, mut is_in_code) = (lines_below(entry), false);
    // The lines below a key that has been reported are its value.
    let mut reported_indent = usize::MAX;
    for (index, line) in lines.iter().enumerate() {
        is_in_code ^= line.span.text().starts_with("```");
        if is_in_code || line.indent > reported_indent {
            continue;
        }
        let below = lines
            .get(index + 1)
            .filter(|next| next.indent > line.indent || next.span.text().starts_with("- "));
        let key = line
            .span
            .text()
            .split_once(':')
            .filter(|(key, value)| is_free_key(key) && looks_like_value(key, value, below));
        reported_indent = key.map_or(usize::MAX, |_| line.indent);
        if let Some((key, _)) = key {
            let message = format!(
                "`{}` is part of the {} here, so it has no effect",
                shortened(key),
                entry.key
            );
            let help = format!("indent it only as far as `{}`", entry.key);
            report.add(Diagnostic::warning("key-in-text", message, line.span.clone()).help(help));
        }
    }
}

/// Whether `value`, or the line `below` it, is what the key takes, and not a sentence about it.
fn looks_like_value(key: &str, value: &str, below: Option<&Line>) -> bool {
    let value = value.split(" #").next().unwrap_or_default().trim();
    let word = value.trim_matches(['"', '\'']);
    let is_one_word = !word.is_empty() && !word.contains(' ') && !word.ends_with('.');
    let is_collection = match below.map(|line| line.span.text()) {
        _ if !value.is_empty() => value.starts_with(['[', '{']) && value.ends_with([']', '}']),
        Some(line) => match line.strip_prefix("- ").unwrap_or(line).split_once(':') {
            Some((name, rest)) => {
                let is_known = Keyword::named(name).is_some()
                    || name.ends_with("Hint")
                    || ["prompt", "arguments"].contains(&name);
                key == "enum"
                    || is_known
                    || (!name.contains(' ') && (rest.is_empty() || rest.starts_with(" {")))
            }
            None => line
                .strip_prefix("- ")
                .is_some_and(|item| !item.contains(' ')),
        },
        None => false,
    };
    match (key, Keyword::named(key).map(Keyword::holds)) {
        ("approval_mode", _) => {
            is_one_word
                || Approval::ALL
                    .iter()
                    .any(|mode| word.starts_with(mode.as_str()))
        }
        ("timeout", _) => is_one_word && word.starts_with(|first: char| first.is_ascii_digit()),
        ("type", _) => {
            JSON_TYPES.contains(&word) || (is_one_word && word.starts_with(char::is_uppercase))
        }
        ("format", _) => Format::named(word).is_some(),
        ("title", _) => !word.is_empty() && !word.ends_with('.'),
        ("default" | "const" | "pattern", _) => is_one_word || word != value || is_collection,
        (_, Some(Holds::Text)) => is_one_word,
        _ => is_collection || matches!(value, "true" | "false") || value.parse::<f64>().is_ok(),
    }
}
