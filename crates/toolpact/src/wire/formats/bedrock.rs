//! Amazon Bedrock's Converse API.

use serde_json::{Map, Value, json};
use toolpact_schema::Json;

use crate::wire::{
    answer::{Answer, Attachment, NO_OUTPUT, ResultPart, structured},
    budget::{Blocks, Budget, index_in},
    error::{WireError, ended_before, malformed},
    events::Piece,
    exact,
    format::{
        Assembled, Assembler, CallLayout, Format, ModelTurn, drop_empty_blocks, is_blank, list,
        may_join_last, member, non_empty,
    },
    fragments::{StreamedArguments, merge_all, store_input},
    stop::may_cut_calls,
    text::TextBlock,
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `output.message`",
    recognises: |response| response["output"]["message"].is_object(),
    model_turn: |response| {
        let messages = vec![response["output"]["message"].clone()];
        Ok(ModelTurn::new(messages, non_empty(&response["stopReason"])))
    },
    written_items: |response| exact::items(response, "/output/message/content"),
    items: Some("content"),
    call_in: |block| {
        is_call(&block["toolUse"]).then_some(CallLayout {
            id: "/toolUse/toolUseId",
            name: "/toolUse/name",
            arguments: "/toolUse/input",
            ..CallLayout::FLAT
        })
    },
    text,
    adapt_to_request: |messages| {
        drop_empty_blocks(messages, |block| {
            is_blank(&block["text"]) || *block == json!({})
        })
    },
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |block| !block["reasoningContent"].is_null(),
    update_found_tools: |_, _| {},
};

/// The media types of documents, with Bedrock's names for them. Claude takes no video or sound.
#[rustfmt::skip]
const DOCUMENTS: [(&str, &str); 9] = [
    ("application/pdf", "pdf"),
    ("application/msword", "doc"),
    ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"),
    ("application/vnd.ms-excel", "xls"),
    ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
    ("text/csv", "csv"),
    ("text/html", "html"),
    ("text/markdown", "md"),
    ("text/plain", "txt"),
];

/// Whether a block's `toolUse` is a call that the application must run.
fn is_call(tool_use: &Value) -> bool {
    !tool_use.is_null() && tool_use["type"] != "server_tool_use"
}

fn text(message: &Value) -> Vec<TextBlock<'_>> {
    let mut texts = Vec::new();
    for block in list(&message["content"]) {
        let cited = list(&block["citationsContent"]["content"]);
        if cited.is_empty() {
            texts.push(TextBlock::new(block["text"].as_str(), false));
        }
        for part in cited {
            texts.push(TextBlock::new(part["text"].as_str(), true));
        }
    }
    texts
}

/// A result cannot be blank, and Claude takes only text in an error.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    let text = |text: &str| (!text.trim().is_empty()).then(|| json!({"text": text}));
    let mut blocks = Vec::new();
    for answer in answers {
        let is_error = answer.result.is_error();
        let mut content = Vec::new();
        for piece in answer.pieces(|media| media_block(media).filter(|_| !is_error)) {
            content.extend(match piece {
                ResultPart::Text(words) => text(&words),
                ResultPart::Json(json) => match structured(json) {
                    Some(object @ Json::Object(_)) if !is_error => {
                        Some(json!({"json": object.to_value()}))
                    }
                    _ => text(json),
                },
                ResultPart::Media(_, block) => Some(block),
            });
        }
        if content.is_empty() {
            content.extend(text(NO_OUTPUT));
        }
        let mut result = json!({"toolUseId": answer.id, "content": content});
        // Some models refuse `status`, so a success goes without.
        if is_error {
            result["status"] = "error".into();
        }
        blocks.push(json!({"toolResult": result}));
    }
    vec![json!({"role": "user", "content": blocks})]
}

fn media_block(media: &Attachment<'_>) -> Option<Value> {
    let source = json!({"bytes": media.base64});
    if let Some(format) = media.image_format() {
        return Some(json!({"image": {"format": format, "source": source}}));
    }
    let (_, format) = DOCUMENTS
        .iter()
        .find(|(mime_type, _)| *mime_type == media.mime_type)?;
    Some(json!({"document": {"format": format, "name": media.name, "source": source}}))
}

#[derive(Default)]
struct Block {
    /// The start and the deltas, merged under the stream's own keys.
    members: Map<String, Value>,
    input: StreamedArguments,
    citations: Value,
    result_content: Value,
    is_closed: bool,
}

impl Block {
    fn add(&mut self, delta: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if let Some(call) = delta.get("toolUse") {
            let has_started = self.members.contains_key("toolUse");
            match call["input"].as_str() {
                Some(more) if has_started => self.input.push(more, budget),
                _ => malformed("a `toolUse` delta has no start or no text"),
            }
        } else if let Some(citation) = delta.get("citation") {
            budget.push(&mut self.citations, citation)
        } else if let Some(content) = delta.get("toolResult") {
            let mut parts = list(content).iter();
            parts.try_for_each(|part| budget.push(&mut self.result_content, part))
        } else {
            let delta = delta.as_object();
            delta.map_or(Ok(()), |delta| merge_all(&mut self.members, delta, budget))
        }
    }

    /// The block as a whole response has it, and the text of its arguments.
    fn whole(&self) -> (Value, Option<String>) {
        let mut members = self.members.clone();
        let mut arguments = None;
        if let Some(Value::Object(call)) = members.get_mut("toolUse") {
            call.entry("input").or_insert(json!({}));
            arguments = store_input(call, &self.input);
        }
        if let Some(Value::Object(result)) = members.get_mut("toolResult") {
            result.insert("content".into(), list(&self.result_content).into());
        }
        if let Some(Value::Object(reasoning)) = members.get_mut("reasoningContent")
            && !reasoning.contains_key("redactedContent")
        {
            reasoning.entry("text").or_insert("".into());
            let text = std::mem::take(reasoning);
            reasoning.insert("reasoningText".into(), text.into());
        }
        let mut block = Value::from(members);
        if !self.citations.is_null() {
            block = json!({"citationsContent": {"content": [block], "citations": self.citations}});
        }
        (block, arguments)
    }
}

#[derive(Default)]
struct Stream {
    blocks: Blocks<Block>,
    stop_reason: Option<String>,
    has_started: bool,
}

impl Assembler for Stream {
    fn push(&mut self, event: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let index = |body: &Value| index_in(body, "contentBlockIndex");
        if let Some(body) = event.get("contentBlockStart") {
            let block = Block {
                members: budget.keep_object(&body["start"])?,
                ..Block::default()
            };
            self.blocks.start(index(body)?, block, budget)?;
        } else if let Some(body) = event.get("contentBlockDelta") {
            // Text and reasoning have no start event.
            let block = match self.blocks.find(index(body)?) {
                Some(block) if !block.is_closed => block,
                _ => self.blocks.start(index(body)?, Block::default(), budget)?,
            };
            block.add(&body["delta"], budget)?;
        } else if let Some(body) = event.get("contentBlockStop") {
            if let Some(block) = self.blocks.find(index(body)?) {
                block.is_closed = true;
            }
        } else if let Some(body) = event.get("messageStop") {
            self.stop_reason = non_empty(&body["stopReason"]).map(str::to_owned);
        } else if event.get("messageStart").is_some() == self.has_started {
            return malformed("expected one `messageStart`, as the first event");
        }
        self.has_started = true;
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        for block in self.blocks.live() {
            let call = member(&block.members, "toolUse");
            if is_call(call) {
                let Some(tool) = non_empty(&call["name"]) else {
                    break;
                };
                let arguments = block.input.certain();
                pieces.push(Piece::Call { tool, arguments });
                continue;
            }
            let text = member(&block.members, "text").as_str();
            let text = TextBlock::new(text, !block.citations.is_null());
            if may_join_last(&pieces, text, !block.is_closed) {
                break;
            }
            pieces.push(Piece::Text(text));
        }
        pieces
    }

    fn has_ended(&self) -> bool {
        self.stop_reason.is_some()
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        let Some(reason) = &self.stop_reason else {
            return ended_before("`messageStop`");
        };
        let mut content = Vec::new();
        let mut arguments = Vec::new();
        for block in self.blocks.in_order() {
            let is_open_call = block.members.contains_key("toolUse") && !block.is_closed;
            if is_open_call && !may_cut_calls(reason) {
                return ended_before("a call's `contentBlockStop`");
            }
            let (block, text) = block.whole();
            content.push(block);
            arguments.push(text);
        }
        let message = json!({"role": "assistant", "content": content});
        Ok(Assembled {
            response: json!({"output": {"message": message}, "stopReason": reason}),
            arguments,
        })
    }
}
