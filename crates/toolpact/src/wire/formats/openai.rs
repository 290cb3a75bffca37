//! OpenAI's Chat Completions, and the servers that follow it.

use serde_json::{Map, Value, json};

use crate::wire::{
    answer::{Answer, Attachment},
    budget::{Budget, index_in},
    error::WireError,
    exact,
    format::{Assembled, Assembler, CallLayout, Format, ModelTurn, is_early_stop, list, non_empty},
    fragments::{Fragment, PartialCall, PartialCalls, merge},
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `choices[0].message`",
    recognises: |response| response["choices"][0]["message"].is_object(),
    model_turn,
    written_items: |response| exact::items(response, "/choices/0/message/tool_calls"),
    items: Some("tool_calls"),
    is_call: is_function_call,
    call: CallLayout {
        id: "/id",
        name: "/function/name",
        arguments: "/function/arguments",
        takes_text: true,
        requires_id: true,
    },
    text,
    adapt_to_request: |messages| messages.iter_mut().for_each(adapt_to_request),
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
};

fn is_function_call(item: &Value) -> bool {
    non_empty(&item["type"]).is_none_or(|kind| kind == "function")
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let choice = &response["choices"][0];
    check_choice(choice)?;
    let mut message = choice["message"].clone();
    // Snowflake fills the key with empty strings in every response.
    if non_empty(&message["function_call"]["name"]).is_some() {
        return Err(WireError::malformed(
            "`function_call` answers the older `functions` field; declare `tools` instead",
        ));
    }
    // Some servers send an empty list, which OpenAI refuses in a request.
    if let Some(members) = message.as_object_mut() {
        members
            .retain(|key, calls| key != "tool_calls" || !(calls.is_null() || *calls == json!([])));
    }
    let reason = &choice["finish_reason"];
    if reason == "tool_calls" && message["tool_calls"].is_null() {
        return Err(WireError::malformed(
            "`finish_reason` is \"tool_calls\", but the message has none",
        ));
    }
    Ok(ModelTurn::stopped_by(vec![message], early_reason(choice)))
}

/// OpenRouter says "tool_calls" of a call that was cut too, and gives the model's reason beside it.
fn early_reason(choice: &Value) -> Option<&str> {
    let reasons = ["finish_reason", "native_finish_reason"].into_iter();
    let mut reasons = reasons.filter_map(|key| non_empty(&choice[key]));
    reasons.find(|reason| is_early_stop(reason))
}

/// Servers add keys to a message that they refuse in a request, so only known ones go back: those of
/// OpenAI's own request, and those in which other servers keep the model's reasoning.
fn goes_back(key: &str) -> bool {
    const KEYS: [&str; 8] = [
        "role",
        "content",
        "refusal",
        "name",
        "audio",
        "tool_calls",
        "extra_content",
        "tool_plan",
    ];
    const REASONING: [&str; 4] = ["reasoning", "thinking", "thought", "encrypted"];
    KEYS.contains(&key) || REASONING.iter().any(|word| key.contains(word))
}

/// A request takes audio only by its id, arguments only as text, and no message that has neither
/// content nor calls.
fn adapt_to_request(message: &mut Value) {
    let audio = non_empty(&message["audio"]["id"]).map(|id| json!({"id": id}));
    if let Some(members) = message.as_object_mut() {
        members.retain(|key, _| goes_back(key) && key != "audio");
        members.extend(audio.map(|audio| ("audio".to_owned(), audio)));
    }
    let Some(Value::Array(calls)) = message.get_mut("tool_calls") else {
        if ["content", "refusal", "audio"]
            .iter()
            .all(|key| message[key].is_null())
        {
            message["content"] = "".into();
        }
        return;
    };
    for call in calls.iter_mut().filter(|call| is_function_call(call)) {
        if let Some(members) = call.as_object_mut() {
            members.remove("custom");
        }
        let Some(function) = call.get_mut("function").and_then(Value::as_object_mut) else {
            continue;
        };
        let text = match function.get("arguments") {
            Some(Value::String(_)) => continue,
            None | Some(Value::Null) => "{}".to_owned(),
            Some(value) => exact::normal_text(value),
        };
        function.insert("arguments".into(), text.into());
    }
}

fn check_choice(choice: &Value) -> Result<(), WireError> {
    WireError::check_body(choice)?;
    if choice["finish_reason"] == "error" {
        return Err(WireError::Provider("`finish_reason` is \"error\"".into()));
    }
    Ok(())
}

fn text(message: &Value) -> String {
    let parts = list(&message["content"]).iter().map(|part| &part["text"]);
    let whole = [&message["content"], &message["refusal"]];
    parts.chain(whole).filter_map(Value::as_str).collect()
}

/// A tool message holds only text, so media follows the last of them in a user message.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    let (mut messages, mut attached) = (Vec::new(), Vec::new());
    for answer in answers {
        let (text, media) = answer.split(media_part);
        let content = answer.marked(text);
        messages.push(json!({"role": "tool", "tool_call_id": answer.id, "content": content}));
        if !media.is_empty() {
            attached.push(json!({"type": "text", "text": answer.caption()}));
            attached.extend(media);
        }
    }
    if !attached.is_empty() {
        messages.push(json!({"role": "user", "content": attached}));
    }
    messages
}

fn media_part(media: &Attachment<'_>) -> Option<Value> {
    let audio = |format: &str| {
        let audio = json!({"data": media.base64, "format": format});
        json!({"type": "input_audio", "input_audio": audio})
    };
    Some(match media.mime_type.as_str() {
        "audio/wav" => audio("wav"),
        "audio/mpeg" => audio("mp3"),
        _ if media.is_pdf() => {
            let name = format!("{}.pdf", media.name);
            json!({"type": "file", "file": {"filename": name, "file_data": media.data_url()}})
        }
        _ => {
            media.image_format()?;
            json!({"type": "image_url", "image_url": {"url": media.data_url()}})
        }
    })
}

#[derive(Default)]
struct Stream {
    message: Map<String, Value>,
    calls: PartialCalls,
    finish_reason: Option<String>,
    /// Whether the latest chunk holds `usage` and no choice, as only the last of a stream does.
    has_final_usage: bool,
}

impl Stream {
    fn stopped_early(&self) -> bool {
        self.finish_reason.as_deref().is_some_and(is_early_stop)
    }

    fn add_choice(&mut self, choice: &Value, budget: &mut Budget) -> Result<(), WireError> {
        check_choice(choice)?;
        if choice["delta"].is_null() && choice["message"].is_object() {
            return Err(WireError::malformed("a whole response is not a chunk"));
        }
        for (key, value) in choice["delta"].as_object().into_iter().flatten() {
            match (key.as_str(), value) {
                ("tool_calls", Value::Array(calls)) => {
                    calls
                        .iter()
                        .try_for_each(|call| self.add_call(call, budget))?;
                }
                ("tool_calls", Value::Null) => {}
                ("tool_calls", _) => {
                    return Err(WireError::malformed("`tool_calls` is not a list"));
                }
                _ => merge(&mut self.message, key, value, budget)?,
            }
        }
        let reason = early_reason(choice).or(non_empty(&choice["finish_reason"]));
        if let Some(reason) = reason.filter(|_| !self.stopped_early()) {
            self.finish_reason = Some(reason.to_owned());
        }
        Ok(())
    }

    fn add_call(&mut self, delta: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if !delta.is_object() {
            return Err(WireError::malformed("a call is not an object"));
        }
        // Some servers give a reason after each call, so only one after the last ends the stream.
        if !self.stopped_early() {
            self.finish_reason = None;
        }
        let arguments = match &delta["function"]["arguments"] {
            Value::Null => "",
            Value::String(text) => text,
            whole => &exact::normal_text(&budget.keep(whole)?),
        };
        let fragment = Fragment {
            index: index_in(delta, "index")?,
            id: non_empty(&delta["id"]),
            name: non_empty(&delta["function"]["name"]),
            arguments,
        };
        let call = self.calls.add(&fragment, budget)?;
        for (key, value) in delta.as_object().into_iter().flatten() {
            match key.as_str() {
                "index" | "id" | "function" => {}
                "custom" => merge(&mut call.rest, key, value, budget)?,
                _ if value.is_null() || value == "" || call.rest.get(key) == Some(value) => {}
                _ => *budget.member(&mut call.rest, key)? = budget.keep(value)?,
            }
        }
        Ok(())
    }
}

fn whole_call(call: PartialCall) -> Value {
    let mut item = call.rest;
    item.extend(call.id.map(|id| ("id".to_owned(), id.into())));
    if item.entry("type").or_insert("function".into()) == "function" {
        let function = json!({"name": call.name, "arguments": call.arguments});
        item.insert("function".into(), function);
    }
    item.into()
}

impl Assembler for Stream {
    fn push(&mut self, chunk: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if !chunk["choices"].is_array() && chunk["object"].is_null() && chunk["usage"].is_null() {
            return Err(WireError::malformed("expected a chunk with `choices`"));
        }
        self.has_final_usage = list(&chunk["choices"]).is_empty() && chunk["usage"].is_object();
        list(&chunk["choices"])
            .iter()
            .filter(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
            .try_for_each(|choice| self.add_choice(choice, budget))
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        let (reason, calls) = (self.finish_reason, self.calls.in_order());
        // Snowflake gives no reason, so only a call's closing brace shows that it was not cut.
        let is_whole = self.has_final_usage && calls.iter().all(PartialCall::is_closed);
        if reason.is_none() && !is_whole {
            return Err(WireError::ended_before("a `finish_reason`"));
        }
        let mut message = self.message;
        message.insert("role".into(), "assistant".into());
        message.entry("content").or_insert(Value::Null);
        let calls = calls.into_iter().map(whole_call);
        message.insert("tool_calls".into(), calls.collect());
        Ok(json!({"choices": [{"message": message, "finish_reason": reason}]}).into())
    }
}
