//! What a stream tells as it arrives, and the tokens that a turn took.

use serde_json::{Value, json};
use toolpact::{Provider, StreamEvent, Turn, TurnStream};

#[track_caller]
pub fn assert_add_up(events: &[StreamEvent], turn: &Turn) {
    let mut said = String::new();
    let mut calls: Vec<(&str, String)> = Vec::new();
    for event in events {
        match event {
            StreamEvent::Text(text) => said += text,
            StreamEvent::Call { index, tool } => {
                calls.truncate(*index);
                calls.push((tool, String::new()));
            }
            StreamEvent::Arguments { index, text } => calls[*index].1 += text,
        }
    }
    assert_eq!(said, turn.text());
    assert_eq!(calls.len(), turn.calls().len(), "{events:?}");
    let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    for ((tool, arguments), call) in calls.iter().zip(turn.calls()) {
        assert_eq!(*tool, call.tool());
        assert_eq!(value(arguments), value(call.arguments()), "{events:?}");
    }
}

#[test]
fn each_chunk_tells_what_it_adds() {
    let mut stream = TurnStream::new(Provider::OpenAi);
    let mut push = |delta: Value| {
        let chunk = json!({"choices": [{"index": 0, "delta": delta}]});
        stream.push_json(&chunk.to_string()).unwrap()
    };
    assert_eq!(push(json!({"role": "assistant"})), []);
    assert_eq!(
        push(json!({"content": "One mo"})),
        [StreamEvent::Text("One mo".into())]
    );

    let function = json!({"name": "lookup", "arguments": "{\"or"});
    assert_eq!(
        push(json!({"tool_calls": [{"index": 0, "id": "a", "function": function}]})),
        [
            StreamEvent::Call {
                index: 0,
                tool: "lookup".into()
            },
            StreamEvent::Arguments {
                index: 0,
                text: "{\"or".into()
            }
        ]
    );
    assert_eq!(stream.push_json("[DONE]").unwrap(), []);
    assert!(stream.push_json("{").is_err() && stream.finish().is_err());
}

#[test]
fn input_tokens_include_the_cached_ones_for_every_provider() {
    let openai = json!({
        "choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "Hi"}}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}}
    });
    let anthropic = json!({
        "role": "assistant", "stop_reason": "end_turn", "content": [{"type": "text", "text": "Hi"}],
        "usage": {"input_tokens": 30, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 10, "output_tokens": 7}
    });
    let gemini = json!({
        "candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [{"text": "Hi"}]}}],
        "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 2, "thoughtsTokenCount": 5}
    });
    for (provider, response) in [
        (Provider::OpenAi, openai),
        (Provider::Anthropic, anthropic),
        (Provider::Gemini, gemini),
    ] {
        let usage = Turn::from_value(provider, &response)
            .unwrap()
            .usage()
            .unwrap();
        assert_eq!(
            [
                usage.input_tokens,
                usage.cached_input_tokens,
                usage.output_tokens
            ],
            [100, 60, 7],
            "{provider}"
        );
    }
}
