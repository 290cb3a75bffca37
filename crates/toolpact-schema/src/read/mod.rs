//! Reads a call's arguments: from text, through the contract's rules, into Rust types.

pub mod decode;
mod defaults;
mod deliver;
mod error;
mod expectation;
mod masking;
pub mod own_types;
mod own_value;
mod repair;
mod sketch;
mod streaming;
mod syntax;
mod tree;
mod variants;
mod wrapper;

pub use error::{
    ArgumentError, Fault, Repair, check_size, summary, type_mismatch_error, unbound_error,
    unknown_tool,
};

use std::cell::RefCell;

use decode::Slot;
use tree::{Mode, RepairLevel, TreeReader};

use crate::{
    json::{Json, MAX_DEPTH, rounded_integer},
    schema::Schema,
    secrets::MASK,
    shape::ShapeId,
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
        // Only the tree reader keeps secrets out of the repairs that it reports.
        let allowed = (!self.has_secrets()).then_some(&in_passing);
        let made = match streaming::read(self, text, allowed, slot) {
            Some(()) => in_passing.made.unwrap_or_default().into_inner(),
            None => self.fill_again(text, strict, slot)?,
        };
        if let Some(repairs) = repairs {
            *repairs = made;
        }
        Ok(())
    }

    fn tree_reader(&self, strict: bool) -> TreeReader<'_> {
        TreeReader::new(self, Mode::of_tool(strict))
    }

    #[cold]
    fn fill_again(
        &self,
        text: &str,
        strict: bool,
        slot: &mut dyn Slot,
    ) -> Result<Vec<Repair>, ArgumentError> {
        let parsed = syntax::parse(text, strict, self.has_secrets())?;
        let mut reader = self.tree_reader(strict);
        if self.has_own_types() {
            reader.rounded.add_from(parsed.text);
        }
        let repairs = self.fill_with(reader, self.root().shape, &parsed.value, slot)?;
        self.check_digits(parsed.text, strict)?;
        Ok(parsed.repair.into_iter().chain(repairs).collect())
    }

    /// Comes after the schema's own checks, whose faults have a path.
    fn check_digits(&self, text: &str, strict: bool) -> Result<(), ArgumentError> {
        let Some(integer) = rounded_integer(text) else {
            return Ok(());
        };
        let with_quotes = Json::parse(&text.replace(integer, &format!("\"{integer}\"")));
        let advice = if with_quotes.is_ok_and(|value| self.read_value(&value, strict).is_ok()) {
            "; put it in quotes"
        } else {
            ""
        };
        let integer = shortened(if self.has_secrets() { MASK } else { integer });
        let message = format!("the integer {integer} has more digits than a number keeps{advice}");
        Err(ArgumentError::new(message))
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
        self.fill_with(self.tree_reader(strict), id, sent, slot)
    }

    /// Gives `value` to the type of the user's own that holds the shape `id`, as a call would.
    pub fn fill_own_type(
        &self,
        id: ShapeId,
        value: &Json,
        slot: &mut dyn Slot,
    ) -> Result<(), ArgumentError> {
        let mut reader = TreeReader::new(self, Mode::Strict);
        let delivered = reader.deliver_own(id, value, slot);
        delivered.ok_or_else(|| self.refusal(id, value, &reader.refusals))
    }

    fn fill_with(
        &self,
        mut reader: TreeReader<'_>,
        id: ShapeId,
        sent: &Json,
        slot: &mut dyn Slot,
    ) -> Result<Vec<Repair>, ArgumentError> {
        let reading = reader.read_or_refuse(id, sent)?;
        // Nothing is generated below a root of the user's own type, so `id` is then the root's shape.
        let delivered = match self.root().own_type {
            None => reader.deliver(id, &reading.value, slot),
            Some(_) => reader.deliver_own(id, &reading.value, slot),
        };
        if !reader.refusals.is_empty() {
            return Err(self.refusal(id, &reading.value, &reader.refusals));
        }
        delivered.ok_or_else(type_mismatch_error)?;
        Ok(self.repairs(id, sent, &reading.value))
    }

    /// Reads arguments without a Rust type. The caller checks their size.
    pub fn read(&self, text: &str, strict: bool) -> Result<Accepted, ArgumentError> {
        self.read_with(self.tree_reader(strict), text)
    }

    /// As [`read`](Self::read), for a call from a log. A mask passes for any value.
    pub fn read_logged(&self, text: &str, strict: bool) -> Result<Accepted, ArgumentError> {
        let mut reader = self.tree_reader(strict);
        // Only what was refused is masked whole.
        reader.takes_masks = text.trim().trim_matches('"') != MASK;
        self.read_with(reader, text)
    }

    fn read_with(&self, reader: TreeReader<'_>, text: &str) -> Result<Accepted, ArgumentError> {
        let strict = reader.mode == Mode::Strict;
        let parsed = syntax::parse(text, strict, self.has_secrets())?;
        let mut accepted = self.read_value_with(reader, &parsed.value)?;
        self.check_digits(parsed.text, strict)?;
        accepted.repairs.splice(..0, parsed.repair);
        Ok(accepted)
    }

    /// `sent` as one shape reads it, without defaults, or `None` if the shape refuses it.
    pub fn reading(&self, id: ShapeId, sent: &Json, strict: bool) -> Option<Json> {
        Some(self.tree_reader(strict).read(id, sent).ok()?.value)
    }

    /// Reads some of a call's arguments strictly, without defaults. Any field may be missing.
    pub fn read_partial(&self, arguments: &Json) -> Result<Json, ArgumentError> {
        let mut reader = TreeReader::new(self, Mode::Strict);
        reader.takes_parts = true;
        Ok(reader.read_or_refuse(self.root().shape, arguments)?.value)
    }

    /// Arguments with each alias replaced by its field's name, if they fit with no other change.
    pub fn with_current_names(&self, arguments: &Json) -> Option<Json> {
        let mut reader = TreeReader::new(self, Mode::Strict);
        let reading = reader.read(self.root().shape, arguments).ok()?;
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
            Err(faults) if is_result || !only_has_nulls() => Err(self.refusal(id, value, &faults)),
            _ => Ok(()),
        }
    }

    /// Reads a value that is parsed already.
    pub fn read_value(&self, sent: &Json, strict: bool) -> Result<Accepted, ArgumentError> {
        if !sent.nests_within(MAX_DEPTH) {
            let message = format!("the arguments nest deeper than the limit of {MAX_DEPTH} levels");
            return Err(ArgumentError::new(message));
        }
        self.read_value_with(self.tree_reader(strict), sent)
    }

    fn read_value_with(
        &self,
        mut reader: TreeReader<'_>,
        sent: &Json,
    ) -> Result<Accepted, ArgumentError> {
        let id = self.root().shape;
        let reading = reader.read_or_refuse(id, sent)?;
        let arguments = reader.with_defaults(id, &reading.value);
        Ok(Accepted {
            arguments: arguments.ok_or_else(type_mismatch_error)?,
            repairs: self.repairs(id, sent, &reading.value),
        })
    }
}
