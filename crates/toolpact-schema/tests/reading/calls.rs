//! What models really send: what is accepted as what, and what is repaired.

use serde_json::json;
use test_support::recorder::directly;
use toolpact_schema::Schema;

use crate::support::{assert_outcomes, outcome, tool, tool_with};

fn repairs(schema: &Schema, call: &str) -> Vec<String> {
    let accepted = schema.read(call, false).unwrap();
    accepted.repairs.iter().map(ToString::to_string).collect()
}

#[test]
fn no_arguments_are_an_empty_object() {
    let defaulted = tool_with(json!({"type": "integer", "default": 20}));
    let demanding = tool(json!({"required": ["q"], "properties": {"q": {"type": "string"}}}));
    for call in ["", " \r\n\t", "null", "{}"] {
        assert_outcomes(&tool(json!({"properties": {}})), &[(call, "{}")]);
        assert_outcomes(&defaulted, &[(call, r#"{"x":20}"#)]);
        assert_outcomes(&demanding, &[(call, "/q: missing; expected a string")]);
    }
}

#[test]
fn null_for_an_optional_field_is_absent_at_any_depth() {
    let row = json!({"type": "object", "properties": {"n": {"type": "integer", "default": 20}, "s": {"type": "string"}}});
    let schema = tool_with(json!({"type": "array", "items": row}));
    assert_outcomes(
        &schema,
        &[
            (r#"{"x": null}"#, "{}"),
            (r#"{"x": [{"n": null, "s": null}]}"#, r#"{"x":[{"n":20}]}"#),
            (
                r#"{"x": [null]}"#,
                "/x/0: expected an object like {n?: integer, s?: string}, got null",
            ),
            (r#"{"y": null}"#, r#"/y: unknown key; expected "x""#),
        ],
    );
    assert_eq!(repairs(&schema, r#"{"x": null}"#), [""; 0]);
}

#[test]
fn nullable_allows_null_whatever_stands_beside_it() {
    for x in [
        json!({"nullable": true, "not": {"required": ["k"]}}),
        json!({"nullable": true, "if": {"type": "null"}, "then": false}),
        json!({"anyOf": [{"not": {"type": "null"}}, {"type": "null"}]}),
    ] {
        assert_outcomes(&tool_with(x), &[(r#"{"x": null}"#, r#"{"x":null}"#)]);
    }
}

#[test]
fn null_is_a_value_where_the_contract_allows_it() {
    let owner = json!({"type": ["string", "null"], "default": "me"});
    let schema = tool(json!({"required": ["owner"], "properties": {"owner": owner}}));
    assert_outcomes(
        &schema,
        &[
            (r#"{"owner": null}"#, r#"{"owner":null}"#),
            ("{}", "/owner: missing; expected a string or null"),
        ],
    );
    assert_outcomes(
        &tool_with(owner),
        &[(r#"{"x": null}"#, r#"{"x":null}"#), ("{}", r#"{"x":"me"}"#)],
    );
}

#[test]
fn an_integer_may_have_a_zero_fraction_and_must_fit() {
    let unfit =
        "/x: expected a signed 64-bit integer (at most 9223372036854775807), in plain digits, got";
    assert_outcomes(
        &tool_with(json!({"type": "integer"})),
        &[
            (r#"{"x": 40.0}"#, r#"{"x":40}"#),
            (r#"{"x": 4e1}"#, r#"{"x":40}"#),
            (r#"{"x": -0}"#, r#"{"x":0}"#),
            (
                r#"{"x": -9223372036854775808}"#,
                r#"{"x":-9223372036854775808}"#,
            ),
            (r#"{"x": 40.5}"#, "/x: expected an integer, got 40.5"),
            (
                r#"{"x": 9223372036854775808}"#,
                &format!("{unfit} 9223372036854775808"),
            ),
            (
                r#"{"x": 9007199254740993.0}"#,
                &format!("{unfit} 9007199254740992.0"),
            ),
        ],
    );
}

#[test]
fn a_number_keeps_its_digits() {
    assert_outcomes(
        &tool_with(json!({"type": "number", "multipleOf": 0.01})),
        &[
            (r#"{"x": 19.99}"#, r#"{"x":19.99}"#),
            (
                r#"{"x": 19.995}"#,
                "/x: expected a multiple of 0.01, got 19.995",
            ),
            (
                r#"{"x": 9007199254740993}"#,
                "/x: expected a number that a 64-bit float holds exactly, got 9007199254740993",
            ),
        ],
    );
}

#[test]
fn an_enum_takes_another_letter_case_if_only_one_value_matches() {
    let schema = tool_with(json!({"enum": ["open", "mB", "MB", "été"]}));
    assert_outcomes(
        &schema,
        &[
            (r#"{"x": "OPEN"}"#, r#"{"x":"open"}"#),
            (r#"{"x": "ÉTÉ"}"#, r#"{"x":"été"}"#),
            (r#"{"x": "MB"}"#, r#"{"x":"MB"}"#),
            (
                r#"{"x": "mb"}"#,
                r#"/x: expected one of "open", "mB", "MB", "été", got "mb""#,
            ),
        ],
    );
    assert_eq!(
        repairs(&schema, r#"{"x": "Open"}"#),
        [r#"/x: read "Open" as "open""#]
    );
}

#[test]
fn a_tag_takes_another_letter_case_if_only_one_value_matches() {
    let variants = ["card", "mB", "MB"].map(|tag| json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": tag}}}));
    assert_outcomes(
        &tool_with(json!({"anyOf": variants})),
        &[
            (r#"{"x": {"kind": "Card"}}"#, r#"{"x":{"kind":"card"}}"#),
            (
                r#"{"x": {"kind": "mb"}}"#,
                r#"/x/kind: expected one of "card", "mB", "MB", got "mb""#,
            ),
            (
                r#"{"x": {}}"#,
                r#"/x/kind: missing; expected one of "card", "mB", "MB""#,
            ),
        ],
    );
}

#[test]
fn quoted_json_is_repaired_unless_the_tool_is_strict() {
    let schema = tool(json!({"properties": {
        "a": {"type": "array", "items": {"type": "string"}},
        "b": {"type": "boolean"},
        "n": {"type": "integer", "maximum": 9},
        "note": {"type": "string"},
        "o": {"type": "object", "properties": {"k": {"type": "number"}}},
        "u": {"type": ["string", "integer"]},
    }}));
    let call = r#"{"a": "[\"a\"]", "b": "true", "n": "3", "note": "[1]", "o": "{\"k\":\"1.5\"}", "u": "5"}"#;
    assert_eq!(
        outcome(&schema, call, false),
        r#"{"a":["a"],"b":true,"n":3,"note":"[1]","o":{"k":1.5},"u":"5"}"#
    );
    assert_eq!(
        repairs(&schema, call),
        [
            r#"/a: read "[\"a\"]" as ["a"]"#,
            r#"/b: read "true" as true"#,
            r#"/n: read "3" as 3"#,
            r#"/o: read "{\"k\":\"1.5\"}" as {"k":1.5}"#,
        ]
    );
    assert_eq!(
        Vec::from_iter(outcome(&schema, call, true).lines()),
        [
            r#"/a: expected an array like [string, ...], got "[\"a\"]"; send it without the quotes"#,
            r#"/b: expected a boolean, got "true"; send it without the quotes"#,
            r#"/n: expected an integer, got "3"; send it without the quotes"#,
            r#"/o: expected an object like {k?: number}, got "{\"k\":\"1.5\"}"; send it without the quotes"#,
        ]
    );
    assert_eq!(
        outcome(&schema, r#"{"n": "10"}"#, false),
        "/n: expected at most 9, got 10"
    );
    assert_eq!(outcome(&schema, r#""{\"n\": 1}""#, false), r#"{"n":1}"#);
    assert_outcomes(
        &schema,
        &[
            (
                r#"{"n": "007"}"#,
                r#"/n: expected an integer, got "007"; it must be at most 9"#,
            ),
            (
                r#"{"n": "\"3\""}"#,
                r#"/n: expected an integer, got "\"3\""; it must be at most 9"#,
            ),
            (r#"{"note": 5}"#, "/note: expected a string, got 5"),
        ],
    );
}

#[test]
fn a_repair_never_makes_a_value_fit_two_alternatives_of_a_one_of() {
    let object = |k| json!({"type": "object", "properties": {"k": k}});
    let variants = [
        object(json!({"enum": ["Ash"]})),
        object(json!({"type": "string", "pattern": "^A"})),
    ];
    let both = "/x: must fit exactly one alternative, but fits alternatives 1, 2";
    assert_outcomes(
        &tool_with(json!({"oneOf": variants})),
        &[
            (r#"{"x": {"k": "Ash"}}"#, both),
            (r#"{"x": {"k": "ash"}}"#, both),
        ],
    );
}

#[test]
fn an_object_that_lists_properties_is_closed_unless_opened() {
    let properties =
        json!({"dry_run": {"type": "boolean", "default": false}, "path": {"type": "string"}});
    assert_outcomes(
        &tool(json!({"properties": properties})),
        &[
            (
                r#"{"dryRun": true}"#,
                r#"/dryRun: unknown key; did you mean "dry_run"?"#,
            ),
            (
                r#"{"a/b": 1}"#,
                r#"/a~1b: unknown key; expected one of "dry_run", "path""#,
            ),
        ],
    );
    assert_outcomes(
        &tool(json!({"properties": {}})),
        &[(r#"{"a": 1}"#, "/a: unknown key; leave it out")],
    );
    let open = tool(json!({"properties": properties, "additionalProperties": true}));
    assert_outcomes(
        &open,
        &[(r#"{"z": null}"#, r#"{"dry_run":false,"z":null}"#)],
    );
    let patterned =
        tool(json!({"properties": properties, "patternProperties": {"^x-": {"type": "integer"}}}));
    assert_outcomes(
        &patterned,
        &[
            (r#"{"x-a": 1}"#, r#"{"dry_run":false,"x-a":1}"#),
            (r#"{"x-a": []}"#, "/x-a: expected an integer, got []"),
        ],
    );
    assert_outcomes(
        &tool_with(json!({"type": "object"})),
        &[(r#"{"x":{"a":1}}"#, r#"{"x":{"a":1}}"#)],
    );
}

#[test]
fn broken_json_is_refused_both_ways() {
    let schema = tool(json!({"properties": {
        "free": {},
        "map": {"type": "object", "additionalProperties": {"type": "integer"}},
        "n": {"type": "integer"},
    }}));
    let cases = [
        (r#"{"n": 1, "n": 1}"#, "/n: this key is given twice"),
        (r#"{"n": null, "n": 1}"#, "/n: this key is given twice"),
        (
            r#"{"map": {"a": 1, "\u0061": 2}}"#,
            "/map/a: this key is given twice",
        ),
        (
            r#"{"free": [{"a": 1, "a": 2}]}"#,
            "/free/0/a: this key is given twice",
        ),
        (
            "[1]",
            "expected an object like {free?: any, map?: {<any key>: integer}, n?: integer}, got [1]",
        ),
        (
            r#"{"map": []}"#,
            "/map: expected an object like {<any key>: integer}, got []",
        ),
        (
            "{",
            "the arguments are cut off: EOF while parsing an object at line 1 column 1",
        ),
        (
            "{}{}",
            "the arguments are not usable JSON: trailing characters at line 1 column 3, in `{}{}`",
        ),
        (
            r#"{"n": 1e999}"#,
            r#"the arguments are not usable JSON: number out of range at line 1 column 11, in `{"n": 1e999}`"#,
        ),
    ];
    assert_outcomes(&schema, &cases);
    for (call, _) in cases {
        assert_eq!(directly(&schema, call), None, "{call}");
    }
}
