//! What each provider's wire format must supply, and helpers that the formats share.

use serde_json::{Value, value::RawValue};

use super::{answer::Answer, budget::Budget, error::WireError};

/// One provider's format. A turn is a list of messages, which hold items; some items are calls.
pub(super) struct Format {
    /// What a response holds, for the message about one that does not.
    pub expected: &'static str,
    pub recognises: fn(&Value) -> bool,
    /// Takes the model's turn out of a response that was recognised.
    pub model_turn: fn(&Value) -> Result<ModelTurn, WireError>,
    /// The same items as they are written in the response, where arguments can be objects.
    pub written_items: fn(&RawValue) -> Option<Vec<&RawValue>>,
    /// The key of a message's items; `None` where each message is itself one.
    pub items: Option<&'static str>,
    /// Whether an item is a call that the provider does not run itself.
    pub is_call: fn(&Value) -> bool,
    pub call: CallLayout,
    /// What one message says to the user.
    pub text: fn(&Value) -> String,
    /// Changes what a response may hold and a request may not.
    pub adapt_to_request: fn(&mut Vec<Value>),
    /// Whether the model's turn goes back ahead of the results.
    pub echoes: bool,
    pub results: fn(&[Answer<'_>]) -> Vec<Value>,
    pub assembler: fn() -> Box<dyn Assembler>,
}

/// Where an item keeps the parts of its call, as pointers.
pub(super) struct CallLayout {
    pub id: &'static str,
    pub name: &'static str,
    pub arguments: &'static str,
    /// Whether a string in place of the arguments is their JSON text.
    pub takes_text: bool,
    /// Whether a result is tied to its call by the id alone.
    pub requires_id: bool,
}

/// The model's messages, as taken out of a response.
pub(super) struct ModelTurn {
    pub messages: Vec<Value>,
    /// The provider's reason, if the model did not get to finish.
    pub stopped_early: Option<String>,
    /// How many of the response's items were left out. All of them stood before the first call.
    pub items_left_out: usize,
}

impl ModelTurn {
    pub(super) fn new(messages: Vec<Value>, reason: &Value) -> Self {
        Self::stopped_by(
            messages,
            non_empty(reason).filter(|reason| is_early_stop(reason)),
        )
    }

    pub(super) fn stopped_by(messages: Vec<Value>, early_reason: Option<&str>) -> Self {
        Self {
            messages,
            stopped_early: early_reason.map(str::to_owned),
            items_left_out: 0,
        }
    }
}

/// An unknown reason counts as early: a call cut off before its arguments would run on defaults.
/// One list serves all formats, since gateways pass on the reasons of the model behind them.
pub(super) fn is_early_stop(reason: &str) -> bool {
    const FINISHED: [&str; 13] = [
        "stop",
        "stop_sequence",
        "end_turn",
        "eos",
        "eos_token",
        "complete",
        "completed",
        "tool_call",
        "tool_calls",
        "tool_use",
        "function_call",
        "pause_turn",
        "compaction",
    ];
    !FINISHED.iter().any(|end| reason.eq_ignore_ascii_case(end))
}

/// Takes out the blocks that `is_empty`, and then a message without any: a request refuses both.
pub(super) fn drop_empty_blocks(messages: &mut Vec<Value>, is_empty: fn(&Value) -> bool) {
    for message in messages.iter_mut() {
        if let Some(Value::Array(blocks)) = message.get_mut("content") {
            blocks.retain(|block| !is_empty(block));
        }
    }
    messages.retain(|message| !list(&message["content"]).is_empty());
}

/// Rebuilds the whole response from a stream, so that both are read by the same code.
pub(super) trait Assembler: Send + Sync {
    fn push(&mut self, chunk: &Value, budget: &mut Budget) -> Result<(), WireError>;
    fn finish(self: Box<Self>) -> Result<Assembled, WireError>;
}

/// A whole response, rebuilt from a stream.
pub(super) struct Assembled {
    pub response: Value,
    /// By item, the text of arguments that the response holds as an object.
    pub arguments: Vec<Option<String>>,
}

impl From<Value> for Assembled {
    fn from(response: Value) -> Self {
        Self {
            response,
            arguments: Vec::new(),
        }
    }
}

/// The items of a list; none of anything else.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string with something in it.
pub(super) fn non_empty(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// A string of nothing but white space.
pub(super) fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Whether a call names a tool of a namespace, which toolpact never declares. OpenAI puts a
/// deferred top-level function in a namespace of its own name.
pub(super) fn is_of_other_namespace(call: &Value) -> bool {
    non_empty(&call["namespace"]).is_some_and(|namespace| call["name"] != namespace)
}

/// Whether an item of the Responses API asks the application to search for tools.
pub(super) fn is_client_search(item: &Value) -> bool {
    item["type"] == "tool_search_call"
        && item["execution"] == "client"
        && non_empty(&item["call_id"]).is_some()
}
