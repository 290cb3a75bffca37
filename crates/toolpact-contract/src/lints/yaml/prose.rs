//! Descriptions that have swallowed a key, or that a `#` has cut short.

use toolpact_schema::{Format, Holds, JSON_TYPES, Keyword, quoted, shortened};

use super::{Line, lines_below, outside_code_fences};
use crate::{
    codes::Lint,
    report::Report,
    yaml::{Entry, Node},
};

/// No sentence ends with one of these.
const OPEN_ENDINGS: &[&str] = &[
    "a", "an", "the", "and", "or", "of", "by", "its", "their", "with", "per", "as", "max", "min",
];
/// After `#` for "number", a sentence goes on with one of these.
const CONTINUATIONS: &[&str] = &[
    "of", "to", "is", "or", "and", "that", "which", "in", "on", "from", "with",
];

/// `is_free_key` says whether the map that holds `entry` could have a key, and does not.
pub(super) fn check(entry: &Entry, is_free_key: &dyn Fn(&str) -> bool, report: &mut Report) {
    match entry.key.as_str() {
        "description" | "title" | "approval_message" => cut_sentence(&entry.value, report),
        "$comment" => {}
        _ => return,
    }
    swallowed_keys(entry, is_free_key, report);
}

/// Checks an error or a hint.
pub(crate) fn in_sentence(entry: &Entry, report: &mut Report) {
    cut_sentence(&entry.value, report);
    swallowed_keys(entry, &|_| false, report);
}

pub(super) fn in_described_values(entry: &Entry, report: &mut Report) {
    for value in entry.value.entries().unwrap_or_default() {
        cut_sentence(&value.value, report);
        swallowed_keys(
            value,
            &|key| matches!(key, "secret" | "default" | "optional"),
            report,
        );
        let text = value.value.as_str();
        let names_a_value = text.is_some_and(|text| entry.value.get(text).is_some());
        if value.key == "$comment" || value.key == "default" && names_a_value {
            let message = format!("`{}` is one of the allowed values here", value.key);
            let help = "indent it only as far as `enum`";
            report.lint(Lint::KeyInText, &value.key_span, &message, help);
        }
    }
}

/// Finds `default: small // the usual`, where the comment is part of the value.
pub(super) fn slashed_comments(entry: &Entry, report: &mut Report) {
    if !["enum", "const", "default", "format", "enum_from"].contains(&entry.key.as_str()) {
        return;
    }
    for value in entry.value.one_or_many() {
        if value.written().is_some_and(|text| text.contains(" // ")) {
            let message = "`//` starts no comment, so what follows is part of the value";
            let help = "start a comment with `#`, or put quotes around the value";
            report.lint(Lint::StrayCharacter, &value.span, message, help);
        }
    }
}

/// Finds `Gives the # of items`. A comment after a whole sentence, or set apart by two spaces, is meant.
fn cut_sentence(node: &Node, report: &mut Report) {
    let after = node.span.text_after();
    let rest = after.strip_prefix(" # ").filter(|_| node.plain);
    let (Some(text), Some(comment)) = (node.as_str(), rest.and_then(|rest| rest.lines().next()))
    else {
        return;
    };
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    let next_word = comment.split_whitespace().next().unwrap_or_default();
    let goes_on = (CONTINUATIONS.contains(&next_word) || next_word.starts_with('('))
        && text.ends_with(char::is_alphanumeric);
    if goes_on || OPEN_ENDINGS.contains(&last_word.to_lowercase().as_str()) {
        let whole = quoted(&format!("{text} # {comment}"));
        let comment = shortened(comment);
        let message = format!("`# {comment}` is a comment, and not part of the text");
        let help = format!("put quotes around the text, {whole}, or two spaces before a comment");
        report.lint(Lint::CutAtComment, &node.span, &message, &help);
    }
}

fn swallowed_keys(entry: &Entry, is_free_key: &dyn Fn(&str) -> bool, report: &mut Report) {
    if !entry.value.as_str().is_some_and(|text| text.contains(':')) {
        return;
    }
    let lines = outside_code_fences(lines_below(entry), |line| line.span.text());
    // The lines below a key that has been reported are its value.
    let mut reported_indent = usize::MAX;
    for (index, line) in lines.iter().enumerate() {
        if line.indent > reported_indent {
            continue;
        }
        let below = lines
            .get(index + 1)
            .filter(|next| next.indent > line.indent || next.span.text().starts_with("- "));
        let key = line.span.text().split_once(':').filter(|(key, value)| {
            is_free_key(key) && looks_like_value(key, value, below)
                || is_private_key(key, entry)
                || starts_a_definition(key, value, below)
        });
        reported_indent = key.map_or(usize::MAX, |_| line.indent);
        if let Some((key, _)) = key {
            let message = format!(
                "`{}` is part of the {} here, so it has no effect",
                shortened(key),
                entry.key
            );
            let help = if is_free_key(key) || is_private_key(key, entry) {
                format!("indent it only as far as `{}`", entry.key)
            } else {
                "indent it only as far as the others in its list".to_owned()
            };
            report.lint(Lint::KeyInText, &line.span, &message, &help);
        }
    }
}

/// Whether a model would read what was meant to stay private. An `x-` word could be a header that the
/// text tells of, so it counts only if the file has it at the start of another line too.
fn is_private_key(key: &str, holder: &Entry) -> bool {
    let start = format!("{key}:");
    let lines = holder.key_span.source.text().lines();
    let starts_so = |line: &&str| line.trim_start().starts_with(&start);
    let is_used_elsewhere = || lines.filter(starts_so).nth(1).is_some();
    holder.key != "$comment" && (key == "$comment" || key.starts_with("x-") && is_used_elsewhere())
}

/// Whether a line is the start of the next tool, or a whole argument.
fn starts_a_definition(key: &str, value: &str, below: Option<&Line>) -> bool {
    let starts_tool =
        key == "- name" && below.is_some_and(|line| line.span.text().starts_with("description:"));
    let schema = value.trim().strip_prefix("{type: ");
    let schema = schema.filter(|rest| rest.ends_with('}'));
    starts_tool || !key.contains(' ') && schema.is_some_and(|rest| rest.contains(" description: "))
}

pub(super) fn without_comment(value: &str) -> &str {
    value.split(" #").next().unwrap_or_default().trim()
}

pub(super) fn is_one_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(' ') && !text.ends_with('.')
}

/// Whether `value`, or the line `below` it, is what the key takes, and not a sentence about it.
fn looks_like_value(key: &str, value: &str, below: Option<&Line>) -> bool {
    let value = without_comment(value);
    let word = value.trim_matches(['"', '\'']);
    let is_one_word = is_one_word(word);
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
        ("type", _) => {
            JSON_TYPES.contains(&word) || (is_one_word && word.starts_with(char::is_uppercase))
        }
        ("format", _) => word == "password" || Format::named(word).is_some(),
        ("approval_message", _) => !word.is_empty(),
        ("title", _) => !word.is_empty() && !word.ends_with('.'),
        ("default" | "const" | "pattern", _) => is_one_word || word != value || is_collection,
        (_, Some(Holds::Text)) => is_one_word,
        _ => is_collection || matches!(value, "true" | "false") || value.parse::<f64>().is_ok(),
    }
}
