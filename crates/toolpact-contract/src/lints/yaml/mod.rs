//! Lints for YAML that is valid, and means something other than what it looks like.

mod characters;
mod lists;
mod policies;
mod prose;
pub(super) mod walk;

use toolpact_schema::Keyword;

use self::policies::POLICY_KEYS;
pub(crate) use self::{policies::swallowed_policies, prose::in_sentence};
use crate::{
    report::Report,
    source::Span,
    yaml::{Entry, Node},
};

/// Checks the top of a contract, or a tool. `keys` are those that it may have.
pub(crate) fn in_map(node: &Node, keys: &[&str], report: &mut Report) {
    let is_free_key =
        |key: &str| keys.contains(&key) && node.get(key).is_none() && !POLICY_KEYS.contains(&key);
    for entry in node.entries().unwrap_or_default() {
        prose::check(entry, &is_free_key, report);
        lists::joined_items(entry, report);
    }
}

pub(crate) fn in_schema(node: &Node, report: &mut Report) {
    let is_free_key = |key: &str| Keyword::named(key).is_some() && node.get(key).is_none();
    for entry in node.entries().unwrap_or_default() {
        prose::check(entry, &is_free_key, report);
        lists::joined_items(entry, report);
        characters::check(entry, report);
        prose::slashed_comments(entry, report);
        if node.get("secret").is_none() {
            policies::swallowed_secret(entry, report);
        }
        if entry.key == "enum" && node.get("type").is_none() {
            lists::mixed_digits(entry, report);
        }
        if entry.key == "enum" {
            lists::commented_items(entry, report);
            prose::in_described_values(entry, report);
        }
    }
}

/// A line of the file that is not blank.
struct Line {
    indent: usize,
    /// The line without the spaces around it.
    span: Span,
}

/// The lines that hold the value of `entry`, after the line of its key.
fn lines_below(entry: &Entry) -> Vec<Line> {
    let source = &entry.key_span.source;
    let key_indent = entry.key_span.line_column().1 - 1;
    let mut lines = Vec::new();
    let mut start = entry.key_span.end;
    let rest = entry.key_span.text_after();
    for (index, whole) in rest.split_inclusive(['\n', '\r']).enumerate() {
        let text = whole.trim();
        let indent = whole.len() - whole.trim_start().len();
        // A list's dashes may stand in the column of its key.
        let is_item =
            indent == key_indent && text.starts_with('-') && entry.value.items().is_some();
        if index > 0 && !text.is_empty() {
            if indent <= key_indent && !is_item {
                break;
            }
            let span = source.span(start + indent..start + indent + text.len());
            lines.push(Line { indent, span });
        }
        start += whole.len();
    }
    lines
}

/// Those of `lines` that are in no code block. A fence that is never closed opens none.
fn outside_code_fences<L>(mut lines: Vec<L>, text: impl Fn(&L) -> &str) -> Vec<L> {
    let is_fence = |line: &L| {
        text(line).starts_with("```") && !text(line).trim_start_matches('`').contains('`')
    };
    let mut fences_left = lines.iter().filter(|line| is_fence(line)).count();
    let mut is_in_code = false;
    lines.retain(|line| {
        if is_fence(line) {
            fences_left -= 1;
            is_in_code = !is_in_code && fences_left > 0;
        }
        !is_in_code
    });
    lines
}
