//! Whole declarations, as text, so that key order counts.

use serde_json::json;
use toolpact_contract::providers::declaration;
use toolpact_manifest::{Provider, renamed};
use toolpact_schema::Json;

use crate::support::{OneTool, contract, tool};

const TOOLS: &str = include_str!("tools.yaml");

fn with_keys(keys: &str) -> OneTool {
    OneTool(contract(&format!(
        "lints: {{missing-description: allow}}\ntools: [{{name: t, description: T., {keys}}}]"
    )))
}

#[test]
fn each_provider_gets_the_reviewed_declarations() {
    let contract = contract(TOOLS);
    for &provider in Provider::ALL {
        let declared = (contract.tools.iter()).map(|tool| declaration(tool, provider).unwrap());
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(provider.as_str(), format!("{:#}", Json::array(declared)));
        });
    }
}

#[test]
fn the_default_providers_are_openai_anthropic_and_mcp() {
    assert_eq!(
        contract("tools: []").providers,
        [Provider::OpenAi, Provider::Anthropic, Provider::Mcp]
    );
}

#[test]
fn renaming_changes_the_name_alone() {
    let mut contract = contract(TOOLS);
    for &provider in Provider::ALL {
        contract.tools[0].name = "before".into();
        let before = declaration(&contract.tools[0], provider).unwrap();
        contract.tools[0].name = "after".into();
        let after = declaration(&contract.tools[0], provider).unwrap();
        assert_eq!(
            renamed(provider, before, "after").to_string(),
            after.to_string()
        );
    }
}

#[test]
fn mcp_gets_a_union_at_the_root_as_one_object() {
    let OneTool(contract) = tool(
        false,
        r#""oneOf":[{"required":["b"]},{"required":["a"]}],"properties":{"b":{"type":"integer"},"a":{"type":"string"}}"#,
    );
    let declared = |provider, key| {
        declaration(&contract.tools[0], provider)
            .unwrap()
            .get(key)
            .cloned()
            .unwrap()
    };
    assert_eq!(
        declared(Provider::Mcp, "inputSchema"),
        declared(Provider::Anthropic, "input_schema")
    );
    assert_eq!(declared(Provider::Mcp, "inputSchema").get("oneOf"), None);
}

#[test]
fn the_responses_api_gets_only_a_strict_output_schema_and_only_for_programs() {
    let for_programs = "provider_options: {openai-responses: {allowed_callers: [programmatic]}}";
    for (keys, is_sent) in [
        (
            format!("returns: {{fields: {{n: {{type: integer}}}}}}, {for_programs}"),
            true,
        ),
        (
            format!(
                "returns: {{fields: {{n: {{type: integer, optional: true}}}}}}, {for_programs}"
            ),
            false,
        ),
        (
            format!("returns: {{type: array, items: {{type: string}}}}, {for_programs}"),
            false,
        ),
        ("returns: {fields: {n: {type: integer}}}".to_owned(), false),
    ] {
        let declared = with_keys(&keys)
            .declaration(Provider::OpenAiResponses)
            .unwrap();
        assert_eq!(declared.get("output_schema").is_some(), is_sent, "{keys}");
    }
}

#[test]
fn mcp_and_adaline_get_parameters_as_written_even_when_strict() {
    let written = r#""properties":{"b":{"minimum":1,"type":"integer","nullable":true},"a":{"type":"string"}}"#;
    let OneTool(contract) = tool(true, written);
    for (provider, key) in [
        (Provider::Mcp, "inputSchema"),
        (Provider::Adaline, "parameters"),
    ] {
        let declared = declaration(&contract.tools[0], provider).unwrap();
        assert_eq!(
            declared.get(key).unwrap().to_string(),
            format!(r#"{{"type":"object",{written}}}"#)
        );
    }
}

#[test]
fn a_result_that_is_no_object_has_no_schema_in_mcp() {
    let tool = with_keys("returns: {type: array, items: {type: string}}");
    let list = json!({"type": "array", "items": {"type": "string"}});
    let declared = |provider| tool.declaration(provider).unwrap();
    assert_eq!(declared(Provider::Mcp).get("outputSchema"), None);
    assert_eq!(declared(Provider::Gemini)["responseJsonSchema"], list);
}

#[test]
fn anthropic_gets_only_examples_that_fit_its_schema() {
    let tool = with_keys(
        "args: {size: {enum: [small, large]}, note: {type: string, optional: true}}, \
         examples: [{arguments: {size: small}}, {arguments: {size: large, note: null}}]",
    );
    assert_eq!(
        tool.declaration(Provider::Anthropic).unwrap()["input_examples"],
        json!([{"size": "small"}, {"size": "large"}])
    );
}

#[test]
fn ollama_reads_in_descriptions_what_its_server_drops() {
    let tool = tool(
        false,
        "description: One page., minProperties: 1, properties: {\
           n: {type: integer, maximum: 9, default: 1}, \
           env: {type: object, additionalProperties: {type: string}}}",
    );
    let function = tool.declaration(Provider::Ollama).unwrap()["function"].take();
    let properties = &function["parameters"]["properties"];
    assert_eq!(
        function["description"],
        "T.\nArguments: One page. (at least 1 key)"
    );
    assert_eq!(properties["n"]["description"], "at most 9; default: 1");
    assert_eq!(
        properties["env"]["description"],
        r#"any key may hold {"type":"string"}"#
    );
}

#[test]
fn a_root_that_allows_null_is_sent_as_an_object_alone() {
    let tool = tool(false, "nullable: true, properties: {}");
    for &provider in Provider::ALL {
        assert_eq!(tool.schema(provider)["type"], "object");
    }
    assert!(OneTool::new(false, &json!({"type": ["object", "null"]})).is_none());
}
