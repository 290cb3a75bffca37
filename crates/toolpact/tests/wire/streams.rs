//! Streams as particular servers send them.

use fastrand::Rng;
use serde_json::{Value, json};
use test_support::{
    chunks::{chunks, gemini_chunk, gemini_end, openai_chunk, openai_end},
    script::{self, two_calls},
};
use toolpact::{Provider::*, Turn, TurnStream, WireError};

use crate::{answered, assert_json, assert_refused, calls_of, models, streamed};

/// A chat stream of these fragments: index, id, name and arguments, each left out if empty.
fn chat(fragments: &[(Option<i64>, &str, &str, &str)]) -> Turn {
    let given = |text: &str| json!(Some(text).filter(|text| !text.is_empty()));
    let chunks = fragments.iter().map(|(index, id, name, arguments)| {
        let function = json!({"name": given(name), "arguments": given(arguments)});
        openai_chunk(
            json!({"tool_calls": [{"index": index, "id": given(id), "function": function}]}),
        )
    });
    let usage = json!({"choices": [], "usage": {"total_tokens": 9}});
    streamed(
        OpenAi,
        &Vec::from_iter(chunks.chain([openai_end("tool_calls"), usage])),
    )
    .unwrap()
}

fn scripted(provider: toolpact::Provider) -> Vec<Value> {
    chunks(provider, &two_calls(), &mut Rng::with_seed(1))
}

#[test]
fn calls_without_a_usable_index_are_told_apart() {
    for index in [None, Some(0), Some(-1)] {
        let turn = chat(&[
            (index, "a", "get", "{\"n\""),
            (index, "", "", ":1}"),
            (index, "b", "get", ""),
            (index, "", "", "{}"),
        ]);
        assert_eq!(
            calls_of(&turn),
            [["a", "get", r#"{"n":1}"#], ["b", "get", "{}"]]
        );
        let turn = chat(&[(index, "", "get", "{}"), (index, "", "get", "{}")]);
        assert_eq!(
            calls_of(&turn),
            [["call00001", "get", "{}"], ["call00002", "get", "{}"]]
        );
    }
    let turn = chat(&[
        (None, "a", "get", "{\"n\""),
        (None, "b", "put", "{"),
        (None, "a", "", ":1}"),
        (None, "b", "", "}"),
    ]);
    assert_eq!(
        calls_of(&turn),
        [["a", "get", r#"{"n":1}"#], ["b", "put", "{}"]]
    );
}

#[test]
fn a_name_may_come_in_pieces_and_an_id_late() {
    let turn = chat(&[
        (Some(3), "", "get_", ""),
        (Some(3), "", "order", "{"),
        (Some(3), "a", "", "}"),
    ]);
    assert_eq!(calls_of(&turn), [["a", "get_order", "{}"]]);
}

#[test]
fn a_call_that_is_sent_again_whole_runs_once() {
    let again = |text| {
        chat(&[
            (Some(0), "a", "refund", "{\"n\": "),
            (Some(0), "", "", "1}"),
            (Some(0), "a", "refund", text),
        ])
    };
    let first = ["a", "refund", r#"{"n": 1}"#];
    assert_eq!(calls_of(&again(r#"{"n":1}"#)), [first]);
    assert_eq!(
        calls_of(&again(r#"{"n":2}"#)),
        [first, ["call00001", "refund", r#"{"n":2}"#]]
    );
}

#[test]
fn only_the_first_choice_is_read() {
    let mut chunks = scripted(OpenAi);
    let other = json!({"index": 1, "delta": {"content": "No."}, "finish_reason": "length"});
    chunks.insert(1, json!({"choices": [other]}));
    assert_eq!(
        streamed(OpenAi, &chunks),
        Ok(crate::scripted(OpenAi, &two_calls()))
    );
}

#[test]
fn a_gateways_reasoning_details_are_joined() {
    let detail = |key: &str, text| {
        openai_chunk(
            json!({"reasoning_details": [{"type": "reasoning.text", "index": 0, key: text}]}),
        )
    };
    let chunks = [
        detail("text", "Hm"),
        detail("text", "m."),
        detail("signature", "c2ln"),
        openai_end("stop"),
    ];
    let expected =
        json!([{"type": "reasoning.text", "index": 0, "text": "Hmm.", "signature": "c2ln"}]);
    assert_json(
        answered(&streamed(OpenAi, &chunks).unwrap())[0]["reasoning_details"].clone(),
        expected,
    );
}

#[test]
fn an_early_stop_in_a_stream_gives_no_call() {
    for (provider, from_end, end) in [
        (OpenAi, 1, openai_end("length")),
        (OpenAi, 1, openai_end("insufficient_system_resource")),
        (
            OpenAiResponses,
            1,
            json!({"type": "response.incomplete", "response": {"output": []}}),
        ),
        (
            Anthropic,
            2,
            json!({"type": "message_delta", "delta": {"stop_reason": "max_tokens"}}),
        ),
        (Gemini, 1, gemini_end("MAX_TOKENS")),
        (
            Bedrock,
            1,
            json!({"messageStop": {"stopReason": "max_tokens"}}),
        ),
        (Ollama, 1, json!({"done": true, "done_reason": "length"})),
    ] {
        let mut chunks = scripted(provider);
        *chunks.iter_mut().nth_back(from_end - 1).unwrap() = end;
        assert_refused!(
            streamed(provider, &chunks),
            CutShort,
            "the model stopped with"
        );
    }
}

#[test]
fn an_error_event_ends_the_stream_for_good() {
    for (provider, event) in [
        (
            OpenAi,
            json!({"choices": [{"delta": {}, "error": {"message": "Busy."}}]}),
        ),
        (
            OpenAiResponses,
            json!({"type": "error", "code": "server_error", "message": "Busy."}),
        ),
        (
            OpenAiResponses,
            json!({"type": "response.failed", "response": {"error": {"message": "Busy."}}}),
        ),
        (
            Anthropic,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy."}}),
        ),
        (Gemini, json!({"error": {"code": 503, "message": "Busy."}})),
        (
            Bedrock,
            json!({"throttlingException": {"message": "Busy."}}),
        ),
        (Ollama, json!({"error": "Busy."})),
    ] {
        let chunks = scripted(provider);
        let mut stream = TurnStream::new(provider);
        let (end, start) = chunks.split_last().unwrap();
        start
            .iter()
            .for_each(|chunk| drop(stream.push(chunk).unwrap()));
        assert_refused!(stream.push(&event), Provider, "Busy.");
        assert_refused!(stream.push(end), Provider, "Busy.");
        assert_refused!(stream.finish(), Provider, "Busy.");
    }
}

#[test]
fn another_providers_stream_gives_no_turn() {
    for provider in models() {
        for other in models().filter(|other| *other != provider) {
            let result = streamed(provider, &scripted(other));
            assert!(
                matches!(result, Err(WireError::Malformed(_))),
                "{other} as {provider}: {result:?}"
            );
        }
    }
}

#[test]
fn two_responses_in_one_stream_are_refused() {
    for provider in [OpenAiResponses, Anthropic, Bedrock, Ollama] {
        let both = [scripted(provider), scripted(provider)].concat();
        assert!(
            matches!(streamed(provider, &both), Err(WireError::Malformed(_))),
            "{provider}"
        );
    }
}

#[test]
fn broken_arguments_reach_the_call_and_an_object_goes_back() {
    let start = json!({"type": "tool_use", "id": "a", "name": "get", "input": {}});
    let events = [
        json!({"type": "content_block_start", "index": 0, "content_block": start}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": "{\"n\":"}}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
        json!({"type": "message_stop"}),
    ];
    let turn = streamed(Anthropic, &events).unwrap();
    assert_eq!(calls_of(&turn), [["a", "get", "{\"n\":"]]);
    assert_eq!(answered(&turn)[0]["content"][0], start);
    assert_refused!(
        streamed(Anthropic, &events[1..]),
        Malformed,
        "never started"
    );
    assert_refused!(
        streamed(Anthropic, &[&events[..2], &events[3..]].concat()),
        CutShort,
        "content_block_stop"
    );
}

#[test]
fn a_last_event_that_leaves_out_calls_or_arguments_loses_nothing() {
    let blank = two_calls().map(|call| script::Call {
        arguments: String::new(),
        ..call
    });
    for calls in [&blank[..], &[]] {
        let mut events = scripted(OpenAiResponses);
        events.last_mut().unwrap()["response"] = script::whole(OpenAiResponses, calls);
        assert_eq!(
            streamed(OpenAiResponses, &events),
            Ok(crate::scripted(OpenAiResponses, &two_calls()))
        );
    }
}

#[test]
fn a_signed_gemini_part_is_never_merged_or_dropped() {
    let parts =
        json!([{"text": "One."}, {"text": "", "thoughtSignature": "c2ln"}, {"text": "Two."}]);
    let chunks = parts.as_array().unwrap().iter().cloned().map(gemini_chunk);
    let turn = streamed(Gemini, &Vec::from_iter(chunks.chain([gemini_end("STOP")]))).unwrap();
    assert_eq!(answered(&turn)[0]["parts"], parts);
}

#[test]
fn vertex_partial_arguments_are_put_together() {
    let piece = |path, key: &str, value: Value| {
        gemini_chunk(
            json!({"functionCall": {"willContinue": true, "partialArgs": [{"jsonPath": path, key: value}]}}),
        )
    };
    let mut chunks = vec![
        gemini_chunk(
            json!({"functionCall": {"name": "tag", "willContinue": true}, "thoughtSignature": "c2ln"}),
        ),
        piece("$.tags[0]", "stringValue", "re".into()),
        piece("$.tags[0]", "stringValue", "d".into()),
        piece("$.tags[1]", "nullValue", "NULL_VALUE".into()),
        piece(r"$['a.\'b'].n", "numberValue", 2.into()),
        piece("$.on", "boolValue", false.into()),
        gemini_chunk(json!({"functionCall": {}})),
        gemini_end("STOP"),
    ];
    let arguments = json!({"a.'b": {"n": 2}, "on": false, "tags": ["red", null]});
    let turn = streamed(Gemini, &chunks).unwrap();
    assert_eq!(
        calls_of(&turn),
        [["call00001", "tag", &arguments.to_string()]]
    );
    let part =
        json!({"functionCall": {"name": "tag", "args": arguments}, "thoughtSignature": "c2ln"});
    assert_eq!(answered(&turn)[0]["parts"], json!([part]));
    chunks.remove(6);
    assert_refused!(streamed(Gemini, &chunks), CutShort, "last argument");
}
