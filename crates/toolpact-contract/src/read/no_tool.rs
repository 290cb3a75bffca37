//! Reads `no_tool_examples`.

use crate::{diagnostic::Diagnostic, report::Report, yaml::Node};

const KEY: &str = "no_tool_examples";
const HELP: &str = "write `- prompt: ...`, with what a user would say";

pub(super) fn prompts(root: &Node, report: &mut Report) -> Vec<String> {
    let examples = root.get(KEY).map(|list| report.list(KEY, list));
    examples
        .unwrap_or_default()
        .iter()
        .filter_map(|example| prompt(example, report))
        .collect()
}

fn prompt(example: &Node, report: &mut Report) -> Option<String> {
    let Some(entries) = example.entries() else {
        report.wrong_type("an example", example, "a map", HELP);
        return None;
    };
    let mut misspelt = false;
    for entry in entries.iter().filter(|entry| entry.key != "prompt") {
        let meant = report.unknown_key(entry, "an example without a tool", &["prompt"]);
        misspelt |= meant.is_some();
    }
    let text = match example.get("prompt") {
        Some(node) => report.text("prompt", node)?,
        None if misspelt => return None,
        None => "",
    };
    if text.trim().is_empty() {
        let message = "this example has no prompt";
        report.add(Diagnostic::error("missing-key", message, example.span.clone()).help(HELP));
    }
    Some(text.to_owned())
}
