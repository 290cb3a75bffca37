//! The loop on genai, which has types of its own for calls and results.

use std::process::ExitCode;

use genai::{
    Client, ModelIden, ModelSpec, ServiceTarget,
    adapter::AdapterKind,
    chat::{ChatOptions, ChatRequest, ToolResponse},
    resolver::{AuthData, Endpoint},
};
use integrations::{Error, INSTRUCTIONS, MAX_TURNS, Options, terminal};
use order_support::Customer;
use serde_json::json;
use toolpact::{Conversation, Provider, ToolCall};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    terminal::finish(run(Options::read()).await)
}

async fn run(options: Options) -> Result<String, Error> {
    let client = Client::new()?;
    let model = ModelSpec::Target(ServiceTarget {
        model: ModelIden::new(AdapterKind::OpenAI, options.model),
        endpoint: Endpoint::from_owned(format!("{}/", options.url)),
        auth: AuthData::Key(options.key.unwrap_or_default()),
    });

    let registry = order_support::registry()?;
    let conversation = registry.conversation(Customer { id: 1 });
    let tools = registry.declarations(Provider::OpenAi)?;
    let extra = ChatOptions::default().with_extra_body(json!({"tools": tools}));
    let mut request = ChatRequest::from_user(options.prompt).with_system(INSTRUCTIONS);

    for _ in 0..MAX_TURNS {
        let response = client
            .exec_chat(model.clone(), request.clone(), Some(&extra))
            .await?;
        let mut results = Vec::new();
        for call in response.tool_calls() {
            results.push(dispatch(&conversation, call).await?);
        }
        if results.is_empty() {
            return Ok(response.texts().concat());
        }
        request
            .messages
            .extend(response.into_assistant_message_for_tool_use());
        request.messages.push(results.into());
    }
    Err(format!("no answer after {MAX_TURNS} turns").into())
}

async fn dispatch(
    conversation: &Conversation<Customer>,
    call: &genai::chat::ToolCall,
) -> Result<ToolResponse, Error> {
    let sent = ToolCall::new(&call.call_id, &call.fn_name, call.fn_arguments.to_string());
    let mut outcome = conversation.call(sent).await;
    while let Some(pending) = outcome.pending() {
        outcome = terminal::settle(conversation, pending).await?;
    }
    let result = outcome.result().ok_or("the call has no result")?;
    terminal::log(result);

    // A `ToolResponse` has no error flag, so the text must say it.
    let mark = if result.is_error() { "Error: " } else { "" };
    let text = format!("{mark}{}", result.output());
    Ok(ToolResponse::from_tool_call(call, text))
}
