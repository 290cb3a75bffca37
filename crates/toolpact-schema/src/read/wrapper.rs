//! Recognises arguments that a model has put inside one more object, as in `{"arguments": {...}}`.

use super::{
    ArgumentError,
    tree::{Checked, Mode, TreeReader},
};
use crate::{json::Json, rules::step_pointer, schema::Schema, shape::ShapeId, text::quoted};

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

impl TreeReader<'_> {
    /// As `read`, with the faults in words. Where the real fault is a wrapper, they say so.
    pub(super) fn read_or_refuse(
        &mut self,
        id: ShapeId,
        sent: &Json,
    ) -> Result<Checked, ArgumentError> {
        self.read(id, sent).map_err(|faults| {
            if id == self.schema.root().shape
                && let Some(wrapped) = refusal(self.schema, sent, self.mode)
            {
                return wrapped;
            }
            self.schema.refusal(id, sent, &faults)
        })
    }
}

/// The refusal of `sent`, if its real fault is a wrapper.
fn refusal(schema: &Schema, sent: &Json, mode: Mode) -> Option<ArgumentError> {
    let members = sent.as_object()?;
    let is_candidate = |(key, _): &(&String, &Json)| !CALL_KEYS.contains(&key.as_str());
    let mut candidates = members.iter().filter(is_candidate);
    let (Some((key, inner)), None) = (candidates.next(), candidates.next()) else {
        return None;
    };
    if schema.root_keys().contains(key) {
        return None;
    }
    let inner = inner.as_str().map_or(Ok(inner.clone()), Json::parse).ok()?;
    let is_empty = inner.as_object()?.is_empty();
    let is_usual_key = WRAPPER_KEYS.contains(&key.as_str());
    let path = step_pointer(key);
    let key = quoted(key);
    let message = format!("remove the wrapper {key}, and send what it holds as the arguments");
    let root = schema.root().shape;
    match TreeReader::new(schema, mode).read(root, &inner) {
        Ok(_) if is_usual_key || (members.len() == 1 && !is_empty) => {
            Some(ArgumentError::at(path, message))
        }
        Err(faults) if is_usual_key => {
            Some(schema.refusal(root, &inner, &faults).after(path, message))
        }
        _ => None,
    }
}
