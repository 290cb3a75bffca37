//! A case's history as a provider's messages.

use serde_json::{Value, json};
use toolpact::{__adapter::fitted_result, Provider, Registry, ToolResult, Turn};
use toolpact_contract::{Contract, Message};
use toolpact_schema::Json;

use crate::stand_in;

pub fn messages(
    contract: &Contract,
    registry: &Registry<()>,
    provider: Provider,
    history: &[Message],
) -> Vec<Json> {
    let tools = contract.tools_by_name();
    let mut messages = Vec::new();
    for (index, message) in history.iter().enumerate() {
        match message {
            Message::User(words) => messages.push(json!({"role": "user", "content": words})),
            Message::Assistant(words) => {
                messages.push(json!({"role": "assistant", "content": words}))
            }
            Message::Call {
                tool,
                arguments,
                answer,
            } => {
                // Mistral takes only ids of nine letters and digits.
                let response = response(provider, &format!("call{index:05}"), tool, arguments);
                let turn =
                    Turn::from_value(provider, &response).expect("it is that provider's response");
                let tool = tools[tool.as_str()];
                let output = match answer {
                    Some(answer) => stand_in::written(contract, tool, answer),
                    None => stand_in::answer(contract, tool, arguments),
                };
                let call = &turn.calls()[0];
                let result = match output {
                    Ok(output) => ToolResult::done(call, output),
                    Err(error) => ToolResult::failed(call, error),
                };
                let result = fitted_result(registry, call, result);
                messages.extend(turn.messages(&[result]).expect("it has one call"));
            }
        }
    }
    messages.iter().map(as_json).collect()
}

pub fn as_json(message: &Value) -> Json {
    Json::parse(&message.to_string()).expect("a turn nests no deeper than a document may")
}

fn response(provider: Provider, id: &str, tool: &str, arguments: &Json) -> Value {
    if provider == Provider::Anthropic {
        let call = json!({"type": "tool_use", "id": id, "name": tool, "input": arguments});
        return json!({"role": "assistant", "stop_reason": "tool_use", "content": [call]});
    }
    let call = json!({"id": id, "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}});
    json!({"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "content": null, "tool_calls": [call]}}]})
}
