//! Anthropic's Messages API.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use toolpact_schema::quoted;

use crate::wire::{
    answer::{Answer, Attachment, NO_OUTPUT, ResultPart},
    budget::{Blocks, Budget, index_in},
    error::WireError,
    exact,
    format::{
        Assembled, Assembler, CallLayout, Format, ModelTurn, drop_empty_blocks, is_blank,
        is_early_stop, list, non_empty,
    },
    fragments::store_input,
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole message with a `content` list of typed blocks",
    recognises: |response| {
        let is_typed = |block: &Value| block["type"].is_string();
        let blocks = response["content"].as_array();
        blocks.is_some_and(|blocks| blocks.iter().all(is_typed))
            && (response["role"] == "assistant" || response["stop_reason"].is_string())
    },
    model_turn,
    written_items: |response| exact::items(response, "/content"),
    items: Some("content"),
    is_call: |block| block["type"] == "tool_use",
    call: CallLayout {
        id: "/id",
        name: "/name",
        arguments: "/input",
        takes_text: false,
        requires_id: true,
    },
    text: |message| {
        let blocks = list(&message["content"]).iter();
        let spoken = blocks.filter(|block| block["type"] == "text");
        spoken.filter_map(|block| block["text"].as_str()).collect()
    },
    adapt_to_request: |messages| {
        drop_empty_blocks(messages, |block| {
            block["type"] == "text" && is_blank(&block["text"])
        })
    },
    echoes: true,
    results: |answers| {
        let blocks: Vec<_> = answers.iter().map(result).collect();
        vec![json!({"role": "user", "content": blocks})]
    },
    assembler: || Box::<Stream>::default(),
};

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let reason = &response["stop_reason"];
    let mut left_out = list(&response["incomplete_content"]).iter();
    if reason == "schema_enforcement_failed"
        || left_out.any(|block| block["type"] == "incomplete_tool_use")
    {
        return Err(WireError::stopped(
            non_empty(reason).unwrap_or("incomplete"),
        ));
    }
    let blocks = list(&response["content"]);
    let kept = without_abandoned_blocks(blocks);
    Ok(ModelTurn {
        items_left_out: blocks.len() - kept.len(),
        ..ModelTurn::new(vec![json!({"role": "assistant", "content": kept})], reason)
    })
}

/// What stands before the last `fallback` block is the work of a model that gave up. Its calls must
/// not run, and a request takes back neither them nor its thinking.
fn without_abandoned_blocks(blocks: &[Value]) -> Vec<&Value> {
    let last_fallback = blocks.iter().rposition(|block| block["type"] == "fallback");
    let (abandoned, current) = blocks.split_at(last_fallback.unwrap_or(0));
    let results = blocks
        .iter()
        .filter_map(|block| block["tool_use_id"].as_str());
    let answered: HashSet<_> = results.collect();
    let goes_back = |block: &&Value| match block["type"].as_str() {
        Some("tool_use" | "thinking" | "redacted_thinking" | "connector_text") => false,
        Some("server_tool_use" | "mcp_tool_use") => {
            block["id"].as_str().is_some_and(|id| answered.contains(id))
        }
        _ => true,
    };
    abandoned.iter().filter(goes_back).chain(current).collect()
}

/// Blank text blocks are refused, and so is an error that is empty or holds anything but text.
fn result(answer: &Answer<'_>) -> Value {
    let is_error = answer.result.is_error();
    let text =
        |text: &str| (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}));
    let pieces = answer.pieces(|media| media_block(media).filter(|_| !is_error));
    let blocks = pieces.into_iter().filter_map(|piece| match piece {
        ResultPart::Text(words) => text(&words),
        ResultPart::Json(json) => text(json),
        ResultPart::Media(_, block) => Some(block),
    });
    // A reference makes the API load a deferred tool. It cannot stand beside other content.
    let reference = |name| json!({"type": "tool_reference", "tool_name": name});
    let mut blocks: Vec<_> = match answer.result.found_tools() {
        [] => blocks.collect(),
        names => names.iter().map(reference).collect(),
    };
    let content = match &mut blocks[..] {
        [] => NO_OUTPUT.into(),
        [only] if only["type"] == "text" => only["text"].take(),
        _ => blocks.into(),
    };
    let mut block = json!({"type": "tool_result", "tool_use_id": answer.id, "content": content});
    if is_error {
        block["is_error"] = true.into();
    }
    answer.repeat("toolset_name", &mut block);
    block
}

fn media_block(media: &Attachment<'_>) -> Option<Value> {
    let kind = match media.image_format() {
        Some(_) => "image",
        None => media.is_pdf().then_some("document")?,
    };
    let source = json!({"type": "base64", "media_type": media.mime_type, "data": media.base64});
    Some(json!({"type": kind, "source": source}))
}

#[derive(Default)]
struct Block {
    members: Map<String, Value>,
    input: String,
    is_open: bool,
    is_incomplete: bool,
}

impl Block {
    fn has_type(&self, name: &str) -> bool {
        self.members.get("type").is_some_and(|kind| kind == name)
    }

    fn add(&mut self, delta: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let members = &mut self.members;
        match delta["type"].as_str().unwrap_or_default() {
            "input_json_delta" => match delta["partial_json"].as_str() {
                Some(more) => budget.arguments(&mut self.input, more),
                None => Err(WireError::malformed("`partial_json` is not a string")),
            },
            "citations_delta" => {
                let citations = budget.member(members, "citations")?;
                budget.push(citations, &delta["citation"])
            }
            // Every other delta carries more of the block's texts, under the block's own keys.
            _ => {
                let texts = delta.as_object().into_iter().flatten();
                for (key, more) in texts.filter(|(key, more)| *key != "type" && more.is_string()) {
                    let kept = budget.member(members, key)?;
                    budget.append(kept, more)?;
                }
                Ok(())
            }
        }
    }
}

#[derive(Default)]
struct Stream {
    blocks: Blocks<Block>,
    stop_reason: Option<String>,
    has_started: bool,
    has_stopped: bool,
}

impl Stream {
    fn start(
        &mut self,
        index: Option<u64>,
        block: &Value,
        budget: &mut Budget,
    ) -> Result<&mut Block, WireError> {
        let block = Block {
            members: budget.keep_object(block)?,
            ..Block::default()
        };
        self.blocks.start(index, block, budget)
    }

    fn note_reason(&mut self, holder: &Value) {
        if let Some(reason) = non_empty(&holder["stop_reason"]) {
            self.stop_reason = Some(reason.to_owned());
        }
    }
}

impl Assembler for Stream {
    fn push(&mut self, event: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let index = index_in(event, "index")?;
        match event["type"].as_str().unwrap_or_default() {
            "message_start" if self.has_started => {
                return Err(WireError::malformed("the stream holds a second message"));
            }
            "message_start" => {
                // A call made by the model's own code arrives whole, in this event.
                for block in list(&event["message"]["content"]) {
                    self.start(None, block, budget)?;
                }
                self.note_reason(&event["message"]);
            }
            "content_block_start" => {
                self.start(index, &event["content_block"], budget)?.is_open = true;
            }
            "content_block_delta" => self.blocks.started(index)?.add(&event["delta"], budget)?,
            "content_block_stop" => {
                let block = self.blocks.started(index)?;
                block.is_open = false;
                block.is_incomplete |= event["incomplete"] == true;
            }
            "message_delta" => self.note_reason(&event["delta"]),
            "message_stop" => self.has_stopped = true,
            "ping" => return Ok(()),
            _ if self.has_started => {}
            other => {
                let found = quoted(other);
                return Err(WireError::Malformed(format!(
                    "expected an event whose `type` is \"message_start\", got {found}"
                )));
            }
        }
        self.has_started = true;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        // Without the reason there is no telling whether the last call is whole.
        let Some(reason) = self.stop_reason.filter(|_| self.has_stopped) else {
            return Err(WireError::ended_before(
                "a `stop_reason` and `message_stop`",
            ));
        };
        let (mut content, mut arguments) = (Vec::new(), Vec::new());
        let blocks: Vec<_> = self.blocks.in_order().collect();
        let last_fallback = blocks.iter().rposition(|block| block.has_type("fallback"));
        for (position, mut block) in blocks.into_iter().enumerate() {
            // The model that gave up may have stopped in the middle of a call, which never runs.
            let is_call = block.has_type("tool_use") && position >= last_fallback.unwrap_or(0);
            if is_call && (block.is_incomplete || is_early_stop(&reason)) {
                return Err(WireError::stopped(&reason));
            }
            if is_call && block.is_open {
                return Err(WireError::ended_before("a call's `content_block_stop`"));
            }
            if !block.is_incomplete {
                arguments.push(store_input(&mut block.members, block.input));
                content.push(block.members);
            }
        }
        Ok(Assembled {
            response: json!({"role": "assistant", "content": content, "stop_reason": reason}),
            arguments,
        })
    }
}
