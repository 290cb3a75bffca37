//! OpenAI's Responses API.

use std::collections::HashMap;

use serde_json::Value;

use super::responses_results::result;
use crate::{
    call::CallKind,
    wire::{
        arguments::StreamedArguments,
        budget::{Blocks, Budget, index_in},
        calls::CallItem,
        error::WireError,
        events::Piece,
        exact,
        format::{
            ArgumentForm, Assembled, Assembler, CallLayout, DeclaredTools, Format, ModelTurn, list,
            non_empty,
        },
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
    Ok(ModelTurn::new(
        items.to_vec(),
        reason.or(is_refusal.then_some("refusal")),
    ))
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

#[derive(Clone, Default)]
struct Item {
    value: Value,
    /// The deltas of a message's first part.
    text: Value,
    arguments: StreamedArguments,
    is_done: bool,
}

/// The last event holds the whole response. Some servers leave out its items, its calls or their
/// arguments, so what came before is kept too.
#[derive(Clone, Default)]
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
        let streamed = || items.iter().filter(|item| is_function_call(&item.value));
        let calls = output.iter().filter(|item| is_function_call(item));
        if output.is_empty() || calls.count() < streamed().count() {
            if !items.iter().all(|item| item.is_done) {
                return Err(WireError::ended_before("`response.output_item.done`"));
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
