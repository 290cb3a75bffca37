//! What genai makes of the declarations.

use genai::{
    Client, ModelIden, ModelSpec, ServiceTarget,
    adapter::AdapterKind,
    chat::{ChatOptions, ChatRequest, Tool},
    resolver::{AuthData, Endpoint},
};
use serde_json::{Value, json};
use toolpact::Provider;

use crate::{awkward, declared, each, mock::Mock};

/// Each adapter, its provider, and where that keeps a tool's parts and its schema.
const ADAPTERS: [(AdapterKind, Provider, &str, &str); 3] = [
    (
        AdapterKind::OpenAI,
        Provider::OpenAi,
        "/function",
        "parameters",
    ),
    (
        AdapterKind::OpenAIResp,
        Provider::OpenAiResponses,
        "",
        "parameters",
    ),
    (
        AdapterKind::Anthropic,
        Provider::Anthropic,
        "",
        "input_schema",
    ),
];

async fn sent(adapter: AdapterKind, request: ChatRequest, options: ChatOptions) -> Value {
    let mock = Mock::new([]);
    let model = ModelSpec::Target(ServiceTarget {
        model: ModelIden::new(adapter, "m"),
        endpoint: Endpoint::from_owned(format!("{}/", mock.url)),
        auth: AuthData::Key("test-key".into()),
    });
    let client = Client::new().unwrap();
    client
        .exec_chat(model, request, Some(&options))
        .await
        .unwrap_err();
    mock.tools()
}

fn genai_tools(declared: &Value, inner: &str, schema: &str) -> Vec<Tool> {
    let tool = |declaration: &Value| {
        let parts = declaration.pointer(inner).unwrap();
        Tool::new(parts["name"].as_str().unwrap())
            .with_description(parts["description"].as_str().unwrap())
            .with_schema(parts[schema].clone())
            .with_strict(parts["strict"] == true)
    };
    declared.as_array().unwrap().iter().map(tool).collect()
}

async fn sent_as_tools(adapter: AdapterKind, tools: Vec<Tool>) -> Value {
    let request = ChatRequest::from_user("Help.").with_tools(tools);
    sent(adapter, request, ChatOptions::default()).await
}

#[tokio::test]
async fn extra_body_sends_the_declarations_exactly() {
    for (adapter, provider, ..) in ADAPTERS {
        let tools = awkward().declarations(provider).unwrap();
        let extra = ChatOptions::default().with_extra_body(json!({"tools": tools}));
        let sent = sent(adapter, ChatRequest::from_user("Help."), extra).await;
        assert_eq!(sent.to_string(), tools.as_str(), "{provider}");
    }
}

#[tokio::test]
async fn its_own_tools_keep_each_schema_and_flag() {
    let support = order_support::registry().unwrap();
    for (adapter, provider, inner, schema) in ADAPTERS {
        let mut lists = vec![declared(&awkward(), provider)];
        if provider != Provider::OpenAiResponses {
            lists.push(declared(&support, provider));
        }
        for declared in lists {
            let tools = genai_tools(&declared, inner, schema);
            let flags = Vec::from_iter(tools.iter().map(|tool| json!(tool.strict).to_string()));
            let sent = sent_as_tools(adapter, tools).await;
            let schema = format!("{inner}/{schema}");
            assert_eq!(each(&sent, &schema), each(&declared, &schema), "{provider}");
            assert_eq!(each(&sent, &format!("{inner}/strict")), flags);
            assert!(!sent.to_string().contains("input_examples"));
        }
    }
}

#[tokio::test]
async fn its_strict_flag_on_a_tool_that_is_not_strict_makes_optional_fields_mandatory() {
    let declared = declared(&awkward(), Provider::OpenAi);
    let track = genai_tools(&declared, "/function", "parameters").remove(1);
    let sent = sent_as_tools(AdapterKind::OpenAI, vec![track.with_strict(true)]).await;
    let schema = &sent[0]["function"]["parameters"];
    assert_eq!(schema["required"], json!(["code", "carrier"]));
    assert_eq!(schema["properties"]["carrier"]["type"], "string");
}
