//! What would reach a model or a handler as a wrong value stops the build.

use toolpact_contract::{Source, load};

use crate::clean;

fn with_argument(schema: &str) -> String {
    format!(
        "lints: {{missing-description: allow, unused-type: allow}}
variables: {{today: {{example: '2026-01-31'}}}}
types: {{Size: {{enum: [small, large], default: small}}}}
tools: [{{name: a, description: Books a room., args: {{x: {schema}}}}}]"
    )
}

#[test]
fn each_mistake_is_an_error() {
    for (schema, code) in [
        (
            "{type: integer, format: uint8, default: 300}",
            "invalid-default",
        ),
        (
            "{type: integer, format: uint8, examples: [300]}",
            "invalid-example",
        ),
        ("{type: string, x-rust-type: u128}", "invalid-rust-type"),
        ("{type: string, x-rust-type: f64}", "invalid-rust-type"),
        ("{enum: [a, b], x-rust-type: bool}", "invalid-rust-type"),
        ("{type: integer, x-rust-type: String}", "invalid-rust-type"),
        ("{type: number, x-rust-type: i128}", "invalid-rust-type"),
        ("{type: string, x-rust-type: {crate: uuid}}", "wrong-type"),
        (
            "{type: number, x-rust-type: Decimal, default: 99999999999999.99}",
            "invalid-default",
        ),
        ("{type: string, default: '{{today}}'}", "unknown-variable"),
        ("{enum: ['{{today}}']}", "unknown-variable"),
        (
            "{type: string, description: 'For {{customer}}.'}",
            "unknown-variable",
        ),
        ("{enum: {a: 'For {{ user.name }}.'}}", "unknown-variable"),
        ("{enum: [small, large, small]}", "duplicate-value"),
        ("{enum: [1, 1.0]}", "duplicate-value"),
        ("{type: string, format: url}", "misspelt-format"),
    ] {
        let found = load(&Source::new("tools.yaml", with_argument(schema))).diagnostics;
        let found: Vec<_> = found
            .iter()
            .map(|found| (found.code, found.is_error()))
            .collect();
        assert_eq!(found, [(code, true)], "{schema}");
    }
}

#[test]
fn a_field_that_shows_its_types_default_may_be_left_out() {
    for schema in [
        "{type: [Size, null]}",
        "{$ref: '#/$defs/Size'}",
        "{allOf: [{type: Size}]}",
        "{anyOf: [{type: Size}, {type: null}]}",
    ] {
        let contract = clean(&with_argument(schema));
        let accepted = contract.tools[0]
            .arguments
            .compiled
            .read("{}", true)
            .expect(schema);
        assert_eq!(accepted.arguments.to_string(), r#"{"x":"small"}"#);
    }
}

#[test]
fn each_use_of_a_variable_counts_against_the_limits() {
    let (example, uses) = ("a".repeat(100_000), "{{v}}".repeat(30_000));
    for tool in [
        format!("{{name: a, description: Acts., args: {{x: {{description: '{uses}'}}}}}}"),
        format!("{{name: a, description: '{uses}'}}"),
    ] {
        let text =
            format!("portable: false\nvariables: {{v: {{example: {example}}}}}\ntools: [{tool}]");
        assert_eq!(crate::codes(&text), ["limit-exceeded"]);
    }
}

#[test]
fn what_would_reach_a_handler_or_a_model_wrongly_stops_the_build() {
    let top = "variables: {keys: {example: [A]}}\nlints: {missing-description: allow, unused-type: allow}\n\
        types: {Key: {type: string, default: A}, Size: {type: integer, default: 10}, Tree: {fields: {below: {$ref: '#', optional: true}}}}";
    let codes = |keys: &str| {
        crate::codes(&format!(
            "{top}\ntools:\n  - name: a\n    description: Does it.\n    {keys}\n"
        ))
    };
    for (keys, code) in [
        ("args: {b: {type: Key, enum_from: keys}}", "invalid-default"),
        ("args: {b: {type: Size, maximum: 3}}", "invalid-default"),
        (
            "args: {b: {type: [Size, null], maximum: 3}}",
            "invalid-default",
        ),
        ("extends: [Tree]", "invalid-schema"),
        (
            "args: {b: {enum: [open // still open, closed]}}",
            "stray-character",
        ),
        (
            "max_result:\n      bytes: 10\n      hint: Lower the # of items",
            "cut-at-comment",
        ),
    ] {
        assert_eq!(codes(keys), [code], "{keys}");
    }
    for field in [
        "Key, enum_from: keys, default: null",
        "Size, maximum: 3, default: 2",
        "Size, maximum: 10",
    ] {
        assert!(
            codes(&format!("args: {{b: {{type: {field}}}}}")).is_empty(),
            "{field}"
        );
    }
}
