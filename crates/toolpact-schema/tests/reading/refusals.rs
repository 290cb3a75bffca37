//! The words that a model gets for each broken rule.

use serde_json::json;

use crate::support::{assert_outcomes, tool, tool_with};

#[test]
fn a_refusal_lists_every_fault() {
    let row =
        json!({"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}});
    let schema = tool(
        json!({"required": ["rows"], "properties": {"rows": {"type": "array", "items": row}}}),
    );
    let error = schema
        .read(r#"{"rows": [{"id": "x"}, {}], "a\nb\u001b": 1}"#, false)
        .unwrap_err();
    assert_eq!(
        Vec::from_iter(error.to_string().lines()),
        [
            "Invalid arguments. The tool did not run.",
            r#"- /rows/0/id: expected an integer, got "x""#,
            "- /rows/1/id: missing; expected an integer",
            r#"- /a\nb\u001b: unknown key; expected "rows""#,
        ]
    );
    assert_eq!(error.faults()[2].path(), "/a\nb\u{1b}");
}

#[test]
fn each_keyword_says_what_it_wants() {
    let pair = json!({"type": "array", "prefixItems": [{}, {}], "minItems": 2, "items": false});
    let conditional = json!({"if": {"required": ["a"]}, "then": {"required": ["b"]}});
    for (schema, value, message) in [
        (json!({"minimum": 1}), "0", ": expected at least 1, got 0"),
        (
            json!({"exclusiveMaximum": 1.5}),
            "1.5",
            ": expected less than 1.5, got 1.5",
        ),
        (
            json!({"maxLength": 1}),
            r#""雨雨""#,
            r#": expected at most 1 character, got 2 in "雨雨""#,
        ),
        (
            json!({"pattern": "^(?!-)[a-z-]+$"}),
            r#""-a""#,
            r#": expected text matching ^(?!-)[a-z-]+$, got "-a""#,
        ),
        (
            json!({"format": "date"}),
            r#""2026-02-30""#,
            r#": expected date format, such as 2026-01-31, got "2026-02-30""#,
        ),
        (
            json!({"type": "integer", "enum": [7, 30]}),
            "8",
            ": expected one of 7, 30, got 8",
        ),
        (json!({"const": 7}), "8", ": expected 7, got 8"),
        (json!(false), "1", ": not allowed here; leave it out"),
        (
            json!({"not": {"const": 1}}),
            "1",
            r#": expected a value that does not fit {"const":1}, got 1"#,
        ),
        (
            json!({"minItems": 2}),
            "[1]",
            ": expected at least 2 items, got 1",
        ),
        (
            json!({"uniqueItems": true}),
            "[1, 2, 1.0]",
            ": expected unique items, but items 0 and 2 are equal",
        ),
        (
            json!({"contains": {"const": 1}}),
            "[2]",
            r#": expected at least 1 of the items to fit {"const":1}, got 0"#,
        ),
        (
            pair,
            "[1]",
            ": expected an array of 2 items like [any, any], got [1]",
        ),
        (
            json!({"maxProperties": 0}),
            r#"{"a": 1}"#,
            ": expected at most 0 keys, got 1",
        ),
        (
            json!({"propertyNames": {"maxLength": 1}}),
            r#"{"ab": 1}"#,
            r#"/ab: this key is not allowed: expected at most 1 character, got 2 in "ab""#,
        ),
        (
            json!({"dependentRequired": {"a": ["b"]}}),
            r#"{"a": 1}"#,
            r#"/b: missing, and required when "a" is given"#,
        ),
        (conditional, r#"{"a": 1}"#, "/b: missing, and required"),
        (
            json!({"not": {"required": ["a", "b"]}}),
            r#"{"a": 1, "b": 1}"#,
            r#": "a", "b" must not be given together"#,
        ),
    ] {
        assert_outcomes(
            &tool_with(schema),
            &[(&format!(r#"{{"x": {value}}}"#), &format!("/x{message}"))],
        );
    }
}

#[test]
fn a_choice_between_keys_names_them() {
    let properties = json!({"id": {"type": "string"}, "url": {"type": "string"}});
    let branches = json!([{"required": ["id"]}, {"required": ["url"]}]);
    assert_outcomes(
        &tool(json!({"properties": properties, "oneOf": branches})),
        &[
            (
                "{}",
                r#"expected exactly one of the keys "id", "url"; got none"#,
            ),
            (
                r#"{"id": "a", "url": "b"}"#,
                r#"expected exactly one of the keys "id", "url"; got "id", "url""#,
            ),
            (r#"{"id": null, "url": "b"}"#, r#"{"url":"b"}"#),
        ],
    );
    assert_outcomes(
        &tool(json!({"properties": properties, "anyOf": branches})),
        &[(
            "{}",
            r#"expected at least one of the keys "id", "url"; got none"#,
        )],
    );
}

#[test]
fn a_union_reports_the_variant_that_was_meant() {
    let object =
        |key: &str, value| json!({"type": "object", "required": [key], "properties": {key: value}});
    let schema = tool_with(json!({"anyOf": [
        object("ids", json!({"type": "array", "items": {"type": "integer"}})),
        object("name", json!({"type": "string"})),
        {"enum": ["all"]},
    ]}));
    assert_outcomes(
        &schema,
        &[
            (
                r#"{"x": {"ids": [true, true, true]}}"#,
                "/x/ids/0: expected an integer, got true\n/x/ids/1: expected an integer, got true\n/x/ids/2: expected an integer, got true",
            ),
            (
                r#"{"x": {}}"#,
                "/x: fits none of the alternatives; fix one: (1) ids: missing; expected an array like [integer, ...] (2) name: missing; expected a string",
            ),
            (
                r#"{"x": 1}"#,
                r#"/x: expected "all" or an object like {ids: [integer, ...]} | {name: string}, got 1"#,
            ),
        ],
    );
}
