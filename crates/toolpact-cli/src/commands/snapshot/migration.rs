//! Compares a contract with snapshots in the layout of version 0.1, so that moving them hides no change.

use std::{collections::BTreeMap, io, path::PathBuf};

use indexmap::IndexSet;
use toolpact_contract::{Contract, review};
use toolpact_manifest::{
    Provider,
    snapshots::{OldLayout, SnapshotFile, visible_json},
};
use toolpact_schema::Json;

use super::differences::{changed_json_lines, changed_lines};

/// How the lines start in which both layouts give a tool's safeguards.
const SAFEGUARDS: [&str; 5] = [
    "Approval: ",
    "Declaration only: ",
    "Calls per ",
    "Failures per ",
    "Timeout: ",
];

pub fn report(
    old: &OldLayout,
    contract: &Contract,
    declarations: &BTreeMap<Provider, Vec<(&str, Json)>>,
) -> io::Result<Vec<String>> {
    let mut lines = vec!["The snapshots are in the old layout of toolpact 0.1.".to_owned()];
    lines.extend(changed_safeguards(old, contract)?);

    let names = Vec::from_iter(contract.declared_tools().map(|tool| tool.name.as_str()));
    let stored = description(&old.page.text);
    let current = description(&review::toolset(contract));
    let old_names = old.tools.join("\n");
    let mut read = change("the list of tools", &old_names, &names.join("\n"));
    read.extend(change("the contract's description", &stored, &current));
    read.extend(change(
        "what version 0.1 did not have",
        "",
        &new_texts(contract),
    ));
    for (provider, tools) in declarations {
        read.extend(changed_declarations(old, *provider, tools)?);
    }
    lines.push(if read.is_empty() {
        "No model would read anything different.".to_owned()
    } else {
        "A model would read something different:".to_owned()
    });
    lines.extend(read);
    if old.page.text.contains("\nVariable ") {
        lines.push("This holds for the examples of the variables. `toolpact diff` shows where their use has changed.".to_owned());
    }
    Ok(lines)
}

/// A line for each error, output and limit on results.
fn new_texts(contract: &Contract) -> String {
    let mut lines = IndexSet::new();
    for error in &contract.errors {
        lines.insert(format!(
            "Error {}: {}",
            error.name,
            Json::from(error.text.trim())
        ));
    }
    for output in &contract.outputs {
        lines.insert(format!("Output: {}", output.name));
    }
    for limit in contract.tools.iter().flat_map(|tool| &tool.max_result) {
        let hint = Json::from(limit.hint.as_deref().unwrap_or_default());
        lines.insert(format!(
            "Results are cut to {} bytes, with the hint {hint}",
            limit.bytes
        ));
    }
    Vec::from_iter(lines).join("\n")
}

/// Nothing, if the texts are the same.
fn change(what: &str, stored: &str, current: &str) -> Vec<String> {
    let mut lines = changed_lines(stored, current);
    if !lines.is_empty() {
        lines.insert(0, format!("changed: {what}"));
    }
    lines
}

fn stored_text(file: Option<PathBuf>) -> io::Result<String> {
    let stored = file.map(|file| SnapshotFile::read(&file)).transpose()?;
    Ok(stored.flatten().map(|file| file.text).unwrap_or_default())
}

fn description(page: &str) -> String {
    let lines = page.lines().skip_while(|line| *line != "Description:");
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n")
}

fn changed_safeguards(old: &OldLayout, contract: &Contract) -> io::Result<Vec<String>> {
    let is_safeguard = |line: &&str| SAFEGUARDS.iter().any(|start| line.starts_with(start));
    let safeguards = |page: &str| Vec::from_iter(page.lines().filter(is_safeguard)).join("\n");
    let mut lines = Vec::new();
    for tool in &contract.tools {
        if old.tools.contains(&tool.name) {
            let stored = safeguards(&stored_text(old.file(&tool.name, None))?);
            let current = safeguards(&review::tool(contract, tool));
            let what = format!("the safeguards of {}", tool.name);
            lines.extend(change(&what, &stored, &current));
        }
    }
    Ok(lines)
}

/// Shows each difference once, with the tools that have it.
fn changed_declarations(
    old: &OldLayout,
    provider: Provider,
    tools: &[(&str, Json)],
) -> io::Result<Vec<String>> {
    let mut tools_by_difference = BTreeMap::<_, Vec<_>>::new();
    for (tool, declaration) in tools {
        let stored = stored_text(old.file(tool, Some(provider)))?;
        let current = visible_json(declaration);
        if stored != current {
            let difference = changed_json_lines(&stored, &current);
            let same = tools_by_difference.entry(difference).or_default();
            same.push(*tool);
        }
    }
    let mut lines = Vec::new();
    for (difference, tools) in tools_by_difference {
        lines.push(format!("changed for {provider}: {}", tools.join(", ")));
        lines.extend(difference);
    }
    Ok(lines)
}
