//! A `{{name}}` that nothing fills, and that a model or a handler would get as it is written.

use toolpact_schema::{Map, placeholders, shortened};

use super::yaml::walk::{Keys, entries};
use crate::{
    codes::Lint,
    report::Report,
    source::Span,
    yaml::{Entry, Node},
};

/// Checks a tool or a named type. `variables` has the example of each variable.
pub(crate) fn in_item(item: &Node, variables: &Map, report: &mut Report) {
    if variables.is_empty() {
        return;
    }
    entries(item, Keys::Keywords, &mut |entry, keys| {
        let is_filled = match keys {
            Keys::Keywords => matches!(entry.key.as_str(), "description" | "title"),
            other => other == Keys::EnumValues,
        };
        let names_arguments = keys == Keys::Keywords && entry.key == "approval_message";
        if keys.inside(entry) != Keys::Private && !names_arguments {
            check(&entry.key, &entry.key_span, false, variables, report);
            check_value(entry, is_filled, variables, report);
        }
    });
}

/// Checks the contract's own texts, in which no variable is filled.
pub(crate) fn in_settings(root: &Node, variables: &Map, report: &mut Report) {
    if variables.is_empty() {
        return;
    }
    let settings = ["tool_search", "max_result"].into_iter();
    let settings = settings
        .filter_map(|key| root.get(key)?.entries())
        .flatten();
    for entry in root.entry("description").into_iter().chain(settings) {
        check_value(entry, false, variables, report);
    }
}

fn check_value(entry: &Entry, is_filled: bool, variables: &Map, report: &mut Report) {
    let mut pending = vec![&entry.value];
    while let Some(node) = pending.pop() {
        pending.extend(node.items().unwrap_or_default());
        if let Some(text) = node.as_str() {
            check(text, &node.span, is_filled, variables, report);
        }
    }
}

/// Reports the first placeholder of `text` that stays as it is.
fn check(text: &str, span: &Span, is_filled: bool, variables: &Map, report: &mut Report) {
    // Nested JSON has double braces too.
    let is_name = |name: &&str| name.contains(char::is_alphabetic) && !name.contains(['"', ':']);
    let mut names = placeholders(text).map(|(_, name)| name).filter(is_name);
    let Some(name) = names.find(|name| !(is_filled && variables.contains_key(*name))) else {
        return;
    };
    if variables.contains_key(name) {
        let message = format!("`{{{{{name}}}}}` is not filled in here");
        let help = "variables are filled in the descriptions and titles of tools and schemas; \
                    for a default, write `optional: true` and let the handler choose";
        return report.lint(Lint::UnknownVariable, span, &message, help);
    }
    let help = match report.suggest(name, variables.keys().map(String::as_str)) {
        Some(meant) => &format!("did you mean `{{{{{meant}}}}}`?"),
        None => {
            "declare it under `variables`; if the braces are meant, add \
                 `lints: {unknown-variable: allow}` to the tool or the type"
        }
    };
    let name = shortened(name);
    let message = format!("`{name}` is no variable, so its braces stay as they are");
    report.lint(Lint::UnknownVariable, span, &message, help);
}
