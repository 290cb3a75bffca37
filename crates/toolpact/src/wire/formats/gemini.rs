//! Gemini's `generateContent`.

use serde_json::{Value, json};
use toolpact_schema::{Json, quoted};

use super::gemini_arguments::add_partial_argument;
use crate::wire::{
    answer::{Answer, Attachment, holds, structured},
    budget::Budget,
    error::WireError,
    exact,
    format::{Assembled, Assembler, CallLayout, Format, ModelTurn, list, non_empty},
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with `candidates`",
    recognises: |response| {
        response["candidates"][0].is_object() || response["promptFeedback"].is_object()
    },
    model_turn,
    written_items: |response| exact::items(response, "/candidates/0/content/parts"),
    items: Some("parts"),
    is_call: |part| !part["functionCall"].is_null(),
    call: CallLayout {
        id: "/functionCall/id",
        name: "/functionCall/name",
        arguments: "/functionCall/args",
        takes_text: false,
        requires_id: false,
    },
    text: |content| {
        let parts = list(&content["parts"]).iter();
        let spoken = parts.filter(|part| part["thought"] != true);
        spoken.filter_map(|part| part["text"].as_str()).collect()
    },
    adapt_to_request: |_| {},
    echoes: true,
    results,
    assembler: || Box::<Stream>::default(),
};

/// The model tried to call a tool, and the call is not in the response.
const FAILED_CALLS: [&str; 5] = [
    "MALFORMED_FUNCTION_CALL",
    "MALFORMED_RESPONSE",
    "MISSING_THOUGHT_SIGNATURE",
    "TOO_MANY_TOOL_CALLS",
    "UNEXPECTED_TOOL_CALL",
];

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
    let stopped_early = finish_reason(candidate).filter(|reason| *reason != "STOP");
    if let Some(reason) = stopped_early.filter(|reason| is_empty || FAILED_CALLS.contains(reason)) {
        return Err(WireError::stopped(reason));
    }
    if is_empty && finish_reason(candidate).is_none() {
        return Err(WireError::malformed(
            "no candidate has content or a `finishReason`",
        ));
    }
    for part in list(&content["parts"]) {
        if !part["function_call"].is_null() {
            return Err(WireError::malformed(
                "expected the API's own keys, such as `functionCall`, got `function_call`",
            ));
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
    Ok(ModelTurn::stopped_by(messages, stopped_early))
}

/// Media that a function response cannot hold follows in a message of its own.
fn results(answers: &[Answer<'_>]) -> Vec<Value> {
    const INSIDE: [&str; 4] = ["image/png", "image/jpeg", "image/webp", "application/pdf"];
    let (mut parts, mut attached) = (Vec::new(), Vec::new());
    for answer in answers {
        let (text, media) = answer.split(media_part);
        let (inside, apart): (Vec<_>, Vec<_>) = media.into_iter().partition(|part| {
            INSIDE
                .iter()
                .any(|kind| part["inlineData"]["mimeType"] == *kind)
        });
        // Gemini takes a `$ref` key for a pointer to a media part, and refuses the request.
        let value = answer
            .result
            .output()
            .as_json()
            .and_then(structured)
            .filter(|json| !holds(json, &|part: &Json| part.get("$ref").is_some()))
            .map_or(Value::String(text), |json| json.to_value());
        let key = if answer.result.is_error() {
            "error"
        } else {
            "output"
        };
        let mut response = json!({"name": answer.result.tool(), "response": {key: value}});
        if let Some(id) = answer.id {
            response["id"] = id.into();
        }
        if !inside.is_empty() {
            response["parts"] = inside.into();
        }
        parts.push(json!({"functionResponse": response}));
        if !apart.is_empty() {
            attached.push(json!({"text": answer.caption()}));
            attached.extend(apart);
        }
    }
    let messages = [parts, attached]
        .into_iter()
        .filter(|parts| !parts.is_empty());
    messages
        .map(|parts| json!({"role": "user", "parts": parts}))
        .collect()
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
                    return Err(WireError::malformed("`args` came in the middle of a call"));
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
            return Err(WireError::malformed("expected a chunk with `candidates`"));
        }
        let candidates = list(&chunk["candidates"]).iter();
        for candidate in candidates.filter(|one| one["index"].as_u64().unwrap_or(0) == 0) {
            for part in list(&candidate["content"]["parts"]) {
                self.add_part(part, budget)?;
            }
            if let Some(reason) = finish_reason(candidate)
                && self
                    .finish_reason
                    .as_ref()
                    .is_none_or(|kept| kept == "STOP")
            {
                self.finish_reason = Some(reason.to_owned());
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        let Some(reason) = self.finish_reason else {
            return Err(WireError::ended_before("a `finishReason`"));
        };
        if self.open_call.is_some() && reason == "STOP" {
            return Err(WireError::ended_before("a call's last argument"));
        }
        let content = json!({"role": "model", "parts": self.parts});
        Ok(json!({"candidates": [{"content": content, "finishReason": reason}]}).into())
    }
}
