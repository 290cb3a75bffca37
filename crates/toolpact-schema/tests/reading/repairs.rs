//! Slips that are put right, and refusals from which a model can write a valid call.

use serde_json::{Value, json};
use toolpact_schema::Schema;

use crate::support::{assert_outcomes, outcome, tool, tool_with};

fn strings() -> Value {
    json!({"type": "array", "items": {"type": "string"}})
}

fn with_x(value: &Value) -> String {
    json!({"x": value}).to_string()
}

#[track_caller]
fn assert_repaired(schema: &Schema, call: &str, arguments: &str, report: &str) {
    let accepted = schema.read(call, false).unwrap();
    let reports = Vec::from_iter(accepted.repairs.iter().map(ToString::to_string));
    assert_eq!(accepted.arguments.to_string(), arguments);
    assert_eq!(reports, [report]);
    assert!(schema.read(call, true).is_err(), "{call} when strict");
}

#[test]
fn quoted_booleans_and_nulls_in_any_letter_case_are_repaired() {
    let flag = tool_with(json!({"type": "boolean"}));
    assert_repaired(
        &flag,
        r#"{"x":"True"}"#,
        r#"{"x":true}"#,
        r#"/x: read "True" as true"#,
    );
    assert_repaired(
        &flag,
        r#"{"x":"FALSE"}"#,
        r#"{"x":false}"#,
        r#"/x: read "FALSE" as false"#,
    );

    let count = tool_with(json!({"type": "integer", "default": 5}));
    assert_repaired(
        &count,
        r#"{"x":"null"}"#,
        r#"{"x":5}"#,
        r#"/x: read "null" as left out"#,
    );
    assert_repaired(
        &tool_with(json!({"type": "array", "items": {"type": "integer"}})),
        r#"{"x":"None"}"#,
        "{}",
        r#"/x: read "None" as left out"#,
    );
    let nullable = tool_with(json!({"type": ["integer", "null"]}));
    assert_repaired(
        &nullable,
        r#"{"x":"NULL"}"#,
        r#"{"x":null}"#,
        r#"/x: read "NULL" as null"#,
    );
}

#[test]
fn quoted_null_stays_where_it_is_a_value_or_the_field_is_required() {
    for schema in [json!({"type": "string"}), json!({"enum": ["null", "zero"]})] {
        assert_outcomes(
            &tool_with(schema),
            &[(r#"{"x":"null"}"#, r#"{"x":"null"}"#)],
        );
    }
    let required = tool(json!({"properties": {"x": strings()}, "required": ["x"]}));
    let refusal = r#"/x: expected an array like [string, ...], got "null""#;
    assert_outcomes(&required, &[(r#"{"x":"null"}"#, refusal)]);
}

#[test]
fn a_code_fence_is_taken_off() {
    let schema = tool_with(json!({"type": "string"}));
    for call in [
        "```json\n{\"x\": \"a```b\"}\n```",
        " ```\r\n{\"x\": \"a```b\"}\r\n```\n",
        "```JSON{\"x\": \"a```b\"}```",
        "~~~ json\n{\"x\": \"a```b\"}\n~~~",
    ] {
        assert_repaired(&schema, call, r#"{"x":"a```b"}"#, "removed a code fence");
        assert!(outcome(&schema, call, true).contains("inside a code fence"));
    }
    for cut in ["```json\n{\"x\": \"a\"}", "```json\n```", "```", "`"] {
        assert!(schema.read(cut, false).is_err(), "{cut}");
    }
}

#[test]
fn a_single_value_becomes_a_list_unless_it_could_be_several() {
    let texts = tool_with(strings());
    assert_repaired(
        &texts,
        r#"{"x":"Oslo"}"#,
        r#"{"x":["Oslo"]}"#,
        r#"/x: read "Oslo" as ["Oslo"]"#,
    );
    let numbers = tool_with(json!({"type": "array", "items": {"type": "integer"}}));
    assert_repaired(&numbers, r#"{"x":3}"#, r#"{"x":[3]}"#, "/x: read 3 as [3]");
    assert_repaired(
        &numbers,
        r#"{"x":"3"}"#,
        r#"{"x":[3]}"#,
        r#"/x: read "3" as [3]"#,
    );

    for several in json!([
        "a, b",
        "a;b",
        "a\nb",
        "a|b",
        "a and b",
        "a@x.org b@x.org",
        "\"a\"",
        "甲、乙",
        "[a]",
        "",
        3
    ])
    .as_array()
    .unwrap()
    {
        let refusal = outcome(&texts, &with_x(several), false);
        assert!(
            refusal.starts_with("/x: expected an array like [string, ...], got"),
            "{refusal}"
        );
    }
    let rows = tool_with(
        json!({"type": "array", "items": {"type": "array", "items": {"type": "number"}}}),
    );
    assert_outcomes(
        &rows,
        &[(
            r#"{"x":[1]}"#,
            "/x/0: expected an array like [number, ...], got 1",
        )],
    );
    let count_or_ids = tool_with(json!({"type": ["integer", "array"], "maximum": 5}));
    assert_outcomes(
        &count_or_ids,
        &[(r#"{"x":9}"#, "/x: expected at most 5, got 9")],
    );
    let lists = tool_with(json!({"type": "array", "items": {"$ref": "#/properties/x"}}));
    assert_outcomes(
        &lists,
        &[(r#"{"x":1}"#, "/x: expected an array like [..., ...], got 1")],
    );
}

#[test]
fn a_missing_list_or_object_is_sketched() {
    let row = json!({"type": "object", "required": ["sku", "size"], "properties": {
        "sku": {"type": "string", "pattern": "^[A-Z]+$"},
        "size": {"enum": ["s", "m"]},
        "gift note": {"type": ["object", "null"], "properties": {"on": {"type": "string", "format": "date"}}},
    }});
    let rows = json!({"type": "array", "items": row, "minItems": 1});
    let schema = tool(json!({"properties": {"rows": rows}, "required": ["rows"]}));
    let shape = r#"an array like [{"gift note"?: {on?: string (date format, such as 2026-01-31)} | null, size: "s" | "m", sku: string (text matching ^[A-Z]+$)}, ...] (at least 1 item)"#;
    let sorted = |refusal: String| {
        let mut characters = Vec::from_iter(refusal.chars());
        characters.sort_unstable();
        characters
    };
    // The fields' order depends on serde_json's `preserve_order`.
    for (call, refusal) in [
        ("{}", format!("/rows: missing; expected {shape}")),
        (r#"{"rows":5}"#, format!("/rows: expected {shape}, got 5")),
    ] {
        assert_eq!(sorted(outcome(&schema, call, false)), sorted(refusal));
    }

    let id = json!({"type": "string", "pattern": "^ORD"});
    let schema = tool(json!({"properties": {"id": id}, "required": ["id"]}));
    assert_outcomes(
        &schema,
        &[(
            "{}",
            "/id: missing; expected a string; it must be text matching ^ORD",
        )],
    );
}

#[test]
fn a_large_shape_keeps_its_required_fields() {
    let mut fields = serde_json::Map::new();
    for index in 0..300 {
        fields.insert(format!("option_{index}"), json!({"type": "string"}));
    }
    let values = Vec::from_iter((0..300).map(|index| format!("zone-{index}")));
    fields.insert("zone".into(), json!({"enum": values}));
    let schema = tool_with(json!({"type": "object", "properties": fields, "required": ["zone"]}));
    let refusal = outcome(&schema, r#"{"x":1}"#, false);
    assert!(
        refusal.starts_with(r#"/x: expected an object like {zone: "zone-0" | "zone-1" | "#),
        "{refusal}"
    );
    assert!(
        refusal.ends_with(r#""zone-11" | ..., ...}, got 1"#),
        "{refusal}"
    );
}

#[test]
fn a_refusal_names_the_cause() {
    let text = |format: &str| json!({"type": "string", "format": format});
    let one_key =
        json!({"type": "object", "properties": {"a": {}}, "oneOf": [{"required": ["a"]}]});
    let cases = [
        (
            text("date-time"),
            json!("2026-01-31T09:30:00+0200"),
            "the offset with a colon",
        ),
        (
            text("date-time"),
            json!("2026-01-31T09:30+02:00"),
            "the seconds are missing",
        ),
        (text("uri"), json!("https://example.org/100%"), "%25"),
        (text("uri"), json!("https://example.org/?a[]=1"), "%5B"),
        (
            one_key,
            json!(1),
            r#"{a?: any} (which fits exactly one of {"required":["a"]})"#,
        ),
        (
            json!({"type": "array", "items": {"enum": ["a"]}, "minItems": 1}),
            json!([]),
            r#"send an array like ["a", ...]"#,
        ),
        (
            text("date"),
            json!(""),
            "; if there is no value, leave it out",
        ),
        (
            text("date"),
            json!("2026-01-31T09:30:00Z"),
            "; leave out what follows the date",
        ),
        (
            text("date-time"),
            json!("2026-01-31T09:30:00"),
            "the UTC offset is missing",
        ),
        (
            text("date-time"),
            json!("2026-01-31 09:30:00Z"),
            "write T between",
        ),
        (
            text("time"),
            json!("09:30"),
            "the seconds and the UTC offset are missing",
        ),
        (
            text("uri"),
            json!("https://example.org/Köln"),
            r#"percent-encoding for characters such as "ö", which is %C3%B6"#,
        ),
        (text("uri"), json!("example.org/a"), "the scheme is missing"),
        (
            strings(),
            json!(r#"[{"a": 1,}]"#),
            r#"the JSON in this string is broken: trailing comma at line 1 column 10, in `[{"a": 1,}]`"#,
        ),
        (
            json!({"type": ["number", "string"]}),
            json!(12345678901234567891u64),
            "/x: this has too many digits for a number; put it in quotes",
        ),
        (
            json!({"type": "string"}),
            json!(12345678901234567891u64),
            "put it in quotes",
        ),
    ];
    for (schema, value, cause) in cases {
        for strict in [true, false] {
            let refusal = outcome(&tool_with(schema.clone()), &with_x(&value), strict);
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
    let number = tool_with(json!({"type": "number"}));
    assert!(!outcome(&number, r#"{"x":12345678901234567891}"#, false).contains("quotes"));
}

#[test]
fn broken_json_is_quoted_where_it_breaks() {
    let schema = tool_with(json!({}));
    assert_outcomes(
        &schema,
        &[(
            "{'n': 1}",
            "the arguments are not usable JSON: key must be a string at line 1 column 2, in `{'n': 1}`; JSON takes only double quotes",
        )],
    );
    let padding = "é".repeat(100);
    let call = format!("{{\"x\": [\n\"{padding}\", oops, \"{padding}\"]}}");
    let refusal = outcome(&schema, &call, false);
    assert!(
        refusal.contains("é\", oops, \"é") && refusal.len() < 200,
        "{refusal}"
    );
}

#[test]
fn a_wrapper_is_named_with_the_faults_inside_it() {
    let schema = tool(json!({"properties": {"n": {"type": "integer"}}, "required": ["n"]}));
    let remove = |key| {
        format!("/{key}: remove the wrapper \"{key}\", and send what it holds as the arguments")
    };
    assert_outcomes(
        &schema,
        &[
            (r#"{"arguments": {"n": 1}}"#, &remove("arguments")),
            (
                r#"{"name": "count", "input": "{\"n\": 1}"}"#,
                &remove("input"),
            ),
            (r#"{"count": {"n": 1}}"#, &remove("count")),
            (
                r#"{"args": {}}"#,
                &(remove("args") + "\n/n: missing; expected an integer"),
            ),
            (
                r#"{"n": {"n": 1}}"#,
                r#"/n: expected an integer, got {"n":1}"#,
            ),
        ],
    );
}

#[test]
fn durations_follow_iso_8601() {
    let schema = tool_with(json!({"type": "string", "format": "duration"}));
    let accepts = |text: &&str| schema.read(&with_x(&json!(text)), true).is_ok();
    let valid = [
        "PT0.5S",
        "PT1H30S",
        "P1Y2D",
        "PT1,5H",
        "P2W",
        "P1DT0.0000001S",
        "PT0S",
    ];
    assert_eq!(valid.iter().find(|text| !accepts(text)), None);
    let invalid = [
        "P",
        "PT",
        "P1DT",
        "PT1.5H30M",
        "PT.5S",
        "PT1S1H",
        "P1W1D",
        "1D",
    ];
    assert_eq!(invalid.into_iter().find(accepts), None);
}

#[test]
fn an_integer_format_holds_a_number_to_its_range() {
    for (format, least, most) in [
        ("int8", -128, 127),
        ("int16", -32_768, 32_767),
        ("int32", i64::from(i32::MIN), i64::from(i32::MAX)),
        ("uint8", 0, 255),
        ("uint16", 0, 65_535),
        ("uint32", 0, i64::from(u32::MAX)),
    ] {
        let schema = tool_with(json!({"type": "integer", "format": format}));
        let call = |value: i64| with_x(&json!(value));
        assert_outcomes(
            &schema,
            &[
                (&call(least), &call(least)),
                (&call(most), &call(most)),
                (
                    &call(least - 1),
                    &format!("/x: expected at least {least}, got {}", least - 1),
                ),
                (
                    &call(most + 1),
                    &format!("/x: expected at most {most}, got {}", most + 1),
                ),
            ],
        );
    }
    let unsigned = tool_with(json!({"type": "integer", "format": "uint64", "default": 1}));
    assert_outcomes(
        &unsigned,
        &[
            (r#"{"x":-1}"#, "/x: expected at least 0, got -1"),
            ("{}", r#"{"x":1}"#),
        ],
    );
    let as_text = tool_with(json!({"type": "string", "format": "uint8"}));
    assert_outcomes(&as_text, &[(r#"{"x":"-1"}"#, r#"{"x":"-1"}"#)]);
}

#[test]
fn an_alias_that_holds_null_does_not_pair_the_next_field_with_another_value() {
    let schema = tool(json!({"properties": {
        "note": {"type": ["string", "null"], "aliases": ["Note"]},
        "size": {"type": "integer", "aliases": ["n"]},
        "pin": {"type": "string", "secret": true, "aliases": ["code"]},
        "user": {"type": "string", "aliases": ["login"]},
    }}));
    let call = r#"{"Note": null, "n": null, "code": "hunter2", "login": "bob"}"#;
    assert_eq!(schema.read(call, false).unwrap().repairs, []);
}

#[test]
fn masking_quotes_inside_quotes_does_not_grow_the_text() {
    let schema = tool(json!({"properties": {"pin": {"secret": true}, "child": {"$ref": "#"}}}));
    let mut call = r#"{"pin":"7391"}"#.to_owned();
    for _ in 0..16 {
        let escaped = call.replace('\\', r"\u005c").replace('"', r"\u0022");
        call = format!(r#"{{"child":"{escaped}"}}"#);
    }
    let masked = schema.masked_text(&call);
    assert!(
        masked.len() < call.len() && !masked.contains("7391"),
        "{masked}"
    );
}
