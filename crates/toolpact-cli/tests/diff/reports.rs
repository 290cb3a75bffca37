//! What the reports say.

use std::{fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{NEW, OLD, diff};

fn report(old: &str, new: &str, calls: &str, options: &str) -> String {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("old.yaml", old), ("new.yaml", new), ("log", calls)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (status, out, err) = diff(folder.path(), &format!("old.yaml new.yaml {options}"));
    assert_ne!(status, 2, "{err}");
    out
}

fn tool(keys: &str) -> String {
    format!(
        "lints: {{missing-description: allow}}\nproviders: [mcp]\ntools: [{{name: t, description: Acts., {keys}}}]\n"
    )
}

#[test]
fn the_walk_through_quotes_the_real_witness() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let [old, page] =
        ["tools.yaml", "docs/review.md"].map(|name| fs::read_to_string(root.join(name)).unwrap());
    let new = old.replace("maximum: 50", "maximum: 20");
    let out = report(&old, &new, "", "--format text");
    let call = out
        .lines()
        .find_map(|line| line.trim().strip_prefix("was accepted: "));
    assert!(
        page.contains(&format!("`{}` was accepted", call.unwrap())),
        "{out}"
    );
}

#[test]
fn a_break_in_rust_alone_is_marked_in_every_format() {
    let [old, new] = [
        "prefixItems: [{type: number}, {type: number}]",
        "items: {type: number}",
    ]
    .map(|items| {
        tool(&format!(
            "args: {{a: {{type: array, {items}, minItems: 2, maxItems: 2}}}}"
        ))
    });
    for (format, marked) in [
        (
            "text",
            "type\n    breaks handler code\n\nNo change in meaning, but handler code breaks",
        ),
        ("markdown", "has another type. **Breaks handler code.**"),
        ("json", r#""path":"/args/a","breaks_rust":true"#),
    ] {
        let out = report(&old, &new, "", &format!("--format {format}"));
        assert!(out.contains(marked), "{out}");
    }
}

#[test]
fn a_renamed_type_breaks_a_handler_that_matches_or_builds_it() {
    let record = "{fields: {b: {type: string}}}";
    for (keys, schema, breaks) in [
        ("args: {a: {type: Old}}", record, false),
        ("args: {a: {type: Old}}", "{enum: [x, y]}", true),
        ("returns: {type: Old}", record, true),
    ] {
        let old = format!("{}types: {{Old: {schema}}}", tool(keys));
        let out = report(&old, &old.replace("Old", "New"), "", "--format json");
        let report: Value = serde_json::from_str(&out).unwrap();
        assert_eq!(report["rust_only"][0]["breaks_rust"], breaks, "{out}");
    }
}

#[test]
fn examples_are_compared_one_by_one() {
    let contract = |examples: &str, prompts: &str| {
        tool(&format!(
            "args: {{n: {{type: integer}}}}, examples: [{examples}]"
        )) + &format!("no_tool_examples: [{prompts}]")
    };
    let old = contract(
        "{prompt: One, arguments: {n: 1}}, {prompt: Two, arguments: {n: 2}}, {arguments: {n: 3}}",
        "{prompt: Hello}",
    );
    let new = contract(
        "{prompt: Two, arguments: {n: 2}}, {prompt: One, arguments: {n: 9}}",
        "{prompt: Thanks}, {prompt: Hello}",
    );
    let out = report(&old, &new, "", "--format text");
    let expected = r#"behavioural: /no_tool_examples: example added
    | {+prompt: "Thanks"+}
behavioural: t /examples: example changed
    | prompt: "One" arguments: [-{"n":1}-]{+{"n":9}+}
behavioural: t /examples: example removed
    | [-arguments: {"n":3}-]

"#;
    assert!(out.starts_with(expected), "{out}");
}

#[test]
fn a_widening_says_what_it_no_longer_repairs() {
    let old = tool("args: {a: {type: integer}, b: {enum: [x, y]}}");
    let new = tool("args: {a: {type: [integer, string]}, b: {type: string}}");
    let out = report(&old, &new, "", "--format text");
    for said in [
        "now stays text",
        "letter case now stays as sent",
        "0 behavioural, 2 additive",
    ] {
        assert!(out.contains(said), "{out}");
    }
}

#[test]
fn markdown_fits_a_comment_and_counts_what_it_leaves_out() {
    let with_tools = |first: &str, word: &str| {
        let text = format!("{word} ").repeat(300);
        let more = (0..60).map(|at| format!(", {{name: t{at}, description: {text}}}"));
        format!(
            "{}{}]",
            first.strip_suffix(']').unwrap(),
            String::from_iter(more)
        )
    };
    let (old, new) = (with_tools(OLD, "old"), with_tools(NEW, "new"));
    let calls = "{\"tool\": \"t\", \"arguments\": {\"n\": 9}}\n".repeat(2000);
    let out = report(&old, &new, &calls, "--calls log --format markdown");
    assert!(out.len() < 65_536, "{}", out.len());
    let (changes, replay) = out.split_once("### Replay").unwrap();
    for (part, total) in [(changes, 63), (replay, 2000)] {
        let items = part.lines().filter_map(|line| line.strip_prefix("- "));
        let counted = items.map(|item| match item.strip_prefix("And ") {
            Some(rest) => rest.split(' ').next().unwrap().parse().unwrap(),
            None => 1,
        });
        assert!(part.contains("- And "), "{part}");
        assert_eq!(counted.sum::<usize>(), total);
    }
}
