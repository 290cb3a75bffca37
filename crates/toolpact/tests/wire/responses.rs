//! Whole responses.

use serde_json::{Value, json};
use test_support::script::{self, Call, TEXT, own_turn, two_calls, whole};
use toolpact::{
    Provider::{self, *},
    Turn,
};

use crate::{answered, assert_json, assert_refused, calls_of, models};

fn changed(provider: Provider, calls: &[Call], pointer: &str, value: Value) -> Value {
    let mut response = whole(provider, calls);
    *response.pointer_mut(pointer).unwrap() = value;
    response
}

#[test]
fn gives_the_applications_calls_and_skips_the_providers_own() {
    for provider in models() {
        let turn = crate::scripted(provider, &two_calls());
        let expected = [
            ["a", "weather", r#"{"city":"Oslo"}"#],
            ["b", "time", r#"{"zone":1}"#],
        ];
        assert_eq!(calls_of(&turn), expected, "{provider}");
        assert_eq!((turn.provider(), turn.text()), (provider, TEXT));
        let text = format!("\u{feff}{}\r\n", whole(provider, &two_calls()));
        assert_eq!(Turn::from_json(provider, &text), Ok(turn));
    }
}

#[test]
fn the_models_turn_goes_back_unchanged() {
    for provider in models() {
        let own = own_turn(provider, &two_calls());
        let messages = answered(&crate::scripted(provider, &two_calls()));
        assert_json(&messages[..own.len()], own.into());
        assert_json(
            answered(&crate::scripted(provider, &[])),
            own_turn(provider, &[]).into(),
        );
    }
}

#[test]
fn blank_null_and_absent_arguments_are_an_empty_object() {
    for &provider in Provider::ALL {
        let response = whole(provider, &[Call::new("a", "now", r#"{"x":1}"#)]).to_string();
        let key = match provider {
            Anthropic | Bedrock => "input",
            Gemini => "args",
            _ => "arguments",
        };
        let as_text = format!(r#""{key}":"{{\"x\":1}}""#);
        let (member, blank) = if response.contains(&as_text) {
            (as_text, r#"" \n""#)
        } else {
            (format!(r#""{key}":{{"x":1}}"#), "{}")
        };
        for empty in [
            format!(r#""{key}":null"#),
            format!(r#""{key}":{blank}"#),
            r#""other":0"#.into(),
        ] {
            let turn = Turn::from_json(provider, &response.replace(&member, &empty)).unwrap();
            assert_eq!(calls_of(&turn), [["a", "now", "{}"]], "{provider}: {empty}");
        }
    }
}

#[test]
fn from_json_keeps_arguments_as_written() {
    let written = r#"{"z": 1.50, "id": 1, "id": 123456789012345678901234567890}"#;
    for provider in [Anthropic, Gemini, Bedrock, Ollama, Mcp] {
        let response = whole(provider, &[Call::new("a", "get", r#"{"x":1}"#)]).to_string();
        let turn = Turn::from_json(provider, &response.replace(r#"{"x":1}"#, written)).unwrap();
        assert_eq!(calls_of(&turn), [["a", "get", written]], "{provider}");
    }
}

#[test]
fn missing_and_repeated_ids_are_replaced_with_distinct_ones() {
    let calls = |ids: [&str; 4]| ids.map(|id| Call::new(id, "now", "{}"));
    let given = ["", "call00001", "x", "x"];
    let made = ["call00002", "call00001", "x", "call00003"];
    for provider in models() {
        let turn = crate::scripted(provider, &calls(given));
        assert!(
            turn.calls().iter().map(|call| call.id()).eq(made),
            "{turn:?}"
        );
        // Gemini and Ollama match by position, and never see an id that they did not give.
        let sent = if matches!(provider, Gemini | Ollama) {
            given
        } else {
            made
        };
        let own = own_turn(provider, &calls(sent));
        let messages = answered(&turn);
        assert_eq!(messages[..own.len()], own, "{provider}");
        let results = json!(messages[own.len()..]).to_string();
        assert_eq!(results.contains("call00002"), sent == made, "{results}");
    }
}

#[test]
fn a_turn_that_did_not_finish_gives_its_text_but_no_call() {
    for (provider, pointer, reason) in [
        (OpenAi, "/choices/0/finish_reason", "length"),
        (OpenAi, "/choices/0/finish_reason", "content_filter"),
        (OpenAiResponses, "/status", "incomplete"),
        (Anthropic, "/stop_reason", "max_tokens"),
        (Anthropic, "/stop_reason", "refusal"),
        (Gemini, "/candidates/0/finishReason", "MAX_TOKENS"),
        (Bedrock, "/stopReason", "max_tokens"),
        (Ollama, "/done_reason", "length"),
        (OpenAi, "/choices/0/finish_reason", "aborted"),
        (Anthropic, "/stop_reason", "unheard_of"),
        (Gemini, "/candidates/0/finishReason", "UNHEARD_OF"),
        (Bedrock, "/stopReason", "unheard_of"),
        (Ollama, "/done_reason", "unheard_of"),
    ] {
        let read = |calls: &[Call]| {
            Turn::from_value(provider, &changed(provider, calls, pointer, reason.into()))
        };
        assert_refused!(read(&two_calls()), CutShort, reason);
        assert_eq!(read(&[]).unwrap().text(), TEXT);
    }
}

#[test]
fn compatible_servers_may_spell_a_finished_turn_otherwise() {
    for reason in [
        json!("STOP"),
        json!("eos"),
        json!("tool_use"),
        json!(""),
        Value::Null,
    ] {
        let response = changed(OpenAi, &two_calls(), "/choices/0/finish_reason", reason);
        assert_eq!(
            Turn::from_value(OpenAi, &response).unwrap().calls().len(),
            2
        );
    }
}

#[test]
fn empty_text_blocks_do_not_go_back() {
    for (provider, pointer, empty) in [
        (Anthropic, "/content", json!({"type": "text", "text": ""})),
        (Bedrock, "/output/message/content", json!({"text": ""})),
    ] {
        let mut blocks = vec![empty.clone()];
        blocks.extend(script::items(provider, &two_calls()));
        let response = changed(provider, &two_calls(), pointer, blocks.into());
        let turn = Turn::from_json(provider, &response.to_string()).unwrap();
        assert_eq!(turn, crate::scripted(provider, &two_calls()));

        let silent = changed(provider, &[], pointer, json!([empty]));
        assert!(answered(&Turn::from_value(provider, &silent).unwrap()).is_empty());
    }
}

#[test]
fn a_chat_message_goes_back_as_a_request_takes_it() {
    let echoed = |calls: &[Call], pointer: &str, value| {
        let response = changed(
            OpenAi,
            calls,
            &format!("/choices/0/message{pointer}"),
            value,
        );
        let messages = answered(&Turn::from_value(OpenAi, &response).unwrap());
        messages[0].pointer(pointer).unwrap().clone()
    };
    let arguments = "/tool_calls/0/function/arguments";
    assert_eq!(echoed(&two_calls(), arguments, Value::Null), "{}");
    assert_eq!(
        echoed(&two_calls(), arguments, json!({"a": 1})),
        r#"{"a":1}"#
    );
    assert_eq!(echoed(&[], "/content", Value::Null), "");
    assert_eq!(echoed(&two_calls(), "/content", Value::Null), Value::Null);
}

#[test]
fn a_call_that_the_provider_dropped_is_not_taken_for_a_final_answer() {
    for (provider, pointer, reason) in [
        (Anthropic, "/stop_reason", "schema_enforcement_failed"),
        (
            Gemini,
            "/candidates/0/finishReason",
            "MALFORMED_FUNCTION_CALL",
        ),
        (Gemini, "/candidates/0/finishReason", "UNEXPECTED_TOOL_CALL"),
        (
            Gemini,
            "/candidates/0/finishReason",
            "MISSING_THOUGHT_SIGNATURE",
        ),
        (Bedrock, "/stopReason", "malformed_tool_use"),
    ] {
        let response = changed(provider, &[], pointer, reason.into());
        assert_refused!(Turn::from_value(provider, &response), CutShort, reason);
    }
    let response = changed(OpenAi, &[], "/choices/0/finish_reason", "tool_calls".into());
    assert_refused!(Turn::from_value(OpenAi, &response), Malformed, "has none");
}

#[test]
fn an_error_body_is_reported_in_the_providers_words() {
    for (provider, body, words) in [
        (
            OpenAi,
            json!({"error": {"code": "rate_limit", "message": "Slow down."}}),
            "rate_limit: Slow down.",
        ),
        (
            OpenAiResponses,
            json!({"status": "failed", "output": [], "error": {"message": "Broke."}}),
            "Broke.",
        ),
        (
            Anthropic,
            json!({"type": "error", "error": {"type": "overloaded", "message": "Busy."}}),
            "overloaded: Busy.",
        ),
        (
            Gemini,
            json!([{"error": {"code": 400, "status": "INVALID", "message": "Bad."}}]),
            "INVALID: Bad.",
        ),
        (
            Gemini,
            json!({"promptFeedback": {"blockReason": "SAFETY"}}),
            "SAFETY",
        ),
        (
            Bedrock,
            json!({"message": "Too many requests."}),
            "Too many requests.",
        ),
        (
            Ollama,
            json!({"error": "no\u{1b}[2J\nmodel"}),
            r"no\u001b[2J\nmodel",
        ),
        (
            Mcp,
            json!({"jsonrpc": "2.0", "error": {"code": -32600, "message": "Invalid."}}),
            "Invalid.",
        ),
    ] {
        assert_refused!(Turn::from_value(provider, &body), Provider, words);
    }
}

#[test]
fn another_providers_response_is_refused_by_name() {
    for &provider in Provider::ALL {
        for &other in Provider::ALL.iter().filter(|other| **other != provider) {
            let result = Turn::from_value(provider, &whole(other, &two_calls()));
            assert_refused!(result, Malformed, &format!("the form of `{other}`"));
        }
        for text in ["null", "[]", "{}", "7"] {
            assert_refused!(Turn::from_json(provider, text), Malformed, "expected");
        }
        assert_refused!(
            Turn::from_json(provider, "<html>502"),
            Malformed,
            "\"<html>502\" is not JSON"
        );
    }
}

#[test]
fn a_shape_that_may_hide_a_call_is_refused() {
    let calls = "/choices/0/message/tool_calls";
    for (provider, pointer, value, words) in [
        (OpenAi, calls, json!({"id": "a"}), "not a list"),
        (OpenAi, calls, json!(["weather"]), "not an object"),
        (
            OpenAi,
            calls,
            json!([{"id": "a", "function": {}}]),
            "names no tool",
        ),
        (
            OpenAi,
            "/choices/0/message",
            json!({"function_call": {"name": "now"}}),
            "declare `tools`",
        ),
        (
            Gemini,
            "/candidates/0/content/parts",
            json!([{"function_call": {"name": "now"}}]),
            "`functionCall`",
        ),
    ] {
        let response = changed(provider, &two_calls(), pointer, value);
        assert_refused!(Turn::from_value(provider, &response), Malformed, words);
    }
}

#[test]
fn what_a_request_would_refuse_does_not_go_back() {
    let message = json!({"role": "assistant", "content": "Hi.", "tool_calls": []});
    for (provider, response, expected) in [
        (
            OpenAi,
            json!({"choices": [{"message": message}]}),
            json!([{"role": "assistant", "content": "Hi."}]),
        ),
        (
            Anthropic,
            changed(Anthropic, &[], "/content", json!([])),
            json!([]),
        ),
        (
            Gemini,
            changed(Gemini, &[], "/candidates/0/content/parts", json!([])),
            json!([]),
        ),
        (
            Bedrock,
            changed(Bedrock, &[], "/output/message/content", json!([])),
            json!([]),
        ),
    ] {
        assert_json(
            answered(&Turn::from_value(provider, &response).unwrap()),
            expected,
        );
    }
}

#[test]
fn a_compatible_server_may_send_an_object_for_arguments() {
    let calls = json!([{"function": {"name": "weather", "arguments": {"city": "Oslo"}}}]);
    let response = changed(OpenAi, &two_calls(), "/choices/0/message/tool_calls", calls);
    let turn = Turn::from_value(OpenAi, &response).unwrap();
    assert_eq!(
        calls_of(&turn),
        [["call00001", "weather", r#"{"city":"Oslo"}"#]]
    );
}

#[test]
fn mcp_takes_a_request_or_its_params() {
    let params = json!({"name": "now", "arguments": {"zone": 1}, "_meta": {}});
    let request = json!({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params});
    for (request, id) in [(request, "7"), (params, "call00001")] {
        let turn = Turn::from_json(Mcp, &request.to_string()).unwrap();
        assert_eq!(calls_of(&turn), [[id, "now", r#"{"zone":1}"#]]);
    }
    for other in [
        json!({"method": "prompts/get", "params": {"name": "now"}}),
        json!({"name": "now", "input": {}}),
    ] {
        assert_refused!(Turn::from_value(Mcp, &other), Malformed, "`tools/call`");
    }
}
