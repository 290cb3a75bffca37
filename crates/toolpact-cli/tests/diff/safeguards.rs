//! A weakened safeguard is breaking, comes first and is never cut.

use serde_json::Value;

use crate::reports::{report, tool};

#[test]
fn only_the_weaker_direction_is_marked() {
    let variables = "variables: {keys: {example: [A]}}";
    for (strong, weak) in [
        (
            "approval_mode: always_require",
            "approval_mode: conditional",
        ),
        ("approval_mode: conditional", ""),
        ("max_invocations: 2", "max_invocations: 3"),
        ("max_invocation_exceptions: 2", ""),
        ("timeout: 5s", "timeout: 1m"),
        ("", "annotations: {readOnlyHint: true}"),
        ("annotations: {destructiveHint: true}", ""),
        ("", "annotations: {destructiveHint: false}"),
        (
            "annotations: {idempotentHint: false}",
            "annotations: {idempotentHint: true}",
        ),
        ("", "annotations: {openWorldHint: false}"),
        ("args: {a: {enum_from: keys}}", "args: {a: {type: string}}"),
        ("args: {a: {enum_from: keys}}", "args: {a: {enum: [A, B]}}"),
    ] {
        let first_change = |old: &str, new: &str| {
            let out = report(
                &(tool(old) + variables),
                &(tool(new) + variables),
                "",
                "--format json",
            );
            serde_json::from_str::<Value>(&out).unwrap()["changes"][0].take()
        };
        let change = first_change(strong, weak);
        assert!(
            change["weakens_safeguard"] == true && change["grade"] == "breaking",
            "{strong}: {change}"
        );
        assert_eq!(
            first_change(weak, strong)["weakens_safeguard"],
            false,
            "{weak}"
        );
    }
}

#[test]
fn it_is_read_first_among_hundreds_of_rewordings() {
    let contract = |word: &str, approval: &str| {
        let tools = (0..337).map(|at| {
            format!(
                "  - {{name: t{at}, description: {}}}\n",
                format!("{word}{at} ").repeat(30)
            )
        });
        format!(
            "tools:\n{}  - {{name: pay, description: Pays., {approval}}}\n",
            String::from_iter(tools)
        )
    };
    let [old, new] = [
        contract("old", "approval_mode: always_require"),
        contract("new", ""),
    ];
    let text = report(&old, &new, "", "--format text");
    assert!(
        text.starts_with("breaking: weakened safeguard: pay /approval_mode"),
        "{text}"
    );
    let markdown = report(&old, &new, "", "--format markdown");
    assert!(markdown.len() < 65_536 && markdown.contains("- And "));
    assert!(
        markdown[..300].contains("### Weakened safeguards\n\n- `pay` `/approval_mode`"),
        "{markdown}"
    );
}

#[test]
fn a_rename_without_an_alias_does_not_hide_one() {
    let old = "tools: [{name: pay, description: Pays., approval_mode: always_require}]";
    let out = report(
        old,
        "tools: [{name: pay_now, description: Pays.}]",
        "",
        "--format text",
    );
    assert!(
        out.starts_with("breaking: weakened safeguard: pay /approval_mode")
            && out.contains("if `pay_now` is this tool"),
        "{out}"
    );
}

#[test]
fn another_request_and_another_search_tool_are_not_additive() {
    let deferred = tool("defer_loading: true");
    for (old, new, start) in [
        (
            tool("x-method: GET"),
            tool("x-method: DELETE"),
            "behavioural: t /x-method",
        ),
        (
            tool("x-path: /a"),
            tool("x-path: /b"),
            "behavioural: t /x-path",
        ),
        (
            deferred.clone(),
            deferred.clone() + "tool_search: {name: find}",
            "breaking: search_tools /tool_search: search tool renamed",
        ),
        (
            deferred,
            tool(""),
            "breaking: search_tools /tool_search: search tool removed",
        ),
    ] {
        let out = report(&old, &new, "", "--format text");
        assert!(out.starts_with(start), "{out}");
    }
}

fn changes(old: &str, new: &str) -> Vec<Value> {
    let [old, new] = [old, new].map(|schema| {
        tool(&format!("args: {{a: {schema}}}")) + "variables: {keys: {example: [A]}}"
    });
    let report: Value = serde_json::from_str(&report(&old, &new, "", "--format json")).unwrap();
    report["changes"].as_array().unwrap().clone()
}

#[test]
fn a_safeguard_is_missed_nowhere_in_a_schema() {
    let removed = |schema: &str, key: &str| (schema.replace("KEY", key), schema.replace("KEY", ""));
    let map = "{type: object, patternProperties: {'^a': {type: string, KEY}}}";
    let open = "additionalProperties: {type: string, secret: true}";
    for (strong, weak) in [
        removed(map, "secret: true"),
        removed(map, "enum_from: keys"),
        removed(
            "{type: object, propertyNames: {type: string, KEY}}",
            "enum_from: keys",
        ),
        removed(
            "{type: array, prefixItems: [{type: string, KEY}], items: {type: integer}}",
            "secret: true",
        ),
        (
            "{fields: {pin: {type: string, secret: true}}}".into(),
            "{type: object}".into(),
        ),
        (
            format!("{{type: object, {open}}}"),
            format!("{{type: object, properties: {{b: {{type: string}}}}, {open}}}"),
        ),
    ] {
        let first = &changes(&strong, &weak)[0];
        assert_eq!(first["weakens_safeguard"], true, "{strong}: {first}");
    }
    let with_pin = "{fields: {b: {type: string}, pin: {type: string, secret: true}}}";
    let found = changes(with_pin, "{fields: {b: {type: string}}}");
    assert!(
        found
            .iter()
            .all(|change| change["weakens_safeguard"] == false)
    );
}

#[test]
fn a_safeguard_added_elsewhere_does_not_make_up_for_a_lost_one() {
    let map = |outer: &str, a: &str, b: &str| {
        format!("{{type: object, patternProperties: {{'^a': {{{a}}}, '^b': {{{b}}}}}, {outer}}}")
    };
    let is_weakened = |old: &str, new: &str| {
        let found = changes(old, new);
        found
            .iter()
            .any(|change| change["weakens_safeguard"] == true)
    };
    let plain = "type: string";
    let secret = "type: string, secret: true";
    for guarded in [secret, "type: string, enum_from: keys"] {
        assert!(
            is_weakened(&map("", guarded, plain), &map("", plain, guarded)),
            "{guarded}"
        );
    }
    let old = map("", secret, plain);
    assert!(!is_weakened(&old, &map("secret: true", plain, plain)));
    assert!(!is_weakened(
        &old,
        &map("", &format!("allOf: [{{{secret}}}]"), plain)
    ));
    let parts = |first: &str, second: &str| format!("{{allOf: [{{{first}}}, {{{second}}}]}}");
    assert!(!is_weakened(
        &parts(secret, "minLength: 9"),
        &parts("minLength: 9", secret)
    ));
}

#[test]
fn each_text_that_a_model_reads_is_compared_once() {
    let long = format!("{{type: string, default: {}WORD}}", "word ".repeat(30));
    for schema in [
        "{anyOf: [{const: a, title: WORD}, {const: b}]}",
        "{oneOf: [{const: 1, description: WORD}, {const: 2, description: Before}, {const: 3, description: After}]}",
        "{type: object, propertyNames: {description: WORD}}",
        "{type: string, title: WORD}",
        "{enum: {a: WORD, b: Other.}}",
        &long,
    ] {
        let found = changes(
            &schema.replace("WORD", "Before"),
            &schema.replace("WORD", "After"),
        );
        assert!(
            found.len() == 1 && found[0].to_string().contains("After"),
            "{schema}: {found:?}"
        );
    }
}

#[test]
fn an_alias_that_moves_to_a_tool_without_approval_is_a_weakening() {
    let contract = |guarded: &str, open: &str| {
        format!(
            "tools:\n- {{name: pay, description: Sends money., approval_mode: always_require, aliases: [{guarded}]}}\n- {{name: tip, description: Rounds up., aliases: [{open}]}}"
        )
    };
    let out = report(
        &contract("send", ""),
        &contract("", "send"),
        "",
        "--format json",
    );
    let first = &serde_json::from_str::<Value>(&out).unwrap()["changes"][0];
    assert_eq!(first["weakens_safeguard"], true, "{first}");
}

#[test]
fn a_replay_does_not_quote_a_secret_that_is_read_differently() {
    let log = r#"{"tool": "t", "arguments": {"pin": "7391"}}"#;
    let text = "type: string, secret: true";
    for number in ["type: integer, secret: true", "type: integer"] {
        let [old, new] = [number, text].map(|pin| tool(&format!("args: {{pin: {{{pin}}}}}")));
        let out = report(&old, &new, log, "--calls log");
        assert!(
            out.contains("read differently: t at /pin") && !out.contains("7391"),
            "{out}"
        );
    }
}

#[test]
fn a_replay_does_not_quote_a_refused_value_that_was_secret() {
    let log = r#"{"tool": "t", "arguments": {"pin": "x7391"}}"#;
    let old = tool("args: {pin: {type: string, secret: true}}");
    for (pin, said) in [
        ("type: integer", "its fault is not shown"),
        ("type: integer, secret: true", "/pin: expected an integer"),
    ] {
        let new = tool(&format!("args: {{pin: {{{pin}}}}}"));
        let out = report(&old, &new, log, "--calls log");
        assert!(out.contains(said) && !out.contains("7391"), "{out}");
    }
}
