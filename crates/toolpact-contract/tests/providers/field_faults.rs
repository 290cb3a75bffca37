//! Schemas that have failed at providers, each with what is sent instead and what is still enforced.

use serde_json::json;
use toolpact_manifest::Provider::{self, *};

use crate::support::{REWRITING, contract, refused, tool};

const STRICT: [Provider; 4] = [OpenAi, OpenAiResponses, Anthropic, Bedrock];

#[test]
fn gemini_gets_only_keywords_that_it_knows() {
    let tool = tool(
        false,
        "$schema: 'https://json-schema.org/draft/2020-12/schema', \
         properties: {kind: {const: box}, size: {type: [integer, 'null'], exclusiveMinimum: 0}}",
    );
    let expected = json!({
        "kind": {"type": "string", "enum": ["box"]},
        "size": {"description": "more than 0", "anyOf": [{"type": "integer"}, {"type": "null"}]},
    });
    assert_eq!(tool.properties(Gemini), expected);
    assert_eq!(tool.dispatch(Gemini, json!({"size": 0})), refused("/size"));
}

#[test]
fn gemini_gets_only_words_in_an_enum() {
    let tool = tool(
        false,
        "properties: {days: {type: integer, enum: [7, 30]}, tag: {enum: ['', red]}}",
    );
    let expected = json!({
        "days": {"type": "integer", "description": "one of 7, 30"},
        "tag": {"type": "string", "description": r#"one of "", "red""#},
    });
    assert_eq!(tool.properties(Gemini), expected);
    assert_eq!(tool.dispatch(Gemini, json!({"days": 8})), refused("/days"));
    let call = json!({"days": 7, "tag": ""});
    assert_eq!(tool.dispatch(Gemini, call.clone()), call);
}

#[test]
fn a_cycle_is_a_reference_or_an_error_and_never_a_bare_object() {
    let chain = "properties: {root: {$ref: '#/$defs/Node'}}, \
                 $defs: {Node: {type: object, properties: {next: {$ref: '#/$defs/Node'}}}}";
    let tool = tool(true, chain);
    let node = json!({"$ref": "#/$defs/Node"});
    assert_eq!(
        tool.schema(Gemini)["$defs"]["Node"]["properties"]["next"],
        node
    );
    assert_eq!(
        tool.dispatch(OpenAi, json!({"root": {"next": {"next": null}}})),
        json!({"root": {"next": {}}})
    );
    for provider in [Anthropic, Bedrock, Ollama] {
        assert_eq!(tool.codes(provider), ["unsupported-recursion"]);
        assert!(tool.declaration(provider).is_err());
    }
}

#[test]
fn ollama_takes_a_cycle_through_an_array_wherever_it_is_entered() {
    let long = "Long enough to be written once. ".repeat(30);
    let tool = tool(
        false,
        &format!(
            "properties: {{a: {{$ref: '#/$defs/A'}}, b: {{$ref: '#/$defs/B'}}}}, $defs: {{\
             A: {{type: object, properties: {{bs: {{type: array, items: {{$ref: '#/$defs/B'}}}}}}}}, \
             B: {{type: object, properties: {{a: {{$ref: '#/$defs/A', description: {long}}}}}}}}}"
        ),
    );
    let call = json!({"b": {"a": {"bs": [{"a": {"bs": []}}]}}});
    assert_eq!(tool.dispatch(Ollama, call.clone()), call);
    assert_eq!(
        tool.properties(Ollama)["b"]["properties"]["a"]["type"],
        "object"
    );
}

#[test]
fn only_openais_strict_form_requires_everything() {
    let members = "required: [q], properties: {q: {type: string}, sort: {type: string, enum: [new, top]}, \
                   page: {type: object, properties: {n: {type: integer}}}}";
    let strict = tool(true, members);
    let expected = json!({
        "type": "object",
        "properties": {
            "q": {"type": "string"},
            "sort": {"type": ["string", "null"], "enum": ["new", "top", null]},
            "page": {
                "type": ["object", "null"],
                "properties": {"n": {"type": ["integer", "null"]}},
                "required": ["n"],
                "additionalProperties": false,
            },
        },
        "required": ["q", "sort", "page"],
        "additionalProperties": false,
    });
    assert_eq!(strict.schema(OpenAi), expected);
    assert_eq!(strict.schema(OpenAiResponses), expected);
    let loose = tool(false, members);
    for &provider in Provider::ALL {
        let tool = if matches!(provider, OpenAi | OpenAiResponses) {
            &loose
        } else {
            &strict
        };
        let schema = tool.schema(provider);
        assert_eq!(schema["required"], json!(["q"]));
        assert!(!schema.to_string().contains("null"), "{schema}");
    }
}

#[test]
fn null_gives_the_default_at_any_depth_unless_null_is_a_value() {
    let tool = tool(
        true,
        "required: [page, owner], properties: {\
           page: {type: object, properties: {limit: {type: integer, default: 20}}}, \
           owner: {type: [string, 'null'], default: me}}",
    );
    assert_eq!(
        tool.dispatch(OpenAi, json!({"page": {"limit": null}, "owner": null})),
        json!({"page": {"limit": 20}, "owner": null})
    );
    let properties = tool.properties(OpenAi);
    assert_eq!(
        properties["page"]["properties"]["limit"]["description"],
        "default: 20"
    );
    assert_eq!(
        properties["owner"]["description"],
        r#"default: "me", which null does not stand for"#
    );
}

#[test]
fn openai_gets_items_and_properties_where_none_are_written() {
    assert_eq!(
        tool(false, "properties: {ids: {type: array}}").properties(OpenAi),
        json!({"ids": {"type": "array", "items": {}}})
    );
    assert_eq!(
        tool(false, "").schema(OpenAi),
        json!({"type": "object", "properties": {}})
    );
    assert_eq!(tool(true, "").codes(OpenAi), ["strict-closes-object"]);
    assert_eq!(tool(true, "").dispatch(OpenAi, json!({})), json!({}));
}

#[test]
fn a_boolean_schema_is_spelt_out_or_warned_of() {
    let tool = tool(false, "properties: {payload: true}");
    for &provider in REWRITING {
        assert_eq!(tool.properties(provider), json!({"payload": {}}));
    }
    assert_eq!(tool.codes(Mcp), ["boolean-schema"]);
}

#[test]
fn look_around_moves_to_the_description_and_is_enforced() {
    let members = "required: [slug], properties: {slug: {type: string, description: A slug., pattern: '^(?!-)[a-z-]+$'}}";
    let moved = json!({"type": "string", "description": "A slug. (text matching ^(?!-)[a-z-]+$)"});
    let cases = STRICT.map(|provider| (provider, true));
    for (provider, strict) in cases.into_iter().chain([(OpenAi, false), (Gemini, false)]) {
        let tool = tool(strict, members);
        assert_eq!(tool.properties(provider)["slug"], moved);
        assert_eq!(
            tool.dispatch(provider, json!({"slug": "-a"})),
            refused("/slug")
        );
    }
}

#[test]
fn anthropics_strict_form_keeps_only_simple_patterns() {
    for (pattern, is_kept) in [
        ("^a{1,100}$", true),
        ("^a{1,101}$", false),
        (r"\bcat", false),
    ] {
        let tool = tool(
            true,
            &format!("properties: {{a: {{type: string, pattern: '{pattern}'}}}}"),
        );
        assert_eq!(
            tool.properties(Anthropic)["a"]["pattern"] == pattern,
            is_kept
        );
        assert_eq!(tool.properties(OpenAi)["a"]["pattern"], pattern);
    }
}

#[test]
fn anthropics_strict_form_has_bounds_in_words_and_spends_no_union() {
    let tool = tool(
        true,
        "properties: {n: {type: integer, minimum: 1, maximum: 9}, \
         tags: {type: array, items: {type: string}, minItems: 2, uniqueItems: true}}",
    );
    let expected = json!({
        "n": {"type": "integer", "description": "at least 1; at most 9"},
        "tags": {"type": "array", "description": "at least 2 items; no repeated items", "items": {"type": "string"}},
    });
    for provider in [Anthropic, Bedrock] {
        assert_eq!(tool.properties(provider), expected);
        assert_eq!(tool.dispatch(provider, json!({"n": 10})), refused("/n"));
    }
    assert_eq!(
        toolpact_contract::providers::strict_cost(&tool.0.tools[0]),
        (2, 0)
    );
}

#[test]
fn a_map_is_an_error_only_where_a_strict_form_would_empty_it() {
    let tool = tool(
        true,
        "properties: {env: {type: object, additionalProperties: {type: string}}}",
    );
    for &provider in Provider::ALL {
        if STRICT.contains(&provider) {
            assert_eq!(tool.codes(provider), ["strict-map"]);
        } else {
            let call = json!({"env": {"A": "b"}});
            assert_eq!(tool.dispatch(provider, call.clone()), call);
        }
    }
}

#[test]
fn null_is_written_in_each_providers_spelling_and_unions_are_flat() {
    let tool = tool(
        true,
        "required: [size, id], properties: {size: {type: string, enum: [s, m], nullable: true}, \
         id: {anyOf: [{anyOf: [{type: string}, {type: integer}]}, {type: 'null'}]}}",
    );
    let flat = json!({"anyOf": [{"type": "string"}, {"type": "integer"}, {"type": "null"}]});
    let listed = json!({"type": ["string", "null"], "enum": ["s", "m", null]});
    let apart = json!({"anyOf": [{"type": "string", "enum": ["s", "m"]}, {"type": "null"}]});
    for (provider, size) in [
        (OpenAi, &listed),
        (Ollama, &listed),
        (Anthropic, &apart),
        (Gemini, &apart),
    ] {
        assert_eq!(tool.properties(provider), json!({"size": size, "id": flat}));
    }
}

#[test]
fn openapis_nullable_becomes_json_schema_without_strict_too() {
    let tool = tool(
        false,
        "properties: {a: {type: string, nullable: true}, b: {$ref: '#/$defs/B', nullable: true}}, \
         $defs: {B: {type: integer}}",
    );
    for &provider in REWRITING {
        let call = json!({"a": null, "b": null});
        assert_eq!(tool.dispatch(provider, call.clone()), call);
    }
}

#[test]
fn properties_named_like_keywords_and_literal_defaults_survive() {
    let members = "required: [title, pattern], properties: {title: {type: string}, pattern: {type: string}, \
        type: {type: array, items: {type: string}, default: [object]}, \
        properties: {type: object, properties: {type: {type: string}, nullable: {type: boolean}, pattern: {type: string}}, \
                     default: {type: array, nullable: true, pattern: '(?!a)'}}}";
    let literal = json!({"type": "array", "nullable": true, "pattern": "(?!a)"});
    for strict in [false, true] {
        let tool = tool(strict, members);
        for &provider in Provider::ALL {
            let properties = tool.properties(provider);
            assert_eq!(properties["title"], json!({"type": "string"}));
            assert_eq!(properties["pattern"], json!({"type": "string"}));
            assert_eq!(
                properties["properties"]["properties"]
                    .as_object()
                    .unwrap()
                    .len(),
                3
            );
            if strict && matches!(provider, OpenAi | OpenAiResponses) {
                assert_eq!(properties["type"]["description"], r#"default: ["object"]"#);
                assert_eq!(
                    properties["properties"]["description"],
                    r#"default: {"type":"array","nullable":true,"pattern":"(?!a)"}"#
                );
            } else {
                assert_eq!(properties["type"]["default"], json!(["object"]));
                assert_eq!(properties["properties"]["default"], literal);
            }
        }
    }
}

#[test]
fn a_reference_keeps_its_description_and_one_of_is_enforced() {
    let tool = tool(
        true,
        "required: [to, n], properties: {to: {$ref: '#/$defs/Id', description: Target}, \
         n: {oneOf: [{type: integer}, {type: number, maximum: 5}]}}, \
         $defs: {Id: {oneOf: [{type: string}, {type: integer}]}}",
    );
    for provider in STRICT {
        let properties = tool.properties(provider);
        assert_eq!(
            properties["to"],
            json!({"description": "Target", "anyOf": [{"type": "string"}, {"type": "integer"}]})
        );
        assert_eq!(
            properties["n"]["description"],
            "match exactly one alternative"
        );
        assert_eq!(
            tool.dispatch(provider, json!({"to": 1, "n": 3})),
            refused("/n")
        );
    }
}

#[test]
fn a_format_that_is_not_taken_moves_to_the_description() {
    let tool = tool(
        true,
        "required: [link, n], properties: {link: {type: string, format: uri}, n: {type: integer, format: uint32}}",
    );
    assert_eq!(tool.properties(Anthropic)["link"]["format"], "uri");
    for provider in [OpenAi, Gemini] {
        let properties = tool.properties(provider);
        assert!(
            properties["link"]["description"]
                .as_str()
                .unwrap()
                .starts_with("uri format")
        );
        assert_eq!(
            properties["n"],
            json!({"type": "integer", "description": "uint32 format"})
        );
        assert_eq!(
            tool.dispatch(provider, json!({"link": "no link", "n": 1})),
            refused("/link")
        );
    }
}

#[test]
fn names_that_a_provider_refuses_are_reported_for_that_provider() {
    let contract = contract(
        "{portable: false, providers: [], tools: [{name: files.list, description: T., \
         args: {'ids[]': {type: string, description: Ids.}}}]}",
    );
    for &provider in Provider::ALL {
        let found = toolpact_contract::check_for_provider(&contract, provider);
        let expected: &[&str] = match provider {
            OpenAi | OpenAiResponses | Adaline => &["invalid-name"],
            Anthropic | Bedrock => &["invalid-name", "property-name"],
            Gemini => &["property-name"],
            _ => &[],
        };
        assert_eq!(Vec::from_iter(found.iter().map(|one| one.code)), expected);
        let name = format!("`{provider}`");
        assert!(found.iter().all(|one| one.message.starts_with(&name)));
    }
}

#[test]
fn a_description_reaches_every_provider_unchanged() {
    let tool = tool(
        true,
        r#"required: [q], properties: {q: {type: string, description: "Example:\n```\nstatus:open\n```\n"}}"#,
    );
    for &provider in Provider::ALL {
        assert_eq!(
            tool.properties(provider)["q"]["description"],
            "Example:\n```\nstatus:open\n```\n"
        );
    }
}

#[test]
fn a_unicode_escape_reaches_openai_in_words() {
    let members = r"properties: {a: {type: string, pattern: '^\p{L}+$'}, b: {type: string, pattern: '^\\p$'}}";
    for strict in [false, true] {
        let tool = tool(strict, &format!("{members}, required: [a, b]"));
        for provider in [Provider::OpenAi, Provider::OpenAiResponses] {
            let properties = tool.properties(provider);
            assert_eq!(
                properties["a"],
                json!({"type": "string", "description": r"text matching ^\p{L}+$"})
            );
            assert_eq!(properties["b"]["pattern"], r"^\\p$");
        }
        assert_eq!(tool.read(&json!({"a": "1", "b": r"\p"})), refused("/a"));
    }
    let keyed =
        tool(false, r"patternProperties: {'^\p{Lu}': {type: string}}").schema(Provider::OpenAi);
    assert_eq!(keyed.get("patternProperties"), None);
    assert!(
        keyed["description"]
            .as_str()
            .unwrap()
            .contains(r"keys matching ^\p{Lu}")
    );
}
