//! OpenAI's Responses API.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::{
    call::CallKind,
    wire::{
        answer::{Answer, Attachment, ERROR_MARK},
        budget::{Blocks, Budget, index_in},
        calls::CallItem,
        error::{WireError, ended_before, malformed},
        events::Piece,
        exact,
        format::{
            ArgumentForm, Assembled, Assembler, CallLayout, DeclaredTools, Format, ModelTurn, list,
            non_empty,
        },
        fragments::StreamedArguments,
        text::TextBlock,
    },
};

pub(super) static FORMAT: Format = Format {
    expected: "a whole response with an `output` list",
    recognises: |response| response["output"].is_array(),
    model_turn,
    written_items: |response| exact::items(response, "/output"),
    items: None,
    call_in,
    text,
    // A request refuses reasoning without the item that it led to, which a cut turn may lack.
    adapt_to_request: |items| while items.pop_if(|item| item["type"] == "reasoning").is_some() {},
    echoes: true,
    results: |answers| answers.iter().map(result).collect(),
    assembler: || Box::<Stream>::default(),
    is_bound_to_tools: |_| false,
    update_found_tools,
};

const FUNCTION_CALL: CallLayout = CallLayout {
    id: "/call_id",
    form: ArgumentForm::JsonText,
    ..CallLayout::FLAT
};

/// A call of one of OpenAI's own tools is named by its type, and its arguments are the whole item.
const BUILT_IN_CALL: CallLayout = CallLayout {
    kind: CallKind::Foreign,
    name: "/type",
    arguments: "",
    form: ArgumentForm::Object,
    ..FUNCTION_CALL
};

fn call_in(item: &Value) -> Option<CallLayout> {
    Some(match item["type"].as_str()? {
        "function_call" => FUNCTION_CALL,
        "custom_tool_call" => CallLayout {
            kind: CallKind::Foreign,
            arguments: "/input",
            form: ArgumentForm::FreeText,
            ..FUNCTION_CALL
        },
        "tool_search_call" if item["execution"] == "client" => CallLayout {
            kind: CallKind::ToolSearch,
            arguments: "/arguments",
            form: ArgumentForm::ObjectOrText,
            ..BUILT_IN_CALL
        },
        "shell_call" if item["environment"]["type"] == "container_reference" => return None,
        "shell_call" | "local_shell_call" | "apply_patch_call" | "computer_call" => BUILT_IN_CALL,
        "mcp_approval_request" => CallLayout {
            id: "/id",
            ..BUILT_IN_CALL
        },
        _ => return None,
    })
}

fn is_function_call(item: &Value) -> bool {
    item["type"] == "function_call"
}

fn model_turn(response: &Value) -> Result<ModelTurn, WireError> {
    let items = list(&response["output"]);
    let reason = match non_empty(&response["status"]).unwrap_or("completed") {
        "completed" => items.iter().find_map(unfinished_status),
        "incomplete" => {
            Some(non_empty(&response["incomplete_details"]["reason"]).unwrap_or("incomplete"))
        }
        "failed" => return Err(WireError::Provider("`status` is \"failed\"".into())),
        status => return Err(WireError::stopped(status)),
    };
    let mut parts = items.iter().flat_map(|item| list(&item["content"]));
    let is_refusal = parts.any(|part| part["type"] == "refusal")
        && items.iter().all(|item| call_in(item).is_none());
    let reason = reason.or(is_refusal.then_some("refusal"));
    Ok(ModelTurn::new(items.to_vec(), reason))
}

/// The status of a call that the model did not finish writing.
fn unfinished_status(item: &Value) -> Option<&str> {
    match non_empty(&item["status"]).filter(|_| call_in(item).is_some())? {
        "completed" => None,
        // The model's own program made this call, whole, and waits for its result.
        "in_progress" if item["caller"]["type"] == "program" => None,
        // So it is with a built-in tool until the application has run it.
        "in_progress" if !is_function_call(item) => None,
        status => Some(status),
    }
}

fn text(item: &Value) -> Vec<TextBlock<'_>> {
    let parts = list(&item["content"])
        .iter()
        .filter(|_| item["type"] == "message");
    let texts = parts.map(|part| part["text"].as_str().or(part["refusal"].as_str()));
    texts.map(|text| TextBlock::new(text, false)).collect()
}

/// A search's answer holds whole declarations. Those of a namespace are not toolpact's.
fn update_found_tools(item: &mut Value, declared: &DeclaredTools<'_>) {
    if item["type"] == "tool_search_output"
        && let Some(Value::Array(tools)) = item.get_mut("tools")
    {
        tools.retain_mut(|tool| {
            let current = tool["name"].as_str().and_then(|name| declared.get(name));
            if let Some(current) = current.filter(|current| current["defer_loading"] == true) {
                tool.clone_from(current);
            }
            current.is_some() || tool["type"] != "function"
        });
    }
}

fn result(answer: &Answer<'_>) -> Value {
    let kind = answer.item["type"].as_str().unwrap_or_default();
    let is_error = answer.result.is_error();
    let given = || serde_json::from_str::<Value>(answer.result.output().as_json()?).ok();
    let text = || answer.split(media_part).0;
    let mut item = json!({"type": format!("{kind}_output"), "call_id": answer.id});
    match kind {
        "tool_search_call" => {
            let found = answer.result.found_declarations().into();
            let tools = given().filter(Value::is_array).unwrap_or(found);
            return json!({"type": "tool_search_output", "execution": "client", "call_id": answer.id, "status": "completed", "tools": tools});
        }
        "mcp_approval_request" => {
            let is_approved =
                !is_error && given().is_some_and(|given| given == true || given["approve"] == true);
            return json!({"type": "mcp_approval_response", "approval_request_id": answer.id, "approve": is_approved});
        }
        "apply_patch_call" => {
            item["status"] = if is_error { "failed" } else { "completed" }.into();
            item["output"] = text().into();
        }
        "shell_call" => {
            let outcome = json!({"type": "exit", "exit_code": u8::from(is_error)});
            let plain = || json!([{"stdout": text(), "stderr": "", "outcome": outcome}]);
            item["output"] = given().filter(Value::is_array).unwrap_or_else(plain);
        }
        "computer_call" => {
            item["output"] = given()
                .filter(Value::is_object)
                .unwrap_or(json!({"type": "computer_screenshot"}));
            if let Some(image) = answer.split(media_part).1.first() {
                item["output"]["image_url"] = image["image_url"].clone();
            }
        }
        _ => item["output"] = output(answer),
    }
    answer.repeat("caller", &mut item);
    item
}

/// A text, or a list of parts if there is media.
fn output(answer: &Answer<'_>) -> Value {
    let (text, media) = answer.split(media_part);
    if !media.is_empty() {
        let text_part = |text: &str| json!({"type": "input_text", "text": text});
        let mark = answer.result.is_error().then(|| text_part(ERROR_MARK));
        let parts = answer.blocks(|text| Some(text_part(text)), media_part);
        mark.into_iter().chain(parts).collect()
    } else if answer.lacks_promised_json {
        // The API parses the output of a tool that has an `output_schema`, so text goes inside an object.
        answer.labelled(text.into()).to_string().into()
    } else {
        answer.marked(text).into()
    }
}

/// Only the audio models take sound.
fn media_part(media: &Attachment<'_>) -> Option<Value> {
    if media.is_pdf() {
        let name = format!("{}.pdf", media.name);
        let data = media.data_url();
        return Some(json!({"type": "input_file", "filename": name, "file_data": data}));
    }
    media.image_format()?;
    Some(json!({"type": "input_image", "image_url": media.data_url()}))
}

#[derive(Default)]
struct Item {
    value: Value,
    /// The deltas of a message's first part.
    text: Value,
    arguments: StreamedArguments,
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
            return malformed("expected an event with a `type`");
        };
        let is_own = kind.starts_with("response.");
        *self.is_recognised.get_or_insert(false) |= is_own;
        if self.response.is_some() && is_own {
            return malformed("the stream goes on after its response");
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
            "response.output_text.delta" | "response.refusal.delta"
                if event["content_index"].as_u64().unwrap_or(0) == 0 =>
            {
                if event["delta"].is_string()
                    && let Some(item) = self.items.find(index)
                {
                    budget.append(&mut item.text, &event["delta"])?;
                }
            }
            "response.function_call_arguments.delta" => {
                let more = event["delta"].as_str().unwrap_or_default();
                self.items.started(index)?.arguments.push(more, budget)?;
            }
            "response.function_call_arguments.done" => {
                let item = self.items.started(index)?;
                if item.arguments.is_empty() {
                    let whole = event["arguments"].as_str().unwrap_or_default();
                    item.arguments.push(whole, budget)?;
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

    fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        for item in self.items.live() {
            match CallItem::of(&FORMAT, &item.value) {
                Some(call) if call.layout.kind == CallKind::Function => {
                    let Some(tool) = call.name() else { break };
                    let arguments = item.arguments.certain();
                    pieces.push(Piece::Call { tool, arguments });
                }
                // Any other call is told at the end, and so is all that follows it.
                Some(_) => break,
                None if item.is_done && !list(&item.value["content"]).is_empty() => {
                    pieces.extend(text(&item.value).into_iter().map(Piece::Text))
                }
                None => pieces.extend(item.text.as_str().map(TextBlock::Whole).map(Piece::Text)),
            }
        }
        pieces
    }

    fn has_ended(&self) -> bool {
        self.response.is_some()
    }

    fn finish(&self) -> Result<Assembled, WireError> {
        if self.is_recognised == Some(false) {
            return malformed("no event has a `type` that starts with \"response.\"");
        }
        let Some(mut response) = self.response.clone() else {
            return ended_before("`response.completed`");
        };
        let items: Vec<_> = self.items.in_order().collect();
        let output = list(&response["output"]);
        let streamed = || items.iter().filter(|item| is_function_call(&item.value));
        let calls = output.iter().filter(|item| is_function_call(item));
        if output.is_empty() || calls.count() < streamed().count() {
            if !items.iter().all(|item| item.is_done) {
                return ended_before("`response.output_item.done`");
            }
            response["output"] = items.iter().map(|item| item.value.clone()).collect();
        }
        let output = response["output"].as_array_mut().into_iter().flatten();

        for (call, streamed) in output.filter(|item| is_function_call(item)).zip(streamed()) {
            let is_blank = call["arguments"].is_null() || call["arguments"] == "";
            if is_blank && call["call_id"] == streamed.value["call_id"] {
                call["arguments"] = streamed.arguments.whole().into();
            }
        }
        Ok(response.into())
    }
}
