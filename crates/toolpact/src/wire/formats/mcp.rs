//! The Model Context Protocol: a `tools/call` request in, its result out.

use serde_json::{Value, json};
use toolpact_schema::Json;

use crate::{
    output::Part,
    wire::{
        answer::{Answer, Attachment, ResultPart},
        budget::Budget,
        error::WireError,
        exact,
        format::{Assembled, Assembler, CallLayout, Format, ModelTurn},
    },
};

pub(super) static FORMAT: Format = Format {
    expected: "a `tools/call` request or its `params`",
    recognises,
    model_turn,
    written_items: |request| Some(vec![exact::part(request, "/params").unwrap_or(request)]),
    items: None,
    is_call: |_| true,
    call: CallLayout {
        id: "/id",
        name: "/name",
        arguments: "/arguments",
        takes_text: false,
        requires_id: false,
    },
    text: |_| String::new(),
    adapt_to_request: |_| {},
    echoes: false,
    results: |answers| answers.iter().map(result).collect(),
    assembler: || Box::<Stream>::default(),
};

/// Bare params are known by their keys: another provider's call has a `name` too, and would run
/// without its arguments.
fn recognises(request: &Value) -> bool {
    const KEYS: [&str; 6] = [
        "name",
        "arguments",
        "_meta",
        "task",
        "inputResponses",
        "requestState",
    ];
    if request["method"] == "tools/call" {
        return request["params"].is_object();
    }
    let mut members = request.as_object().into_iter().flatten();
    request["name"].is_string() && members.all(|(key, _)| KEYS.contains(&key.as_str()))
}

fn model_turn(request: &Value) -> Result<ModelTurn, WireError> {
    let params = request.get("params").unwrap_or(request);
    let id = match &request["id"] {
        Value::Number(number) => number.to_string().into(),
        other => other.clone(),
    };
    let call = json!({"id": id, "name": params["name"], "arguments": params["arguments"]});
    Ok(ModelTurn::stopped_by(vec![call], None))
}

fn result(answer: &Answer<'_>) -> Value {
    let pieces = answer.pieces(|media| Some(media_block(media)));
    // Clients refuse a result that does not meet the output schema, so the size cap spares this.
    let objects = answer
        .result
        .uncut()
        .parts()
        .iter()
        .filter_map(|part| match part {
            Part::Json(text) => Json::parse(text)
                .ok()
                .filter(|json| json.as_object().is_some()),
            _ => None,
        });
    let objects: Vec<_> = objects.collect();
    let blocks = pieces.into_iter().map(|piece| match piece {
        ResultPart::Text(text) => json!({"type": "text", "text": text}),
        ResultPart::Json(text) => json!({"type": "text", "text": text}),
        ResultPart::Media(_, block) => block,
    });
    let content = Value::from_iter(blocks);
    // For the same reason, the note that stands for a withheld result only arrives as an error.
    let is_withheld = answer.lacks_promised_json && answer.result.failure().is_some();
    let is_error = answer.result.is_error() || is_withheld;
    // Revision 2026-07-28 requires `resultType`, and the earlier ones allow it.
    let mut result = json!({"resultType": "complete", "content": content, "isError": is_error});
    if let ([object], false) = (&objects[..], is_error) {
        result["structuredContent"] = object.to_value();
    }
    result
}

fn media_block(media: &Attachment<'_>) -> Value {
    let (mime_type, bytes) = (&media.mime_type, media.base64);
    match mime_type.split_once('/') {
        Some((kind @ ("image" | "audio"), _)) => {
            json!({"type": kind, "mimeType": mime_type, "data": bytes})
        }
        _ => {
            let uri = format!("attachment:///{}", media.name);
            json!({"type": "resource", "resource": {"uri": uri, "mimeType": mime_type, "blob": bytes}})
        }
    }
}

/// A request always arrives whole, as a stream of one.
#[derive(Default)]
struct Stream(Option<Value>);

impl Assembler for Stream {
    fn push(&mut self, request: &Value, budget: &mut Budget) -> Result<(), WireError> {
        match self.0.replace(budget.keep(request)?) {
            Some(_) => Err(WireError::malformed("an MCP turn is one request")),
            None => Ok(()),
        }
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        let request = self
            .0
            .ok_or_else(|| WireError::ended_before("its request"))?;
        Ok(request.into())
    }
}
