//! Seeded properties of streams.

use fastrand::Rng;
use serde_json::{Value, json};
use test_support::{
    chunks::chunks,
    script::{self, Call, TEXT},
};
use toolpact::{Provider, Turn, TurnStream, WireError};

use crate::{answered, models, streamed};

const ARGUMENTS: [&str; 8] = [
    "",
    " ",
    "{}",
    r#"{"city":"Oslo"}"#,
    r#" { "b": [1, -2.5, null], "a": {"a": {}} } "#,
    r#"{"code":"}{\"\\","next":"{"}"#,
    r#"{"雨":"🌧\ud83c\udf27\n"}"#,
    r#"{"rows":[{"a":1},{"a":1}]}"#,
];

/// Such a stream can lack a call or contradict what it has told, so its events are not compared.
fn broken_stream(provider: Provider, chunks: &[Value]) -> Result<Turn, WireError> {
    let mut stream = TurnStream::new(provider);
    for chunk in chunks {
        stream.push(chunk)?;
    }
    stream.finish()
}

fn random_calls(provider: Provider, rng: &mut Rng) -> Vec<Call> {
    let count = if provider == Provider::Mcp {
        1
    } else {
        rng.usize(..5)
    };
    let call = |index| {
        let id = if rng.u8(..4) == 0 {
            String::new()
        } else {
            format!("id_{index}")
        };
        let name = rng.choice(["get", "get_order", "refund"]).unwrap();
        Call::new(&id, name, rng.choice(ARGUMENTS).unwrap())
    };
    (0..count).map(call).collect()
}

#[test]
fn a_stream_gives_the_whole_responses_turn_however_it_is_cut() {
    for seed in 0..200 {
        for &provider in Provider::ALL {
            let mut rng = Rng::with_seed(seed);
            let calls = random_calls(provider, &mut rng);
            let case = format!("{provider}, seed {seed}: {calls:?}");
            let turn = streamed(provider, &chunks(provider, &calls, &mut rng)).expect(&case);
            assert_eq!(turn.calls().len(), calls.len(), "{case}");
            for (read, sent) in turn.calls().iter().zip(&calls) {
                let arguments: Value = serde_json::from_str(read.arguments()).expect(&case);
                assert_eq!(
                    (read.tool(), arguments),
                    (&*sent.name, sent.input()),
                    "{case}"
                );
                assert!(sent.id.as_ref().is_none_or(|id| id == read.id()), "{case}");
            }
            assert!(provider == Provider::Mcp || turn.text() == TEXT, "{case}");
            assert_eq!(
                answered(&turn),
                answered(&crate::scripted(provider, &calls)),
                "{case}"
            );
        }
    }
}

#[test]
fn a_stream_that_ends_early_gives_no_call() {
    for seed in 0..10 {
        for &provider in Provider::ALL
            .iter()
            .filter(|one| **one != Provider::Adaline)
        {
            let mut rng = Rng::with_seed(seed);
            let chunks = chunks(provider, &random_calls(provider, &mut rng), &mut rng);
            for end in 0..chunks.len() {
                let result = streamed(provider, &chunks[..end]);
                assert!(
                    matches!(result, Err(WireError::CutShort(_))),
                    "{provider}, seed {seed}, {end}: {result:?}"
                );
            }
        }
    }
}

/// Adaline marks no end, so a stream that stops between calls cannot be told from a whole one.
#[test]
fn an_adaline_stream_that_ends_early_gives_no_part_of_a_call() {
    let calls = script::two_calls();
    for seed in 0..20 {
        let chunks = chunks(Provider::Adaline, &calls, &mut Rng::with_seed(seed));
        for end in 0..chunks.len() {
            match broken_stream(Provider::Adaline, &chunks[..end]) {
                Ok(turn) => {
                    for read in turn.calls() {
                        assert!(
                            calls.iter().any(|sent| sent.arguments == read.arguments()),
                            "{read:?}"
                        );
                    }
                }
                Err(error) => assert!(matches!(error, WireError::CutShort(_)), "{error}"),
            }
        }
    }
}

/// Replaces some part of `value` with a value of another shape.
fn damage(value: &mut Value, rng: &mut Rng) {
    let mut parts: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if !parts.is_empty() && rng.u8(..6) > 0 {
        return damage(parts.swap_remove(rng.usize(..parts.len())), rng);
    }
    let shapes = json!([null, true, -7, 0.5, u64::MAX, "", "x", [], [null], [[]], {}, {"type": 1}]);
    *value = rng.choice(shapes.as_array().unwrap()).unwrap().clone();
}

#[test]
fn damaged_json_is_refused_or_gives_a_turn_that_can_be_answered_and_stored() {
    let mut read = 0;
    let mut refused = 0;
    for seed in 0..400 {
        for provider in models() {
            let mut rng = Rng::with_seed(seed);
            let calls = random_calls(provider, &mut rng);
            let mut whole = script::whole(provider, &calls);
            damage(&mut whole, &mut rng);
            let mut chunks = chunks(provider, &calls, &mut rng);
            let hit = rng.usize(..chunks.len());
            damage(&mut chunks[hit], &mut rng);
            for result in [
                Turn::from_json(provider, &whole.to_string()),
                broken_stream(provider, &chunks),
            ] {
                let Ok(turn) = result else {
                    refused += 1;
                    continue;
                };
                read += 1;
                let stored = serde_json::to_string(&turn).unwrap();
                let loaded: Turn = serde_json::from_str(&stored).expect(&stored);
                assert_eq!(
                    answered(&loaded),
                    answered(&turn),
                    "{provider}, seed {seed}"
                );
            }
        }
    }
    assert!(
        read > 500 && refused > 500,
        "{read} read, {refused} refused"
    );
}
