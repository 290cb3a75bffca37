//! The faults that `import` fixes in a schema.

use crate::{compact, import};

/// Each of `reported` is a pointer into the parameters.
#[track_caller]
fn fixes(published: &str, expected: &str, reported: &[&str]) {
    let imported = import(format!(
        r#"{{"name": "t", "description": "T.", "parameters": {published}}}"#
    ));
    let shown = imported.mcp.pointer("/0/inputSchema").unwrap();
    assert_eq!(
        shown.to_string(),
        compact(expected),
        "{:#?}",
        imported.changes
    );
    let places = (imported.changes.iter())
        .filter_map(|line| Some(line.strip_prefix("t: /parameters")?.split_once(": ")?.0));
    assert_eq!(places.collect::<Vec<_>>(), reported, "{published}");
}

/// The same for one argument, with pointers into it.
#[track_caller]
pub fn fixes_argument(published: &str, expected: &str, reported: &[&str]) {
    let root = |schema| format!(r#"{{"type": "object", "properties": {{"a": {schema}}}}}"#);
    let reported: Vec<_> = reported
        .iter()
        .map(|at| format!("/properties/a{at}"))
        .collect();
    let reported: Vec<_> = reported.iter().map(String::as_str).collect();
    fixes(&root(published), &root(expected), &reported);
}

#[test]
fn what_the_checker_accepts_is_left_alone() {
    for schema in [
        r#"{"type": "string", "default": null, "nullable": true, "example": 1, "optional": true}"#,
        r#"{"enum": ["+1", "1.10", "null", "NO", "<<", "", "a #b"], "example": null}"#,
        r#"{"type": "object", "properties": {"fields": {}, "type": {}, "required": {}}}"#,
        r#"{"type": "object", "default": {"type": "dict", "$ref": "x"}}"#,
        r##"{"type": "array", "items": {"$ref": "#"}}"##,
    ] {
        fixes_argument(schema, schema, &[]);
    }
}

#[test]
fn a_default_is_converted_or_else_removed() {
    for (published, expected) in [
        (
            r#"{"default": "False", "type": "boolean"}"#,
            r#"{"default": false, "type": "boolean"}"#,
        ),
        (
            r#"{"type": "boolean", "default": 1}"#,
            r#"{"type": "boolean", "default": true}"#,
        ),
        (
            r#"{"type": "integer", "default": "5"}"#,
            r#"{"type": "integer", "default": 5}"#,
        ),
        (
            r#"{"type": "string", "default": 5}"#,
            r#"{"type": "string", "default": "5"}"#,
        ),
        (
            r#"{"enum": ["asc"], "default": "ASC"}"#,
            r#"{"enum": ["asc"], "default": "asc"}"#,
        ),
        (
            r#"{"enum": ["asc"], "default": "any"}"#,
            r#"{"enum": ["asc"]}"#,
        ),
        (
            r#"{"minimum": 1, "type": "integer", "default": 0}"#,
            r#"{"minimum": 1, "type": "integer"}"#,
        ),
    ] {
        fixes_argument(published, expected, &["/default"]);
    }
}

#[test]
fn examples_that_do_not_fit_are_converted_or_removed() {
    let schema = |examples| format!(r#"{{"type": "integer", "examples": {examples}}}"#);
    fixes_argument(
        &schema(r#"[1, "2", "x"]"#),
        &schema("[1, 2]"),
        &["/examples"],
    );
    fixes_argument(&schema("1"), &schema("[1]"), &["/examples"]);
    let named = r#"{"small": {"summary": "One.", "value": 1}}"#;
    fixes_argument(&schema(named), &schema("[1]"), &["/examples"]);
    fixes_argument(
        r#"{"type": "array", "examples": ["a", "b"]}"#,
        r#"{"type": "array", "examples": [["a", "b"]]}"#,
        &["/examples"],
    );
}

#[test]
fn an_enum_and_its_type_are_made_to_agree() {
    fixes_argument(
        r#"{"type": "string", "const": 1}"#,
        r#"{"type": "string", "const": "1"}"#,
        &["/const"],
    );
    fixes_argument(
        r#"{"type": "integer", "enum": ["1", 2]}"#,
        r#"{"type": "integer", "enum": [1, 2]}"#,
        &["/enum"],
    );
    fixes_argument(
        r#"{"type": "integer", "enum": [1, "all"]}"#,
        r#"{"type": ["integer", "string"], "enum": [1, "all"]}"#,
        &["/type"],
    );
    fixes_argument(
        r#"{"type": "string", "enum": ["a", null]}"#,
        r#"{"type": ["string", "null"], "enum": ["a", null]}"#,
        &["/type"],
    );
    fixes_argument(
        r#"{"type": "array", "enum": ["a"], "items": {"type": "string"}}"#,
        r#"{"type": "array", "items": {"type": "string", "enum": ["a"]}}"#,
        &["/enum", "/items/enum"],
    );
}

#[test]
fn foreign_type_names_are_translated() {
    for (name, expected) in [
        ("STRING", r#"{"type": "string"}"#),
        ("dict", r#"{"type": "object"}"#),
        ("float", r#"{"type": "number"}"#),
        ("List[int]", r#"{"type": "array"}"#),
        ("str | None", r#"{"type": ["string", "null"]}"#),
        ("Optional[int]", r#"{"type": ["integer", "null"]}"#),
        ("Union[int, str]", r#"{"type": ["integer", "string"]}"#),
        ("any", r#"{"description": "(type: \"any\")"}"#),
        ("Order", r#"{"description": "(type: \"Order\")"}"#),
    ] {
        fixes_argument(&format!(r#"{{"type": "{name}"}}"#), expected, &["/type"]);
    }
}

#[test]
fn other_dialects_are_translated() {
    fixes_argument(
        r#"{"minimum": -9223372036854776000, "maximum": 9223372036854776000}"#,
        r#"{"minimum": -9.223372036854776e18, "maximum": 9223372036854776000}"#,
        &["/minimum"],
    );
    fixes_argument(
        r#"{"max_items": "3", "title": null}"#,
        r#"{"maxItems": 3}"#,
        &["/max_items", "/maxItems", "/title"],
    );
    fixes_argument(
        r#"{"minimum": 0, "exclusiveMinimum": true, "maximum": 9, "exclusiveMaximum": false}"#,
        r#"{"exclusiveMinimum": 0, "maximum": 9}"#,
        &["/exclusiveMinimum", "/minimum", "/exclusiveMaximum"],
    );
    fixes_argument(
        r#"{"items": [{"type": "number"}], "additionalItems": false}"#,
        r#"{"prefixItems": [{"type": "number"}], "items": false}"#,
        &["/items", "/additionalItems"],
    );
    fixes(
        r#"{"type": "object", "properties": {"a": {"required": true}, "b": {"required": false}}}"#,
        r#"{"type": "object", "properties": {"a": {}, "b": {}}, "required": ["a"]}"#,
        &[
            "/required",
            "/properties/a/required",
            "/properties/b/required",
        ],
    );
    fixes(
        r#"{"type": "object", "properties": {"a": "string", "required": ["a"]}}"#,
        r#"{"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}"#,
        &["/properties/a", "/properties/required", "/required"],
    );
}

#[test]
fn what_cannot_be_enforced_is_said_in_words() {
    for (key, value) in [
        ("fields", r#"["a"]"#),
        ("clearable", "true"),
        ("unevaluatedProperties", "false"),
        ("pattern", r#""(a)\\1""#),
        ("enum", r#"{"a": "A."}"#),
        // These are found by the checker alone.
        ("optional", "false"),
        ("multipleOf", "0"),
        ("anyOf", "[]"),
        ("description", r#"["Two", "lines"]"#),
    ] {
        let words = serde_json::json!(format!("({key}: {})", compact(value)));
        fixes_argument(
            &format!(r#"{{"{key}": {value}, "title": "A"}}"#),
            &format!(r#"{{"title": "A", "description": {words}}}"#),
            &[&format!("/{key}")],
        );
    }
}

#[test]
fn what_means_nothing_to_a_model_is_not_shown() {
    for (key, value) in [
        ("id", r#""point""#),
        ("x-rust-name", r#""b""#),
        ("x-rust-type", r#"{"crate": "uuid"}"#),
    ] {
        let published = format!(r#"{{"{key}": {value}, "title": "A"}}"#);
        fixes_argument(&published, r#"{"title": "A"}"#, &[&format!("/{key}")]);
    }
}

#[test]
fn a_default_is_still_converted_beside_a_broken_keyword() {
    fixes_argument(
        r#"{"type": "integer", "maximum": "many", "default": "5"}"#,
        r#"{"type": "integer", "default": 5, "description": "(maximum: \"many\")"}"#,
        &["/maximum", "/default"],
    );
}

#[test]
fn references_are_pointed_at_their_schema_or_set_aside() {
    for target in ["#/$defs/Gone", "common.json#/Id"] {
        let in_words = format!(r#"{{"description": "($ref: \"{target}\")"}}"#);
        fixes_argument(&format!(r#"{{"$ref": "{target}"}}"#), &in_words, &["/$ref"]);
    }
    fixes_argument(
        r##"{"$defs": {"N": {"type": "number"}}, "items": {"$ref": "#/$defs/N"}}"##,
        r##"{"$defs": {"N": {"type": "number"}}, "items": {"$ref": "#/properties/a/$defs/N"}}"##,
        &["/items/$ref"],
    );
    fixes_argument(
        r#"{"$id": "Node", "type": "array", "items": {"$ref": "Node"}}"#,
        r##"{"type": "array", "items": {"$ref": "#/properties/a"}}"##,
        &["/$id", "/items/$ref"],
    );
    fixes(
        r##"{"type": "object", "properties": {"a": {"$ref": "#/parts/N"}}, "parts": {"N": {"type": "int"}}}"##,
        r##"{"type": "object", "properties": {"a": {"$ref": "#/$defs/N"}},
            "description": "(parts: {\"N\":{\"type\":\"int\"}})", "$defs": {"N": {"type": "integer"}}}"##,
        &["/parts", "/$defs/N/type", "/$defs", "/properties/a/$ref"],
    );
}

#[test]
fn the_root_becomes_an_object() {
    let none = r#"{"type": "object", "properties": {}, "additionalProperties": false}"#;
    fixes("null", none, &[""]);
    fixes("{}", r#"{"type": "object"}"#, &["/type"]);
    fixes(
        r##"{"$ref": "#/definitions/A", "definitions": {"A": {"type": "object"}}}"##,
        r#"{"type": "object", "properties": {}}"#,
        &["/type"],
    );
    let one = r#"{"type": "object", "properties": {"a": {"type": "string"}}}"#;
    fixes(r#"{"a": {"type": "string"}}"#, one, &[""]);
    fixes(r#"[{"name": "a", "type": "string"}]"#, one, &[""]);
    fixes(&format!("{one:?}"), one, &[""]);
    fixes(
        r#"{"type": "string"}"#,
        r#"{"type": "object", "properties": {"value": {"type": "string"}}, "required": ["value"]}"#,
        &[""],
    );
}
