//! Finds the calls among a turn's items.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    error::{WireError, malformed},
    exact,
    format::{ArgumentForm, CallLayout, Format, list, non_empty},
};
use crate::call::{CallKind, ToolCall};

/// An item that is a call.
#[derive(Clone, Copy)]
pub(super) struct CallItem<'a> {
    pub item: &'a Value,
    pub layout: CallLayout,
}

impl<'a> CallItem<'a> {
    pub(super) fn of(format: &Format, item: &'a Value) -> Option<Self> {
        let layout = (format.call_in)(item)?;
        let mut call = Self { item, layout };
        if call.namespace().is_some() {
            call.layout.kind = CallKind::Foreign;
        }
        Some(call)
    }

    pub(super) fn id(self) -> Option<&'a str> {
        self.item.pointer(self.layout.id).and_then(non_empty)
    }

    /// The name without its namespace.
    pub(super) fn name(self) -> Option<&'a str> {
        self.item.pointer(self.layout.name).and_then(non_empty)
    }

    /// OpenAI puts a deferred top-level function in a namespace of its own name, which is none.
    fn namespace(self) -> Option<&'a str> {
        let of_openai =
            non_empty(&self.item["namespace"]).filter(|name| Some(*name) != self.name());
        of_openai.or(non_empty(&self.item["toolset_name"]))
    }

    pub(super) fn qualified_name(self) -> Option<String> {
        let name = self.name()?;
        Some(match self.namespace() {
            Some(namespace) => format!("{namespace}.{name}"),
            None => name.to_owned(),
        })
    }

    fn arguments(self, written: Option<String>) -> String {
        let form = self.layout.form;
        let text = match self.item.pointer(self.layout.arguments) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) if form != ArgumentForm::Object => text.clone(),
            Some(value) => written.unwrap_or_else(|| exact::normal_text(value)),
        };
        if text.trim_ascii().is_empty() && form != ArgumentForm::FreeText {
            return "{}".to_owned();
        }
        text
    }
}

pub(super) fn call_items<'a>(
    format: &Format,
    messages: &'a [Value],
) -> impl Iterator<Item = CallItem<'a>> {
    let items = |message: &'a Value| match format.items {
        Some(key) => list(&message[key]),
        None => std::slice::from_ref(message),
    };
    messages
        .iter()
        .flat_map(items)
        .filter_map(|item| CallItem::of(format, item))
}

/// Reads the calls, and gives a new id to each that has none, or that of an earlier call. `written`
/// gives the text of the arguments that the item at a position holds as a value.
pub(super) fn take_calls(
    format: &Format,
    messages: &mut [Value],
    mut written: impl FnMut(usize, CallLayout) -> Option<String>,
) -> Result<Vec<ToolCall>, WireError> {
    let given_ids = call_items(format, messages).filter_map(CallItem::id);
    let given_ids: HashSet<_> = given_ids.map(str::to_owned).collect();
    // Nine letters and digits, the only form that Mistral takes.
    let new_ids = (1_usize..).map(|number| format!("call{number:05}"));
    let mut new_ids = new_ids.filter(|id| !given_ids.contains(id));
    let mut used_ids = HashSet::new();
    let mut calls = Vec::new();
    for (position, item) in items_mut(format, messages)?.into_iter().enumerate() {
        let Some(found) = CallItem::of(format, item) else {
            continue;
        };
        let layout = found.layout;
        let Some(name) = found.qualified_name() else {
            return malformed("a call names no tool");
        };
        let arguments = found.arguments(written(position, layout));
        let id = match found.id() {
            Some(id) if used_ids.insert(id.to_owned()) => id.to_owned(),
            _ => new_ids.next().expect("the numbers do not end"),
        };
        let call = ToolCall::new(id, name, arguments).of_kind(layout.kind);
        if layout.requires_id {
            set_member(item, layout.id, call.id().into());
        }
        calls.push(call);
    }
    Ok(calls)
}

/// Takes every call out, and tells whether there was one.
pub(super) fn remove_calls(format: &Format, messages: &mut Vec<Value>) -> bool {
    let had_calls = call_items(format, messages).next().is_some();
    let is_kept = |item: &Value| (format.call_in)(item).is_none();
    let Some(key) = format.items else {
        messages.retain(is_kept);
        return had_calls;
    };
    for message in messages.iter_mut().filter_map(Value::as_object_mut) {
        if let Some(Value::Array(items)) = message.get_mut(key) {
            items.retain(is_kept);
            if items.is_empty() {
                message.remove(key);
            }
        }
    }
    had_calls
}

/// Every item. One of the wrong shape is an error, since it may hide a call.
pub(super) fn items_mut<'a>(
    format: &Format,
    messages: &'a mut [Value],
) -> Result<Vec<&'a mut Value>, WireError> {
    let mut items = Vec::new();
    for message in messages {
        let Some(key) = format.items else {
            items.push(message);
            continue;
        };
        match message.get_mut(key) {
            Some(Value::Array(more)) => items.extend(more),
            None | Some(Value::Null) => {}
            Some(_) => return malformed(format!("`{key}` is not a list")),
        }
    }
    if !items.iter().all(|item| item.is_object()) {
        return malformed("a block is not an object");
    }
    Ok(items)
}

/// Writes `value` at `pointer`, if the object that would hold it is there.
pub(super) fn set_member(item: &mut Value, pointer: &str, value: Value) {
    if let Some((holder, key)) = pointer.rsplit_once('/')
        && let Some(Value::Object(holder)) = item.pointer_mut(holder)
    {
        holder.insert(key.to_owned(), value);
    }
}
