//! No random contract stops the generator, and those that `build.rs` compiled read calls rightly.

use serde_json::Value;
use test_support::random_contracts::case;
use toolpact::ArgumentError;
use toolpact_build::__private::generate;
use toolpact_contract::{Source, load};

/// `Call::parse`, and the call as it serializes.
type RoundTrip = fn(&str, &str) -> Result<Value, ArgumentError>;

macro_rules! batch {
    ($($module:ident $stem:literal $contract:literal $calls:tt),*) => {
        $(#[deny(warnings)]
        mod $module {
            toolpact::include_tools!($stem);

            mod mock {
                toolpact::include_mock!(crate::random::$module, $stem);
            }
        })*

        const BATCH: &[(&str, RoundTrip, &[&str])] = &[$((
            $contract,
            |tool, text| Ok(serde_json::to_value($module::Call::parse(tool, text)?).unwrap()),
            &$calls,
        )),*];
    };
}
include!(concat!(env!("OUT_DIR"), "/batch.rs"));

/// `generate` parses what it prints, and reports Rust that does not parse as its own fault.
#[test]
fn every_contract_gives_rust_and_the_same_each_time() {
    let seeds = std::env::var("TOOLPACT_SEEDS").map_or(120, |count| count.parse().unwrap());
    let mut generated = 0;
    for case in (0..seeds).filter_map(case) {
        let files = generate(&case.contract, "tools");
        let files = files.unwrap_or_else(|errors| panic!("{errors:?} in {}", case.text));
        if case.seed % 10 == 0 {
            assert!(
                generate(&case.contract, "tools").unwrap() == files,
                "{}",
                case.text
            );
        }
        generated += 1;
    }
    println!("{generated} of {seeds} seeds gave a contract");
    assert!(generated > seeds / 2);
}

/// Equal, but that `2` may be `2.0`, and that an absent field which allows null is written as null.
fn gives_back(read: &Value, written: &Value) -> bool {
    match (read, written) {
        (Value::Number(read), Value::Number(written)) => read.as_f64() == written.as_f64(),
        (Value::Array(read), Value::Array(written)) => {
            read.len() == written.len() && read.iter().zip(written).all(|(a, b)| gives_back(a, b))
        }
        (Value::Object(members), Value::Object(written)) => {
            members.keys().all(|key| written.contains_key(key))
                && written
                    .iter()
                    .all(|(key, value)| gives_back(&read[key], value))
        }
        _ => read == written,
    }
}

#[test]
fn compiled_types_give_back_what_the_rules_accept() {
    let (mut accepted, mut refused) = (0, 0);
    for (yaml, round_trip, calls) in BATCH {
        let contract = load(&Source::new("tools.yaml", *yaml)).contract.unwrap();
        let tool = &contract.tools[0];
        for text in *calls {
            match (
                tool.arguments.compiled.read(text, false),
                round_trip(&tool.name, text),
            ) {
                (Ok(read), Ok(call)) => {
                    let is_same = gives_back(&read.arguments.to_value(), &call["arguments"]);
                    assert!(is_same, "{text} gave {call} in {yaml}");
                    accepted += 1;
                }
                (read, call) => {
                    assert_eq!(read.err(), call.err(), "{text} in {yaml}");
                    refused += 1;
                }
            }
        }
    }
    println!(
        "{} contracts: {accepted} calls accepted, {refused} refused",
        BATCH.len()
    );
    assert!(accepted > 5 * BATCH.len() && refused > BATCH.len());
}
