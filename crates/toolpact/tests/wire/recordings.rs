//! Responses that real servers sent, from the corpus that `TOOLPACT_CORPUS` names.

use std::{env, fs, path::Path};

use serde_json::{Value, json};
use toolpact::{Provider, Turn, WireError};

use crate::{answered, streamed};

fn recordings(file: &str) -> Vec<Value> {
    let corpus = env::var("TOOLPACT_CORPUS").expect("TOOLPACT_CORPUS names the corpus");
    let text = fs::read_to_string(Path::new(&corpus).join("traffic").join(file)).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn read(recording: &Value) -> Result<Turn, WireError> {
    let provider: Provider = recording["provider"].as_str().unwrap().parse().unwrap();
    match recording["events"].as_array() {
        Some(events) => streamed(provider, events),
        None => Turn::from_json(provider, &recording["body"].to_string()),
    }
}

/// Every value under one of `keys`, at any depth.
fn values_under<'a>(value: &'a Value, keys: &[&str], found: &mut Vec<&'a Value>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        found.extend(keys.contains(&key.as_str()).then_some(member));
        values_under(member, keys, found);
    }
    for item in value.as_array().into_iter().flatten() {
        values_under(item, keys, found);
    }
}

fn check(recording: &Value) -> Result<(), String> {
    let turn = match (read(recording), &recording["calls"]) {
        (Err(WireError::CutShort(_)), Value::Null) => return Ok(()),
        (turn, _) => turn.map_err(|error| error.to_string())?,
    };
    let calls = turn.calls().iter();
    let calls: Value = calls
        .map(|call| {
            json!([
                call.tool(),
                serde_json::from_str::<Value>(call.arguments()).ok()
            ])
        })
        .collect();
    if calls != recording["calls"] {
        return Err(format!("gave the calls {calls}"));
    }
    let messages = Value::from(answered(&turn));
    let request = messages.to_string();
    let mut absent = recording["absent"].as_array().into_iter().flatten();
    if let Some(key) = absent.find(|key| request.contains(key.as_str().unwrap())) {
        return Err(format!("sent {key} back"));
    }
    if request.matches(r#":"ok""#).count() != turn.calls().len() {
        return Err(format!("did not answer each call once: {request}"));
    }
    let mut signatures = Vec::new();
    let keys = ["signature", "thoughtSignature", "thought_signature"];
    values_under(recording, &keys, &mut signatures);
    let mut signatures = signatures.into_iter().filter_map(Value::as_str);
    match signatures.find(|signature| !request.contains(signature)) {
        Some(signature) => Err(format!("lost the signature {signature}")),
        None => Ok(()),
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_recording_is_read_and_answered() {
    let responses = recordings("responses.jsonl");
    let faults: Vec<_> = (responses.iter())
        .filter_map(|one| Some(format!("{}: {}", one["source"], check(one).err()?)))
        .collect();
    assert!(!responses.is_empty() && faults.is_empty(), "{faults:#?}");
    let errors = recordings("errors.jsonl");
    for error in &errors {
        assert!(
            matches!(read(error), Err(refusal @ WireError::Provider(_)) if !refusal.is_retryable()),
            "{error}"
        );
    }
    println!(
        "{} responses and {} errors read rightly",
        responses.len(),
        errors.len()
    );
}
