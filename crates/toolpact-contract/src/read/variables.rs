//! Reads `variables`.

use toolpact_schema::{Json, shortened};

use crate::{
    diagnostic::Diagnostic,
    model::Variable,
    report::Report,
    yaml::{Entry, Node},
};

pub(super) const VARIABLE_KEYS: &[&str] = &["description", "example"];

pub(super) fn read(root: &Node, report: &mut Report) -> Vec<Variable> {
    let entries = root
        .get("variables")
        .map(|node| report.map("`variables`", node));
    entries
        .unwrap_or_default()
        .iter()
        .map(|entry| variable(entry, report))
        .collect()
}

pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn variable(entry: &Entry, report: &mut Report) -> Variable {
    let name = &entry.key;
    let node = &entry.value;
    if !is_plain_name(name) {
        let message = format!("`{}` cannot be the name of a variable", shortened(name));
        report.add(
            Diagnostic::error("invalid-name", message, entry.key_span.clone())
                .help("start with a letter, and use only a-z, A-Z, 0-9 and _"),
        );
    }
    report.unknown_keys(node, "a variable", VARIABLE_KEYS);
    let example = node
        .get("example")
        .filter(|example| example.items().is_none_or(|items| !items.is_empty()));
    if example.is_none() && node.entries().is_some() {
        let help = "write `example:` with a text, or with a list of one or more; snapshots show it";
        report.add(
            Diagnostic::error(
                "missing-key",
                "this variable has no example",
                entry.key_span.clone(),
            )
            .help(help),
        );
    }
    let example = example.map(|example| match example.items() {
        Some(_) => Json::array(
            report
                .texts("example", example)
                .into_iter()
                .map(|(text, _)| text),
        ),
        None => report.text("example", example).unwrap_or_default().into(),
    });
    Variable {
        name: name.clone(),
        span: entry.key_span.clone(),
        description: node
            .get("description")
            .and_then(|text| report.text("description", text))
            .map(str::to_owned),
        example: example.unwrap_or_default(),
    }
}
