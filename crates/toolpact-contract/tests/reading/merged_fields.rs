//! The parts of an object count as one list of fields.

use toolpact_contract::{Contract, providers::declaration};
use toolpact_manifest::Provider;
use toolpact_schema::Json;

use crate::{clean, codes};

fn text(parameters: &str) -> String {
    format!(
        "lints: {{missing-description: allow, unused-type: allow}}
providers: [openai, anthropic, gemini, mcp]
types:
  Paging: {{fields: {{limit: {{type: integer, default: 10}}}}}}
  Anything: true
  Either: {{oneOf: [{{type: Paging}}, {{fields: {{cursor: {{type: string}}}}}}]}}
tools: [{{name: find, description: Looks things up., parameters: {parameters}}}]"
    )
}

fn read(contract: &Contract, call: &str) -> Option<String> {
    let accepted = contract.tools[0].arguments.compiled.read(call, true).ok()?;
    Some(accepted.arguments.to_string())
}

const QUERY: &str = "{query: {type: string}}";

#[test]
fn every_way_to_join_fields_takes_them_all_and_no_others() {
    for parameters in [
        format!("{{allOf: [{{type: Paging}}, {{fields: {QUERY}}}]}}"),
        format!(
            "{{type: object, allOf: [{{type: Paging}}, {{properties: {QUERY}, required: [query]}}]}}"
        ),
        format!("{{allOf: [{{type: Paging}}], fields: {QUERY}}}"),
        format!("{{type: Paging, properties: {QUERY}, required: [query]}}"),
        format!("{{type: object, allOf: [{{type: Either}}, {{fields: {QUERY}}}]}}"),
        format!(
            "{{oneOf: [{{type: Paging}}, {{fields: {{cursor: {{type: string}}}}}}], fields: {QUERY}}}"
        ),
    ] {
        let contract = clean(&text(&parameters));
        let read_back = read(&contract, r#"{"query": "a"}"#).expect(&parameters);
        assert_eq!(
            Json::parse(&read_back).unwrap(),
            Json::parse(r#"{"limit":10,"query":"a"}"#).unwrap()
        );
        assert_eq!(
            read(&contract, r#"{"query": "a", "other": 1}"#),
            None,
            "{parameters}"
        );
        assert_eq!(read(&contract, r#"{"limit": 1}"#), None, "{parameters}");

        // What a model is shown takes the call too, by plain JSON Schema.
        for (provider, pointer) in [
            (Provider::Mcp, "/inputSchema"),
            (Provider::OpenAi, "/function/parameters"),
        ] {
            let declared = declaration(&contract.tools[0], provider).unwrap();
            let schema = declared.pointer(pointer).unwrap().to_value();
            let call = serde_json::json!({"query": "a", "limit": 1});
            assert!(jsonschema::is_valid(&schema, &call), "{schema}");
        }
    }
}

#[test]
fn a_model_is_shown_one_object() {
    let contract = clean(&text(&format!(
        "{{allOf: [{{type: Paging}}, {{fields: {QUERY}}}]}}"
    )));
    assert_eq!(
        contract.tools[0].arguments.shown.to_string(),
        r#"{"type":"object","properties":{"limit":{"type":"integer","default":10},"query":{"type":"string"}},"required":["query"],"additionalProperties":false}"#
    );
}

#[test]
fn a_condition_in_fields_sees_the_other_keys() {
    let contract = clean(&text(
        "{fields: {kind: {enum: [a, b]}, size: {type: integer}}, if: {fields: {kind: {const: a}}}, then: {fields: {size: {maximum: 1}}}}",
    ));
    assert!(read(&contract, r#"{"kind": "a", "size": 1}"#).is_some());
    assert!(read(&contract, r#"{"kind": "a", "size": 2}"#).is_none());
}

#[test]
fn any_other_required_value_that_nothing_meets_is_refused() {
    for field in [
        "{allOf: [{type: string}, {type: integer}]}",
        "{allOf: [{enum: [a]}, {enum: [b]}]}",
        "{type: integer, allOf: [{minimum: 5}, {maximum: 3}]}",
        "{allOf: [{enum: [abc]}, {maxLength: 2}]}",
        "{type: array, minItems: 1, items: {not: {}}}",
        "{allOf: [{type: object, properties: {a: {}}, additionalProperties: false}, {fields: {b: {}}}]}",
        "{oneOf: [{type: string}, {fields: {a: {allOf: [{type: string}, {type: integer}]}}}]}",
        "{$ref: '#'}",
    ] {
        let found = codes(&text(&format!("{{fields: {{x: {field}}}}}")));
        assert!(found.contains(&"unsatisfiable"), "{field}: {found:?}");
    }
    clean(&text("{fields: {x: {not: {}, optional: true}}}"));
}

#[test]
fn a_model_reads_the_description_of_every_part() {
    for parts in [
        "{description: First., type: string}, {description: Second., maxLength: 5}",
        "{description: First., fields: {a: {type: string}}}, {description: Second., fields: {b: {type: string}}}",
        "{fields: {a: {description: First., type: string}}}, {fields: {a: {description: Second., type: string}}}",
    ] {
        let contract = clean(&text(&format!("{{fields: {{x: {{allOf: [{parts}]}}}}}}")));
        for provider in &contract.providers {
            let declared = format!("{:?}", declaration(&contract.tools[0], *provider).unwrap());
            assert!(
                declared.contains("First.") && declared.contains("Second."),
                "{declared}"
            );
        }
    }
}

#[test]
fn extends_takes_in_fields_and_refuses_what_it_would_lose() {
    let contract = clean(&text(&format!("{{fields: {QUERY}, extends: [Paging]}}")));
    assert_eq!(
        read(&contract, r#"{"query":"a"}"#).unwrap(),
        r#"{"query":"a","limit":10}"#
    );
    for (parameters, code) in [
        ("{extends: [Pagin]}", "unknown-type"),
        ("{extends: [Either]}", "invalid-schema"),
        ("{extends: [Anything]}", "invalid-schema"),
        (
            "{extends: [Paging], fields: {limit: {type: string}}}",
            "duplicate-key",
        ),
    ] {
        assert_eq!(codes(&text(parameters)), [code], "{parameters}");
    }
}
