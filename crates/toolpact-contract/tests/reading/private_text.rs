//! `$comment` and `x-*` keys reach no model.

use toolpact_contract::providers::declaration;
use toolpact_manifest::Provider;

use crate::{clean, codes};

#[test]
fn no_declaration_and_no_refusal_has_a_private_key() {
    let private = "$comment: SECRET, x-note: SECRET, x-enum-descriptions: {a: SECRET}";
    for strict in [false, true] {
        let contract = clean(&format!(
            "lints: {{missing-description: allow, property-name: allow}}
providers: [openai, openai-responses, anthropic, gemini, bedrock, ollama, mcp, adaline]
types:
  Letter: {{enum: [a, b], {private}}}
tools:
  - name: write
    description: Puts letters on paper.
    strict: {strict}
    parameters:
      {{{private}, fields: {{
        letter: {{type: Letter, {private}}},
        x-kept: {{type: string, not: {{const: a, {private}}}, xml: {{name: n, x-note: SECRET}}}},
        text: {{type: string, contentSchema: {{type: object, {private}}}}},
        list: {{type: array, items: {{type: string, {private}}}, contains: {{const: a, {private}}}}}
      }}}}
    returns: {{fields: {{letter: {{type: Letter}}}}, {private}}}"
        ));
        let tool = &contract.tools[0];
        for provider in Provider::ALL {
            let declared = declaration(tool, *provider).unwrap().to_string();
            assert!(
                !declared.contains("SECRET") && declared.contains("x-kept"),
                "{declared}"
            );
        }
        for call in [r#"{"x-kept": "a", "list": ["b"]}"#, "{}"] {
            let refusal = tool
                .arguments
                .compiled
                .read(call, strict)
                .unwrap_err()
                .to_string();
            assert!(
                !refusal.contains("SECRET") && refusal.contains("const"),
                "{refusal}"
            );
        }
    }
}

fn with_args(args: &str) -> String {
    format!(
        "lints: {{missing-description: allow}}\ntools: [{{name: a, description: Runs a query., args: {args}}}]"
    )
}

#[test]
fn a_header_goes_to_mcp_alone() {
    let contract = clean(&with_args("{region: {type: string, x-mcp-header: Region}}"));
    for provider in Provider::ALL {
        let declared = declaration(&contract.tools[0], *provider)
            .unwrap()
            .to_string();
        assert_eq!(
            declared.contains(r#""x-mcp-header":"Region""#),
            *provider == Provider::Mcp
        );
    }
}

#[test]
fn a_header_that_a_client_would_drop_the_tool_for_is_refused() {
    for args in [
        "{a: {type: string, x-mcp-header: 'Two words'}}",
        "{a: {type: string, x-mcp-header: ''}}",
        "{a: {type: number, x-mcp-header: A}}",
        "{a: {type: string, x-mcp-header: A}, b: {type: string, x-mcp-header: a}}",
        "{a: {type: array, items: {type: string, x-mcp-header: A}}}",
    ] {
        assert_eq!(codes(&with_args(args)), ["invalid-mcp-header"], "{args}");
    }
}

#[test]
fn a_reference_into_a_private_key_is_refused() {
    let args = "{a: {x-defs: {B: {type: string}}, $ref: '#/properties/a/x-defs/B'}}";
    assert_eq!(codes(&with_args(args)), ["invalid-schema"]);
}

#[test]
fn a_comment_among_the_provider_options_is_not_sent() {
    let options =
        "{anthropic: {$comment: SECRET, cache_control: {type: ephemeral, $comment: SECRET}}}";
    let contract = clean(&format!(
        "tools: [{{name: a, description: Does it., provider_options: {options}}}]"
    ));
    let sent = declaration(&contract.tools[0], Provider::Anthropic)
        .unwrap()
        .to_string();
    assert!(
        sent.contains("ephemeral") && !sent.contains("SECRET"),
        "{sent}"
    );
}
