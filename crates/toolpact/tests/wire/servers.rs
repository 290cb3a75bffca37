//! What particular servers and gateways send, and what they take back.

use serde_json::{Value, json};
use toolpact::{Provider::*, ToolError, ToolResult, Turn};

use crate::{answered, assert_json, assert_refused, calls_of, streamed};

fn chat_call(arguments: &str) -> Value {
    json!({"id": "a", "type": "function", "function": {"name": "now", "arguments": arguments}})
}

fn function_call(id: &str, more: Value) -> Value {
    let mut call =
        json!({"type": "function_call", "call_id": id, "name": "read", "arguments": "{}"});
    call.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    call
}

fn responses_turn(items: &[Value]) -> Result<Turn, toolpact::WireError> {
    Turn::from_value(
        OpenAiResponses,
        &json!({"status": "completed", "output": items}),
    )
}

#[test]
fn a_call_of_another_namespace_is_not_ours() {
    let items = [
        function_call("a", json!({"namespace": "mcp__files"})),
        function_call("b", json!({"namespace": "read"})),
        function_call("c", json!({"namespace": null})),
    ];
    let turn = responses_turn(&items).unwrap();
    assert_eq!(
        calls_of(&turn),
        [
            ["a", "mcp__files.read", "{}"],
            ["b", "read", "{}"],
            ["c", "read", "{}"]
        ]
    );
    assert!(
        turn.calls()
            .iter()
            .map(|call| call.is_foreign())
            .eq([true, false, false])
    );
    let messages = answered(&turn);
    let ids = Vec::from_iter(messages.iter().map(|item| item["call_id"].clone()));
    assert_eq!(ids, ["a", "b", "c", "a", "b", "c"]);
    assert_eq!(serde_json::from_value::<Turn>(json!(turn)).unwrap(), turn);

    // Version 0.1 stored no call for it.
    let mut stored = json!(turn);
    stored["calls"].as_array_mut().unwrap().remove(0);
    assert_eq!(answered(&serde_json::from_value(stored).unwrap()).len(), 5);
}

#[test]
fn a_stored_turn_keeps_a_call_of_another_namespace_that_it_has_given() {
    let stored = json!({
        "version": 1,
        "provider": "openai-responses",
        "messages": [function_call("a", json!({"namespace": "mcp__files"}))],
        "calls": [{"id": "a", "tool": "read", "arguments": "{}"}],
    });
    let turn: Turn = serde_json::from_value(stored).unwrap();
    assert_eq!(answered(&turn)[1]["call_id"], "a");
}

#[test]
fn a_programs_call_is_whole_while_it_is_in_progress() {
    let caller = json!({"type": "program", "caller_id": "p"});
    let call = function_call("a", json!({"status": "in_progress", "caller": caller}));
    assert_json(
        answered(&responses_turn(&[call]).unwrap())[1]["caller"].clone(),
        caller.clone(),
    );
    for more in [
        json!({"status": "in_progress"}),
        json!({"status": "incomplete", "caller": caller}),
    ] {
        assert_refused!(
            responses_turn(&[function_call("a", more)]),
            CutShort,
            "stopped with"
        );
    }
}

#[test]
fn text_for_a_tool_with_an_output_schema_goes_as_json() {
    let response = json!({
        "output": [function_call("a", json!({})), function_call("b", json!({"name": "other"}))],
        "tools": [{"name": "read", "output_schema": {}}, {"name": "other", "output_schema": null}],
    });
    let turn = Turn::from_value(OpenAiResponses, &response).unwrap();
    let turn: Turn = serde_json::from_value(json!(turn)).unwrap();
    let failed = |call| ToolResult::failed(call, ToolError::for_model("No \"file\"."));
    let messages = turn
        .messages(&Vec::from_iter(turn.calls().iter().map(failed)))
        .unwrap();
    assert_eq!(messages[2]["output"], r#"{"error":"No \"file\"."}"#);
    assert_eq!(messages[3]["output"], r#"Error: No "file"."#);
}

#[test]
fn what_a_model_left_before_a_fallback_neither_runs_nor_goes_back() {
    let call = |id: &str, cents: u32| json!({"type": "tool_use", "id": id, "name": "refund", "input": {"cents": cents}});
    let thinking = json!({"type": "thinking", "thinking": "Hmm.", "signature": "c2ln"});
    let search =
        |id: &str| json!({"type": "server_tool_use", "id": id, "name": "search", "input": {}});
    let fallback = json!({"type": "fallback", "from": {"model": "a"}, "to": {"model": "b"}});
    let blocks = [
        (thinking.clone(), false),
        (json!({"type": "text", "text": "Refunding."}), true),
        (call("a", 1), false),
        (fallback.clone(), true),
        (search("answered"), true),
        (
            json!({"type": "web_search_tool_result", "tool_use_id": "answered"}),
            true,
        ),
        (search("unanswered"), false),
        (call("b", 2), false),
        (fallback, true),
        (thinking, true),
        (call("c", 3), true),
    ];
    let content = Vec::from_iter(blocks.iter().map(|(block, _)| block));
    let kept = Vec::from_iter(
        blocks
            .iter()
            .filter(|(_, is_kept)| *is_kept)
            .map(|(block, _)| block),
    );
    let body = json!({"role": "assistant", "stop_reason": "tool_use", "content": content});

    let mut events = vec![json!({"type": "message_start", "message": {}})];
    for (index, block) in content.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(
            json!({"type": "content_block_stop", "index": index, "incomplete": block["id"] == "b"}),
        );
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}));
    events.push(json!({"type": "message_stop"}));

    for turn in [
        Turn::from_json(Anthropic, &body.to_string()),
        streamed(Anthropic, &events),
    ] {
        let turn = turn.unwrap();
        assert_eq!(calls_of(&turn), [["c", "refund", r#"{"cents":3}"#]]);
        assert_json(answered(&turn)[0]["content"].clone(), json!(kept));
    }
}

#[test]
fn a_gateway_cannot_pass_a_cut_call_off_as_whole() {
    for (native, is_whole) in [
        ("length", false),
        ("max_output_tokens", false),
        ("MAX_TOKENS", false),
        ("completed", true),
        ("STOP", true),
    ] {
        let choice = |key: &str| {
            json!({"choices": [{
                "finish_reason": "tool_calls",
                "native_finish_reason": native,
                key: {"role": "assistant", "tool_calls": [chat_call("")]},
            }]})
        };
        for turn in [
            Turn::from_value(OpenAi, &choice("message")),
            streamed(OpenAi, &[choice("delta")]),
        ] {
            if is_whole {
                assert_eq!(turn.unwrap().calls().len(), 1);
            } else {
                assert_refused!(turn, CutShort, native);
            }
        }
    }
}

#[test]
fn only_keys_that_a_request_takes_go_back() {
    let kept = json!({
        "role": "assistant",
        "content": null,
        "reasoning": "Hmm.",
        "reasoning_opaque": "c2ln",
        "extra_content": {"google": {"thought_signature": "c2ln"}},
        "audio": {"id": "audio_1"},
        "tool_calls": [chat_call("{}")],
    });
    let mut message = kept.clone();
    message["audio"]["data"] = "UklGRg==".into();
    for key in ["channel", "executed_tools", "annotations", "padding"] {
        message[key] = "from the server".into();
    }
    let turn = Turn::from_value(OpenAi, &json!({"choices": [{"message": message}]})).unwrap();
    assert_json(answered(&turn)[0].clone(), kept);
}

#[test]
fn blank_text_blocks_stay_in_the_text_and_out_of_the_request() {
    let blocks = ["Snow", " \n", "today."].map(|text| json!({"type": "text", "text": text}));
    let message = json!({"role": "assistant", "content": blocks});
    for (provider, body) in [
        (Anthropic, message.clone()),
        (Bedrock, json!({"output": {"message": message}})),
    ] {
        let turn = Turn::from_value(provider, &body).unwrap();
        assert_eq!(turn.text(), "Snow \ntoday.");
        assert_json(
            answered(&turn)[0]["content"].clone(),
            json!([blocks[0], blocks[2]]),
        );
    }
}

#[test]
fn empty_placeholders_count_as_absent() {
    let mut call = chat_call("{}");
    call["custom"] = json!({"name": "", "input": ""});
    let message = json!({
        "role": "assistant",
        "content": "",
        "audio": {"id": "", "data": ""},
        "function_call": {"name": "", "arguments": ""},
        "tool_calls": [call],
    });
    let body = json!({"choices": [{"finish_reason": "", "message": message}]});
    let chunks = [
        json!({"choices": [{"finish_reason": "", "delta": message}]}),
        json!({"choices": [], "usage": {}}),
    ];
    for turn in [Turn::from_value(OpenAi, &body), streamed(OpenAi, &chunks)] {
        let echo = json!({"role": "assistant", "content": "", "tool_calls": [chat_call("{}")]});
        assert_json(answered(&turn.unwrap())[0].clone(), echo);
    }

    assert_refused!(streamed(OpenAi, &chunks[..1]), CutShort, "finish_reason");
    let cut = json!({"choices": [{"delta": {"tool_calls": [chat_call("")]}}]});
    assert_refused!(
        streamed(OpenAi, &[cut, chunks[1].clone()]),
        CutShort,
        "finish_reason"
    );
}
