//! Each size is taken at its limit, and refused one past it.

use serde_json::{Map, Value, json};
use toolpact_contract::check_for_provider;
use toolpact_manifest::Provider::*;

use crate::support::{OneTool, contract};

fn strict(properties: Value) -> OneTool {
    OneTool::new(true, &json!({"type": "object", "properties": properties})).unwrap()
}

fn fields(count: usize, schema: &Value) -> Value {
    Map::from_iter((0..count).map(|at| (format!("k{at}"), schema.clone()))).into()
}

fn words(count: usize, length: usize) -> Value {
    json!({"a": {"enum": Value::from_iter((0..count).map(|at| "x".repeat(length - 3) + &format!("{at:03}")))}})
}

#[test]
fn openais_strict_sizes() {
    let flag = json!({"type": "boolean"});
    let cases = [
        (fields(5_000, &flag), fields(5_001, &flag)),
        // Null, for "left out", is one of the values.
        (words(999, 3), words(1_000, 3)),
        (words(300, 50), words(300, 51)),
        (words(1, 119_999), words(1, 120_000)),
    ];
    for (fits, too_large) in cases {
        assert_eq!(strict(fits).codes(OpenAi), [""; 0]);
        assert_eq!(strict(too_large).codes(OpenAi), ["provider-limit"]);
    }
}

#[test]
fn anthropics_budgets() {
    for (schema, most) in [
        (json!({"type": "string"}), 24),
        (json!({"type": ["string", "null"]}), 16),
    ] {
        for provider in [Anthropic, Bedrock] {
            assert_eq!(strict(fields(most / 2, &schema)).codes(provider), [""; 0]);
            assert_eq!(
                strict(fields(most, &schema)).codes(provider),
                ["strict-complexity"]
            );
            assert_eq!(
                strict(fields(most + 1, &schema)).codes(provider),
                ["strict-budget"]
            );
        }
    }
}

#[test]
fn anthropic_counts_only_the_strict_tools() {
    for (strict_tools, warnings) in [(20, 0), (21, 1)] {
        let tools = (0..25).map(
            |at| json!({"name": format!("t{at}"), "description": "T.", "strict": at < strict_tools}),
        );
        let contract = contract(&json!({"tools": Value::from_iter(tools)}).to_string());
        assert_eq!(check_for_provider(&contract, Anthropic).len(), warnings);
        assert!(check_for_provider(&contract, OpenAi).is_empty());
    }
}

#[test]
fn only_adaline_and_mcp_limit_a_description_that_is_not_portable() {
    let text = format!(
        "portable: false\ntools: [{{name: t, description: {}}}]",
        "a".repeat(4_097)
    );
    let contract = contract(&text);
    for &provider in toolpact_manifest::Provider::ALL {
        assert_eq!(
            check_for_provider(&contract, provider).len(),
            usize::from(matches!(provider, Adaline | Mcp))
        );
    }
}

#[test]
fn references_that_double_at_each_level_stay_small_or_are_refused() {
    let level = |at: usize| {
        let below = json!({"$ref": format!("#/$defs/d{}", at + 1)});
        (
            format!("d{at}"),
            json!({"type": "object", "properties": {"a": below, "b": below}}),
        )
    };
    let mut definitions = Map::from_iter((0..30).map(level));
    definitions.insert("d30".into(), json!({"type": "string"}));
    let parameters = json!({"type": "object", "properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": definitions});
    let tool = OneTool::new(true, &parameters).unwrap();
    for provider in [OpenAi, Anthropic, Gemini] {
        assert!(tool.schema(provider).to_string().len() < 50_000);
    }
    assert_eq!(tool.codes(Ollama), ["provider-limit"]);
}
