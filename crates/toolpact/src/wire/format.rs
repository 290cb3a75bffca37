//! What each provider's wire format must supply, and helpers that the formats share.

use std::collections::HashMap;

use serde_json::{Map, Value, value::RawValue};

use super::{answer::Answer, budget::Budget, error::WireError, events::Piece, text::TextBlock};
use crate::call::CallKind;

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
    /// The layout of an item that is a call, unless the provider runs it itself.
    pub call_in: fn(&Value) -> Option<CallLayout>,
    /// What one message says to the user.
    pub text: fn(&Value) -> Vec<TextBlock<'_>>,
    /// Changes what a response may hold and a request may not.
    pub adapt_to_request: fn(&mut Vec<Value>),
    /// Whether the model's turn goes back ahead of the results.
    pub echoes: bool,
    pub results: fn(&[Answer<'_>]) -> Vec<Value>,
    pub assembler: fn() -> Box<dyn Assembler>,
    /// Whether an item is thinking that is valid only with the tools of the request that it answered.
    pub is_bound_to_tools: fn(&Value) -> bool,
    /// Makes what a message says of found tools agree with the declarations of a new request.
    pub update_found_tools: fn(&mut Value, &DeclaredTools<'_>),
}

/// A request's declarations, by the name of their tool.
pub(super) type DeclaredTools<'a> = HashMap<&'a str, &'a Value>;

/// Where an item keeps the parts of its call, as pointers.
#[derive(Clone, Copy)]
pub(super) struct CallLayout {
    pub kind: CallKind,
    pub id: &'static str,
    pub name: &'static str,
    pub arguments: &'static str,
    pub form: ArgumentForm,
    /// Whether a result is tied to its call by the id alone.
    pub requires_id: bool,
}

impl CallLayout {
    /// The plainest layout. Each format says where its own differs.
    pub(super) const FLAT: Self = Self {
        kind: CallKind::Function,
        id: "/id",
        name: "/name",
        arguments: "/arguments",
        form: ArgumentForm::Object,
        requires_id: true,
    };
}

/// How a call holds its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentForm {
    Object,
    /// A request takes an object, and a response may hold its text instead.
    ObjectOrText,
    /// A string that holds JSON.
    JsonText,
    /// The input of a custom tool.
    FreeText,
}

/// The model's messages, as taken out of a response.
pub(super) struct ModelTurn {
    pub messages: Vec<Value>,
    /// Why the turn ended, in the provider's words.
    pub reason: Option<String>,
    /// Whether the provider left out a call that the model did not finish.
    pub has_lost_call: bool,
    /// How many of the response's items were left out. All of them stood before the first call.
    pub items_left_out: usize,
}

impl ModelTurn {
    pub(super) fn new(messages: Vec<Value>, reason: Option<&str>) -> Self {
        Self {
            messages,
            reason: reason.map(str::to_owned),
            has_lost_call: false,
            items_left_out: 0,
        }
    }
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
    /// The blocks so far, as far as no later chunk can change them.
    fn pieces(&self) -> Vec<Piece<'_>>;
    /// Whether the chunks so far may be the whole stream.
    fn has_ended(&self) -> bool;
    fn finish(&self) -> Result<Assembled, WireError>;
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

/// The member `key`, or null.
pub(super) fn member<'a>(members: &'a Map<String, Value>, key: &str) -> &'a Value {
    members.get(key).unwrap_or(&Value::Null)
}

/// Whether a block's text must be held back, since a citation could still join it to the text before it.
pub(super) fn may_join_last(pieces: &[Piece<'_>], text: TextBlock<'_>, is_open: bool) -> bool {
    let follows_text = matches!(pieces.last(), Some(Piece::Text(TextBlock::Whole(_))));
    is_open && follows_text && matches!(text, TextBlock::Whole(_))
}
