//! Amazon Bedrock's Converse API.

use serde_json::{Map, Value, json};

use crate::wire::{
    answer::{Answer, Attachment, NO_OUTPUT, ResultPart, structured},
    budget::{Blocks, Budget, index_in},
    error::WireError,
    exact,
    format::{
        Assembled, Assembler, CallLayout, Format, ModelTurn, drop_empty_blocks, is_blank,
        is_early_stop, list, non_empty,
    },
    fragments::{merge_all, store_input},
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `output.message`",
    recognises: |response| response["output"]["message"].is_object(),
    model_turn,
    written_items: |response| exact::items(response, "/output/message/content"),
    items: Some("content"),
    is_call: |block| !block["toolUse"].is_null() && block["toolUse"]["type"] != "server_tool_use",
    call: CallLayout {
        id: "/toolUse/toolUseId",
        name: "/toolUse/name",
        arguments: "/toolUse/input",
        takes_text: false,
        requires_id: true,
    },
    text: |message| {
        let blocks = list(&message["content"]).iter();
        let with_cited = |block| cited(block).iter().chain([block]);
        let texts = blocks.flat_map(with_cited);
        texts.filter_map(|block| block["text"].as_str()).collect()
    },
    adapt_to_request: |messages| {
        drop_empty_blocks(messages, |block| {
            is_blank(&block["text"]) || *block == json!({})
        })
    },
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
};

/// A media type, the kind of block that holds it, and Bedrock's name for the format.
#[rustfmt::skip]
const MEDIA: [(&str, &str, &str); 24] = [
    ("application/pdf", "document", "pdf"),
    ("application/msword", "document", "doc"),
    ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "document", "docx"),
    ("application/vnd.ms-excel", "document", "xls"),
    ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "document", "xlsx"),
    ("text/csv", "document", "csv"),
    ("text/html", "document", "html"),
    ("text/markdown", "document", "md"),
    ("text/plain", "document", "txt"),
    ("video/3gpp", "video", "three_gp"),
    ("video/mp4", "video", "mp4"),
    ("video/mpeg", "video", "mpeg"),
    ("video/quicktime", "video", "mov"),
    ("video/webm", "video", "webm"),
    ("video/x-flv", "video", "flv"),
    ("video/x-matroska", "video", "mkv"),
    ("video/x-ms-wmv", "video", "wmv"),
    ("audio/aac", "audio", "aac"),
    ("audio/flac", "audio", "flac"),
    ("audio/mp4", "audio", "mp4"),
    ("audio/mpeg", "audio", "mp3"),
    ("audio/ogg", "audio", "ogg"),
    ("audio/wav", "audio", "wav"),
    ("audio/webm", "audio", "webm"),
];

fn cited(block: &Value) -> &[Value] {
    list(&block["citationsContent"]["content"])
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let reason = &response["stopReason"];
    if let Some(reason @ ("malformed_tool_use" | "malformed_model_output")) = reason.as_str() {
        return Err(WireError::stopped(reason));
    }
    let message = response["output"]["message"].clone();
    Ok(ModelTurn::new(vec![message], reason))
}

/// A result cannot be blank or hold sound, and Claude takes only text in an error.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    let text = |text: &str| (!text.trim().is_empty()).then(|| json!({"text": text}));
    let (mut blocks, mut sounds) = (Vec::new(), Vec::new());
    for answer in answers {
        let is_error = answer.result.is_error();
        let mut content = Vec::new();
        for piece in answer.pieces(|media| media_block(media).filter(|_| !is_error)) {
            content.extend(match piece {
                ResultPart::Text(words) => text(&words),
                ResultPart::Json(json) => structured(json)
                    .filter(|value| value.as_object().is_some() && !is_error)
                    .map_or_else(
                        || text(json),
                        |value| Some(json!({"json": value.to_value()})),
                    ),
                ResultPart::Media(media, block) if block.get("audio").is_some() => {
                    sounds.extend([json!({"text": answer.caption()}), block]);
                    text(&media.to_string())
                }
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
    blocks.extend(sounds);
    vec![json!({"role": "user", "content": blocks})]
}

fn media_block(media: &Attachment<'_>) -> Option<Value> {
    let listed = MEDIA.iter().find(|row| row.0 == media.mime_type);
    let (kind, format) = match media.image_format() {
        Some(format) => ("image", format),
        None => listed.map(|row| (row.1, row.2))?,
    };
    let mut block = json!({"format": format, "source": {"bytes": media.base64}});
    if kind == "document" {
        block["name"] = media.name.as_str().into();
    }
    Some(json!({kind: block}))
}

#[derive(Default)]
struct Block {
    /// The start and the deltas, merged under the stream's own keys.
    members: Map<String, Value>,
    input: String,
    citations: Value,
    result_content: Value,
    is_closed: bool,
}

impl Block {
    fn add(&mut self, delta: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if let Some(call) = delta.get("toolUse") {
            match call["input"]
                .as_str()
                .filter(|_| self.members.contains_key("toolUse"))
            {
                Some(more) => budget.arguments(&mut self.input, more),
                None => Err(WireError::malformed(
                    "a `toolUse` delta has no start or no text",
                )),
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
    fn whole(mut self) -> (Value, Option<String>) {
        let mut arguments = None;
        if let Some(Value::Object(call)) = self.members.get_mut("toolUse") {
            call.entry("input").or_insert(json!({}));
            arguments = store_input(call, self.input);
        }
        if let Some(Value::Object(result)) = self.members.get_mut("toolResult") {
            result.insert("content".into(), list(&self.result_content).into());
        }
        if let Some(Value::Object(reasoning)) = self.members.get_mut("reasoningContent")
            && !reasoning.contains_key("redactedContent")
        {
            reasoning.entry("text").or_insert("".into());
            let text = std::mem::take(reasoning);
            reasoning.insert("reasoningText".into(), text.into());
        }
        let mut block = Value::from(self.members);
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
            return Err(WireError::malformed(
                "expected one `messageStart`, as the first event",
            ));
        }
        self.has_started = true;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        let Some(reason) = self.stop_reason else {
            return Err(WireError::ended_before("`messageStop`"));
        };
        let (mut content, mut arguments) = (Vec::new(), Vec::new());
        for block in self.blocks.in_order() {
            let is_open_call = block.members.contains_key("toolUse") && !block.is_closed;
            if is_open_call && !is_early_stop(&reason) {
                return Err(WireError::ended_before("a call's `contentBlockStop`"));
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
