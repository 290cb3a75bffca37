//! Endless streams, huge indexes and deep JSON.

use serde_json::{Value, json};
use test_support::{
    chunks::{adaline_chunk, gemini_chunk, openai_chunk},
    script::Call,
};
use toolpact::{
    Provider::{self, *},
    Turn, TurnStream, WireError,
};

use crate::{assert_refused, streamed};

const INDEXED: [Provider; 5] = [OpenAi, OpenAiResponses, Anthropic, Bedrock, Adaline];

/// The chunk that begins a call.
fn start(provider: Provider, index: &Value) -> Value {
    let id = format!("id{index}");
    match provider {
        OpenAi => openai_chunk(
            json!({"tool_calls": [{"index": index, "id": id, "function": {"name": "get"}}]}),
        ),
        OpenAiResponses => {
            json!({"type": "response.output_item.added", "output_index": index, "item": {"type": "function_call"}})
        }
        Anthropic => {
            json!({"type": "content_block_start", "index": index, "content_block": {"type": "tool_use"}})
        }
        Gemini => {
            gemini_chunk(json!({"functionCall": {"name": "get", "willContinue": !index.is_null()}}))
        }
        Bedrock => {
            json!({"contentBlockStart": {"contentBlockIndex": index, "start": {"toolUse": {"name": "get"}}}})
        }
        Ollama => json!({"message": {"tool_calls": [{"function": {"name": "get"}}]}}),
        _ => adaline_chunk(json!({"modality": "partial-tool-call", "index": index, "name": "get"})),
    }
}

fn vertex_piece(path: &str, text: &str) -> Value {
    let pieces = json!([{"jsonPath": path, "stringValue": text}]);
    gemini_chunk(json!({"functionCall": {"willContinue": true, "partialArgs": pieces}}))
}

/// Pushes `first`, then `again` until it is refused, which must be within `most` chunks.
fn endless(
    provider: Provider,
    first: &[Value],
    again: &Value,
    most: usize,
) -> Result<(), WireError> {
    let mut stream = TurnStream::new(provider);
    first
        .iter()
        .for_each(|chunk| drop(stream.push(chunk).unwrap()));
    (0..most).try_for_each(|_| stream.push(again).map(drop))
}

#[test]
fn endless_empty_chunks() {
    assert_refused!(
        endless(Anthropic, &[], &json!({"type": "ping"}), 1_000_001),
        Limit,
        "1000000 chunks"
    );
}

#[test]
fn endless_calls() {
    for provider in [OpenAiResponses, Anthropic, Gemini, Bedrock, Ollama, Adaline] {
        assert_refused!(
            endless(provider, &[], &start(provider, &Value::Null), 10_001),
            Limit,
            "10000 calls"
        );
    }
    let call = openai_chunk(json!({"tool_calls": [{"function": {"name": "get"}}]}));
    assert_refused!(endless(OpenAi, &[], &call, 10_001), Limit, "10000 calls");
}

#[test]
fn endless_arguments() {
    let text = "x".repeat(1 << 20);
    for (provider, more) in [
        (
            OpenAi,
            openai_chunk(json!({"tool_calls": [{"index": 0, "function": {"arguments": text}}]})),
        ),
        (
            OpenAiResponses,
            json!({"type": "response.function_call_arguments.delta", "delta": text}),
        ),
        (
            Anthropic,
            json!({"type": "content_block_delta", "delta": {"type": "input_json_delta", "partial_json": text}}),
        ),
        (
            Bedrock,
            json!({"contentBlockDelta": {"delta": {"toolUse": {"input": text}}}}),
        ),
        (
            Adaline,
            adaline_chunk(json!({"modality": "partial-tool-call", "arguments": text})),
        ),
    ] {
        assert_refused!(
            endless(provider, &[start(provider, &0.into())], &more, 17),
            Limit,
            "16 MiB of arguments"
        );
    }
}

#[test]
fn endless_content() {
    let text = "x".repeat(1 << 20);
    for (provider, more) in [
        (OpenAi, openai_chunk(json!({"content": text}))),
        (
            OpenAiResponses,
            json!({"type": "response.output_item.added", "item": {"text": text}}),
        ),
        (
            Anthropic,
            json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}),
        ),
        (Gemini, gemini_chunk(json!({"text": text}))),
        (Gemini, vertex_piece("$.text", &text)),
        (
            Bedrock,
            json!({"contentBlockDelta": {"delta": {"text": text}}}),
        ),
        (Ollama, json!({"message": {"content": text}})),
        (
            Adaline,
            adaline_chunk(json!({"modality": "partial-text", "value": text})),
        ),
    ] {
        let index = if provider == OpenAiResponses {
            Value::Null
        } else {
            0.into()
        };
        assert_refused!(
            endless(provider, &[start(provider, &index)], &more, 65),
            Limit,
            "64 MiB of content"
        );
    }
}

#[test]
fn an_index_that_is_huge_or_no_index() {
    for provider in INDEXED {
        let push = |index: &Value| TurnStream::new(provider).push(&start(provider, index));
        assert!(push(&9_999.into()).is_ok());
        for huge in [json!(10_000), json!(u64::MAX), json!(1e30)] {
            assert_refused!(push(&huge), Limit, "limit of 10000");
        }
        for wrong in [json!("1"), json!(0.5), json!(-2), json!([])] {
            assert_refused!(push(&wrong), Malformed, &format!("got {wrong}"));
        }
    }
}

#[test]
fn a_vertex_path_that_is_huge_or_deep() {
    let read = |path: &str| streamed(Gemini, &[start(Gemini, &0.into()), vertex_piece(path, "x")]);
    assert_refused!(read("$.rows[4000000000]"), Malformed, "$.rows[4000000000]");
    assert_refused!(
        read(&format!("${}", ".a".repeat(100_000))),
        Limit,
        "64 levels"
    );
}

fn nested(levels: usize) -> String {
    format!("{}1{}", r#"{"a":"#.repeat(levels), "}".repeat(levels))
}

#[test]
fn deep_json() {
    let deep: Value = serde_json::from_str(&nested(110)).unwrap();
    for &provider in Provider::ALL {
        for levels in [110, 100_000] {
            assert_refused!(
                Turn::from_json(provider, &nested(levels)),
                Limit,
                "100 levels"
            );
        }
        assert_refused!(Turn::from_value(provider, &deep), Limit, "100 levels");
        assert_refused!(
            TurnStream::new(provider).push(&json!({"error": deep})),
            Limit,
            "100 levels"
        );
    }
}

#[test]
fn the_deepest_arguments_that_a_tool_takes_pass_and_can_be_stored() {
    for &provider in Provider::ALL {
        let turn = crate::scripted(provider, &[Call::new("a", "get", &nested(64))]);
        assert_eq!(turn.calls()[0].arguments(), nested(64));
        let stored = serde_json::to_string(&turn).unwrap();
        assert_eq!(serde_json::from_str::<Turn>(&stored).unwrap(), turn);
    }
}

#[test]
fn a_huge_error_message_is_shortened() {
    let error = Turn::from_value(OpenAi, &json!({"error": "雨".repeat(100_000)})).unwrap_err();
    assert!(error.to_string().len() < 1100);
}
