//! The Model Context Protocol: a `tools/call` request in, its result out.

use serde_json::{Value, json};
use toolpact_schema::Json;

use crate::{
    output::Part,
    wire::{
        answer::{Answer, Attachment},
        budget::Budget,
        error::{WireError, ended_before, malformed},
        events::Piece,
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
    call_in: |_| {
        Some(CallLayout {
            requires_id: false,
            ..CallLayout::FLAT
        })
    },
    text: |_| Vec::new(),
    adapt_to_request: |_| {},
    echoes: false,
    results: |answers| answers.iter().map(result).collect(),
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |_| false,
    update_found_tools: |_, _| {},
};

const NO_ERROR: &str = "[The tool ran without an error. Only its result is not in the usual form.]";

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
    let mut call = json!({"id": id, "name": params["name"], "arguments": params["arguments"]});
    // Only from revision 2026-07-28 does a request name its revision.
    if let Some(revision) = params["_meta"].get("io.modelcontextprotocol/protocolVersion") {
        call["revision"] = revision.clone();
    }
    Ok(ModelTurn::new(vec![call], None))
}

fn result(answer: &Answer<'_>) -> Value {
    let text = |text: &str| json!({"type": "text", "text": text});
    let mut content = answer.blocks(|words| Some(text(words)), |media| Some(media_block(media)));
    // Clients of earlier revisions refuse a result whose `structuredContent` is no object.
    let takes_any = answer.item["revision"].as_str() >= Some("2026-07-28");
    let mut values = Vec::new();
    for part in answer.result.output().parts() {
        if let Part::Json(text) = part
            && let Ok(value) = Json::parse(text)
            && (takes_any || value.as_object().is_some())
        {
            values.push(value);
        }
    }
    // Clients refuse a success that lacks the promised JSON, so any other text only arrives as an error.
    let is_withheld = answer.lacks_promised_json && answer.result.failure().is_some();
    let mut is_error = answer.result.is_error() || is_withheld;
    if !is_error && answer.result.is_object_promised() && values.len() != 1 {
        content.push(text(NO_ERROR));
        is_error = true;
    }
    // Revision 2026-07-28 requires `resultType`, and the earlier ones allow it.
    let mut result = json!({"resultType": "complete", "content": content, "isError": is_error});
    if let [value] = &values[..]
        && !is_error
    {
        result["structuredContent"] = value.to_value();
    }
    result
}

fn media_block(media: &Attachment<'_>) -> Value {
    let mime_type = &media.mime_type;
    let bytes = media.base64;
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
            Some(_) => malformed("an MCP turn is one request"),
            None => Ok(()),
        }
    }

    fn pieces(&self) -> Vec<Piece<'_>> {
        Vec::new()
    }

    fn has_ended(&self) -> bool {
        self.0.is_some()
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        match &self.0 {
            Some(request) => Ok(request.clone().into()),
            None => ended_before("its request"),
        }
    }
}
