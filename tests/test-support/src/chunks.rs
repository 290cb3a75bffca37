//! The scripted turn as a stream, cut and interleaved at random. The last chunk is what ends it.

use fastrand::Rng;
use serde_json::{Value, json};
use toolpact_manifest::Provider::{self, *};

use crate::script::{Call, TEXT, THOUGHT, items, whole};

pub fn chunks(provider: Provider, calls: &[Call], rng: &mut Rng) -> Vec<Value> {
    let items = items(provider, calls);
    let first_call = items.len() - calls.len();
    let mut lanes = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let call = index.checked_sub(first_call).map(|index| &calls[index]);
        let text = call.map(|call| call.arguments.as_str());
        lanes.push(match provider {
            OpenAi => openai(index, item, rng),
            OpenAiResponses => responses(index, item, rng),
            Anthropic => anthropic(index, item, text, rng),
            Gemini => gemini(item, rng),
            Bedrock => bedrock(index, item, text, rng),
            Ollama => vec![json!({"message": {"role": "assistant", "content": "", "tool_calls": [item]}, "done": false})],
            Adaline => adaline(item, rng),
            _ => vec![item.clone()],
        });
    }
    let (mut all, end) = match provider {
        OpenAi => {
            let start = vec![openai_chunk(json!({"role": "assistant", "content": null}))];
            let thought = cut(THOUGHT, rng, |text| {
                openai_chunk(json!({"reasoning_content": text}))
            });
            let said = cut(TEXT, rng, |text| openai_chunk(json!({"content": text})));
            ([start, thought, said].concat(), vec![openai_end("stop")])
        }
        OpenAiResponses => {
            let mut response = whole(provider, calls);
            if rng.bool() {
                response["output"] = json!([]);
            }
            let start = json!({"type": "response.created", "response": {"status": "in_progress", "output": []}});
            (
                vec![start],
                vec![json!({"type": "response.completed", "response": response})],
            )
        }
        Anthropic => (
            vec![
                json!({"type": "message_start", "message": {"role": "assistant", "content": []}}),
                json!({"type": "ping"}),
            ],
            vec![
                json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
                json!({"type": "message_stop"}),
            ],
        ),
        Gemini => (Vec::new(), vec![gemini_end("STOP")]),
        Bedrock => (
            vec![json!({"messageStart": {"role": "assistant"}})],
            vec![json!({"messageStop": {"stopReason": "tool_use"}})],
        ),
        Ollama => {
            let chunk = |key: &str, text: &str, done| json!({"message": {"role": "assistant", key: text}, "done": done});
            let thought = cut(THOUGHT, rng, |text| chunk("thinking", text, false));
            let said = cut(TEXT, rng, |text| chunk("content", text, false));
            ([thought, said].concat(), vec![chunk("content", "", true)])
        }
        Adaline => (
            Vec::new(),
            vec![json!({"partialMessages": [], "usage": {"totalTokens": 9}})],
        ),
        _ => (Vec::new(), Vec::new()),
    };
    let parallel = lanes.split_off(first_call);
    all.extend(lanes.concat());
    // These two have no index, so their calls can only come in order.
    all.extend(match provider {
        Gemini | Ollama => parallel.concat(),
        _ => interleave(parallel, rng),
    });
    all.extend(end);
    all
}

/// A chunk for each piece of `text`. Some pieces are empty.
fn cut(mut text: &str, rng: &mut Rng, chunk: impl Fn(&str) -> Value) -> Vec<Value> {
    let longest = [1, 4, 1000][rng.usize(..3)];
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let piece;
        let end = (rng.usize(..=longest)..text.len()).find(|at| text.is_char_boundary(*at));
        (piece, text) = text.split_at(end.unwrap_or(text.len()));
        chunks.push(chunk(piece));
    }
    chunks
}

fn interleave(mut lanes: Vec<Vec<Value>>, rng: &mut Rng) -> Vec<Value> {
    let mut all = Vec::new();
    while !lanes.is_empty() {
        let lane = rng.usize(..lanes.len());
        all.push(lanes[lane].remove(0));
        lanes.retain(|lane| !lane.is_empty());
    }
    all
}

/// Empties a text, and gives what it held.
fn take(text: &mut Value) -> String {
    std::mem::replace(text, "".into())
        .as_str()
        .unwrap()
        .to_owned()
}

fn openai(index: usize, item: &Value, rng: &mut Rng) -> Vec<Value> {
    let mut head = item.clone();
    head["index"] = index.into();
    let text = take(&mut head["function"]["arguments"]);
    // Some servers repeat the id and the name in every fragment.
    let bare = if rng.bool() {
        head.clone()
    } else {
        json!({"index": index})
    };
    let rest = cut(&text, rng, |text| {
        let mut fragment = bare.clone();
        fragment["function"]["arguments"] = text.into();
        fragment
    });
    let fragments = [head].into_iter().chain(rest);
    fragments
        .map(|fragment| openai_chunk(json!({"tool_calls": [fragment]})))
        .collect()
}

fn responses(index: usize, item: &Value, rng: &mut Rng) -> Vec<Value> {
    let event = |kind: &str, key: &str, value: Value| json!({"type": format!("response.{kind}"), "output_index": index, key: value});
    let mut head = item.clone();
    let text = if item["type"] == "function_call" {
        take(&mut head["arguments"])
    } else {
        String::new()
    };
    let mut events = vec![event("output_item.added", "item", head)];
    events.extend(cut(&text, rng, |text| {
        event("function_call_arguments.delta", "delta", text.into())
    }));
    events.push(event("output_item.done", "item", item.clone()));
    events
}

fn anthropic(index: usize, item: &Value, arguments: Option<&str>, rng: &mut Rng) -> Vec<Value> {
    let delta = |kind: &str, key: &str, text: &str| json!({"type": "content_block_delta", "index": index, "delta": {"type": format!("{kind}_delta"), key: text}});
    let (mut head, mut deltas) = (item.clone(), Vec::new());
    for key in ["thinking", "signature", "text"] {
        if let Some(text) = head.get_mut(key).map(take) {
            deltas.extend(cut(&text, rng, |text| delta(key, key, text)));
        }
    }
    if let Some(input) = head.get_mut("input") {
        let text = std::mem::replace(input, json!({})).to_string();
        deltas = cut(arguments.unwrap_or(&text), rng, |text| {
            delta("input_json", "partial_json", text)
        });
    }
    let start = json!({"type": "content_block_start", "index": index, "content_block": head});
    [
        vec![start],
        deltas,
        vec![json!({"type": "content_block_stop", "index": index})],
    ]
    .concat()
}

fn gemini(item: &Value, rng: &mut Rng) -> Vec<Value> {
    let Some(text) = item["text"].as_str() else {
        return vec![gemini_chunk(item.clone())];
    };
    cut(text, rng, |text| {
        let mut part = item.clone();
        part["text"] = text.into();
        gemini_chunk(part)
    })
}

fn bedrock(index: usize, item: &Value, arguments: Option<&str>, rng: &mut Rng) -> Vec<Value> {
    let delta =
        |delta: Value| json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}});
    let mut head = item.clone();
    let mut events = Vec::new();
    if let Some(Value::Object(call)) = head.get_mut("toolUse") {
        let text = call.remove("input").unwrap().to_string();
        events.push(json!({"contentBlockStart": {"contentBlockIndex": index, "start": head}}));
        events.extend(cut(arguments.unwrap_or(&text), rng, |text| {
            delta(json!({"toolUse": {"input": text}}))
        }));
    } else if let Some(text) = item["text"].as_str() {
        events = cut(text, rng, |text| delta(json!({"text": text})));
    } else {
        events = cut(THOUGHT, rng, |text| {
            delta(json!({"reasoningContent": {"text": text}}))
        });
        let signature = &item["reasoningContent"]["reasoningText"]["signature"];
        events.push(delta(json!({"reasoningContent": {"signature": signature}})));
    }
    events.push(json!({"contentBlockStop": {"contentBlockIndex": index}}));
    events
}

fn adaline(item: &Value, rng: &mut Rng) -> Vec<Value> {
    let modality = format!("partial-{}", item["modality"].as_str().unwrap());
    let part = |value: Value| json!({"modality": modality, "value": value});
    let parts = if item["modality"] == "text" {
        cut(TEXT, rng, |text| part(text.into()))
    } else if item["modality"] == "reasoning" {
        let mut parts = cut(THOUGHT, rng, |text| {
            part(json!({"type": "thinking", "thinking": text}))
        });
        parts.push(part(
            json!({"type": "thinking", "signature": item["value"]["signature"]}),
        ));
        parts
    } else {
        let mut head = item.clone();
        head["modality"] = modality.as_str().into();
        let text = take(&mut head["arguments"]);
        let rest = cut(
            &text,
            rng,
            |text| json!({"modality": modality, "index": item["index"], "arguments": text}),
        );
        [vec![head], rest].concat()
    };
    parts.into_iter().map(adaline_chunk).collect()
}

pub fn openai_chunk(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub fn openai_end(reason: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

pub fn gemini_chunk(part: Value) -> Value {
    json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]})
}

pub fn gemini_end(reason: &str) -> Value {
    json!({"candidates": [{"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": reason}]})
}

pub fn adaline_chunk(content: Value) -> Value {
    json!({"partialMessages": [{"role": "assistant", "partialContent": content}]})
}
