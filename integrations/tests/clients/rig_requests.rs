//! What a rig agent makes of the declarations and the results.

use std::{future::pending, io};

use rig_agent::AgentBuilder;
use rig_core::{
    providers::{anthropic::AnthropicConfig, openai::OpenAIConfig},
    tool::DynamicTool,
};
use serde_json::{Value, json};
use toolpact::{Output, Provider, Registry, Tool};
use toolpact_rig::Tools;

use crate::{
    awkward, declared, each,
    mock::{Mock, Request, calls, results, says},
};

const SCHEMAS: [(Provider, &str); 3] = [
    (Provider::OpenAi, "/function/parameters"),
    (Provider::OpenAiResponses, "/parameters"),
    (Provider::Anthropic, "/input_schema"),
];

fn tools(provider: Provider) -> Vec<DynamicTool> {
    let tools = Tools::new(awkward().conversation(())).on_external(|_| pending());
    tools.build(provider).unwrap()
}

async fn sent(tools: Vec<DynamicTool>, provider: Provider, is_strict: bool) -> Value {
    let mock = Mock::new([]);
    let openai = OpenAIConfig::new("test-key")
        .with_base_url(&mock.url)
        .client();
    let anthropic = AnthropicConfig::new("test-key")
        .with_base_url(&mock.url)
        .client();
    // The three models' types share no trait for this.
    macro_rules! agent {
        ($model:expr) => {{
            let mut model = $model;
            if is_strict {
                model.wire = model.wire.with_strict_tools();
            }
            AgentBuilder::new(model)
        }};
    }
    let agent = match provider {
        Provider::OpenAi => agent!(openai.chat("m")),
        Provider::OpenAiResponses => agent!(openai.responses("m")),
        _ => agent!(anthropic.completion("m")),
    };
    let agent = agent.max_tokens(100).dynamic_tools(tools).build();
    agent.prompt("Help.").await.unwrap_err();
    mock.tools()
}

#[tokio::test]
async fn by_default_schemas_arrive_exactly_and_none_is_strict() {
    for (provider, schema) in SCHEMAS {
        let sent = sent(tools(provider), provider, false).await;
        assert_eq!(
            each(&sent, schema),
            each(&declared(&awkward(), provider), schema)
        );
        assert!(!sent.to_string().contains(r#""strict":true"#));
        assert!(!sent.to_string().contains("input_examples"));
        if provider == Provider::OpenAiResponses {
            // This API takes a missing flag for true.
            assert_eq!(each(&sent, "/strict"), ["false", "false"]);
        }
    }
}

#[tokio::test]
async fn openai_strict_mode_keeps_strict_tools_and_harms_the_others() {
    for (provider, schema) in &SCHEMAS[..2] {
        let sent = sent(tools(*provider), *provider, true).await;
        assert_eq!(sent.to_string().matches(r#""strict":true"#).count(), 2);
        let ship = each(&declared(&awkward(), *provider), schema).remove(0);
        assert!(ship.contains("$ref"));
        assert_eq!(each(&sent, schema)[0], ship);

        let track = sent[1].pointer(schema).unwrap();
        assert_eq!(track["required"], json!(["code", "carrier"]));
        assert_eq!(track["properties"]["carrier"]["type"], "string");
    }
}

#[tokio::test]
async fn openai_strict_mode_sends_an_all_strict_registry_exactly() {
    let all = order_support::registry().unwrap();
    let names = all.tools().map(|tool| tool.name());
    let strict = all
        .only(names.filter(|name| *name != "start_return"))
        .unwrap();
    let conversation = strict.conversation(order_support::Customer { id: 1 });
    let tools = Tools::new(conversation).on_external(|_| pending());
    let sent = sent(
        tools.build(Provider::OpenAi).unwrap(),
        Provider::OpenAi,
        true,
    )
    .await;
    assert_eq!(
        sent.to_string(),
        declared(&strict, Provider::OpenAi).to_string()
    );
}

#[tokio::test]
async fn anthropic_strict_mode_rewrites_even_strict_tools() {
    let sent = sent(tools(Provider::Anthropic), Provider::Anthropic, true).await;
    assert_eq!(each(&sent, "/strict"), ["true", "true"]);
    let schema = &sent[0]["input_schema"];
    assert_eq!(schema["required"], json!(["to", "from"]));
    assert_eq!(
        schema["properties"]["grams"],
        json!({"type": "integer", "description": "Its weight. (at least 1; at most 30000)\n\n{default: 500}"})
    );
    let postcode = &schema["$defs"]["Address"]["properties"]["postcode"];
    assert_eq!(postcode.get("pattern"), None);
    assert!(
        postcode["description"]
            .as_str()
            .unwrap()
            .ends_with("{pattern: ^[0-9]{5}$}")
    );
    let declared = declared(&awkward(), Provider::Anthropic);
    let to = "/0/input_schema/properties/to";
    assert_eq!(
        declared.pointer(to).unwrap()["description"],
        "Where it goes."
    );
    assert_eq!(
        sent.pointer(to).unwrap(),
        &json!({"$ref": "#/$defs/Address"})
    );
}

async fn second_request(tool: Tool<()>) -> Request {
    let mock = Mock::new([calls(&[("probe", "{}")]), says("Well.")]);
    let conversation = Registry::new().with(tool).unwrap().conversation(());
    let tools = Tools::new(conversation).build(Provider::OpenAi).unwrap();
    let client = OpenAIConfig::new("test-key")
        .with_base_url(&mock.url)
        .client();
    let agent = AgentBuilder::new(client.chat("m"))
        .dynamic_tools(tools)
        .build();
    agent.prompt("Help.").max_turns(2).await.unwrap();
    mock.requests().remove(1)
}

fn probe() -> Tool<()> {
    Tool::new("probe", "Probes.", r#"{"type": "object"}"#).unwrap()
}

#[tokio::test]
async fn internal_text_never_reaches_the_model() {
    let failing = probe().handler(|_, _| async { Err(io::Error::other("hunter2").into()) });
    let panicking = probe().handler(|_, _| async { panic!("hunter2") });
    for tool in [failing, panicking] {
        let request = second_request(tool).await;
        assert_eq!(
            results(&request),
            [("call_0", "The tool failed with an internal error.")]
        );
        assert!(!request.body.to_string().contains("hunter2"));
    }
}

#[tokio::test]
async fn an_image_reaches_the_model() {
    let drawing = probe().handler(|_, _| async { Ok(Output::media("image/png", b"abc")) });
    let body = second_request(drawing).await.body.to_string();
    assert!(body.contains("data:image/png;base64,YWJj"), "{body}");
}
