//! A turn that the model did not finish never looks like one that it did.

use serde_json::{Value, json};
use toolpact::{Provider, Reply, Stop};

use crate::support::*;

const CUT: &str = "Your refund is 1";

/// A response with that text, and perhaps a call of `rules`.
fn stopped(provider: Provider, reason: &str, has_call: bool) -> Value {
    let with_call = |text: Value, call: Value| {
        Vec::from_iter([text].into_iter().chain(has_call.then_some(call)))
    };
    let calls = Vec::from_iter(
        has_call.then(|| json!({"id": "a", "function": {"name": "rules", "arguments": "{}"}})),
    );
    match provider {
        Provider::OpenAi => {
            json!({"choices": [{"finish_reason": reason, "message": {"role": "assistant", "content": CUT, "tool_calls": calls}}]})
        }
        Provider::OpenAiResponses => {
            json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": with_call(
                json!({"type": "message", "content": [{"type": "output_text", "text": CUT}]}),
                json!({"type": "function_call", "call_id": "a", "name": "rules", "arguments": "{"}),
            )})
        }
        Provider::Anthropic => {
            json!({"role": "assistant", "stop_reason": reason, "content": with_call(
                json!({"type": "text", "text": CUT}),
                json!({"type": "tool_use", "id": "a", "name": "rules", "input": {}}),
            )})
        }
        Provider::Gemini => {
            json!({"candidates": [{"finishReason": reason, "content": {"parts": with_call(
                json!({"text": CUT}),
                json!({"functionCall": {"name": "rules"}}),
            )}}]})
        }
        Provider::Bedrock => {
            json!({"stopReason": reason, "output": {"message": {"role": "assistant", "content": with_call(
                json!({"text": CUT}),
                json!({"toolUse": {"toolUseId": "a", "name": "rules", "input": {}}}),
            )}}})
        }
        _ => {
            json!({"done": true, "done_reason": reason, "message": {"role": "assistant", "content": CUT, "tool_calls": calls}})
        }
    }
}

#[tokio::test]
async fn a_cut_turn_keeps_its_text_and_runs_nothing() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    for (provider, reason, stop) in [
        (Provider::OpenAi, "length", Stop::TokenLimit),
        (Provider::OpenAi, "content_filter", Stop::ContentFilter),
        (
            Provider::OpenAi,
            "out_of_tea",
            Stop::Other("out_of_tea".into()),
        ),
        (
            Provider::OpenAiResponses,
            "max_output_tokens",
            Stop::TokenLimit,
        ),
        (Provider::Anthropic, "max_tokens", Stop::TokenLimit),
        (Provider::Anthropic, "refusal", Stop::Refusal),
        (Provider::Gemini, "MAX_TOKENS", Stop::TokenLimit),
        (Provider::Gemini, "SAFETY", Stop::ContentFilter),
        (
            Provider::Gemini,
            "MALFORMED_FUNCTION_CALL",
            Stop::MalformedCall,
        ),
        (
            Provider::Bedrock,
            "guardrail_intervened",
            Stop::ContentFilter,
        ),
        (Provider::Ollama, "length", Stop::TokenLimit),
    ] {
        for has_call in [false, true] {
            let body = stopped(provider, reason, has_call).to_string();
            let Reply::Stopped(exchange) = conversation.respond(provider, &body).await.unwrap()
            else {
                panic!("{body}")
            };
            assert_eq!(
                (exchange.turn().stop(), exchange.turn().text()),
                (stop.clone(), CUT)
            );
            let history = json!(exchange.messages()).to_string();
            assert!(
                history.contains(CUT) && !history.contains("rules"),
                "{history}"
            );
        }
    }
    assert_eq!(mock.calls(), []);
}

#[tokio::test]
async fn a_paused_turn_is_unfinished_unless_it_has_calls() {
    let conversation = shop().0.conversation(());
    let respond = async |has_call| {
        let body = stopped(Provider::Anthropic, "pause_turn", has_call).to_string();
        conversation
            .respond(Provider::Anthropic, &body)
            .await
            .unwrap()
    };
    assert!(
        matches!(respond(false).await, Reply::Stopped(exchange) if exchange.turn().stop() == Stop::PauseTurn)
    );
    assert_eq!(ready(respond(true).await).turn().stop(), Stop::Calls);
}

#[tokio::test]
async fn a_refusal_that_comes_with_an_ordinary_reason_is_one() {
    let conversation = shop().0.conversation(());
    for (provider, body) in [
        (
            Provider::OpenAi,
            json!({"choices": [{"finish_reason": "stop", "message": {"refusal": "No."}}]}),
        ),
        (
            Provider::OpenAiResponses,
            json!({"output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]}),
        ),
    ] {
        let reply = conversation
            .respond(provider, &body.to_string())
            .await
            .unwrap();
        assert!(
            matches!(reply, Reply::Stopped(exchange) if exchange.turn().stop() == Stop::Refusal && exchange.turn().text() == "No.")
        );
    }
}

#[tokio::test]
async fn a_stream_that_is_cut_inside_a_call_keeps_its_text_too() {
    let (registry, mock) = shop();
    let mut stream = toolpact::TurnStream::new(Provider::Anthropic);
    for event in [
        json!({"type": "message_start", "message": {}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": CUT}}),
        json!({"type": "content_block_start", "index": 1, "content_block": {"type": "tool_use", "id": "a", "name": "rules"}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "max_tokens"}}),
        json!({"type": "message_stop"}),
    ] {
        stream.push(&event).unwrap();
    }
    let reply = registry
        .conversation(())
        .respond_to_stream(stream)
        .await
        .unwrap();
    assert!(matches!(reply, Reply::Stopped(exchange) if exchange.turn().text() == CUT));
    assert_eq!(mock.calls(), []);
}
