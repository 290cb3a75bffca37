//! The messages that answer a turn.

use serde_json::{Value, json};
use test_support::script::{Call, own_turn};
use toolpact::{
    Output,
    Provider::{self, *},
    ToolError, ToolResult, Turn,
};

use crate::{assert_json, assert_refused, models};

const PNG: &str = "AQID";
const PNG_URL: &str = "data:image/png;base64,AQID";
const LABEL: &str = "Label:\n[image/png, 3 bytes]";
const CAPTION: &str = "Attached to the result of label (c):";

fn media(mime_type: &str) -> Output {
    Output::media(mime_type, [1, 2, 3])
}

fn four_calls() -> [Call; 4] {
    [("a", "text"), ("b", "json"), ("c", "label"), ("d", "fail")]
        .map(|(id, name)| Call::new(id, name, "{}"))
}

fn four_results(turn: &Turn) -> Vec<ToolResult> {
    let results = turn.calls().iter().map(|call| match call.tool() {
        "text" => ToolResult::done(call, "Snow."),
        "json" => ToolResult::done(call, json!({"n": 1})),
        "label" => ToolResult::done(call, Output::text("Label:").and(media("image/png"))),
        _ => ToolResult::failed(call, ToolError::for_model("No.")),
    });
    results.collect()
}

/// What follows the model's turn after a text, a JSON, an image and an error result.
fn results(provider: Provider) -> Vec<Value> {
    let turn = crate::scripted(provider, &four_calls());
    let mut messages = turn.messages(&four_results(&turn)).unwrap();
    messages.split_off(own_turn(provider, &four_calls()).len())
}

/// The last message after one call that gave `output`.
fn last(provider: Provider, output: impl Into<Output>) -> Value {
    let turn = crate::scripted(provider, &[Call::new("a", "get", "{}")]);
    let result = ToolResult::done(&turn.calls()[0], output);
    turn.messages(&[result]).unwrap().pop().unwrap()
}

#[test]
fn openai() {
    let tool = |id, content| json!({"role": "tool", "tool_call_id": id, "content": content});
    let attached = json!({"role": "user", "content": [
        {"type": "text", "text": CAPTION},
        {"type": "image_url", "image_url": {"url": PNG_URL}},
    ]});
    let expected = json!([
        tool("a", "Snow."),
        tool("b", r#"{"n":1}"#),
        tool("c", LABEL),
        tool("d", "Error: No."),
        attached
    ]);
    assert_json(results(OpenAi), expected);
}

#[test]
fn openai_responses() {
    let item = |id, output: Value| json!({"type": "function_call_output", "call_id": id, "output": output});
    let label = json!([{"type": "input_text", "text": "Label:"}, {"type": "input_image", "image_url": PNG_URL}]);
    let expected = json!([
        item("a", "Snow.".into()),
        item("b", r#"{"n":1}"#.into()),
        item("c", label),
        item("d", "Error: No.".into()),
    ]);
    assert_json(results(OpenAiResponses), expected);
}

#[test]
fn anthropic() {
    let expected = json!([{"role": "user", "content": [
        {"type": "tool_result", "tool_use_id": "a", "content": "Snow."},
        {"type": "tool_result", "tool_use_id": "b", "content": r#"{"n":1}"#},
        {"type": "tool_result", "tool_use_id": "c", "content": [
            {"type": "text", "text": "Label:"},
            {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}},
        ]},
        {"type": "tool_result", "tool_use_id": "d", "content": "No.", "is_error": true},
    ]}]);
    assert_json(results(Anthropic), expected);
}

#[test]
fn gemini() {
    let expected = json!([{"role": "user", "parts": [
        {"functionResponse": {"id": "a", "name": "text", "response": {"output": "Snow."}}},
        {"functionResponse": {"id": "b", "name": "json", "response": {"output": {"n": 1}}}},
        {"functionResponse": {"id": "c", "name": "label", "response": {"output": LABEL}}},
        {"functionResponse": {"id": "d", "name": "fail", "response": {"error": "No."}}},
    ]}, {"role": "user", "parts": [{"text": CAPTION}, {"inlineData": {"mimeType": "image/png", "data": PNG}}]}]);
    assert_json(results(Gemini), expected);
}

#[test]
fn bedrock() {
    let expected = json!([{"role": "user", "content": [
        {"toolResult": {"toolUseId": "a", "content": [{"text": "Snow."}]}},
        {"toolResult": {"toolUseId": "b", "content": [{"json": {"n": 1}}]}},
        {"toolResult": {"toolUseId": "c", "content": [
            {"text": "Label:"},
            {"image": {"format": "png", "source": {"bytes": PNG}}},
        ]}},
        {"toolResult": {"toolUseId": "d", "content": [{"text": "No."}], "status": "error"}},
    ]}]);
    assert_json(results(Bedrock), expected);
}

#[test]
fn ollama() {
    let expected = json!([
        {"role": "tool", "tool_call_id": "a", "tool_name": "text", "content": "Snow."},
        {"role": "tool", "tool_call_id": "b", "tool_name": "json", "content": r#"{"n":1}"#},
        {"role": "tool", "tool_call_id": "c", "tool_name": "label", "content": LABEL, "images": [PNG]},
        {"role": "tool", "tool_call_id": "d", "tool_name": "fail", "content": "Error: No."},
    ]);
    assert_json(results(Ollama), expected);
}

#[test]
fn adaline() {
    let tool = |index, id, name, data| {
        json!({"role": "tool", "content": [
            {"modality": "tool-response", "index": index, "id": id, "name": name, "data": data},
        ]})
    };
    let expected = json!([
        tool(1, "a", "text", "Snow."),
        tool(2, "b", "json", r#"{"n":1}"#),
        tool(3, "c", "label", LABEL),
        tool(4, "d", "fail", "Error: No."),
        {"role": "user", "content": [
            {"modality": "text", "value": CAPTION},
            {"modality": "image", "detail": "auto", "value": {"type": "base64", "base64": PNG, "mediaType": "png"}},
        ]},
    ]);
    assert_json(results(Adaline), expected);
}

#[test]
fn mcp() {
    let turns = four_calls().map(|call| crate::scripted(Mcp, &[call]));
    let results = turns.map(|turn| turn.messages(&four_results(&turn)).unwrap());
    let text = |text| json!({"type": "text", "text": text});
    let image = json!({"type": "image", "mimeType": "image/png", "data": PNG});
    let expected = json!([
        {"resultType": "complete", "isError": false, "content": [text("Snow.")]},
        {"resultType": "complete", "isError": false, "content": [text(r#"{"n":1}"#)], "structuredContent": {"n": 1}},
        {"resultType": "complete", "isError": false, "content": [text("Label:"), image]},
        {"resultType": "complete", "isError": true, "content": [text("No.")]},
    ]);
    assert_json(results.concat(), expected);
}

#[test]
fn results_are_one_for_each_call_in_call_order() {
    for provider in models() {
        let turn = crate::scripted(provider, &four_calls());
        let mut results = four_results(&turn);
        assert_refused!(turn.messages(&results[..3]), Results, "(4), got 3");
        results.swap(1, 2);
        assert_refused!(turn.messages(&results), Results, r#"result 1 answers "c""#);
    }
}

#[test]
fn an_internal_errors_text_never_reaches_the_model() {
    for &provider in Provider::ALL {
        let turn = crate::scripted(provider, &[Call::new("a", "get", "{}")]);
        let result = ToolResult::failed(&turn.calls()[0], "password=1".into());
        let sent = json!(turn.messages(&[result]).unwrap()).to_string();
        assert!(
            sent.contains("internal error") && !sent.contains("password"),
            "{sent}"
        );
    }
}

#[test]
fn a_blank_result_is_filled_where_it_would_be_refused() {
    for blank in [Output::default(), Output::text(" \n")] {
        assert_eq!(
            last(Anthropic, blank.clone())["content"][0]["content"],
            "(no output)"
        );
        assert_eq!(
            last(Bedrock, blank)["content"][0]["toolResult"]["content"],
            json!([{"text": "(no output)"}])
        );
    }
}

#[test]
fn json_that_a_provider_would_refuse_or_round_goes_as_text() {
    let large = json!({"id": 9_007_199_254_740_993_u64});
    for value in [json!([{"$ref": "#/a"}]), large.clone()] {
        let sent = &last(Gemini, value.clone())["parts"][0]["functionResponse"]["response"];
        assert_eq!(*sent, json!({"output": value.to_string()}));
    }
    for value in [json!([1]), json!(5), large] {
        let sent = &last(Bedrock, value.clone())["content"][0]["toolResult"]["content"];
        assert_eq!(*sent, json!([{"text": value.to_string()}]));
    }
    assert_eq!(last(Mcp, json!([1])).get("structuredContent"), None);
}

#[test]
fn documents_and_sound_take_each_providers_form() {
    let pdf = "application/pdf";
    let pdf_url = "data:application/pdf;base64,AQID";
    for (provider, mime_type, pointer, expected) in [
        (
            OpenAi,
            pdf,
            "/content/1",
            json!({"type": "file", "file": {"filename": "a-1.pdf", "file_data": pdf_url}}),
        ),
        (
            OpenAiResponses,
            pdf,
            "/output/0",
            json!({"type": "input_file", "filename": "a-1.pdf", "file_data": pdf_url}),
        ),
        (
            Anthropic,
            pdf,
            "/content/0/content/0/type",
            json!("document"),
        ),
        (
            Anthropic,
            "Image/JPG; q=1",
            "/content/0/content/0/source/media_type",
            json!("image/jpeg"),
        ),
        (Gemini, pdf, "/parts/1/inlineData/mimeType", json!(pdf)),
        (
            Gemini,
            "audio/wav",
            "/parts/1/inlineData/mimeType",
            json!("audio/wav"),
        ),
        (
            Bedrock,
            pdf,
            "/content/0/toolResult/content/0/document",
            json!({"format": "pdf", "name": "a-1", "source": {"bytes": PNG}}),
        ),
        (Mcp, "audio/wav", "/content/0/type", json!("audio")),
        (
            Mcp,
            pdf,
            "/content/0/resource",
            json!({"uri": "attachment:///a-1", "mimeType": pdf, "blob": PNG}),
        ),
        (Adaline, pdf, "/content/1/modality", json!("pdf")),
    ] {
        let message = last(provider, media(mime_type));
        assert_eq!(
            message.pointer(pointer),
            Some(&expected),
            "{provider}: {message}"
        );
    }
}

#[test]
fn media_that_a_provider_cannot_take_becomes_words() {
    for provider in models() {
        let sent = last(provider, media("application/zip")).to_string();
        assert!(
            sent.contains("[application/zip, 3 bytes] was left out"),
            "{sent}"
        );
        let sent = last(provider, Output::media("text/x-log", "All well.")).to_string();
        assert!(sent.contains(r"[text/x-log, 9 bytes]\nAll well."), "{sent}");
    }
}
