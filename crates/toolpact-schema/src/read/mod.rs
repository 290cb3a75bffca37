//! Reads a call's arguments: from text, through the contract's rules, into Rust types.

pub mod decode;
mod defaults;
mod deliver;
mod error;
mod expectation;
pub mod own_types;
mod repair;
mod sketch;
mod streaming;
mod syntax;
mod tree;
mod variants;
mod wrapper;

pub use error::{ArgumentError, Fault, Repair, summary, unknown_tool};

use std::cell::RefCell;

use decode::Slot;
use tree::{Checked, Mode, RepairLevel, TreeReader};

use crate::{
    json::{Json, MAX_DEPTH, rounded_integer},
    schema::Schema,
    shape::{Shape, ShapeId},
    text::shortened,
};

/// The default limit on the size of a call's arguments.
pub const MAX_ARGUMENT_BYTES: usize = 4 * 1024 * 1024;

/// A call that meets its schema.
#[derive(Clone, Debug)]
pub struct Accepted {
    /// Repaired, and with the defaults filled in.
    pub arguments: Json,
    /// What was put right.
    pub repairs: Vec<Repair>,
}

/// The `i64` that a number stands for. A large float has lost digits, so it stands for none.
#[inline]
fn exact_integer(value: &Json) -> Option<i64> {
    const EXACT_BELOW: f64 = (1u64 << 53) as f64;
    match value {
        Json::Integer(value) => i64::try_from(*value).ok(),
        Json::Float(value) if value.fract() == 0.0 && value.abs() < EXACT_BELOW => {
            Some(*value as i64)
        }
        _ => None,
    }
}

/// The integer that a number stands for, if `shape` can hold it.
#[inline]
fn integer_of(shape: &Shape, value: &Json) -> Option<i128> {
    match value {
        Json::Integer(value) if shape.takes_wide_integers => Some(*value),
        _ => exact_integer(value).map(i128::from),
    }
}

/// The `f64` that a number stands for. A long identifier must not be rounded to another one.
#[inline]
fn exact_float(value: &Json) -> Option<f64> {
    match value {
        Json::Float(value) => Some(*value),
        Json::Integer(value) => match i32::try_from(*value) {
            Ok(small) => Some(small.into()),
            Err(_) => Some(*value as f64).filter(|float| *float as i128 == *value),
        },
        _ => None,
    }
}

/// Refuses arguments that are longer than `limit` bytes.
#[inline]
pub fn check_size(text: &str, limit: usize) -> Result<(), ArgumentError> {
    if text.len() <= limit {
        return Ok(());
    }
    let message = format!(
        "the arguments have {} bytes, past the limit of {limit}",
        text.len()
    );
    Err(ArgumentError::at(String::new(), message))
}

/// The refusal of a call that cannot be checked without the values of its variables.
pub fn unbound_error(variables: &[String]) -> ArgumentError {
    let message = format!(
        "this tool needs values for {}, so only a bound registry can read its calls",
        variables.join(", ")
    );
    ArgumentError::at(String::new(), message)
}

/// The refusal of a value that meets its schema and not its Rust type, which is a fault in toolpact.
pub fn type_mismatch_error() -> ArgumentError {
    ArgumentError::at(
        String::new(),
        "the value does not fit the tool's types".into(),
    )
}

impl Schema {
    /// Reads arguments into a Rust type. If there is a list of `repairs`, it is set to what was put
    /// right.
    #[inline]
    pub fn fill(
        &self,
        text: &str,
        strict: bool,
        slot: &mut dyn Slot,
        repairs: Option<&mut Vec<Repair>>,
    ) -> Result<(), ArgumentError> {
        let in_passing = streaming::Repairs {
            mode: Mode::of_tool(strict),
            made: repairs.is_some().then(RefCell::default),
        };
        let made = match streaming::read(self, text, Some(&in_passing), slot) {
            Some(()) => in_passing.made.unwrap_or_default().into_inner(),
            None => self.fill_again(text, strict, slot)?,
        };
        if let Some(repairs) = repairs {
            *repairs = made;
        }
        Ok(())
    }

    #[cold]
    fn fill_again(
        &self,
        text: &str,
        strict: bool,
        slot: &mut dyn Slot,
    ) -> Result<Vec<Repair>, ArgumentError> {
        let parsed = syntax::parse(text, strict)?;
        let repairs = self.fill_from_tree(self.root().shape, &parsed.value, strict, slot)?;
        self.check_digits(parsed.text, strict)?;
        Ok(parsed.repair.into_iter().chain(repairs).collect())
    }

    /// Comes after the schema's own checks, whose faults have a path.
    fn check_digits(&self, text: &str, strict: bool) -> Result<(), ArgumentError> {
        let Some(integer) = rounded_integer(text) else {
            return Ok(());
        };
        let with_quotes = Json::parse(&text.replace(integer, &format!("\"{integer}\"")));
        let advice = match with_quotes.is_ok_and(|value| self.read_value(&value, strict).is_ok()) {
            true => "; put it in quotes",
            false => "",
        };
        let integer = shortened(integer);
        let message = format!("the integer {integer} has more digits than a number keeps{advice}");
        Err(ArgumentError::at(String::new(), message))
    }

    fn read_or_refuse(
        reader: &mut TreeReader<'_>,
        id: ShapeId,
        sent: &Json,
    ) -> Result<Checked, ArgumentError> {
        reader.read(id, sent).map_err(|faults| {
            let is_root = id == reader.schema.root().shape;
            let wrapped = is_root.then(|| wrapper::refusal(reader.schema, sent, reader.mode));
            wrapped
                .flatten()
                .unwrap_or_else(|| ArgumentError::from_faults(&faults))
        })
    }

    /// Runs the streaming reader alone, with no repairs, and says whether it took the call.
    #[inline]
    pub fn fill_streaming(&self, text: &str, slot: &mut dyn Slot) -> bool {
        streaming::read(self, text, None, slot).is_some()
    }

    /// Runs the tree reader alone, and gives its repairs.
    pub fn fill_from_tree(
        &self,
        id: ShapeId,
        sent: &Json,
        strict: bool,
        slot: &mut dyn Slot,
    ) -> Result<Vec<Repair>, ArgumentError> {
        let mut reader = TreeReader::new(self, Mode::of_tool(strict));
        let reading = Self::read_or_refuse(&mut reader, id, sent)?;
        // Nothing is generated below a root of the user's own type, so `id` is then the root's shape.
        let delivered = match self.root().own_type {
            None => reader.deliver(id, &reading.value, slot),
            Some(_) => reader.deliver_own(id, &reading.value, slot),
        };
        if reader.refusals.total() > 0 {
            return Err(ArgumentError::from_faults(&reader.refusals));
        }
        delivered.ok_or_else(type_mismatch_error)?;
        Ok(deliver::repairs(sent, &reading.value))
    }

    /// Reads arguments without a Rust type. The caller checks their size.
    pub fn read(&self, text: &str, strict: bool) -> Result<Accepted, ArgumentError> {
        let parsed = syntax::parse(text, strict)?;
        let mut accepted = self.read_value(&parsed.value, strict)?;
        self.check_digits(parsed.text, strict)?;
        accepted.repairs.splice(..0, parsed.repair);
        Ok(accepted)
    }

    /// `sent` as one shape reads it, without defaults, or `None` if the shape refuses it.
    pub fn reading(&self, id: ShapeId, sent: &Json, strict: bool) -> Option<Json> {
        Some(
            TreeReader::new(self, Mode::of_tool(strict))
                .read(id, sent)
                .ok()?
                .value,
        )
    }

    /// Arguments with each alias replaced by its field's name, if they fit with no other change.
    pub fn with_current_names(&self, arguments: &Json) -> Option<Json> {
        let reading = TreeReader::new(self, Mode::Strict)
            .read(self.root().shape, arguments)
            .ok()?;
        (reading.repair_level <= RepairLevel::Renamed).then_some(reading.value)
    }

    /// `value` as a Rust type gets it from a strict reading of one shape, or `None` if it is refused.
    pub fn reading_with_defaults(&self, id: ShapeId, value: &Json) -> Option<Json> {
        let mut reader = TreeReader::new(self, Mode::Strict);
        let reading = reader.read(id, value).ok()?;
        reader.with_defaults(id, &reading.value)
    }

    /// Checks what a Rust type wrote. In arguments, but not in a result, null may stand for absent.
    pub fn check_serialized(
        &self,
        id: ShapeId,
        value: &Json,
        is_result: bool,
    ) -> Result<(), ArgumentError> {
        let only_has_nulls = || {
            let reading = TreeReader::new(self, Mode::Strict).read(id, value);
            reading.is_ok_and(|reading| reading.repair_level <= RepairLevel::DroppedNull)
        };
        match TreeReader::new(self, Mode::Exact).read(id, value) {
            Err(faults) if is_result || !only_has_nulls() => {
                Err(ArgumentError::from_faults(&faults))
            }
            _ => Ok(()),
        }
    }

    /// Reads a value that is parsed already.
    pub fn read_value(&self, sent: &Json, strict: bool) -> Result<Accepted, ArgumentError> {
        if !sent.nests_within(MAX_DEPTH) {
            let message = format!("the arguments nest deeper than the limit of {MAX_DEPTH} levels");
            return Err(ArgumentError::at(String::new(), message));
        }
        let (id, mut reader) = (
            self.root().shape,
            TreeReader::new(self, Mode::of_tool(strict)),
        );
        let reading = Self::read_or_refuse(&mut reader, id, sent)?;
        let arguments = reader
            .with_defaults(id, &reading.value)
            .ok_or_else(type_mismatch_error)?;
        Ok(Accepted {
            arguments,
            repairs: deliver::repairs(sent, &reading.value),
        })
    }
}
