//! OpenAI's Responses API.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::wire::{
    answer::{Answer, Attachment, ERROR_MARK, ResultPart},
    budget::{Blocks, Budget, index_in},
    error::WireError,
    exact,
    format::{
        Assembled, Assembler, CallLayout, Format, ModelTurn, is_client_search, list, non_empty,
    },
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with an `output` list",
    recognises: |response| response["output"].is_array(),
    model_turn,
    written_items: |response| exact::items(response, "/output"),
    items: None,
    is_call,
    call: CallLayout {
        id: "/call_id",
        name: "/name",
        arguments: "/arguments",
        takes_text: true,
        requires_id: true,
    },
    text,
    adapt_to_request: |_| {},
    echoes: true,
    results: |answers| answers.iter().map(result).collect(),
    assembler: || Box::<Stream>::default(),
};

fn is_call(item: &Value) -> bool {
    item["type"] == "function_call"
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let items = list(&response["output"]);
    let stopped_early = match non_empty(&response["status"]).unwrap_or("completed") {
        "completed" => items.iter().find_map(unfinished_status),
        "incomplete" => {
            Some(non_empty(&response["incomplete_details"]["reason"]).unwrap_or("incomplete"))
        }
        "failed" => return Err(WireError::Provider("`status` is \"failed\"".into())),
        status => return Err(WireError::stopped(status)),
    };
    Ok(ModelTurn::stopped_by(items.to_vec(), stopped_early))
}

/// The status of a call that the model did not finish writing.
fn unfinished_status(item: &Value) -> Option<&str> {
    match non_empty(&item["status"]).filter(|_| is_call(item))? {
        "completed" => None,
        // The model's own program made this call, whole, and waits for its result.
        "in_progress" if item["caller"]["type"] == "program" => None,
        status => Some(status),
    }
}

fn text(item: &Value) -> String {
    if item["type"] != "message" {
        return String::new();
    }
    let parts = list(&item["content"]).iter();
    let texts = parts.flat_map(|part| [&part["text"], &part["refusal"]]);
    texts.filter_map(Value::as_str).collect()
}

fn result(answer: &Answer<'_>) -> Value {
    if is_client_search(answer.item) {
        let tools = answer.result.found_declarations();
        return json!({"type": "tool_search_output", "execution": "client", "call_id": answer.id, "status": "completed", "tools": tools});
    }
    let text_part = |text: &str| json!({"type": "input_text", "text": text});
    let pieces = answer.pieces(media_part);
    let output = if pieces
        .iter()
        .any(|piece| matches!(piece, ResultPart::Media(..)))
    {
        let mark = answer.result.is_error().then(|| text_part(ERROR_MARK));
        let parts = pieces.into_iter().map(|piece| match piece {
            ResultPart::Text(text) => text_part(&text),
            ResultPart::Json(text) => text_part(text),
            ResultPart::Media(_, part) => part,
        });
        mark.into_iter().chain(parts).collect()
    } else {
        Value::from(output_text(answer))
    };
    let mut item = json!({"type": "function_call_output", "call_id": answer.id, "output": output});
    answer.repeat("caller", &mut item);
    item
}

/// The API parses the output of a tool that has an `output_schema`, so text goes inside an object.
fn output_text(answer: &Answer<'_>) -> String {
    let (text, _) = answer.split(media_part);
    if !answer.lacks_promised_json {
        return answer.marked(text);
    }
    let key = if answer.result.is_error() {
        "error"
    } else {
        "output"
    };
    json!({key: text}).to_string()
}

fn media_part(media: &Attachment<'_>) -> Option<Value> {
    Some(match media.mime_type.as_str() {
        "audio/wav" | "audio/mpeg" | "audio/mp4" | "audio/webm" | "audio/ogg" => {
            json!({"type": "input_audio", "audio_url": media.data_url()})
        }
        _ if media.is_pdf() => {
            let name = format!("{}.pdf", media.name);
            json!({"type": "input_file", "filename": name, "file_data": media.data_url()})
        }
        _ => {
            media.image_format()?;
            json!({"type": "input_image", "image_url": media.data_url()})
        }
    })
}

#[derive(Default)]
struct Item {
    value: Value,
    arguments: String,
    is_done: bool,
}

/// The last event holds the whole response. Some servers leave out its items, its calls or their
/// arguments, so what came before is kept too.
#[derive(Default)]
struct Stream {
    items: Blocks<Item>,
    index_by_id: HashMap<String, u64>,
    added: u64,
    /// Whether any event so far is of this API; `None` before the first. Gateways add their own.
    is_recognised: Option<bool>,
    response: Option<Value>,
}

impl Stream {
    fn index_of(&self, event: &Value) -> Result<Option<u64>, WireError> {
        let id = non_empty(&event["item_id"]).or(non_empty(&event["item"]["id"]));
        let by_id = || self.index_by_id.get(id?).copied();
        Ok(index_in(event, "output_index")?.or_else(by_id))
    }

    fn add(&mut self, event: &Value, budget: &mut Budget) -> Result<&mut Item, WireError> {
        let index = event["output_index"].as_u64().unwrap_or(self.added);
        self.added += 1;
        let item = Item {
            value: budget.keep(&event["item"])?,
            ..Item::default()
        };
        let id = non_empty(&event["item"]["id"]);
        self.index_by_id.extend(id.map(|id| (id.to_owned(), index)));
        self.items.start(Some(index), item, budget)
    }
}

impl Assembler for Stream {
    fn push(&mut self, event: &Value, budget: &mut Budget) -> Result<(), WireError> {
        let Some(kind) = event["type"].as_str() else {
            return Err(WireError::malformed("expected an event with a `type`"));
        };
        let is_own = kind.starts_with("response.");
        *self.is_recognised.get_or_insert(false) |= is_own;
        if self.response.is_some() && is_own {
            return Err(WireError::malformed(
                "the stream goes on after its response",
            ));
        }
        let index = self.index_of(event)?;
        match kind {
            "response.output_item.added" => {
                self.add(event, budget)?;
            }
            "response.output_item.done" => match self.items.find(index) {
                Some(item) if !item.is_done => {
                    item.value = budget.keep(&event["item"])?;
                    item.is_done = true;
                }
                _ => self.add(event, budget)?.is_done = true,
            },
            "response.function_call_arguments.delta" => {
                let more = event["delta"].as_str().unwrap_or_default();
                budget.arguments(&mut self.items.started(index)?.arguments, more)?;
            }
            "response.function_call_arguments.done" => {
                let item = self.items.started(index)?;
                if item.arguments.is_empty() {
                    let whole = event["arguments"].as_str().unwrap_or_default();
                    budget.arguments(&mut item.arguments, whole)?;
                }
            }
            "response.completed" | "response.incomplete" | "response.failed" => {
                WireError::check_body(&event["response"])?;
                let mut response = budget.keep_object(&event["response"])?;
                let status = kind.trim_start_matches("response.");
                if status != "completed" {
                    response.insert("status".into(), status.into());
                }
                self.response = Some(response.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Assembled, WireError> {
        if self.is_recognised == Some(false) {
            return Err(WireError::malformed(
                "no event has a `type` that starts with \"response.\"",
            ));
        }
        let Some(mut response) = self.response else {
            return Err(WireError::ended_before("`response.completed`"));
        };
        let items: Vec<_> = self.items.in_order().collect();
        let output = list(&response["output"]);
        let streamed_calls = items.iter().filter(|item| is_call(&item.value)).count();
        if output.is_empty() || output.iter().filter(|item| is_call(item)).count() < streamed_calls
        {
            if !items.iter().all(|item| item.is_done) {
                return Err(WireError::ended_before("`response.output_item.done`"));
            }
            response["output"] = items.iter().map(|item| item.value.clone()).collect();
        }
        let output = response["output"].as_array_mut().into_iter().flatten();
        let streamed = items.into_iter().filter(|item| is_call(&item.value));
        for (call, streamed) in output.filter(|item| is_call(item)).zip(streamed) {
            let is_blank = call["arguments"].is_null() || call["arguments"] == "";
            if is_blank && call["call_id"] == streamed.value["call_id"] {
                call["arguments"] = streamed.arguments.into();
            }
        }
        Ok(response.into())
    }
}
