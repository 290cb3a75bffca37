//! What a turn says, and what of it a server takes back.

use serde_json::{Value, json};
use test_support::{
    chunks::{openai_chunk, openai_end},
    script::Call,
};
use toolpact::{Provider::*, Turn};

use crate::{answered, calls_of, scripted, streamed};

#[test]
fn arguments_go_back_as_an_object() {
    for (sent, echoed) in [
        (r#"{"text": "say "hi" twice"}"#, "{}"),
        ("", "{}"),
        ("[1]", "{}"),
        ("```json\n{\"a\": 1}\n```", r#"{"a":1}"#),
        (r#""{\"a\": 1}""#, r#"{"a":1}"#),
        (r#"{"b": 1, "a": 2}"#, r#"{"b": 1, "a": 2}"#),
    ] {
        for provider in [OpenAi, OpenAiResponses, Adaline] {
            let turn = scripted(provider, &[Call::new("a", "say", sent)]);
            assert_eq!(
                turn.calls()[0].arguments(),
                if sent.is_empty() { "{}" } else { sent }
            );
            let history = Value::from(answered(&turn)).to_string();
            assert!(
                history.contains(&format!(r#""arguments":{}"#, json!(echoed))),
                "{history}"
            );
        }
    }
}

#[test]
fn an_invented_name_goes_back_as_a_legal_one() {
    for provider in [OpenAi, OpenAiResponses, Anthropic, Bedrock, Adaline] {
        let turn = scripted(provider, &[Call::new("a", "shop.find", "{}")]);
        assert_eq!(turn.calls()[0].tool(), "shop.find");
        let history = Value::from(answered(&turn)).to_string();
        assert!(
            history.contains("shop_find") && !history.contains("shop.find"),
            "{history}"
        );
    }
}

#[test]
fn separate_texts_are_kept_apart_and_a_cited_one_stays_in_its_sentence() {
    let text = |text| json!({"type": "text", "text": text});
    let cited = json!({"type": "text", "text": "green", "citations": [{"type": "char_location"}]});
    let search = json!({"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}});
    let content = json!([
        text("I will look."),
        search,
        text("Found."),
        text("It is \""),
        cited,
        text("\".")
    ]);
    let turn =
        Turn::from_value(Anthropic, &json!({"role": "assistant", "content": content})).unwrap();
    assert_eq!(turn.text(), "I will look.\n\nFound.\n\nIt is \"green\".");

    let message =
        |text| json!({"type": "message", "content": [{"type": "output_text", "text": text}]});
    for (provider, body) in [
        (
            OpenAiResponses,
            json!({"output": [message("One."), message("Two.")]}),
        ),
        (
            Gemini,
            json!({"candidates": [{"content": {"parts": [{"text": "One."}, {"text": "Two."}]}}]}),
        ),
        (
            Bedrock,
            json!({"output": {"message": {"content": [{"text": "One."}, {"text": "Two."}]}}}),
        ),
    ] {
        assert_eq!(
            Turn::from_value(provider, &body).unwrap().text(),
            "One.\n\nTwo."
        );
    }
}

#[test]
fn cumulative_arguments_are_read_when_the_joined_text_is_no_json() {
    let long = format!(r#"{{"q":"{}"}}"#, "a".repeat(8000));
    let every_prefix: Vec<_> = (1..=long.len()).map(|length| &long[..length]).collect();
    for (fragments, expected) in [
        (
            &[r#"{"q":"#, r#"{"q":"te"#, r#"{"q":"tea"}"#][..],
            r#"{"q":"tea"}"#,
        ),
        (
            &[r#"{"q":"#, r#""tea"}"#, r#"{"q":"tea"}"#],
            r#"{"q":"tea"}"#,
        ),
        (
            &[r#"{"q":"#, r#"{"q":"#, r#""tea"}}"#],
            r#"{"q":{"q":"tea"}}"#,
        ),
        (&every_prefix, &long),
    ] {
        for repeats_name in [false, true] {
            let chunks = fragments.iter().enumerate().map(|(index, text)| {
                let name = (index == 0 || repeats_name).then_some("find");
                openai_chunk(json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": name, "arguments": text}}]}))
            });
            let chunks: Vec<_> = chunks.chain([openai_end("tool_calls")]).collect();
            assert_eq!(
                calls_of(&streamed(OpenAi, &chunks).unwrap()),
                [["a", "find", expected]]
            );
        }
    }
}

#[test]
fn an_error_says_whether_a_retry_can_help() {
    for (body, can_help) in [
        (
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
            true,
        ),
        (
            json!({"error": {"code": "rate_limit_exceeded", "message": "Slow."}}),
            true,
        ),
        (
            json!({"error": {"code": null, "type": "server_error", "message": "Sorry."}}),
            true,
        ),
        (
            json!({"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Later."}}),
            true,
        ),
        (
            json!({"error": {"code": 502, "message": "Upstream."}}),
            true,
        ),
        (json!({"throttlingException": {"message": "Wait."}}), true),
        (
            json!({"message": "Too many requests, please wait before trying again."}),
            true,
        ),
        (
            json!({"error": {"code": "insufficient_quota", "message": "Pay."}}),
            false,
        ),
        (
            json!({"error": {"type": "invalid_request_error", "message": "The tool `timeout` is overloaded."}}),
            false,
        ),
        (json!({"error": {"code": 401, "message": "No key."}}), false),
    ] {
        assert_eq!(
            Turn::from_value(OpenAi, &body).unwrap_err().is_retryable(),
            can_help,
            "{body}"
        );
    }
    assert!(
        streamed(OpenAi, &[openai_chunk(json!({"content": "Hel"}))])
            .unwrap_err()
            .is_retryable()
    );
}

#[test]
fn sound_and_video_become_a_note_where_some_current_models_refuse_them() {
    for provider in [OpenAi, OpenAiResponses, Bedrock] {
        for mime_type in ["audio/wav", "video/mp4"] {
            let turn = scripted(provider, &[Call::new("a", "get", "{}")]);
            let result = toolpact::ToolResult::done(
                &turn.calls()[0],
                toolpact::Output::media(mime_type, [1, 2, 3]),
            );
            let history = Value::from(turn.messages(&[result]).unwrap()).to_string();
            assert!(
                history.contains("was left out") && !history.contains("AQID"),
                "{history}"
            );
        }
    }
}
