//! Warnings for YAML that is valid, and means something other than what it looks like.

mod characters;
mod lists;
mod prose;

use toolpact_schema::Keyword;

use crate::{
    report::Report,
    source::Span,
    yaml::{Entry, Node},
};

/// Checks the top of a contract, or a tool. `keys` are those that it may have.
pub(crate) fn in_map(node: &Node, keys: &[&str], report: &mut Report) {
    for entry in node.entries().unwrap_or_default() {
        prose::check(
            entry,
            &|key| keys.contains(&key) && node.get(key).is_none(),
            report,
        );
        lists::joined_items(entry, report);
    }
}

pub(crate) fn in_schema(node: &Node, report: &mut Report) {
    for entry in node.entries().unwrap_or_default() {
        prose::check(
            entry,
            &|key| Keyword::named(key).is_some() && node.get(key).is_none(),
            report,
        );
        lists::joined_items(entry, report);
        characters::check(entry, report);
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
    let (mut lines, mut start) = (Vec::new(), entry.key_span.end);
    for (index, whole) in entry
        .key_span
        .text_after()
        .split_inclusive('\n')
        .enumerate()
    {
        let (text, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
        // A list's dashes may stand in the column of its key.
        let is_item =
            indent == key_indent && text.starts_with('-') && entry.value.items().is_some();
        if index > 0 && !text.is_empty() {
            if indent <= key_indent && !is_item {
                break;
            }
            lines.push(Line {
                indent,
                span: source.span(start + indent..start + indent + text.len()),
            });
        }
        start += whole.len();
    }
    lines
}
