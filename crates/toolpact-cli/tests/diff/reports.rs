//! What the reports say.

use std::{fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

use crate::command::{NEW, OLD, diff};

pub fn report(old: &str, new: &str, calls: &str, options: &str) -> String {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("old.yaml", old), ("new.yaml", new), ("log", calls)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (status, out, err) = diff(folder.path(), &format!("old.yaml new.yaml {options}"));
    assert_ne!(status, 2, "{err}");
    out
}

pub fn tool(keys: &str) -> String {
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
        let more = (0..60).map(|at| {
            format!(
                ", {{name: t{at}, description: {}}}",
                format!("{word}{at} ").repeat(300)
            )
        });
        format!(
            "{}{}]",
            first.strip_suffix(']').unwrap(),
            String::from_iter(more)
        )
    };
    let old = with_tools(OLD, "old");
    let new = with_tools(NEW, "new");
    let calls = "{\"tool\": \"t\", \"arguments\": {\"n\": 9}}\n".repeat(2000);
    let out = report(&old, &new, &calls, "--calls log --format markdown");
    assert!(out.len() < 65_536, "{}", out.len());
    let (changes, replay) = out.split_once("### Replay").unwrap();
    let changes = changes
        .split("### New warnings")
        .next()
        .unwrap()
        .split("### Tokens")
        .next()
        .unwrap();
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

const SHOP: &str = "tools:
  - name: find_order
    description: Finds one repo by its name. Without `sort`, the newest comes first.
    args:
      sort: {enum: [newest, oldest], description: The order.}
      page: {type: integer, description: Which page.}
  - name: refund
    description: Pays for a repo. Use find_order first.
";

#[test]
fn one_edit_in_many_places_is_one_entry_with_its_words_marked() {
    let new = SHOP.replace("repo", "repository");
    let text = report(SHOP, &new, "", "--format text");
    assert!(
        text.starts_with("behavioural: in 2 places: description changed\n")
            && text.contains("1 change: "),
        "{text}"
    );
    assert!(text.contains("No engineer is needed."));
    let markdown = report(SHOP, &new, "", "--format markdown");
    assert!(
        markdown.contains("`Finds one` ~~`repo`~~ **`repository`** `` by its"),
        "{markdown}"
    );
    assert!(markdown.contains("<details><summary>Reaches 2 places</summary>\n\n  `find_order /description`, `refund /description`"));
}

#[test]
fn a_new_tool_is_shown_whole_with_its_new_warnings() {
    let new = format!(
        "{SHOP}  - {{name: ship, description: Sends a ``` parcel., args: {{n: {{type: integer, maximum: 5, description: At most 9.}}}}}}"
    );
    for format in ["text", "markdown"] {
        let out = report(SHOP, &new, "", &format!("--format {format}"));
        for part in [
            "| Sends a ``` parcel.",
            "(at most 5)",
            "An engineer is needed.",
            "new.yaml:9",
            "contradicting-prose",
        ] {
            assert!(out.contains(part), "no {part} in {out}");
        }
        assert!(
            !report(
                &new,
                &new.replace("Pays", "Refunds"),
                "",
                &format!("--format {format}")
            )
            .contains("contradicting-prose")
        );
    }
}

#[test]
fn texts_that_name_what_is_gone_are_listed() {
    for (old, new, stale) in [
        (
            "name: find_order",
            "name: get_order\n    aliases: [find_order]",
            "new.yaml:9 refund: still names the tool `find_order`",
        ),
        (
            "      sort:",
            "      order_by:",
            "new.yaml:3 find_order: still names the argument `sort`",
        ),
        (
            "[newest, oldest]",
            "[latest, oldest]",
            "new.yaml:3 find_order: still names the value `newest`",
        ),
    ] {
        let out = report(SHOP, &SHOP.replace(old, new), "", "--format text");
        assert!(
            out.contains(stale)
                && out.matches("stale text").count() == 1
                && !out.contains("new warning"),
            "{out}"
        );
    }
}

#[test]
fn a_change_of_order_alone_is_said() {
    let out = report(
        SHOP,
        &SHOP.replace("[newest, oldest]", "[oldest, newest]"),
        "",
        "--format text",
    );
    assert!(
        out.contains("only the order changed")
            && out.contains("order of the values of `find_order`"),
        "{out}"
    );
}

#[test]
fn deferring_shows_in_the_first_request_of_each_provider() {
    let long = SHOP.replace("Pays for a repo.", &"Pays for it. ".repeat(60));
    let out = report(
        &long,
        &format!("{long}    defer_loading: true"),
        "",
        "--format json",
    );
    let tokens = serde_json::from_str::<Value>(&out).unwrap()["tokens"]["providers"].take();
    let saves = |cost: &Value| {
        cost["first_request"]["new"].as_u64() < cost["first_request"]["old"].as_u64()
    };
    let providers = tokens
        .as_array()
        .unwrap()
        .iter()
        .map(|cost| (cost["provider"].as_str().unwrap(), saves(cost)));
    assert_eq!(
        Vec::from_iter(providers),
        [("openai", true), ("anthropic", true), ("mcp", false)]
    );
}

const BANK: &str = r#"
outputs: [Verdict]
errors: {moved: "{{from}} is now {{to}}."}
types:
  Verdict: {fields: {urgency: {type: integer, maximum: 5}}}
tools:
  - name: pay
    description: Sends money.
    args:
      pin: {type: integer, minimum: 1000, secret: true, description: The code.}
      cents: {type: integer, maximum: 900, description: How much.}
"#;

#[test]
fn errors_outputs_and_secrets_are_reviewed() {
    for (from, to, parts) in [
        (
            "is now",
            "has become",
            ["/errors/moved: error reworded", "No engineer"],
        ),
        (
            "{{from}} is now {{to}}",
            "{{to}} was {{from}}",
            ["another order", "An engineer"],
        ),
        ("{{to}}", "gone", ["other placeholders", "An engineer"]),
        (
            "maximum: 5",
            "maximum: 3",
            ["breaking: /outputs/Verdict/urgency", "No engineer"],
        ),
        (
            "urgency",
            "haste",
            ["/outputs/Verdict/urgency", "An engineer"],
        ),
        ("outputs: [Verdict]", "", ["output removed", "An engineer"]),
        (
            "secret: true, ",
            "",
            ["no longer secret", "1 weakened safeguard"],
        ),
    ] {
        let out = report(BANK, &BANK.replace(from, to), "", "--format text");
        assert!(parts.iter().all(|part| out.contains(part)), "{out}");
    }
}

#[test]
fn a_logged_call_is_replayed_around_its_mask() {
    let log = r#"{"tool": "pay", "arguments": {"pin": "[secret]", "cents": 800}}"#;
    let out = report(BANK, &BANK.replace("900", "500"), log, "--calls log");
    assert!(
        out.contains("1 newly refused") && out.contains("pay at /cents"),
        "{out}"
    );
}
