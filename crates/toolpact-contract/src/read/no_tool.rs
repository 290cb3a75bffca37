//! Reads `no_tool_examples`.

use crate::{report::Report, yaml::Node};

const HELP: &str = "write `- prompt: ...`, with what a user would say";

pub(super) fn prompts(root: &Node, report: &mut Report) -> Vec<String> {
    let examples = report.list_at(root, "no_tool_examples").iter();
    examples.filter_map(|node| prompt(node, report)).collect()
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
        report.error("missing-key", &example.span, message, HELP);
    }
    Some(text.to_owned())
}
