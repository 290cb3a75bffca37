//! A union at the root is sent as one object, and read as the union.

use serde_json::json;
use toolpact_manifest::Provider::*;

use crate::support::{REWRITING, refused, tool};

const PAYMENT: &str = "oneOf: [\
    {description: By card., required: [kind, number], properties: {kind: {const: card}, number: {type: string}, amount: {type: integer, default: 1}}}, \
    {required: [kind, iban], properties: {kind: {const: bank}, iban: {type: string}, amount: {type: integer, default: 2}}}]";

#[test]
fn one_of_two_keys_is_stated_and_enforced() {
    let members = "properties: {id: {type: string}, url: {type: string}}, oneOf: [{required: [id]}, {required: [url]}]";
    let loose = tool(false, members);
    for &provider in REWRITING {
        let declared = loose.declaration(provider).unwrap().to_string();
        assert!(
            declared.contains("give exactly one of: id, url"),
            "{declared}"
        );
        assert_eq!(loose.dispatch(provider, json!({})), refused(""));
    }
    let strict = tool(true, members);
    assert_eq!(
        strict.dispatch(OpenAi, json!({"id": null, "url": "u"})),
        json!({"url": "u"})
    );
    assert_eq!(
        strict.dispatch(OpenAi, json!({"id": "i", "url": "u"})),
        refused("")
    );
}

#[test]
fn variants_are_merged_and_summed_up() {
    let expected = json!({
        "type": "object",
        "description": "give the fields of exactly one of these: \
            {kind: \"card\", number, amount (optional)} (By card.) or {kind: \"bank\", iban, amount (optional)}",
        "properties": {
            "kind": {"type": "string", "enum": ["card", "bank"]},
            "number": {"type": "string"},
            "amount": {"anyOf": [
                {"type": "integer", "description": "default: 1"},
                {"type": "integer", "description": "default: 2"},
            ]},
            "iban": {"type": "string"},
        },
        "required": ["kind"],
        "additionalProperties": false,
    });
    assert_eq!(tool(true, PAYMENT).schema(Anthropic), expected);
}

#[test]
fn null_leaves_out_another_variants_key_and_a_value_does_not() {
    let tool = tool(true, PAYMENT);
    let call = |number| json!({"kind": "bank", "number": number, "iban": "DE", "amount": null});
    assert_eq!(
        tool.dispatch(OpenAi, call(None)),
        json!({"kind": "bank", "iban": "DE", "amount": 2})
    );
    assert_eq!(tool.dispatch(OpenAi, call(Some("4"))), refused("/number"));
    assert_eq!(
        tool.read(&json!({"kind": "bank", "iban": "DE", "other": null})),
        refused("/other")
    );
}

#[test]
fn variants_without_a_tag_are_told_apart_by_their_keys() {
    let tool = tool(
        true,
        "anyOf: [{required: [id], properties: {id: {type: integer}}}, \
         {required: [owner], properties: {owner: {type: [string, 'null']}}}]",
    );
    assert_eq!(
        tool.dispatch(OpenAi, json!({"id": 1, "owner": null})),
        json!({"id": 1})
    );
    assert_eq!(
        tool.dispatch(OpenAi, json!({"id": null, "owner": null})),
        json!({"owner": null})
    );
}

#[test]
fn null_under_an_open_key_is_a_value() {
    let tool = tool(
        true,
        "oneOf: [{required: [id], properties: {id: {type: integer}}, additionalProperties: true}, \
         {required: [url], properties: {url: {type: string}}}]",
    );
    let call = json!({"id": 1, "url": null});
    assert_eq!(tool.codes(OpenAi), ["strict-closes-object"]);
    assert_eq!(tool.dispatch(OpenAi, call.clone()), call);
}

#[test]
fn an_open_variant_whose_rules_would_refuse_that_null_is_an_error() {
    for rule in [
        "patternProperties: {'^u': {type: integer}}",
        "maxProperties: 1",
        "propertyNames: {maxLength: 2}",
    ] {
        let tool = tool(
            true,
            &format!(
                "oneOf: [{{required: [id], properties: {{id: {{type: integer}}}}, additionalProperties: true, {rule}}}, \
                 {{required: [url], properties: {{url: {{type: string}}}}}}]"
            ),
        );
        assert!(tool.codes(OpenAi).contains(&"strict-absent"), "{rule}");
        assert_eq!(tool.dispatch(Anthropic, json!({"id": 1})), json!({"id": 1}));
    }
}

#[test]
fn all_of_and_a_reference_become_one_object() {
    let tool = tool(
        false,
        "allOf: [{$ref: '#/$defs/A'}, {properties: {b: {type: integer}}}], \
         $defs: {A: {required: [a], properties: {a: {type: string}}}}",
    );
    for &provider in REWRITING {
        assert_eq!(
            tool.properties(provider),
            json!({"a": {"type": "string"}, "b": {"type": "integer"}})
        );
        assert_eq!(tool.schema(provider)["required"], json!(["a"]));
    }
}
