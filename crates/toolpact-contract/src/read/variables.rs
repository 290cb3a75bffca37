//! Reads `variables`.

use toolpact_schema::{Json, shortened};

use crate::{
    model::Variable,
    report::Report,
    yaml::{Entry, Node},
};

pub(super) const VARIABLE_KEYS: &[&str] = &["description", "example"];

pub(super) fn read(root: &Node, report: &mut Report) -> Vec<Variable> {
    let entries = report.map_at(root, "variables").iter();
    entries.map(|entry| variable(entry, report)).collect()
}

pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Reports a key that cannot name `what`.
pub(super) fn check_name(entry: &Entry, what: &str, report: &mut Report) {
    if !is_plain_name(&entry.key) {
        let message = format!("`{}` cannot be the name of {what}", shortened(&entry.key));
        let help = "start with a letter, and use only a-z, A-Z, 0-9 and _";
        report.error("invalid-name", &entry.key_span, &message, help);
    }
}

fn variable(entry: &Entry, report: &mut Report) -> Variable {
    let node = &entry.value;
    check_name(entry, "a variable", report);
    report.unknown_keys(node, "a variable", VARIABLE_KEYS);
    let example = node
        .get("example")
        .filter(|example| example.items().is_none_or(|items| !items.is_empty()));
    if example.is_none() && node.entries().is_some() {
        let message = "this variable has no example";
        let help = "write `example:` with a text, or with a list of one or more; snapshots show it";
        report.error("missing-key", &entry.key_span, message, help);
    }
    let example = example.map(|example| match example.items() {
        Some(_) => Json::array(report.strings("example", example)),
        None => report.text("example", example).unwrap_or_default().into(),
    });
    Variable {
        name: entry.key.clone(),
        span: entry.key_span.clone(),
        description: report.text_at(node, "description").map(str::to_owned),
        example: example.unwrap_or_default(),
    }
}
