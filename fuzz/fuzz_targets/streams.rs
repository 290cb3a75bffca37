//! A provider on the first line, then a chunk on each: an error, or a turn that can be answered.
#![no_main]

use std::collections::HashSet;

use libfuzzer_sys::fuzz_target;
use toolpact::{Provider, ToolResult, Turn, TurnStream, WireError};
use toolpact_schema::is_unprintable;

fuzz_target!(|input: &str| {
    let Some((name, body)) = input.split_once('\n') else {
        return;
    };
    let Some(&provider) = Provider::ALL.iter().find(|known| known.as_str() == name) else {
        return;
    };
    let mut stream = TurnStream::new(provider);
    let mut chunks = body.lines().flat_map(serde_json::from_str);
    let pushed = chunks.try_for_each(|chunk| stream.push(&chunk).map(drop));
    let streamed = stream.finish();
    assert!(pushed.is_ok() || streamed.is_err(), "an error was lost");
    answer(streamed);
    answer(Turn::from_json(provider, body));
});

fn answer(turn: Result<Turn, WireError>) {
    let turn = match turn {
        Ok(turn) => turn,
        Err(error) => return assert!(!error.to_string().contains(is_unprintable), "{error:?}"),
    };
    let mut ids = HashSet::new();
    let results = turn.calls().iter().map(|call| {
        assert!(!call.tool().is_empty() && ids.insert(call.id()), "{turn:?}");
        ToolResult::done(call, "ok")
    });
    let results: Vec<_> = results.collect();
    turn.messages(&results).expect("one result for each call");
}
