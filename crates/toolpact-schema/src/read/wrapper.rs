//! Recognises arguments that a model has put inside one more object, as in `{"arguments": {...}}`.

use super::{
    ArgumentError,
    tree::{Mode, TreeReader},
};
use crate::{json::Json, rules::step_pointer, schema::Schema, text::quoted};

/// What providers and frameworks call a tool's arguments.
const WRAPPER_KEYS: [&str; 7] = [
    "arguments",
    "args",
    "input",
    "kwargs",
    "parameters",
    "params",
    "properties",
];

/// What stands beside the arguments in a whole call.
const CALL_KEYS: [&str; 4] = ["id", "name", "tool", "type"];

/// The refusal of `sent`, if its real fault is a wrapper.
pub(super) fn refusal(schema: &Schema, sent: &Json, mode: Mode) -> Option<ArgumentError> {
    let members = sent.as_object()?;
    let mut candidates = members
        .iter()
        .filter(|(key, _)| !CALL_KEYS.contains(&key.as_str()));
    let (Some((key, inner)), None) = (candidates.next(), candidates.next()) else {
        return None;
    };
    let variants = schema.root_variants();
    if variants
        .iter()
        .any(|(_, object)| object.fields.contains_key(key))
    {
        return None;
    }
    let inner = inner.as_str().map_or(Ok(inner.clone()), Json::parse).ok()?;
    let is_empty = inner.as_object()?.is_empty();
    let is_usual_key = WRAPPER_KEYS.contains(&key.as_str());
    let path = step_pointer(key);
    let message = format!(
        "remove the wrapper {}, and send what it holds as the arguments",
        quoted(key)
    );
    match TreeReader::new(schema, mode).read(schema.root().shape, &inner) {
        Ok(_) if is_usual_key || (members.len() == 1 && !is_empty) => {
            Some(ArgumentError::at(path, message))
        }
        Err(faults) if is_usual_key => {
            Some(ArgumentError::from_faults(&faults).after(path, message))
        }
        _ => None,
    }
}
