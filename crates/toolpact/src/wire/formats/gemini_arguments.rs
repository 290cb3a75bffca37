//! Vertex AI's `partialArgs`: arguments that stream as values at JSON paths.

use serde_json::{Value, json};
use toolpact_schema::{MAX_DEPTH, quoted};

use crate::wire::{budget::Budget, error::WireError};

enum Step {
    Key(String),
    Index(usize),
}

/// Writes one piece, such as `{"jsonPath": "$.tags[0]", "stringValue": "re"}`, into `arguments`.
pub(super) fn add_partial_argument(
    arguments: &mut Value,
    piece: &Value,
    budget: &mut Budget,
) -> Result<(), WireError> {
    let path = piece["jsonPath"].as_str().unwrap_or_default();
    let misfit = || WireError::Malformed(format!("no argument fits the path {}", quoted(path)));
    let mut rest = path.strip_prefix('$').ok_or_else(misfit)?;
    let mut place = arguments;
    let mut depth = 0;
    while !rest.is_empty() {
        depth += 1;
        if depth > MAX_DEPTH {
            let message = format!("arguments nest deeper than the limit of {MAX_DEPTH} levels");
            return Err(WireError::Limit(message));
        }
        let step;
        (step, rest) = first_step(rest).ok_or_else(misfit)?;
        if place.is_null() {
            *place = budget.keep(&match step {
                Step::Key(_) => json!({}),
                Step::Index(_) => json!([]),
            })?;
        }
        place = match (place, step) {
            (Value::Object(members), Step::Key(key)) => budget.member(members, &key)?,
            // Items come in order, so an index never makes a list longer by more than one.
            (Value::Array(items), Step::Index(index)) if index <= items.len() => {
                if index == items.len() {
                    items.push(budget.keep(&Value::Null)?);
                }
                &mut items[index]
            }
            _ => return Err(misfit()),
        };
    }
    let mut whole = ["numberValue", "boolValue"].iter().map(|key| &piece[key]);
    match whole.find(|value| !value.is_null()) {
        Some(value) => *place = budget.keep(value)?,
        None => budget.append(place, &piece["stringValue"])?,
    }
    Ok(())
}

/// Splits off `.name`, `[0]`, `['name']` or `["name"]`.
fn first_step(path: &str) -> Option<(Step, &str)> {
    if let Some(rest) = path.strip_prefix('.') {
        let (key, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        return (!key.is_empty()).then(|| (Step::Key(key.to_owned()), rest));
    }
    let inside = path.strip_prefix('[')?;
    let mut characters = inside.chars();
    let Some(quote @ ('\'' | '"')) = characters.next() else {
        let (index, rest) = inside.split_once(']')?;
        return Some((Step::Index(index.parse().ok()?), rest));
    };
    // Apart from its quotes, a name is escaped as a JSON string is.
    let mut literal = String::from('"');
    loop {
        match characters.next()? {
            end if end == quote => break,
            '"' => literal.push_str("\\\""),
            '\\' => match characters.next()? {
                '\'' => literal.push('\''),
                escaped => literal.extend(['\\', escaped]),
            },
            plain => literal.push(plain),
        }
    }
    literal.push('"');
    let key = serde_json::from_str(&literal).ok()?;
    Some((Step::Key(key), characters.as_str().strip_prefix(']')?))
}
