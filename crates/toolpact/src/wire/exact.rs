//! JSON as text: parts of a document exactly as written, and values in one spelling.

use std::collections::HashMap;

use serde_json::{Value, value::RawValue};

/// Follows a pointer without escapes. Of a repeated key the last counts, as it does in a `Value`.
pub(super) fn part<'a>(document: &'a RawValue, pointer: &str) -> Option<&'a RawValue> {
    let mut steps = pointer.split('/').skip(1);
    steps.try_fold(document, |parent, step| match step.parse::<usize>() {
        Ok(index) => items(parent, "")?.get(index).copied(),
        Err(_) => serde_json::from_str::<HashMap<String, &RawValue>>(parent.get())
            .ok()?
            .remove(step),
    })
}

/// The items of the list at `pointer`.
pub(super) fn items<'a>(document: &'a RawValue, pointer: &str) -> Option<Vec<&'a RawValue>> {
    serde_json::from_str(part(document, pointer)?.get()).ok()
}

/// The same text with `preserve_order` on and off.
pub(super) fn sorted_text(value: &Value) -> String {
    let mut value = value.clone();
    value.sort_all_objects();
    value.to_string()
}
