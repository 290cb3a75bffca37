//! Calls in, results out, through the public API. These tests also hold with
//! `--features serde_json/preserve_order,serde_json/arbitrary_precision`.

mod choice;
mod cuts;
mod echoes;
mod events;
mod limits;
mod recordings;
mod responses;
mod results;
mod servers;
mod spelling;
mod stored;
mod streams;

use serde_json::Value;
use test_support::script;
use toolpact::{Provider, ToolResult, Turn, TurnStream, WireError};

/// Every provider whose turn comes from a model, and so can hold several calls.
fn models() -> impl Iterator<Item = Provider> {
    let all = Provider::ALL.iter().copied();
    all.filter(|provider| *provider != Provider::Mcp)
}

/// The scripted turn, with these calls.
fn scripted(provider: Provider, calls: &[script::Call]) -> Turn {
    Turn::from_value(provider, &script::whole(provider, calls)).unwrap()
}

/// Every stream that a test reads also has its events checked.
fn streamed(provider: Provider, chunks: &[Value]) -> Result<Turn, WireError> {
    let mut stream = TurnStream::new(provider);
    let mut told = Vec::new();
    for chunk in chunks {
        told.extend(stream.push(chunk)?);
    }
    let turn = stream.finish()?;
    events::assert_add_up(&told, &turn);
    Ok(turn)
}

/// The id, tool and arguments of each call.
fn calls_of(turn: &Turn) -> Vec<[&str; 3]> {
    let calls = turn.calls().iter();
    calls
        .map(|call| [call.id(), call.tool(), call.arguments()])
        .collect()
}

/// The messages after every call has succeeded.
fn answered(turn: &Turn) -> Vec<Value> {
    let results: Vec<_> = turn
        .calls()
        .iter()
        .map(|call| ToolResult::done(call, "ok"))
        .collect();
    turn.messages(&results).unwrap()
}

/// Compares as text with sorted keys, which is what must come out under any serde_json features.
#[track_caller]
fn assert_json(actual: impl Into<Value>, mut expected: Value) {
    expected.sort_all_objects();
    assert_eq!(actual.into().to_string(), expected.to_string());
}

/// Asserts the variant of a `WireError`, and words in its message.
macro_rules! assert_refused {
    ($result:expr, $variant:ident, $words:expr) => {
        match $result {
            Err(error @ toolpact::WireError::$variant(_)) => {
                assert!(error.to_string().contains($words), "{error}");
            }
            other => panic!("expected {}, got {other:?}", stringify!($variant)),
        }
    };
}
use assert_refused;
