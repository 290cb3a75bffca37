//! The test that each own type agrees with its schema.

use std::{fmt::Debug, marker::PhantomData};

use indexmap::IndexSet;
use serde::{Serialize, de::DeserializeOwned};
use toolpact_manifest::{Clearing, Origin, OwnTypeSamples};
use toolpact_schema::{
    ArgumentError, Json, Schema, ShapeId,
    own_types::{DecodedBy, Serde},
    summary,
};

use super::embedded::Embedded;

/// The most problems that a failing test lists.
const MAX_PROBLEMS: usize = 20;

/// One value for an own type to read.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    schema: &'a Schema,
    shape: ShapeId,
    value: &'a Json,
}

/// What an own type has made of a sample, as far as its traits show it.
#[derive(Default, PartialEq)]
#[allow(missing_docs)]
pub struct Reading {
    pub written: Option<Result<String, String>>,
    pub debug: Option<String>,
}

/// Reads a sample as an own type.
pub type RoundTrip = fn(Sample<'_>) -> Result<Reading, ArgumentError>;

/// Reads and shows a `T` if it has the traits. Where it does not, the methods of [`Fallback`] are
/// called instead, because Rust prefers an inherent method only if its bounds hold.
pub struct Probe<T>(pub PhantomData<T>);

#[allow(missing_docs)]
impl<T: DeserializeOwned> Probe<T> {
    pub fn read(&self, sample: Sample<'_>) -> Result<Option<T>, ArgumentError> {
        let mut slot = None::<DecodedBy<T, Serde>>;
        sample
            .schema
            .fill_own_type(sample.shape, sample.value, &mut slot)?;
        Ok(slot.map(DecodedBy::into_inner))
    }
}

#[allow(missing_docs)]
impl<T: Serialize> Probe<T> {
    pub fn write(&self, value: &T) -> Option<Result<String, String>> {
        Some(serde_json::to_string(value).map_err(|error| error.to_string()))
    }
}

#[allow(missing_docs)]
impl<T: Debug> Probe<T> {
    pub fn debug(&self, value: &T) -> Option<String> {
        Some(format!("{value:?}"))
    }
}

/// What a [`Probe`] does for a type without the trait: nothing.
#[allow(missing_docs)]
pub trait Fallback<T> {
    fn read(&self, _: Sample<'_>) -> Result<Option<T>, ArgumentError> {
        Ok(None)
    }

    fn write(&self, _: &T) -> Option<Result<String, String>> {
        None
    }

    fn debug(&self, _: &T) -> Option<String> {
        None
    }
}

impl<T> Fallback<T> for Probe<T> {}

/// The [`RoundTrip`] of a type.
#[doc(hidden)]
#[macro_export]
macro_rules! __round_trip {
    ($type:ty) => {
        |sample| {
            #[allow(unused_imports)]
            use $crate::__private::Fallback as _;
            let probe = $crate::__private::Probe::<$type>(::core::marker::PhantomData);
            let reading = probe.read(sample)?.map(|value| $crate::__private::Reading {
                written: probe.write(&value),
                debug: probe.debug(&value),
            });
            ::core::result::Result::Ok(reading.unwrap_or_default())
        }
    };
}

/// Fails if an own type refuses one of its samples, drops a part of one, or writes back what its
/// schema refuses.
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
    let all: Vec<OwnTypeSamples> = serde_json::from_str(samples).expect("the build wrote these");
    let mut problems = IndexSet::new();
    for samples in &all {
        let Some(&(name, round_trip)) =
            own_types.iter().find(|(name, _)| *name == samples.own_type)
        else {
            continue;
        };
        let trial = Trial {
            schema: contract.schema(samples.origin),
            samples,
            round_trip,
        };
        let of_values = samples.values.iter().map(|value| trial.check_value(value));
        let of_clearings = samples
            .clearings
            .iter()
            .map(|pair| trial.check_clearing(pair));
        for problem in of_values.chain(of_clearings).filter_map(Result::err) {
            problems.insert(format!("{}: `{name}` {problem}", samples.written_at));
        }
    }
    problems
}

/// One own type at one place. Each error continues a sentence about the type.
struct Trial<'a> {
    schema: &'a Schema,
    samples: &'a OwnTypeSamples,
    round_trip: RoundTrip,
}

impl Trial<'_> {
    fn read(&self, value: &Json) -> Result<Reading, ArgumentError> {
        (self.round_trip)(Sample {
            schema: self.schema,
            shape: self.samples.shape,
            value,
        })
    }

    fn is_in_arguments(&self) -> bool {
        matches!(self.samples.origin, Origin::Arguments(_))
    }

    fn check_value(&self, value: &Json) -> Result<(), String> {
        let reading = match self.read(value) {
            Ok(reading) => reading,
            Err(refusal) => return self.explain(value, &refusal),
        };
        let Some(written) = reading.written else {
            return Ok(());
        };
        let written = written.map_err(|error| format!("cannot write {value} back: {error}"))?;
        let refused = |reason: String| {
            format!("writes {value} back as {written}, which its schema refuses: {reason}")
        };
        let parsed = Json::parse(&written).map_err(|error| refused(error.to_string()))?;
        let is_result = matches!(self.samples.origin, Origin::Returns(_));
        let verdict = self
            .schema
            .check_serialized(self.samples.shape, &parsed, is_result);
        verdict.map_err(|error| refused(summary(&error)))
    }

    /// A refusal at the value itself is the type's own, and one further in is of a dropped member.
    fn explain(&self, value: &Json, refusal: &ArgumentError) -> Result<(), String> {
        let Some(fault) = refusal.faults().first() else {
            return Ok(());
        };
        if fault.path().is_empty() {
            let reason = fault.message().split_once(" is not accepted: ");
            let reason = reason.map_or(fault.message(), |(_, reason)| reason);
            return Err(format!("refuses {value}: {reason}"));
        }
        // A result may have fields that its type never writes.
        if !self.is_in_arguments() {
            return Ok(());
        }
        let is_clearing =
            |pair: &&Clearing| pair.cleared == *value && fault.path().ends_with(&pair.key);
        match self.samples.clearings.iter().find(is_clearing) {
            Some(pair) => Err(reads_as_left_out(&pair.key)),
            None => Err(format!("ignores the field {}", fault.path())),
        }
    }

    fn check_clearing(&self, pair: &Clearing) -> Result<(), String> {
        match (self.read(&pair.cleared), self.read(&pair.left_out)) {
            (Ok(cleared), Ok(left_out))
                if self.is_in_arguments()
                    && cleared == left_out
                    && cleared != Reading::default() =>
            {
                Err(reads_as_left_out(&pair.key))
            }
            _ => Ok(()),
        }
    }
}

fn reads_as_left_out(key: &str) -> String {
    format!(
        "reads null for the `clearable` field `{key}` as left out; \
         use an `Option<Option<T>>` with a `deserialize_with` that keeps null"
    )
}
