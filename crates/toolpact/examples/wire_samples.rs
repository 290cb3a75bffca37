//! Prints what toolpact sends to each provider, for the official SDKs' types to judge:
//! `{provider: {"messages": [...], "tool_choices": [...]}}`.
//!
//! `messages` holds the model's turn, then a text, a JSON, an image and an error result. For `mcp`
//! it holds one `tools/call` result of each kind.

use std::error::Error;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Map, Value, json};
use toolpact::{Output, Provider, ToolCall, ToolChoice, ToolError, ToolResult, Turn};

const TOOLS: [&str; 4] = ["get_status", "get_order", "get_label", "refund_order"];
const SIGNATURE: &str = "c2lnbmF0dXJl";
const ONE_PIXEL_PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

fn main() -> Result<(), Box<dyn Error>> {
    let choices = [
        ToolChoice::Auto,
        ToolChoice::None,
        ToolChoice::Required,
        ToolChoice::Tool("get_order".into()),
        ToolChoice::AutoAmong(vec!["get_order".into(), "get_label".into()]),
        ToolChoice::RequiredAmong(vec!["get_order".into(), "get_label".into()]),
        ToolChoice::Validated,
    ];
    let mut samples = Map::new();
    for &provider in Provider::ALL {
        let mut messages = Vec::new();
        for response in responses(provider) {
            let turn = Turn::from_value(provider, &response)?;
            let results: Result<Vec<_>, _> = turn.calls().iter().map(answer).collect();
            messages.extend(turn.messages(&results?)?);
        }
        // A choice that the provider cannot express has nothing to judge.
        let spelled = choices.iter().flat_map(|choice| choice.to_value(provider));
        let tool_choices: Vec<_> = spelled.flatten().collect();
        let sample = json!({"messages": messages, "tool_choices": tool_choices});
        samples.insert(provider.to_string(), sample);
    }
    samples.sort_keys();
    println!("{:#}", Value::from(samples));
    Ok(())
}

fn answer(call: &ToolCall) -> Result<ToolResult, Box<dyn Error>> {
    Ok(match call.tool() {
        "get_status" => ToolResult::done(call, "Shipped."),
        "get_order" => ToolResult::done(call, json!({"id": "ORD-000001", "total": 12.5})),
        "get_label" => {
            let label = Output::media("image/png", STANDARD.decode(ONE_PIXEL_PNG)?);
            ToolResult::done(call, Output::text("Print this label.").and(label))
        }
        _ => ToolResult::failed(call, ToolError::for_model("The order was refunded before.")),
    })
}

/// `lead`, then a call to each tool in the form that `call` makes of its index, id and name.
fn calls(lead: &[Value], call: impl Fn(usize, String, &str) -> Value) -> Vec<Value> {
    let tools = TOOLS.iter().enumerate();
    let calls = tools.map(|(index, name)| call(index, format!("call_{index}"), name));
    lead.iter().cloned().chain(calls).collect()
}

fn responses(provider: Provider) -> Vec<Value> {
    let input = json!({"id": "ORD-000001"});
    let text = input.to_string();
    let thought = "Look the order up.";
    vec![match provider {
        Provider::OpenAi => json!({"choices": [{"finish_reason": "tool_calls", "message": {
            "role": "assistant",
            "content": null,
            "tool_calls": calls(&[], |_, id, name| {
                json!({"id": id, "type": "function", "function": {"name": name, "arguments": text}})
            }),
        }}]}),
        Provider::OpenAiResponses => json!({"status": "completed", "output": calls(
            &[json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE})],
            |_, id, name| json!({"type": "function_call", "call_id": id, "name": name, "arguments": text}),
        )}),
        Provider::Anthropic => {
            json!({"role": "assistant", "stop_reason": "tool_use", "content": calls(
                &[json!({"type": "thinking", "thinking": thought, "signature": SIGNATURE})],
                |_, id, name| json!({"type": "tool_use", "id": id, "name": name, "input": input}),
            )})
        }
        Provider::Gemini => {
            let mut parts = calls(
                &[],
                |_, id, name| json!({"functionCall": {"id": id, "name": name, "args": input}}),
            );
            parts[0]["thoughtSignature"] = SIGNATURE.into();
            let content = json!({"role": "model", "parts": parts});
            json!({"candidates": [{"finishReason": "STOP", "content": content}]})
        }
        Provider::Bedrock => json!({"stopReason": "tool_use", "output": {"message": {
            "role": "assistant",
            "content": calls(
                &[json!({"reasoningContent": {"reasoningText": {"text": thought, "signature": SIGNATURE}}})],
                |_, id, name| json!({"toolUse": {"toolUseId": id, "name": name, "input": input}}),
            ),
        }}}),
        Provider::Ollama => json!({"done": true, "message": {
            "role": "assistant",
            "content": "",
            "thinking": thought,
            "tool_calls": calls(&[], |_, _, name| json!({"function": {"name": name, "arguments": input}})),
        }}),
        Provider::Adaline => json!({"messages": [{
            "role": "assistant",
            "content": calls(&[], |index, id, name| {
                json!({"modality": "tool-call", "index": index, "id": id, "name": name, "arguments": text})
            }),
        }]}),
        Provider::Mcp => {
            return calls(&[], |_, id, name| {
                let params = json!({"name": name, "arguments": input});
                json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
            });
        }
        other => unimplemented!("`{other}` needs a sample response"),
    }]
}
