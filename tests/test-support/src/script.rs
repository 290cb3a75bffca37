//! One turn in every provider's form. As far as the provider has them, it holds
//! signed reasoning, a text, a call that the provider runs itself, and then the given calls.

use serde_json::{Value, json};
use toolpact_manifest::Provider::{self, *};

pub const TEXT: &str = "Looking up \"Tromsø\".";
pub const THOUGHT: &str = "They want the weather.";
const SIGNATURE: &str = "c2lnbmVk+/==";

#[derive(Clone, Debug)]
pub struct Call {
    pub id: Option<String>,
    pub name: String,
    pub arguments: String,
}

impl Call {
    /// An empty `id` is left out.
    pub fn new(id: &str, name: &str, arguments: &str) -> Self {
        Self {
            id: (!id.is_empty()).then(|| id.into()),
            name: name.into(),
            arguments: arguments.into(),
        }
    }

    pub fn input(&self) -> Value {
        match self.arguments.trim() {
            "" => json!({}),
            text => serde_json::from_str(text).unwrap(),
        }
    }

    fn with_id(&self, key: &str, mut holder: Value) -> Value {
        if let Some(id) = &self.id {
            holder[key] = id.as_str().into();
        }
        holder
    }

    fn item(&self, provider: Provider, index: usize) -> Value {
        let (name, text) = (&self.name, &self.arguments);
        let mut item = match provider {
            OpenAi => self.with_id("id", json!({"type": "function", "function": {"name": name, "arguments": text}})),
            OpenAiResponses => self.with_id("call_id", json!({
                "type": "function_call", "id": format!("fc_{index}"), "name": name, "arguments": text,
            })),
            Anthropic => self.with_id("id", json!({"type": "tool_use", "name": name, "input": self.input()})),
            Gemini => json!({"functionCall": self.with_id("id", json!({"name": name, "args": self.input()}))}),
            Bedrock => json!({"toolUse": self.with_id("toolUseId", json!({"name": name, "input": self.input()}))}),
            Ollama => self.with_id("id", json!({"function": {"index": index, "name": name, "arguments": self.input()}})),
            Adaline => self.with_id("id", json!({"modality": "tool-call", "index": index, "name": name, "arguments": text})),
            _ => self.with_id("id", json!({
                "jsonrpc": "2.0", "method": "tools/call", "params": {"name": name, "arguments": self.input()},
            })),
        };
        match (provider, index) {
            (Gemini, 0) => item["thoughtSignature"] = SIGNATURE.into(),
            (OpenAi, 0) => {
                item["extra_content"] = json!({"google": {"thought_signature": SIGNATURE}})
            }
            _ => {}
        }
        item
    }
}

pub fn two_calls() -> [Call; 2] {
    [
        Call::new("a", "weather", r#"{"city":"Oslo"}"#),
        Call::new("b", "time", r#"{"zone":1}"#),
    ]
}

pub fn items(provider: Provider, calls: &[Call]) -> Vec<Value> {
    let mut items = match provider {
        OpenAiResponses => vec![
            json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}),
            json!({"type": "message", "id": "msg_1", "role": "assistant", "content": [{"type": "output_text", "text": TEXT}]}),
            json!({"type": "mcp_call", "id": "mcp_1", "server_label": "web", "name": "search", "arguments": "{}"}),
        ],
        Anthropic => vec![
            json!({"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}),
            json!({"type": "text", "text": TEXT}),
            json!({"type": "server_tool_use", "id": "srv_1", "name": "search", "input": {"q": "snow"}}),
        ],
        Gemini => vec![
            json!({"text": THOUGHT, "thought": true}),
            json!({"text": TEXT}),
            json!({"executableCode": {"language": "PYTHON", "code": "search()"}}),
        ],
        Bedrock => vec![
            json!({"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": SIGNATURE}}}),
            json!({"text": TEXT}),
            json!({"toolUse": {"type": "server_tool_use", "toolUseId": "srv_1", "name": "search", "input": {"q": "snow"}}}),
        ],
        Adaline => vec![
            json!({"modality": "reasoning", "value": {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}}),
            json!({"modality": "text", "value": TEXT}),
            json!({"modality": "tool-call", "index": 0, "id": "srv_1", "name": "search", "arguments": "{}", "serverName": "web"}),
        ],
        _ => Vec::new(),
    };
    let first = usize::from(provider == Adaline);
    items.extend(
        (first..)
            .zip(calls)
            .map(|(index, call)| call.item(provider, index)),
    );
    items
}

/// The messages that must go back ahead of the results.
pub fn own_turn(provider: Provider, calls: &[Call]) -> Vec<Value> {
    let items = items(provider, calls);
    let mut message = match provider {
        OpenAiResponses | Mcp => return items,
        OpenAi => json!({"role": "assistant", "content": TEXT, "reasoning_content": THOUGHT}),
        Ollama => json!({"role": "assistant", "content": TEXT, "thinking": THOUGHT}),
        Gemini => return vec![json!({"role": "model", "parts": items})],
        _ => return vec![json!({"role": "assistant", "content": items})],
    };
    if !items.is_empty() {
        message["tool_calls"] = items.into();
    }
    vec![message]
}

pub fn whole(provider: Provider, calls: &[Call]) -> Value {
    let own = own_turn(provider, calls);
    match provider {
        OpenAi => json!({"choices": [{"index": 0, "message": own[0], "finish_reason": "stop"}]}),
        OpenAiResponses => json!({"status": "completed", "error": null, "output": own}),
        Anthropic => {
            json!({"type": "message", "role": "assistant", "content": own[0]["content"], "stop_reason": "tool_use"})
        }
        Gemini => json!({"candidates": [{"content": own[0], "finishReason": "STOP"}]}),
        Bedrock => json!({"output": {"message": own[0]}, "stopReason": "tool_use"}),
        Ollama => json!({"message": own[0], "done": true, "done_reason": "stop"}),
        Adaline => json!({"messages": own}),
        _ => own[0].clone(),
    }
}
