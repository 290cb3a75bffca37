//! The model's own turn, in a form that its server takes back.

use serde_json::{Map, Value};
use toolpact_manifest::{Provider, tool_name_rule};

use super::{
    budget::estimated_size,
    calls::{CallItem, items_mut, set_member},
    exact,
    format::ArgumentForm,
    formats::format_of,
};
use crate::call::CallKind;

pub(super) fn echo(provider: Provider, messages: &[Value]) -> Vec<Value> {
    let format = format_of(provider);
    let mut messages = messages.to_vec();
    for item in items_mut(format, &mut messages).unwrap_or_default() {
        let Some(call) = CallItem::of(format, item) else {
            continue;
        };
        let layout = call.layout;
        let name = call.name().filter(|_| layout.kind == CallKind::Function);
        let name = name.map(|name| legal_name(provider, name));
        let arguments = legal_arguments(item.pointer(layout.arguments), layout.form);
        if let Some(name) = name {
            set_member(item, layout.name, name.into());
        }
        if let Some(arguments) = arguments {
            set_member(item, layout.arguments, arguments);
        }
    }
    (format.adapt_to_request)(&mut messages);
    messages
}

/// Servers hold a name in the history to their rule for names, also one that the model made up.
pub(crate) fn legal_name(provider: Provider, name: &str) -> String {
    let rule = tool_name_rule(provider);
    let legal = |character: char| {
        let is_legal = character.is_ascii_alphanumeric() || rule.punctuation.contains(character);
        if is_legal { character } else { '_' }
    };
    name.chars().take(rule.longest).map(legal).collect()
}

/// Servers parse the arguments in the history, and want an object. `None` if these will do.
fn legal_arguments(sent: Option<&Value>, form: ArgumentForm) -> Option<Value> {
    let is_text = form == ArgumentForm::JsonText;
    let object = match sent {
        _ if form == ArgumentForm::FreeText => return None,
        None | Some(Value::Object(_)) if !is_text => return None,
        Some(Value::String(text)) if is_text && object_in(text).is_some() => return None,
        Some(Value::String(text)) => meant_object(text).unwrap_or_default(),
        Some(Value::Object(members)) => members.clone(),
        _ => Map::new(),
    };
    let object = Value::Object(object);
    Some(if is_text {
        exact::normal_text(&object).into()
    } else {
        object
    })
}

/// A call may have run on an object in a code fence, or in a second pair of quotes.
fn meant_object(text: &str) -> Option<Map<String, Value>> {
    let unquoted = serde_json::from_str::<String>(text);
    let text = unquoted.as_deref().unwrap_or(text);
    object_in(text.get(text.find('{')?..=text.rfind('}')?)?)
}

fn object_in(text: &str) -> Option<Map<String, Value>> {
    let value = serde_json::from_str(text).ok()?;
    estimated_size(&value).ok()?;
    match value {
        Value::Object(members) => Some(members),
        _ => None,
    }
}
