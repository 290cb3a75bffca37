//! Ollama's own chat API.

use serde_json::{Map, Value, json};

use crate::wire::{
    answer::Answer,
    budget::Budget,
    error::WireError,
    exact,
    format::{Assembled, Assembler, CallLayout, Format, ModelTurn, non_empty},
    fragments::merge_all,
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with a `message`",
    recognises,
    model_turn,
    written_items: |response| exact::items(response, "/message/tool_calls"),
    items: Some("tool_calls"),
    is_call: |_| true,
    call: CallLayout {
        id: "/id",
        name: "/function/name",
        arguments: "/function/arguments",
        takes_text: true,
        requires_id: false,
    },
    text: |message| message["content"].as_str().unwrap_or_default().to_owned(),
    adapt_to_request: |_| {},
    echoes: true,
    results: |answers| answers.iter().map(result).collect(),
    assembler: || Box::<Stream>::default(),
};

fn recognises(response: &Value) -> bool {
    response["message"].is_object() && !response["message"]["content"].is_array()
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    if response["done"] == false {
        return Err(WireError::CutShort(
            "`done` is false, as in one chunk of a stream".into(),
        ));
    }
    let messages = vec![response["message"].clone()];
    Ok(ModelTurn::new(messages, &response["done_reason"]))
}

fn result(answer: &Answer<'_>) -> Value {
    let (text, images) = answer.split(|media| {
        let is_decoded = matches!(media.image_format()?, "png" | "jpeg" | "webp");
        is_decoded.then(|| media.base64.into())
    });
    let (tool, content) = (answer.result.tool(), answer.marked(text));
    let mut message = json!({"role": "tool", "tool_name": tool, "content": content});
    if let Some(id) = answer.id {
        message["tool_call_id"] = id.into();
    }
    if !images.is_empty() {
        message["images"] = images.into();
    }
    message
}

#[derive(Default)]
struct Stream {
    message: Map<String, Value>,
    done_reason: Option<String>,
}

impl Assembler for Stream {
    fn push(&mut self, chunk: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if !recognises(chunk) && !chunk["done"].is_boolean() {
            return Err(WireError::malformed("expected a chunk with a `message`"));
        }
        if self.done_reason.is_some() {
            return Err(WireError::malformed("the stream goes on after `done`"));
        }
        if let Some(more) = chunk["message"].as_object() {
            merge_all(&mut self.message, more, budget)?;
        }
        if chunk["done"] == true {
            self.done_reason = Some(
                non_empty(&chunk["done_reason"])
                    .unwrap_or("stop")
                    .to_owned(),
            );
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        let Some(reason) = self.done_reason else {
            return Err(WireError::ended_before("a chunk with `done`"));
        };
        let mut message = self.message;
        message.entry("role").or_insert("assistant".into());
        Ok(json!({"message": message, "done_reason": reason}).into())
    }
}
