//! Gemini's `generateContent`.

use serde_json::{Value, json};
use toolpact_schema::{Json, quoted};

use super::gemini_arguments::add_partial_argument;
use crate::wire::{
    answer::{Answer, Attachment, structured},
    budget::Budget,
    error::{WireError, ended_before, malformed},
    events::{MAX_LIVE_BLOCKS, Piece},
    exact,
    format::{Assembled, Assembler, CallLayout, Format, ModelTurn, list, non_empty},
    text::TextBlock,
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `candidates`",
    recognises: |response| {
        response["candidates"][0].is_object() || response["promptFeedback"].is_object()
    },
    model_turn,
    written_items: |response| exact::items(response, "/candidates/0/content/parts"),
    items: Some("parts"),
    call_in: |part| {
        (!part["functionCall"].is_null()).then_some(CallLayout {
            id: "/functionCall/id",
            name: "/functionCall/name",
            arguments: "/functionCall/args",
            requires_id: false,
            ..CallLayout::FLAT
        })
    },
    text: |content| list(&content["parts"]).iter().map(text_block).collect(),
    adapt_to_request: |contents| contents.retain(|content| !list(&content["parts"]).is_empty()),
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |_| false,
    update_found_tools: |_, _| {},
};

/// A stream's signature can come in the middle of a sentence, and its part cannot be merged.
fn text_block(part: &Value) -> TextBlock<'_> {
    let text = part["text"].as_str().filter(|_| part["thought"] != true);
    TextBlock::new(text, !part["thoughtSignature"].is_null())
}

fn check_prompt(response: &Value) -> Result<(), WireError> {
    match non_empty(&response["promptFeedback"]["blockReason"]).map(quoted) {
        Some(reason) => Err(WireError::Provider(format!(
            "the prompt was blocked: {reason}"
        ))),
        None => Ok(()),
    }
}

fn finish_reason(candidate: &Value) -> Option<&str> {
    non_empty(&candidate["finishReason"]).filter(|reason| *reason != "FINISH_REASON_UNSPECIFIED")
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    check_prompt(response)?;
    let candidate = &response["candidates"][0];
    let mut content = candidate["content"].clone();
    let is_empty = content["parts"].is_null() || content["parts"] == json!([]);
    if is_empty && finish_reason(candidate).is_none() {
        return malformed("no candidate has content or a `finishReason`");
    }
    for part in list(&content["parts"]) {
        if !part["function_call"].is_null() {
            return malformed(
                "expected the API's own keys, such as `functionCall`, got `function_call`",
            );
        }
        let call = &part["functionCall"];
        if call["willContinue"] == true || !list(&call["partialArgs"]).is_empty() {
            return Err(WireError::CutShort(
                "a call is one chunk of a stream".into(),
            ));
        }
    }
    let mut messages = Vec::new();
    if !is_empty {
        content["role"] = "model".into();
        messages.push(content);
    }
    Ok(ModelTurn::new(messages, finish_reason(candidate)))
}

/// Gemini 2.5 refuses media in a function response, so it follows in a message of its own.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    let mut parts = Vec::new();
    let mut attached = Vec::new();
    for answer in answers {
        let (text, media) = answer.split(media_part);
        // Gemini takes a `$ref` key for a pointer to a media part, and refuses the request.
        let is_reference = |part: &Json| part.get("$ref").is_some();
        let value = match answer.result.output().as_json().and_then(structured) {
            Some(json) if !json.holds(&is_reference) => json.to_value(),
            _ => Value::String(text),
        };

        let mut response = json!({"name": answer.tool, "response": answer.labelled(value)});
        if let Some(id) = answer.id {
            response["id"] = id.into();
        }
        parts.push(json!({"functionResponse": response}));
        if !media.is_empty() {
            attached.push(json!({"text": answer.caption()}));
            attached.extend(media);
        }
    }
    let mut messages = vec![json!({"role": "user", "parts": parts})];
    if !attached.is_empty() {
        messages.push(json!({"role": "user", "parts": attached}));
    }
    messages
}

fn media_part(media: &Attachment<'_>) -> Option<Value> {
    let is_taken = match media.mime_type.split_once('/')? {
        ("image", format) => ["png", "jpeg", "webp", "heic", "heif"].contains(&format),
        ("audio", format) => ["wav", "mpeg", "aiff", "aac", "ogg", "flac"].contains(&format),
        ("video", format) => ["mp4", "mpeg", "quicktime", "webm", "3gpp"].contains(&format),
        _ => media.is_pdf(),
    };
    is_taken.then(|| json!({"inlineData": {"mimeType": media.mime_type, "data": media.base64}}))
}

#[derive(Default)]
struct Stream {
    parts: Vec<Value>,
    /// The part whose call is still receiving `partialArgs`.
    open_call: Option<usize>,
    finish_reason: Option<String>,
}

/// Text with nothing else on it. A part that is signed must go back as it came.
fn is_plain_text(part: &Value) -> bool {
    let mut keys = part.as_object().into_iter().flat_map(|part| part.keys());
    part["text"].is_string() && keys.all(|key| key == "text" || key == "thought")
}

impl Stream {
    fn add_part(&mut self, part: &Value, budget: &mut Budget) -> Result<(), WireError> {
        if part["functionCall"].is_object() {
            return self.add_call(part, budget);
        }
        let continues = |last: &Value| last["thought"] == part["thought"] && is_plain_text(last);
        match self.parts.last_mut() {
            _ if is_plain_text(part) && part["text"] == "" => {}
            Some(last) if is_plain_text(part) && continues(last) => {
                budget.append(&mut last["text"], &part["text"])?;
            }
            _ => {
                budget.block()?;
                self.parts.push(budget.keep(part)?);
            }
        }
        Ok(())
    }

    fn add_call(&mut self, part: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let call = &part["functionCall"];
        let position = match (self.open_call, non_empty(&call["name"])) {
            (Some(_), Some(_)) => {
                return Err(WireError::CutShort("a call began inside another".into()));
            }
            (Some(position), None) => {
                if let Some(signature) = part.get("thoughtSignature") {
                    self.parts[position]["thoughtSignature"] = budget.keep(signature)?;
                }
                if !call["args"].is_null() {
                    return malformed("`args` came in the middle of a call");
                }
                position
            }
            // The empty part that closes a call, when that call was closed already.
            (None, None) if *call == json!({}) => return Ok(()),
            (None, _) => {
                budget.block()?;
                let mut part = budget.keep(part)?;
                if let Some(call) = part["functionCall"].as_object_mut() {
                    call.retain(|key, _| key != "partialArgs" && key != "willContinue");
                }
                self.parts.push(part);
                self.parts.len() - 1
            }
        };
        let pieces = list(&call["partialArgs"]);
        for piece in pieces {
            let arguments = &mut self.parts[position]["functionCall"]["args"];
            add_partial_argument(arguments, piece, budget)?;
        }
        let last = pieces.last().unwrap_or(call);
        let continues = call["willContinue"] == true || last["willContinue"] == true;
        self.open_call = continues.then_some(position);
        Ok(())
    }
}

impl Assembler for Stream {
    fn push(&mut self, chunk: &Value, budget: &mut Budget) -> Result<(), WireError> {
        check_prompt(chunk)?;
        let known = [
            "candidates",
            "usageMetadata",
            "promptFeedback",
            "responseId",
        ];
        if known.iter().all(|key| chunk[key].is_null()) {
            return malformed("expected a chunk with `candidates`");
        }
        let candidates = list(&chunk["candidates"]).iter();
        for candidate in candidates.filter(|one| one["index"].as_u64().unwrap_or(0) == 0) {
            for part in list(&candidate["content"]["parts"]) {
                self.add_part(part, budget)?;
            }
            let may_change = matches!(self.finish_reason.as_deref(), None | Some("STOP"));
            if let Some(reason) = finish_reason(candidate).filter(|_| may_change) {
                self.finish_reason = Some(reason.to_owned());
            }
        }
        Ok(())
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        let parts = self.parts.iter().take(MAX_LIVE_BLOCKS).enumerate();
        let pieces = parts.map(|(position, part)| {
            let Some(tool) = non_empty(&part["functionCall"]["name"]) else {
                return Piece::Text(text_block(part));
            };
            let arguments = match &part["functionCall"]["args"] {
                _ if self.open_call == Some(position) => "",
                Value::Null => "{}",
                arguments => return Piece::WholeCall { tool, arguments },
            };
            Piece::Call { tool, arguments }
        });
        pieces.collect()
    }

    fn has_ended(&self) -> bool {
        self.finish_reason.is_some()
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        let Some(reason) = &self.finish_reason else {
            return ended_before("a `finishReason`");
        };
        if self.open_call.is_some() && reason == "STOP" {
            return ended_before("a call's last argument");
        }
        let content = json!({"role": "model", "parts": self.parts});
        Ok(json!({"candidates": [{"content": content, "finishReason": reason}]}).into())
    }
}
