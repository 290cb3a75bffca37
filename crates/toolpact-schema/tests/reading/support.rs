//! Short ways to write a schema, a call and what should become of it.

use toolpact_schema::{Json, Schema};

pub fn json(text: &str) -> Json {
    Json::parse(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

pub fn from_value(value: &serde_json::Value) -> Json {
    json(&value.to_string())
}

/// The schema of a tool's arguments.
pub fn tool(parameters: serde_json::Value) -> Schema {
    let schema = Schema::compile_arguments(&from_value(&parameters)).unwrap();
    assert_eq!(schema.check_defaults(), []);
    schema
}

/// A tool with the one optional argument `x`.
pub fn tool_with(x: serde_json::Value) -> Schema {
    tool(serde_json::json!({"properties": {"x": x}}))
}

/// The arguments that a handler gets, as JSON text, or else the faults, one a line.
pub fn outcome(schema: &Schema, call: &str, strict: bool) -> String {
    match schema.read(call, strict) {
        Ok(accepted) => accepted.arguments.to_string(),
        Err(error) => Vec::from_iter(error.faults().iter().map(ToString::to_string)).join("\n"),
    }
}

/// Each call has this outcome, whether the tool is strict or not.
#[track_caller]
pub fn assert_outcomes(schema: &Schema, cases: &[(&str, &str)]) {
    for (call, expected) in cases {
        for strict in [true, false] {
            assert_eq!(
                outcome(schema, call, strict),
                *expected,
                "{call}, strict: {strict}"
            );
        }
    }
}

/// Whether `read` is `sent`, but for null members left out and strings in another letter case.
pub fn is_tidied(sent: &Json, read: &Json) -> bool {
    match (sent, read) {
        (Json::String(sent), Json::String(read)) => sent.to_lowercase() == read.to_lowercase(),
        (Json::Array(sent), Json::Array(read)) => {
            sent.len() == read.len()
                && sent
                    .iter()
                    .zip(&**read)
                    .all(|(sent, read)| is_tidied(sent, read))
        }
        (Json::Object(sent), Json::Object(read)) => {
            let is_kept = |(key, sent): (&String, &Json)| {
                read.get(key)
                    .map_or(sent.is_null(), |read| is_tidied(sent, read))
            };
            read.keys().all(|key| sent.contains_key(key)) && sent.iter().all(is_kept)
        }
        _ => sent == read,
    }
}
