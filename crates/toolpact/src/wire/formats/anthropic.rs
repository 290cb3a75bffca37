//! Anthropic's Messages API.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use toolpact_schema::quoted;

use crate::wire::{
    answer::{Answer, Attachment, NO_OUTPUT},
    budget::{Blocks, Budget, index_in},
    error::{WireError, ended_before, malformed},
    events::Piece,
    exact,
    format::{
        Assembled, Assembler, CallLayout, DeclaredTools, Format, ModelTurn, drop_empty_blocks,
        is_blank, list, may_join_last, member, non_empty,
    },
    fragments::{StreamedArguments, store_input},
    stop::may_cut_calls,
    text::TextBlock,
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
    call_in: |block| {
        (block["type"] == "tool_use").then_some(CallLayout {
            arguments: "/input",
            ..CallLayout::FLAT
        })
    },
    text: |message| list(&message["content"]).iter().map(text_block).collect(),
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
    is_bound_to_tools: |block| block["type"] == "thinking" || block["type"] == "redacted_thinking",
    update_found_tools,
};

fn text_block(block: &Value) -> TextBlock<'_> {
    let text = block["text"].as_str().filter(|_| block["type"] == "text");
    TextBlock::new(text, !list(&block["citations"]).is_empty())
}

/// A request refuses a reference to a tool that it does not declare.
fn update_found_tools(message: &mut Value, declared: &DeclaredTools<'_>) {
    let is_valid = |block: &Value| {
        let name = block["tool_name"].as_str();
        block["type"] != "tool_reference" || name.is_some_and(|name| declared.contains_key(name))
    };
    let blocks = message.get_mut("content").and_then(Value::as_array_mut);
    for block in blocks.into_iter().flatten() {
        if let Some(Value::Array(hosted)) = block.pointer_mut("/content/tool_references") {
            hosted.retain(is_valid);
        } else if let Some(Value::Array(content)) = block.get_mut("content")
            && !content.iter().all(is_valid)
        {
            content.retain(is_valid);
            if content.is_empty() {
                block["content"] = "The tools that were found are no longer available.".into();
            }
        }
    }
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let mut left_out = list(&response["incomplete_content"]).iter();
    let blocks = list(&response["content"]);
    let mut kept = without_abandoned_blocks(blocks);
    let items_left_out = blocks.len() - kept.len();
    let reason = non_empty(&response["stop_reason"]);
    // A request refuses a call of the server's own that was cut before its result.
    if reason.is_some_and(may_cut_calls) {
        kept.pop_if(|block| block["type"] == "server_tool_use");
    }
    Ok(ModelTurn {
        items_left_out,
        has_lost_call: left_out.any(|block| block["type"] == "incomplete_tool_use"),
        ..ModelTurn::new(vec![json!({"role": "assistant", "content": kept})], reason)
    })
}

/// What stands before the last `fallback` block is the work of a model that gave up. Its calls must
/// not run, and a request takes back neither them nor its thinking.
fn without_abandoned_blocks(blocks: &[Value]) -> Vec<&Value> {
    let last_fallback = blocks.iter().rposition(|block| block["type"] == "fallback");
    let (abandoned, current) = blocks.split_at(last_fallback.unwrap_or(0));
    let answered = blocks.iter().map(|block| &block["tool_use_id"]);
    let answered: HashSet<_> = answered.filter_map(Value::as_str).collect();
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

    // A reference makes the API load a deferred tool. It cannot stand beside other content.
    let reference = |name| json!({"type": "tool_reference", "tool_name": name});
    let mut blocks: Vec<_> = match answer.result.found_tools.as_slice() {
        [] => answer.blocks(text, |media| media_block(media).filter(|_| !is_error)),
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
    input: StreamedArguments,
    is_open: bool,
    is_incomplete: bool,
}

impl Block {
    fn has_type(&self, name: &str) -> bool {
        self.members.get("type").is_some_and(|kind| kind == name)
    }

    fn is_fallback(&self) -> bool {
        self.has_type("fallback")
    }

    fn add(&mut self, delta: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let members = &mut self.members;
        match delta["type"].as_str().unwrap_or_default() {
            "input_json_delta" => match delta["partial_json"].as_str() {
                Some(more) => self.input.push(more, budget),
                None => malformed("`partial_json` is not a string"),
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
                return malformed("the stream holds a second message");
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
                return malformed(format!(
                    "expected an event whose `type` is \"message_start\", got {found}"
                ));
            }
        }
        self.has_started = true;
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let last_fallback = self.blocks.live().rposition(Block::is_fallback);
        let mut pieces = Vec::new();
        for (position, block) in self.blocks.live().enumerate() {
            let part = |key| member(&block.members, key);
            if block.has_type("tool_use") && Some(position) >= last_fallback {
                let tool = non_empty(part("name")).filter(|_| part("toolset_name").is_null());
                let Some(tool) = tool else { break };
                let arguments = block.input.certain();
                pieces.push(Piece::Call { tool, arguments });
                continue;
            }
            let text = part("text").as_str().filter(|_| block.has_type("text"));
            let text = TextBlock::new(text, !list(part("citations")).is_empty());
            if may_join_last(&pieces, text, block.is_open) {
                break;
            }
            pieces.push(Piece::Text(text));
        }
        pieces
    }

    fn has_ended(&self) -> bool {
        self.has_stopped
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        // Without the reason there is no telling whether the last call is whole.
        let Some(reason) = self.stop_reason.as_ref().filter(|_| self.has_stopped) else {
            return ended_before("a `stop_reason` and `message_stop`");
        };
        let mut content = Vec::new();
        let mut left_out = Vec::new();
        let mut arguments = Vec::new();
        let last_fallback = self.blocks.in_order().rposition(Block::is_fallback);
        for (position, block) in self.blocks.in_order().enumerate() {
            // The model that gave up may have stopped in the middle of a call, which never runs.
            let is_call = block.has_type("tool_use") && position >= last_fallback.unwrap_or(0);
            if is_call && block.is_incomplete {
                left_out.push(json!({"type": "incomplete_tool_use"}));
            } else if is_call && block.is_open && !may_cut_calls(reason) {
                return ended_before("a call's `content_block_stop`");
            }
            if !block.is_incomplete {
                let mut members = block.members.clone();
                arguments.push(store_input(&mut members, &block.input));
                content.push(members);
            }
        }
        Ok(Assembled {
            response: json!({"role": "assistant", "content": content, "incomplete_content": left_out, "stop_reason": reason}),
            arguments,
        })
    }
}
