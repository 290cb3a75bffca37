//! OpenAI's Chat Completions, and the servers that follow it.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use crate::{
    call::CallKind,
    wire::{
        answer::{Answer, Attachment},
        budget::{Budget, index_in},
        error::{WireError, ended_before, malformed},
        events::{MAX_LIVE_BLOCKS, Piece},
        exact,
        format::{
            ArgumentForm, Assembled, Assembler, CallLayout, Format, ModelTurn, list, member,
            non_empty,
        },
        fragments::{Fragment, PartialCall, PartialCalls, merge},
        stop::may_cut_calls,
        text::TextBlock,
    },
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `choices[0].message`",
    recognises: |response| response["choices"][0]["message"].is_object(),
    model_turn,
    written_items: |response| exact::items(response, "/choices/0/message/tool_calls"),
    items: Some("tool_calls"),
    call_in,
    text: |message| text(&message["content"], &message["refusal"]),
    adapt_to_request: |messages| messages.iter_mut().for_each(adapt_to_request),
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |_| false,
    update_found_tools: |_, _| {},
};

const FUNCTION_CALL: CallLayout = CallLayout {
    name: "/function/name",
    arguments: "/function/arguments",
    form: ArgumentForm::JsonText,
    ..CallLayout::FLAT
};

fn call_in(item: &Value) -> Option<CallLayout> {
    match non_empty(&item["type"]) {
        None | Some("function") => Some(FUNCTION_CALL),
        Some("custom") => Some(CallLayout {
            kind: CallKind::Foreign,
            name: "/custom/name",
            arguments: "/custom/input",
            form: ArgumentForm::FreeText,
            ..FUNCTION_CALL
        }),
        // A server's own kind of function, such as Moonshot's `builtin_function`.
        Some(_) => item["function"].is_object().then_some(CallLayout {
            kind: CallKind::Foreign,
            ..FUNCTION_CALL
        }),
    }
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let choice = &response["choices"][0];
    check_choice(choice)?;
    let mut message = choice["message"].clone();
    // Snowflake fills the key with empty strings in every response.
    if non_empty(&message["function_call"]["name"]).is_some() {
        return malformed(
            "`function_call` answers the older `functions` field; declare `tools` instead",
        );
    }
    // Some servers send an empty list, which OpenAI refuses in a request.
    if let Some(members) = message.as_object_mut() {
        members
            .retain(|key, calls| key != "tool_calls" || !(calls.is_null() || *calls == json!([])));
    }
    let reason = &choice["finish_reason"];
    if reason == "tool_calls" && message["tool_calls"].is_null() {
        return malformed("`finish_reason` is \"tool_calls\", but the message has none");
    }
    let is_refusal = non_empty(&message["refusal"]).is_some() && message["tool_calls"].is_null();
    let reason = early_reason(choice).or(is_refusal.then_some("refusal"));
    let reason = reason.or(non_empty(&choice["finish_reason"]));
    Ok(ModelTurn::new(vec![message], reason))
}

/// OpenRouter says "tool_calls" of a call that was cut too, and gives the model's reason beside it.
fn early_reason(choice: &Value) -> Option<&str> {
    let reasons = ["finish_reason", "native_finish_reason"].into_iter();
    let mut reasons = reasons.filter_map(|key| non_empty(&choice[key]));
    reasons.find(|reason| may_cut_calls(reason))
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

/// A request takes audio only by its id, and no message that has neither content nor calls.
fn adapt_to_request(message: &mut Value) {
    let audio = non_empty(&message["audio"]["id"]).map(|id| json!({"id": id}));
    if let Some(members) = message.as_object_mut() {
        members.retain(|key, _| goes_back(key) && key != "audio");
        members.extend(audio.map(|audio| ("audio".to_owned(), audio)));
    }
    let Some(Value::Array(calls)) = message.get_mut("tool_calls") else {
        let contents = ["content", "refusal", "audio"];
        if message.is_object() && contents.iter().all(|key| message[key].is_null()) {
            message["content"] = "".into();
        }
        return;
    };
    for call in calls.iter_mut().filter(|call| call["type"] != "custom") {
        if let Some(members) = call.as_object_mut() {
            members.remove("custom");
        }
    }
}

fn check_choice(choice: &Value) -> Result<(), WireError> {
    WireError::check_body(choice)?;
    if choice["finish_reason"] == "error" {
        return Err(WireError::Provider("`finish_reason` is \"error\"".into()));
    }
    Ok(())
}

/// Mistral puts a `reference` between the parts of a sentence.
fn text<'a>(content: &'a Value, refusal: &'a Value) -> Vec<TextBlock<'a>> {
    let parts = list(content);
    let has_references = parts.iter().any(|part| part["type"] == "reference");
    let parts = parts.iter().filter(|part| part["type"] != "reference");
    let parts = parts.map(|part| TextBlock::new(part["text"].as_str(), has_references));
    let whole = [content, refusal].map(|text| TextBlock::new(text.as_str(), false));
    parts.chain(whole).collect()
}

/// A tool message holds only text, so media follows the last of them in a user message.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    let mut messages = Vec::new();
    let mut attached = Vec::new();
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

/// Only the audio models take sound.
fn media_part(media: &Attachment<'_>) -> Option<Value> {
    if media.is_pdf() {
        let file =
            json!({"filename": format!("{}.pdf", media.name), "file_data": media.data_url()});
        return Some(json!({"type": "file", "file": file}));
    }
    media.image_format()?;
    Some(json!({"type": "image_url", "image_url": {"url": media.data_url()}}))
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
        self.finish_reason.as_deref().is_some_and(may_cut_calls)
    }

    fn add_choice(&mut self, choice: &Value, budget: &mut Budget) -> Result<(), WireError> {
        check_choice(choice)?;
        if choice["delta"].is_null() && choice["message"].is_object() {
            return malformed("a whole response is not a chunk");
        }
        for (key, value) in choice["delta"].as_object().into_iter().flatten() {
            match (key.as_str(), value) {
                ("tool_calls", Value::Array(calls)) => {
                    for call in calls {
                        self.add_call(call, budget)?;
                    }
                }
                ("tool_calls", Value::Null) => {}
                ("tool_calls", _) => return malformed("`tool_calls` is not a list"),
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
            return malformed("a call is not an object");
        }
        // Some servers give a reason after each call, so only one after the last ends the stream.
        if !self.stopped_early() {
            self.finish_reason = None;
        }
        let arguments = match &delta["function"]["arguments"] {
            Value::Null => None,
            Value::String(text) => Some(Cow::Borrowed(text.as_str())),
            whole => Some(Cow::Owned(exact::normal_text(&budget.keep(whole)?))),
        };
        let fragment = Fragment {
            index: index_in(delta, "index")?,
            id: non_empty(&delta["id"]),
            name: non_empty(&delta["function"]["name"]),
            arguments: arguments.as_deref(),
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

fn whole_call(call: &PartialCall) -> Value {
    let mut item = call.rest.clone();
    item.extend(call.id.clone().map(|id| ("id".to_owned(), id.into())));
    if item.entry("type").or_insert("function".into()) == "function" || !call.name.is_empty() {
        let function = json!({"name": call.name, "arguments": call.arguments.whole()});
        item.insert("function".into(), function);
    }
    item.into()
}

impl Assembler for Stream {
    fn push(&mut self, chunk: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if !chunk["choices"].is_array() && chunk["object"].is_null() && chunk["usage"].is_null() {
            return malformed("expected a chunk with `choices`");
        }
        self.has_final_usage = list(&chunk["choices"]).is_empty() && chunk["usage"].is_object();
        list(&chunk["choices"])
            .iter()
            .filter(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
            .try_for_each(|choice| self.add_choice(choice, budget))
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let content = member(&self.message, "content");
        if list(content).len() > MAX_LIVE_BLOCKS {
            return Vec::new();
        }
        let texts = text(content, member(&self.message, "refusal")).into_iter();
        texts.map(Piece::Text).chain(self.calls.pieces()).collect()
    }

    fn has_ended(&self) -> bool {
        self.finish_reason.is_some() || self.has_final_usage
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        let reason = &self.finish_reason;
        let calls = self.calls.in_order();
        // Snowflake gives no reason, so only a call's closing brace shows that it was not cut.
        let is_whole = self.has_final_usage && calls.iter().all(|call| call.arguments.is_closed());
        if reason.is_none() && !is_whole {
            return ended_before("a `finish_reason`");
        }
        let mut message = self.message.clone();
        message.insert("role".into(), "assistant".into());
        message.entry("content").or_insert(Value::Null);
        let calls = calls.into_iter().map(whole_call);
        message.insert("tool_calls".into(), calls.collect());
        Ok(json!({"choices": [{"message": message, "finish_reason": reason}]}).into())
    }
}
