//! Adaline's `ChatResponse` and `PartialChatResponse`.

use serde_json::{Map, Value, json};

use crate::wire::{
    answer::{Answer, Attachment},
    budget::{Budget, index_in},
    error::{WireError, ended_before, malformed},
    events::{MAX_LIVE_BLOCKS, Piece},
    format::{
        ArgumentForm, Assembled, Assembler, CallLayout, Format, ModelTurn, list, member, non_empty,
    },
    fragments::{Fragment, PartialCall, PartialCalls, merge_all},
    text::TextBlock,
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `messages`, whose content has a `modality`",
    recognises: |response| {
        let has_modality = |item: &Value| item["modality"].is_string();
        let is_message = |message: &Value| {
            let content = message["content"].as_array();
            content.is_some_and(|items| items.iter().all(has_modality))
        };
        let messages = response["messages"].as_array();
        messages.is_some_and(|messages| messages.iter().all(is_message))
    },
    model_turn: |response| Ok(ModelTurn::new(list(&response["messages"]).to_vec(), None)),
    written_items: |_| None,
    items: Some("content"),
    // A call that names a server is run by that MCP server.
    call_in: |item| {
        let is_call = item["modality"] == "tool-call" && non_empty(&item["serverName"]).is_none();
        is_call.then_some(CallLayout {
            form: ArgumentForm::JsonText,
            ..CallLayout::FLAT
        })
    },
    text: |message| {
        let items = list(&message["content"]).iter();
        items
            .map(|item| text_block(&item["modality"], &item["value"]))
            .collect()
    },
    adapt_to_request: |_| {},
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |_| false,
    update_found_tools: |_, _| {},
};

fn text_block<'a>(modality: &Value, value: &'a Value) -> TextBlock<'a> {
    TextBlock::new(value.as_str().filter(|_| modality == "text"), false)
}

/// A tool message holds one result as text, so media follows the last of them in a user message.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    let mut messages = Vec::new();
    let mut attached = Vec::new();
    for (position, answer) in (0..).zip(answers) {
        let (text, media) = answer.split(media_item);
        let response = json!({
            "modality": "tool-response",
            "index": answer.item["index"].as_u64().unwrap_or(position),
            "id": answer.id,
            "name": answer.tool,
            "data": answer.marked(text),
        });
        messages.push(json!({"role": "tool", "content": [response]}));
        if !media.is_empty() {
            attached.push(json!({"modality": "text", "value": answer.caption()}));
            attached.extend(media);
        }
    }
    if !attached.is_empty() {
        messages.push(json!({"role": "user", "content": attached}));
    }
    messages
}

fn media_item(media: &Attachment<'_>) -> Option<Value> {
    let mut value = json!({"type": "base64", "base64": media.base64});
    if media.is_pdf() {
        let file = json!({"name": format!("{}.pdf", media.name), "id": media.name});
        return Some(json!({"modality": "pdf", "value": value, "file": file}));
    }
    value["mediaType"] = media.image_format()?.into();
    Some(json!({"modality": "image", "detail": "auto", "value": value}))
}

#[derive(Default)]
struct Stream {
    /// `None` holds the place of a call.
    content: Vec<Option<Map<String, Value>>>,
    calls: PartialCalls,
    /// Whether `usage` has come since the last fragment of a call. No other end is marked.
    has_usage: bool,
}

impl Stream {
    fn add_call(&mut self, part: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let fragment = Fragment {
            index: index_in(part, "index")?,
            id: non_empty(&part["id"]),
            name: non_empty(&part["name"]),
            arguments: match &part["arguments"] {
                Value::Null => None,
                Value::String(text) => Some(text),
                _ => return malformed("`arguments` is not a string"),
            },
        };
        let before = self.calls.len();
        let call = self.calls.add(&fragment, budget)?;
        for key in ["serverName", "metadata"] {
            if !part[key].is_null() && !call.rest.contains_key(key) {
                call.rest.insert(key.into(), budget.keep(&part[key])?);
            }
        }
        if self.calls.len() > before {
            self.content.push(None);
        }
        self.has_usage = false;
        Ok(())
    }

    fn add_content(
        &mut self,
        modality: &str,
        part: &Value,
        budget: &mut Budget,
    ) -> Result<(), WireError> {
        if let Some(Some(last)) = self.content.last_mut()
            && last["modality"] == modality
            && let Some(kept) = last.get_mut("value")
        {
            let more = &part["value"];
            // A signature closes its block of reasoning.
            let is_open =
                non_empty(&kept["signature"]).is_none() || non_empty(&more["thinking"]).is_none();
            let is_thinking = kept["type"] == "thinking" && more["type"] == "thinking";
            match (kept, more) {
                (kept @ Value::String(_), _) => return budget.append(kept, more),
                (Value::Object(kept), Value::Object(more)) if is_thinking && is_open => {
                    return merge_all(kept, more, budget);
                }
                _ => {}
            }
        }
        if part["value"] == "" {
            return Ok(());
        }
        budget.block()?;
        let mut item = budget.keep_object(part)?;
        item.insert("modality".into(), modality.into());
        if part["value"]["type"] == "thinking"
            && let Some(Value::Object(reasoning)) = item.get_mut("value")
        {
            for key in ["thinking", "signature"] {
                reasoning.entry(key).or_insert("".into());
            }
        }
        self.content.push(Some(item));
        Ok(())
    }
}

fn whole_call(call: &PartialCall) -> Map<String, Value> {
    let mut item = call.rest.clone();
    item.insert("modality".into(), "tool-call".into());
    item.insert("index".into(), call.index.into());
    item.extend(call.id.clone().map(|id| ("id".to_owned(), id.into())));
    item.insert("name".into(), call.name.as_str().into());
    item.insert("arguments".into(), call.arguments.whole().into());
    item
}

impl Assembler for Stream {
    fn push(&mut self, chunk: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let Some(messages) = chunk["partialMessages"].as_array() else {
            return malformed("expected a chunk with `partialMessages`");
        };
        for part in messages.iter().map(|message| &message["partialContent"]) {
            let modality = part["modality"].as_str();
            match modality.map(|modality| modality.trim_start_matches("partial-")) {
                Some("tool-call") => self.add_call(part, budget)?,
                Some(modality) => self.add_content(modality, part, budget)?,
                None => return malformed("`partialContent` has no `modality`"),
            }
        }
        self.has_usage |= chunk["usage"].is_object();
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let live = self.content.iter().take(MAX_LIVE_BLOCKS);
        let texts = live.map(|item| match item {
            Some(item) => text_block(&item["modality"], member(item, "value")),
            None => TextBlock::Other,
        });
        texts.map(Piece::Text).chain(self.calls.pieces()).collect()
    }

    fn has_ended(&self) -> bool {
        self.has_usage
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        let calls = self.calls.in_order();
        let is_whole = |call: &&PartialCall| {
            call.arguments.is_closed()
                || (self.has_usage && call.arguments.whole().trim_ascii().is_empty())
        };
        if !calls.iter().all(is_whole) {
            return ended_before("the end of a call's arguments");
        }
        if self.content.is_empty() && !self.has_usage {
            return ended_before("any content");
        }
        let mut calls = calls.into_iter().map(whole_call);
        let items = self.content.iter().cloned();
        let content = Vec::from_iter(items.filter_map(|item| item.or_else(|| calls.next())));
        Ok(json!({"messages": [{"role": "assistant", "content": content}]}).into())
    }
}
