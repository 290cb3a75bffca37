//! The streaming reader steps through JSON itself, and must take exactly what serde_json takes.

use serde_json::json;
use test_support::recorder::directly;
use toolpact_schema::Schema;

use crate::support::{json, outcome, tool, tool_with};

/// Whether the call is valid as it stands. Both readers must say the same, and read the same.
#[track_caller]
fn agreed(schema: &Schema, call: &str) -> bool {
    let from_tree = schema.read(call, true).ok();
    let expected = from_tree.filter(|accepted| accepted.repairs.is_empty());
    let expected = expected.map(|accepted| accepted.arguments.to_string());
    let streamed = directly(schema, call).map(|record| record.value);
    assert_eq!(streamed, expected.as_deref().map(json), "{call:?}");
    expected.is_some()
}

#[test]
fn every_edit_of_one_character_reads_alike() {
    let list = |item| json!({"type": "array", "items": item});
    let variant =
        |tag| json!({"properties": {"k": {"const": tag}}, "required": ["k"], "type": "object"});
    let schema = tool(json!({
        "properties": {
            "s": list(json!({"type": "string"})),
            "i": list(json!({"type": "integer"})),
            "n": list(json!({"type": "number"})),
            "b": list(json!({"type": ["boolean", "null"]})),
            "u": {"oneOf": [variant("a"), variant("e")]},
            "m": {"type": "object", "additionalProperties": {"type": "integer"}},
            "o": {"type": "string"},
            "any": {},
        },
    }));
    let call = r#"{"s":["","past eight bytes, é雨","\n\"\ud83d\ude00"],"i":[0,10,999999999,-1],
        "n":[1.5,2e1,7],"\u0062":[true,false,null],"u":{"k":"a"},"m":{"a":1,"e":2},"o":null,
        "any":[{}],"m":{}}"#;
    assert!(!agreed(&schema, call));
    let call = call.replace(r#","m":{}"#, "");
    assert!(agreed(&schema, &call));

    let mut valid = 0;
    let mut refused = 0;
    for (at, old) in call.char_indices().chain([(call.len(), ' ')]) {
        let (before, after) = call.split_at(at);
        let rest = after.get(old.len_utf8()..).unwrap_or_default();
        let mut edits = vec![format!("{before}{rest}")];
        edits.extend((at > 0).then(|| before.to_owned()));
        for new in "\"\\,:[]{}019-+.eEn \t\r\n\0\u{c}\u{1f}\u{7f}\u{a0}".chars() {
            edits.push(format!("{before}{new}{after}"));
            edits.push(format!("{before}{new}{rest}"));
        }
        for edit in edits {
            if agreed(&schema, &edit) {
                valid += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(valid > 1000 && refused > 1000, "{valid} and {refused}");
}

#[test]
fn a_name_that_needs_an_escape_is_not_matched_as_it_stands() {
    for name in [r"a\nb", "a\nb", r#"a"b"#, r#"a":1,"b"#] {
        let schema = tool(json!({"properties": {name: {"type": "integer"}}}));
        assert!(agreed(&schema, &json!({name: 1}).to_string()));
        assert!(!agreed(&schema, &format!(r#"{{"{name}":1}}"#)));
    }
}

#[test]
fn an_integer_that_would_lose_digits_is_refused_wherever_it_stands() {
    let long = "12345678901234567890123";
    for field in [json!({}), json!({"type": "number"})] {
        let schema = tool_with(field);
        for (number, is_taken) in [
            (long, false),
            ("18446744073709551617", false),
            ("-9223372036854775809", false),
            ("18446744073709551616", true),
            ("-9223372036854775808", true),
            ("123456789012345680000", true),
            ("1.2345678901234567890123e22", true),
            ("0.12345678901234567890123", true),
        ] {
            assert_eq!(agreed(&schema, &format!(r#"{{"x":{number}}}"#)), is_taken);
        }
    }
    let any = tool_with(json!({}));
    assert!(agreed(
        &any,
        &format!(r#"{{"x":["\"{long}","\\","{long}"]}}"#)
    ));
    assert_eq!(
        outcome(&any, &format!(r#"{{"x":["\\",{{"id":{long}}}]}}"#), false),
        format!("the integer {long} has more digits than a number keeps; put it in quotes")
    );
    let list = tool_with(json!({"type": "array"}));
    assert!(list.read(&format!(r#"{{"x":"[{long}]"}}"#), false).is_err());
}

#[test]
fn unique_items_are_told_apart_by_value() {
    for (item, distinct, repeated) in [
        (
            json!({"type": "string"}),
            r#""a","b","A""#,
            r#""a","b","\u0061""#,
        ),
        (json!({"type": "integer"}), "1,-1,0", "1,2,1.0"),
        (json!({"enum": ["a", "b"]}), r#""b","a""#, r#""a","b","a""#),
    ] {
        let schema = tool_with(json!({"type": "array", "items": item, "uniqueItems": true}));
        assert!(agreed(&schema, &format!(r#"{{"x":[{distinct}]}}"#)));
        assert!(!agreed(&schema, &format!(r#"{{"x":[{repeated}]}}"#)));
    }
}

#[test]
fn streamed_levels_and_parsed_levels_count_together() {
    let schema = tool_with(json!({"type": "array", "items": {"type": "array"}}));
    let nested = |lists| format!(r#"{{"x":[[],{}{}]}}"#, "[".repeat(lists), "]".repeat(lists));
    assert!(agreed(&schema, &nested(62)));
    assert!(!agreed(&schema, &nested(63)));
}

#[test]
fn null_under_another_variants_key_is_dropped_only_at_the_root() {
    let variant = |tag, key: &str, field| {
        let properties = json!({"k": {"const": tag}, key: field});
        json!({"type": "object", "properties": properties, "required": ["k"]})
    };
    let inner = variant("a", "inner", json!({"$ref": "#"}));
    let schema = tool(json!({"oneOf": [inner, variant("b", "n", json!({"type": "integer"}))]}));
    assert!(agreed(&schema, r#"{"k":"a","n":null}"#));
    assert!(agreed(&schema, r#"{"k":"a","inner":{"k":"a"}}"#));
    assert!(!agreed(&schema, r#"{"k":"a","inner":{"n":null,"k":"a"}}"#));
}
