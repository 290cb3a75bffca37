//! The editors' schema and the reader agree, in both directions.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use toolpact_manifest::{ApprovalMode, Provider};
use toolpact_schema::{Keyword, Role};

use super::{CONTRACT_KEYS, EDITOR_SCHEMA, load, tool};
use crate::{Source, codes::Lint};

/// Errors that depend on another part of the contract, which the schema does not look at.
const BEYOND_THE_SCHEMA: &[&str] = &[
    "conflicting-keys",
    "invalid-default",
    "invalid-example",
    "invalid-include",
    "misplaced-key",
    "root-not-object",
    "unknown-type",
];

/// Each map with fixed keys: its place in the schema, its place in `sample`, and the reader's keys.
fn maps() -> Vec<(&'static str, &'static str, Vec<&'static str>)> {
    let keywords = Keyword::ALL
        .iter()
        .filter(|key| key.role() != Role::Unsupported);
    vec![
        ("", "", CONTRACT_KEYS.into()),
        (
            "/definitions/lints",
            "/lints",
            Lint::ALL.iter().map(|lint| lint.code()).collect(),
        ),
        (
            "/properties/variables/additionalProperties",
            "/variables/string",
            super::variables::VARIABLE_KEYS.into(),
        ),
        (
            "/properties/tool_search",
            "/tool_search",
            super::search::SEARCH_KEYS.into(),
        ),
        (
            "/properties/no_tool_examples/items",
            "/no_tool_examples/0",
            vec!["prompt"],
        ),
        (
            "/definitions/maxResult",
            "/max_result",
            super::policy::MAX_RESULT_KEYS.into(),
        ),
        ("/definitions/tool", "/tools/0", tool::TOOL_KEYS.into()),
        (
            "/definitions/tool/properties/annotations",
            "/tools/0/annotations",
            tool::ANNOTATION_KEYS.into(),
        ),
        (
            "/definitions/tool/properties/examples/items",
            "/tools/0/examples/0",
            super::examples::EXAMPLE_KEYS.into(),
        ),
        (
            "/properties/cases/items",
            "/cases/0",
            super::cases::CASE_KEYS.into(),
        ),
        (
            "/definitions/step",
            "/cases/0/history/1",
            super::cases::MESSAGE_KEYS.into(),
        ),
        (
            "/definitions/expectation",
            "/cases/0/expect",
            super::cases::EXPECT_KEYS.into(),
        ),
        (
            "/definitions/schema",
            "/types/T/fields/a",
            keywords.map(|key| key.name()).collect(),
        ),
    ]
}

fn sample() -> Value {
    json!({
        "providers": [],
        "lints": {},
        "variables": {"string": {"example": ["a"]}},
        "tool_search": {},
        "cases": [{"history": [{"user": "Hello."}, {"call": "a"}], "prompt": "Go on.", "expect": {"tool": "a"}}],
        "max_result": {"bytes": 100},
        "types": {"T": {"fields": {"a": {"contains": {}}}}},
        "no_tool_examples": [{"prompt": "Hello."}],
        "tools": [{"name": "a", "description": "Acts.", "annotations": {}, "examples": [{}]}],
    })
}

fn schema() -> Value {
    serde_json::from_str(EDITOR_SCHEMA).unwrap()
}

#[test]
fn both_know_the_same_keys_and_words() {
    let schema = schema();
    for (place, _, keys) in maps() {
        let properties = schema.pointer(place).unwrap()["properties"]
            .as_object()
            .unwrap();
        let listed: BTreeSet<_> = properties.keys().map(String::as_str).collect();
        assert_eq!(
            listed,
            keys.into_iter().collect(),
            "contract.schema.json, at {place}"
        );
        assert!(
            properties
                .values()
                .all(|key| key["description"].is_string())
        );
    }
    let providers: Vec<_> = Provider::ALL
        .iter()
        .map(|provider| provider.as_str())
        .collect();
    assert_eq!(
        schema["properties"]["providers"]["items"]["enum"],
        json!(providers)
    );
    assert_eq!(
        schema["definitions"]["tool"]["properties"]["approval_mode"]["enum"],
        json!(ApprovalMode::ALL.map(ApprovalMode::as_str))
    );
}

#[test]
fn both_take_the_same_values_for_every_key() {
    let validator = jsonschema::draft7::new(&schema()).unwrap();
    let values = json!([
        null, true, false, 1, 0, -1, 1.5, "string", "warn", "conditional", "2m", [], ["string"], ["mcp"],
        [1], [{}], {}, {"a": {}}, {"a": 1}, {"a": "text"}, {"a": ["b"]}, {"type": "object"},
    ]);
    let mut disagreements = Vec::new();
    let mut verdicts = BTreeSet::new();
    for (_, place, keys) in maps() {
        for key in keys
            .into_iter()
            .chain(["unheard_of", "x-note", "additionalItems"])
        {
            for value in values.as_array().unwrap().iter().map(Some).chain([None]) {
                let mut contract = sample();
                let map = contract
                    .pointer_mut(place)
                    .unwrap()
                    .as_object_mut()
                    .unwrap();
                match value {
                    Some(value) => map.insert(key.into(), value.clone()),
                    None => map.remove(key),
                };
                let found = load(&Source::new("tools.yaml", contract.to_string())).diagnostics;
                let errors = found
                    .iter()
                    .filter(|found| found.is_error() && Lint::of(found).is_none());
                let errors: Vec<_> = errors.map(|found| found.code).collect();
                let is_valid = validator.is_valid(&contract);
                let is_beyond = |code: &&str| {
                    BEYOND_THE_SCHEMA.contains(code)
                        // The schema also takes an included file, which needs no tools.
|| (key == "tools" && value.is_none())
                        // These name another part of the contract.
                        || (["tool", "call", "error", "name", "tools"].contains(&key) && *code == "unknown-value")
                        // A tool may take it from the contract.
                        || (["bytes", "max_result"].contains(&key) && *code == "missing-key")
 || (["$ref", "enum_from"].contains(&key) && value.is_some_and(Value::is_string))
                };
                let agree = if is_valid {
                    errors.iter().all(is_beyond)
                } else {
                    !errors.is_empty()
                };
                if !agree {
                    disagreements.push(format!("{place}/{key}: {} {errors:?}", json!(value)));
                }
                verdicts.insert(is_valid);
            }
        }
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    assert_eq!(verdicts.len(), 2);
}
