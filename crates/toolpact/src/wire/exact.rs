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

/// Makes `value` print the same whichever serde_json features are on: keys sorted, and each
/// number a 64-bit integer or else a double.
pub(super) fn normalise(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(normalise),
        Value::Object(members) => {
            members.sort_keys();
            members.values_mut().for_each(normalise);
        }
        Value::Number(number) if !number.is_u64() && number.as_i64().is_none_or(|n| n == 0) => {
            *value = number.as_f64().into();
        }
        _ => {}
    }
}

pub(super) fn normal_text(value: &Value) -> String {
    let mut value = value.clone();
    normalise(&mut value);
    value.to_string()
}
