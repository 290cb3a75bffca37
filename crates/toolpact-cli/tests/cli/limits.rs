//! Input that would take hours or gigabytes gets an answer. Without its limit, each test stalls or fails.

use serde_json::{Map, Value, json};

use crate::{ORDERS, Project};

/// A contract whose tool has the required argument `x`.
fn contract(x: Value, definitions: Map<String, Value>) -> String {
    let parameters =
        json!({"type": "object", "properties": {"x": x}, "required": ["x"], "$defs": definitions});
    let tool = json!({"name": "t", "description": "T.", "parameters": parameters});
    json!({"lints": {"missing-description": "allow"}, "tools": [tool]}).to_string()
}

#[track_caller]
fn assert_refused(contract: &str, words: &str) {
    let run = Project::with("tools.yaml", contract).run("check");
    assert!(run.status == 1 && run.err.contains(words), "{run:?}");
}

#[test]
fn closing_brackets_in_text_do_not_hide_deep_nesting() {
    for level in [
        r#"["]","#,
        r#"["\"]","#,
        "['''}',",
        "[ # ]\n ",
        "[it's, ']',",
        r#"{a: "}", b: "#,
        r#"{"a":"}","b":"#,
        r#"[&a "]","#,
    ] {
        let decoy = "[".repeat(2000);
        let text = format!("x-a: a{decoy}\nx-b: {}", level.repeat(200_000));
        assert_refused(&text, "limit of 64 levels");
    }
}

#[test]
fn opening_brackets_in_text_are_no_nesting() {
    let text = format!("{ORDERS}x-a: a{}", "[".repeat(20_000));
    assert_eq!(Project::with("tools.yaml", text).run("check").status, 0);
}

#[test]
fn patterns_that_would_fill_the_memory_are_refused() {
    for (part, times, limit) in [
        (r"\p{L}", 20_000, "limit of 64 KiB"),
        ("(?=a)", 33, "limit of 32 look-arounds"),
    ] {
        let x = json!({"type": "string", "pattern": part.repeat(times)});
        assert_refused(&contract(x, Map::new()), limit);
    }
}

#[test]
fn what_is_allowed_in_one_tool_is_not_allowed_in_a_hundred() {
    let level = |at: usize| json!({"$ref": format!("#/$defs/T{at}")});
    let pair = |at| json!({"type": "object", "properties": {"a": level(at), "b": level(at)}});
    let levels = (0..6).map(|at| (format!("T{}", at + 1), pair(at)));
    let levels = levels.chain([("T0".to_owned(), json!({"enum": Vec::from_iter(0..1000)}))]);
    let pattern = json!({"type": "string", "pattern": "a{90000}"});
    for (one, limit) in [
        (contract(pattern, Map::new()), "limit of 5,000,000 states"),
        (
            contract(level(6), levels.collect()),
            "together pass the limit of 1,000,000 nodes",
        ),
    ] {
        let mut all: Value = serde_json::from_str(&one).unwrap();
        let tools = (0..100).map(|at| {
            let mut tool = all["tools"][0].clone();
            tool["name"] = format!("t{at}").into();
            tool
        });
        all["tools"] = tools.collect();
        all["providers"] = json!(["ollama"]);
        assert_refused(&all.to_string(), limit);
    }
}

#[test]
fn a_count_is_checked_without_its_contains() {
    for key in ["minContains", "maxContains"] {
        let x = json!({"type": "array", "items": {}, key: "two"});
        assert_refused(&contract(x, Map::new()), "must be a whole number");
    }
}

#[test]
fn a_long_list_of_a_large_enum_is_read_in_another_case() {
    let values: Vec<_> = (0..5000).map(|at| format!("value{at}")).collect();
    let x = json!({"type": "array", "items": {"enum": values}});
    let call = json!({"tool": "t", "arguments": {"x": vec!["VALUE4999"; 50_000]}});
    let project = Project::with("tools.yaml", contract(x, Map::new()));
    let run = (project.and("log", call.to_string())).run("validate --calls log --format json");
    assert_eq!(run.out.matches(r#""value4999""#).count(), 50_000);
}

#[test]
fn a_break_is_reported_where_every_call_is_huge() {
    let nests: [fn(Value) -> Value; 2] = [
        |inner| json!({"type": "object", "properties": {"a": inner, "b": inner}, "required": ["a", "b"]}),
        |inner| json!({"type": "array", "items": inner, "minItems": 1000}),
    ];
    for nest in nests {
        let version = |leaf: &str| {
            let level = |at: usize| json!({"$ref": format!("#/$defs/T{at}")});
            let levels = (1..=28).map(|at| (format!("T{at}"), nest(level(at - 1))));
            let leaf = ("T0".to_owned(), json!({"type": leaf}));
            contract(level(28), levels.chain([leaf]).collect())
        };
        let project = Project::with("old.yaml", version("string"));
        let run = (project.and("new.yaml", version("integer"))).run("diff old.yaml new.yaml");
        assert_eq!(run.status, 1, "{}", run.err);
        assert!(run.out.len() < 100_000);
    }
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    let project = Project::with("tools.yaml", ORDERS);
    for (command, limit) in [
        ("check /dev/zero", "limit of 16 MiB"),
        ("import /dev/zero", "limit of 16 MiB"),
        ("validate --calls /dev/zero", "limit of 32 MiB"),
    ] {
        let run = project.run(command);
        assert!(run.status == 2 && run.err.contains(limit), "{run:?}");
    }
}
