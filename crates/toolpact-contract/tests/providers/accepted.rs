//! The providers' documented rules, stated a second time as a check on every schema in these tests.

use serde_json::Value;
use toolpact_manifest::Provider::{self, *};

const STRUCTURE: &str =
    "type description enum anyOf properties required additionalProperties items $ref $defs";
const OPENAI_STRICT: &str =
    "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems pattern format";
const ANTHROPIC_STRICT: &str = "default minItems pattern format";
const GEMINI: &str = "default minimum maximum minItems maxItems format";

/// The rules that `root` breaks.
pub fn faults(provider: Provider, strict: bool, root: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    if matches!(provider, Mcp | Adaline) {
        return faults;
    }
    let combines = ["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"];
    if root["type"] != "object" || combines.iter().any(|key| root.get(key).is_some()) {
        faults.push("the root is not one plain object".to_owned());
    }
    let mut waiting = vec![(root, false)];
    while let Some((schema, in_items)) = waiting.pop() {
        let broken = broken(provider, strict, schema, in_items);
        faults.extend(broken.into_iter().map(|rule| format!("{rule}: {schema}")));
        let values = |key| {
            schema[key]
                .as_object()
                .into_iter()
                .flat_map(|map| map.values())
        };
        let beside = values("properties")
            .chain(
                schema["anyOf"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter(|one| one.is_object()),
            )
            .chain(
                schema
                    .get("additionalProperties")
                    .filter(|extra| extra.is_object()),
            );
        waiting.extend(beside.map(|inner| (inner, in_items)));
        waiting.extend(
            values("$defs")
                .filter(|one| one.is_object())
                .chain(schema.get("items"))
                .map(|inner| (inner, true)),
        );
    }
    faults
}

fn broken(provider: Provider, strict: bool, schema: &Value, in_items: bool) -> Vec<&'static str> {
    let Some(keywords) = schema.as_object() else {
        return vec!["a boolean schema"];
    };
    let has = |key: &str| keywords.contains_key(key);
    let is = |name: &str| schema["type"] == name || list(&schema["type"]).contains(&name.into());
    let beyond = |allowed: &str| {
        let is_known = |key: &String| {
            STRUCTURE
                .split(' ')
                .chain(allowed.split(' '))
                .any(|known| known == key)
        };
        !keywords.keys().all(is_known)
    };
    let looks_around = schema["pattern"]
        .as_str()
        .is_some_and(|text| text.contains("(?!"));
    let is_openai = matches!(provider, OpenAi | OpenAiResponses);
    let is_claude = matches!(provider, Anthropic | Bedrock);
    let mut rules = Vec::new();
    if is_openai {
        rules.push(("look-around", looks_around));
        rules.push(("no items", is("array") && !has("items")));
    }
    if strict && (is_openai || is_claude) {
        rules.push((
            "open",
            is("object") && schema["additionalProperties"] != false,
        ));
        rules.push(("untyped", !has("type") && !has("anyOf") && !has("$ref")));
    }
    if strict && is_openai {
        let count = schema["properties"].as_object().map_or(0, |map| map.len());
        rules.push(("keyword", beyond(OPENAI_STRICT)));
        rules.push(("optional", count != list(&schema["required"]).len()));
        rules.push(("uri", schema["format"] == "uri"));
        rules.push(("beside $ref", has("$ref") && keywords.len() > 1));
    }
    if strict && is_claude {
        rules.push(("keyword", beyond(ANTHROPIC_STRICT)));
        rules.push(("look-around", looks_around));
        rules.push(("minItems", schema["minItems"].as_u64() > Some(1)));
        rules.push((
            "beside anyOf",
            has("anyOf") && (has("type") || has("properties")),
        ));
        rules.push((
            "enum beside types",
            has("enum") && schema["type"].is_array(),
        ));
    }
    if provider == Gemini {
        let is_word = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty());
        rules.push(("keyword", beyond(GEMINI)));
        rules.push(("list of types", schema["type"].is_array()));
        rules.push(("enum", !list(&schema["enum"]).iter().all(is_word)));
        rules.push(("untyped enum", has("enum") && !has("type")));
        rules.push(("beside $ref", has("$ref") && keywords.len() > 1));
    }
    if provider == Ollama {
        rules.push(("$ref is dropped", has("$ref") && !in_items));
    }
    let broken = rules.into_iter().filter(|(_, is_broken)| *is_broken);
    broken.map(|(rule, _)| rule).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn an_unmended_schema_breaks_the_rules_of_each_rewriting_provider() {
    let schema =
        serde_json::json!({"type": "object", "properties": {"a": {"$ref": "#", "const": 1}}});
    for provider in crate::support::REWRITING {
        assert!(!faults(*provider, true, &schema).is_empty(), "{provider}");
    }
}
