//! Lists that have other items than they seem to.

use toolpact_schema::{Json, quoted, shortened};

use super::lines_below;
use crate::{
    codes::Lint,
    report::Report,
    yaml::{Entry, Node},
};

fn items(entry: &Entry) -> &[Node] {
    entry.value.items().unwrap_or_default()
}

/// `- red`, with `- blue` below it and further in, is the one value `red - blue`.
pub(super) fn joined_items(entry: &Entry, report: &mut Report) {
    // Such a value has no place of its own, as it is not on one line.
    let is_folded = |item: &&Node| item.span == entry.key_span;
    let folded = items(entry).iter().filter(is_folded);
    let texts = folded.filter_map(Node::as_str);
    let joined: Vec<_> = texts.filter(|text| text.contains(" - ")).collect();
    if joined.is_empty() {
        return;
    }
    for pair in lines_below(entry).windows(2) {
        let (Some(first), second) = (pair[0].span.text().strip_prefix("- "), pair[1].span.text())
        else {
            continue;
        };
        let second = second.split(" #").next().unwrap_or_default().trim_end();
        let start = format!("{first} {second}");
        if second.starts_with("- ")
            && let Some(value) = joined.iter().find(|text| text.starts_with(&start))
        {
            let value = quoted(value);
            let message = format!("this item has become part of the one above it: {value}");
            let help = "put its `-` in the same column as the others";
            report.lint(Lint::JoinedItems, &pair[1].span, &message, help);
        }
    }
}

/// `- #fff` is null, followed by a comment.
pub(super) fn commented_items(entry: &Entry, report: &mut Report) {
    let is_blank = |item: &Node| item.is_null() && !item.plain;
    if !items(entry).iter().any(is_blank) {
        return;
    }
    for line in lines_below(entry) {
        let rest = line.span.text().strip_prefix('-').map(str::trim_start);
        if let Some(comment) = rest.filter(|rest| rest.starts_with('#')) {
            let shown = shortened(comment);
            let message = format!("`{shown}` is a comment, so this value is null");
            let help = format!("put quotes around it: - {}", quoted(comment));
            report.lint(Lint::CutAtComment, &line.span, &message, &help);
        }
    }
}

/// `007` is text, and `100` beside it is a number.
pub(super) fn mixed_digits(entry: &Entry, report: &mut Report) {
    let is_digits = |item: &&Node| {
        item.written()
            .is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let digits = || items(entry).iter().filter(is_digits);
    let text = digits().find(|item| item.as_str().is_some());
    let number = digits().find(|item| matches!(item.scalar(), Some(Json::Integer(_))));
    if let (Some(text), Some(number)) = (text, number) {
        let message = format!(
            "YAML reads `{}` as a number, but `{}` as text",
            shortened(number.span.text()),
            shortened(text.span.text())
        );
        let help = "put quotes around every value, or write them all without zeros in front";
        report.lint(Lint::MixedEnum, &number.span, &message, help);
    }
}
