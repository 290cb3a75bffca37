//! Aliases, and changes to a type that several tools use.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::command::diff;

fn report(old: &str, new: &str, options: &str) -> (i32, String) {
    let folder = TempDir::new().unwrap();
    let log = r#"{"tool": "find", "arguments": {"q": "a"}}"#;
    for (name, text) in [("old.yaml", old), ("new.yaml", new), ("log", log)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (status, out, err) = diff(folder.path(), format!("old.yaml new.yaml {options}").trim());
    (status, out + &err)
}

fn contract(tool: &str, field: &str) -> String {
    format!(
        "tools: [{{{tool}, description: Looks for orders., args: {{{field} type: string, description: Words.}}}}}}]"
    )
}

#[test]
fn a_rename_with_an_alias_is_one_change_and_does_not_break() {
    let old = contract("name: find", "q: {");
    for new in [
        contract("name: search, aliases: [find]", "q: {"),
        contract("name: find", "query: {aliases: [q],"),
    ] {
        let (status, out) = report(&old, &new, "--calls log");
        assert!(
            status == 0 && out.contains("1 change: 0 breaking, 1 behavioural"),
            "{out}"
        );
        assert!(
            out.contains("0 newly refused, 0 read differently") && !out.contains("in Rust only"),
            "{out}"
        );
    }
}

#[test]
fn a_rename_without_one_is_told_the_alias() {
    let old = contract("name: find", "q: {");
    for (new, alias) in [
        (contract("name: search", "q: {"), "find"),
        (contract("name: find", "query: {"), "q"),
    ] {
        let (status, out) = report(&old, &new, "");
        assert!(
            status == 1 && out.contains(&format!("add `aliases: [{alias}]`")),
            "{out}"
        );
    }
}

#[test]
fn removing_an_alias_breaks_and_adding_one_does_not() {
    let with = contract(
        "name: search, aliases: [find], x-owner: sales",
        "query: {aliases: [q],",
    );
    let without = contract("name: search", "query: {");
    let (status, out) = report(&with, &without, "");
    assert!(
        status == 1 && out.contains("2 breaking") && out.contains(r#"was accepted: {"q":"#),
        "{out}"
    );
    let (status, out) = report(&without, &with, "");
    assert!(
        status == 0 && out.contains("3 changes: 0 breaking, 0 behavioural, 3 additive"),
        "{out}"
    );
}

#[test]
fn a_named_type_is_reported_once_with_the_tools_that_it_reaches() {
    let old = "
types:
  State: {enum: [open, shut], description: Where it is.}
  Order: {description: An order., fields: {state: {type: State}}}
tools:
  - {name: a, description: Sets it., args: {state: {type: State}}, returns: {type: Order}}
  - {name: b, description: Lists many., returns: {type: array, items: {type: Order}}}
  - {name: c, description: Goes back., args: {state: {type: State, description: The former one.}}}
";
    let new = old.replace("Where it is.", "Where it stands.");
    let (_, text) = report(old, &new, "");
    assert!(
        text.starts_with("behavioural: type State: description changed\n")
            && text.contains("\n    reaches: `a`, `b`\n"),
        "{text}"
    );
    assert!(text.contains("1 change:"), "{text}");
    let (_, markdown) = report(old, &new, "--format markdown");
    assert_eq!(
        markdown.matches("description changed").count(),
        1,
        "{markdown}"
    );
    let json: Value = serde_json::from_str(&report(old, &new, "--format json").1).unwrap();
    assert_eq!(json["changes"].as_array().unwrap().len(), 3);
}

#[test]
fn variables_deferral_and_provider_options_are_compared() {
    let old =
        "tools: [{name: a, description: Acts., args: {p: {enum: [x], description: Which one.}}}]";
    let new = "
variables: {projects: {example: [x]}}
tools:
  - {name: a, description: Acts., defer_loading: true, provider_options: {mcp: {_meta: {}}}, args: {p: {enum_from: projects, description: Which one.}}}
";
    let (status, out) = report(old, new, "");
    let expected = [
        "breaking: a /args/p: `enum_from` added",
        "behavioural: a /defer_loading",
        "behavioural: a /provider_options/mcp",
        "variable `projects` added",
    ];
    assert!(
        status == 1 && expected.iter().all(|line| out.contains(line)),
        "{out}"
    );
}
