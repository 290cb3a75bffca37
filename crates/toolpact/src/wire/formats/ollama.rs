//! Ollama's own chat API.

use serde_json::{Map, Value, json};

use crate::wire::{
    answer::Answer,
    budget::Budget,
    error::{WireError, ended_before, malformed},
    events::{MAX_LIVE_BLOCKS, Piece},
    exact,
    format::{
        ArgumentForm, Assembled, Assembler, CallLayout, Format, ModelTurn, list, member, non_empty,
    },
    fragments::merge_all,
    text::TextBlock,
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with a `message`",
    recognises,
    model_turn,
    written_items: |response| exact::items(response, "/message/tool_calls"),
    items: Some("tool_calls"),
    call_in: |_| {
        Some(CallLayout {
            name: "/function/name",
            arguments: "/function/arguments",
            form: ArgumentForm::ObjectOrText,
            requires_id: false,
            ..CallLayout::FLAT
        })
    },
    text: |message| vec![TextBlock::new(message["content"].as_str(), false)],
    adapt_to_request: |_| {},
    echoes: true,
    results: |answers| answers.iter().map(result).collect(),
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |_| false,
    update_found_tools: |_, _| {},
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
    let reason = non_empty(&response["done_reason"]);
    Ok(ModelTurn::new(messages, reason))
}

fn result(answer: &Answer<'_>) -> Value {
    let (text, images) = answer.split(|media| {
        let is_decoded = matches!(media.image_format()?, "png" | "jpeg" | "webp");
        is_decoded.then(|| media.base64.into())
    });
    let mut message =
        json!({"role": "tool", "tool_name": answer.tool, "content": answer.marked(text)});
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
            return malformed("expected a chunk with a `message`");
        }
        if self.done_reason.is_some() {
            return malformed("the stream goes on after `done`");
        }
        if let Some(more) = chunk["message"].as_object() {
            merge_all(&mut self.message, more, budget)?;
        }
        if chunk["done"] == true {
            let reason = non_empty(&chunk["done_reason"]).unwrap_or("stop");
            self.done_reason = Some(reason.to_owned());
        }
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let text = TextBlock::new(member(&self.message, "content").as_str(), false);
        let calls = list(member(&self.message, "tool_calls"))
            .iter()
            .take(MAX_LIVE_BLOCKS)
            .map_while(|call| {
                Some(Piece::WholeCall {
                    tool: non_empty(&call["function"]["name"])?,
                    arguments: &call["function"]["arguments"],
                })
            });
        [Piece::Text(text)].into_iter().chain(calls).collect()
    }

    fn has_ended(&self) -> bool {
        self.done_reason.is_some()
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        let Some(reason) = &self.done_reason else {
            return ended_before("a chunk with `done`");
        };
        let mut message = self.message.clone();
        message.entry("role").or_insert("assistant".into());
        Ok(json!({"message": message, "done_reason": reason}).into())
    }
}
