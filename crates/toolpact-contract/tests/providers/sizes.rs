//! A rewritten schema says nothing that goes without saying, since each request pays for it.

use serde_json::json;
use toolpact_manifest::Provider::*;

use crate::support::{REWRITING, refused, tool};

#[test]
fn without_strict_other_keys_are_spoken_of_only_where_the_contract_does() {
    let tool = tool(
        false,
        "properties: {free: {type: object}, listed: {type: object, properties: {b: {type: string}}}, \
         closed: {$ref: '#/$defs/Closed'}}, \
         $defs: {Closed: {type: object, properties: {}, additionalProperties: false}}",
    );
    for &provider in REWRITING {
        let schema = tool.schema(provider);
        let properties = &schema["properties"];
        assert_eq!(properties["free"], json!({"type": "object"}));
        let mentions = schema.to_string().matches("additionalProperties").count();
        assert_eq!(mentions, 1, "{schema}");
        let call = json!({"listed": {"a": 1}});
        assert_eq!(tool.dispatch(provider, call), refused("/listed/a"));
    }
}

#[test]
fn ollama_is_told_once_of_a_constraint_under_items() {
    let tool = tool(
        false,
        "properties: {a: {type: array, items: {type: integer, maximum: 9}}}",
    );
    assert_eq!(
        tool.properties(Ollama)["a"]["items"],
        json!({"type": "integer", "maximum": 9})
    );
}

#[test]
fn the_width_of_a_number_is_left_unsaid() {
    let tool = tool(
        false,
        "properties: {a: {type: integer, format: uint, minimum: 0}, b: {type: number, format: double}}",
    );
    assert_eq!(
        tool.properties(Gemini),
        json!({"a": {"type": "integer", "minimum": 0}, "b": {"type": "number"}})
    );
}

#[test]
fn a_cycle_outside_the_definitions_is_named_after_its_field() {
    let tool = tool(
        false,
        "properties: {tree: {type: array, items: {type: object, properties: {\
         below: {type: array, items: {$ref: '#/properties/tree/items'}}}}}}",
    );
    assert_eq!(
        tool.properties(Gemini)["tree"]["items"],
        json!({"$ref": "#/$defs/tree"})
    );
}
