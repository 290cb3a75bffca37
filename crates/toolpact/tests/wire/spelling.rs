//! The bytes that come out, which no serde_json feature may change.

use serde_json::{Value, json};
use test_support::chunks::{gemini_chunk, gemini_end};
use toolpact::{Output, Provider::*, ToolResult, Turn};

use crate::{answered, assert_refused, streamed};

const WRITTEN: &str = r#"{"z":1.50,"e":1E2,"n":-7,"max":18446744073709551615,"over":18446744073709551616,"a":[{"y":-0.0,"x":-0}]}"#;
const NORMAL: &str = r#"{"a":[{"x":-0.0,"y":-0.0}],"e":100.0,"max":18446744073709551615,"n":-7,"over":1.8446744073709552e+19,"z":1.5}"#;

fn response(input: &str) -> String {
    let call = format!(r#"{{"type":"tool_use","name":"get","id":"a","input":{input}}}"#);
    format!(r#"{{"role":"assistant","content":[{call}]}}"#)
}

#[test]
fn the_models_turn_has_sorted_keys_and_one_spelling_of_each_number() {
    let turn = Turn::from_json(Anthropic, &response(WRITTEN)).unwrap();
    let call = format!(r#"{{"id":"a","input":{NORMAL},"name":"get","type":"tool_use"}}"#);
    assert_eq!(
        answered(&turn)[0].to_string(),
        format!(r#"{{"content":[{call}],"role":"assistant"}}"#)
    );
}

#[test]
fn so_do_arguments_that_were_a_value() {
    let whole: Value = serde_json::from_str(&response(WRITTEN)).unwrap();
    let part = json!({"functionCall": {"name": "get", "args": whole["content"][0]["input"]}});
    for turn in [
        Turn::from_value(Anthropic, &whole),
        streamed(Gemini, &[gemini_chunk(part), gemini_end("STOP")]),
    ] {
        assert_eq!(turn.unwrap().calls()[0].arguments(), NORMAL);
    }
}

#[test]
fn so_does_a_structured_result_while_its_text_keeps_its_order() {
    #[derive(serde::Serialize)]
    struct Order {
        total: f64,
        id: u128,
    }
    let turn = Turn::from_value(Mcp, &json!({"name": "get"})).unwrap();
    let output = Output::json(&Order {
        total: 1.5,
        id: 1 << 64,
    })
    .unwrap();
    let messages = turn
        .messages(&[ToolResult::done(&turn.calls()[0], output)])
        .unwrap();
    assert_eq!(
        messages[0]["content"][0]["text"],
        r#"{"total":1.5,"id":18446744073709551616}"#
    );
    assert_eq!(
        messages[0]["structuredContent"].to_string(),
        r#"{"id":1.8446744073709552e+19,"total":1.5}"#
    );
}

#[test]
fn a_number_beyond_a_double_is_refused() {
    assert_refused!(
        Turn::from_json(Anthropic, &response(r#"{"n":1e999}"#)),
        Malformed,
        "number out of range"
    );
}
