//! The test that each own type agrees with its schema.

use std::marker::PhantomData;

use indexmap::IndexSet;
use serde::{Serialize, de::DeserializeOwned};
use toolpact_schema::{Json, Origin, Samples, own_types::without_position, summary};

use super::embedded::Embedded;

/// The most problems that a failing test lists.
const MAX_PROBLEMS: usize = 20;

/// Reads JSON as an own type and writes it back. It gives `None` if the type cannot do both.
pub type RoundTrip = fn(&str) -> Result<Option<String>, String>;

/// Reads and writes a `T` if it has serde's traits. Where it does not, the methods of [`Fallback`]
/// are called instead, because Rust prefers an inherent method only if its bounds hold.
pub struct Probe<T>(pub PhantomData<T>);

impl<T: DeserializeOwned> Probe<T> {
    /// The error continues a sentence about the type.
    pub fn read(&self, json: &str) -> Result<Option<T>, String> {
        serde_json::from_str(json)
            .map(Some)
            .map_err(|error| format!("refuses {json}: {}", without_position(&error)))
    }
}

impl<T: Serialize> Probe<T> {
    /// The error continues a sentence about the type.
    pub fn write(&self, value: T, json: &str) -> Result<Option<String>, String> {
        serde_json::to_string(&value)
            .map(Some)
            .map_err(|error| format!("cannot write {json} back: {error}"))
    }
}

/// What a [`Probe`] does for a type without the trait: nothing.
#[allow(missing_docs)]
pub trait Fallback<T> {
    fn read(&self, _: &str) -> Result<Option<T>, String> {
        Ok(None)
    }

    fn write(&self, _: T, _: &str) -> Result<Option<String>, String> {
        Ok(None)
    }
}

impl<T> Fallback<T> for Probe<T> {}

/// The [`RoundTrip`] of a type.
#[doc(hidden)]
#[macro_export]
macro_rules! __round_trip {
    ($type:ty) => {
        |json| {
            #[allow(unused_imports)]
            use $crate::__private::Fallback as _;
            let probe = $crate::__private::Probe::<$type>(::core::marker::PhantomData);
            probe.read(json)?.map_or(
                ::core::result::Result::Ok(::core::option::Option::None),
                |value| probe.write(value, json),
            )
        }
    };
}

/// Fails if an own type refuses one of its samples, or writes back what its schema refuses.
pub fn check_own_types(contract: &Embedded, samples: &str, own_types: &[(&str, RoundTrip)]) {
    let problems = own_type_problems(contract, samples, own_types);
    assert!(
        problems.is_empty(),
        "own types disagree with the contract:\n  {}\nChange the type or its schema. Where a schema cannot say what \
         the type takes, give it `examples`, which are then tried in place of made-up values.",
        Vec::from_iter(problems.into_iter().take(MAX_PROBLEMS)).join("\n  ")
    );
}

fn own_type_problems(
    contract: &Embedded,
    samples: &str,
    own_types: &[(&str, RoundTrip)],
) -> IndexSet<String> {
    let all: Vec<Samples> = serde_json::from_str(samples).expect("the build wrote these");
    let mut problems = IndexSet::new();
    for samples in &all {
        let Some((name, round_trip)) = own_types.iter().find(|(name, _)| *name == samples.own_type)
        else {
            continue;
        };
        for value in &samples.values {
            if let Err(problem) = check_value(contract, samples, value, *round_trip) {
                problems.insert(format!("{}: `{name}` {problem}", samples.written_at));
            }
        }
    }
    problems
}

fn check_value(
    contract: &Embedded,
    samples: &Samples,
    value: &Json,
    round_trip: RoundTrip,
) -> Result<(), String> {
    let Some(written) = round_trip(&value.to_string())? else {
        return Ok(());
    };
    let refused = |reason: String| {
        format!("writes {value} back as {written}, which its schema refuses: {reason}")
    };
    let parsed = Json::parse(&written).map_err(|error| refused(error.to_string()))?;
    let is_result = matches!(samples.origin, Origin::Returns(_));
    let verdict =
        contract
            .schema(samples.origin)
            .check_serialized(samples.shape, &parsed, is_result);
    verdict.map_err(|error| refused(summary(&error)))
}
