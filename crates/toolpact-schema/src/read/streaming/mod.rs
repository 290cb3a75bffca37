//! The streaming reader: one pass from text to Rust types, for a call that can be accepted.
//!
//! It gives `None` for anything else. The tree reader then starts again, and repairs or explains. An
//! argument that needs a repair, or a value whose rules need all of it at once (`contains`, `not`,
//! an ambiguous union), is parsed and handed to the tree reader, after which the pass goes on.

mod cursor;
mod parts;
mod repair;
mod unique;
mod variants;

use indexmap::IndexSet;

use super::{
    decode::{Slot, Token},
    own_types,
    tree::{Mode, RepairLevel, TreeReader},
};
use crate::{
    json::{Json, RoundedFloats, exact_float, exact_integer},
    rules::{Limit, Measured},
    schema::Schema,
    shape::{Kind, Shape, ShapeId, ShapeRef, Union},
    types::Types,
};
use cursor::{Cursor, require};
use variants::variant_ahead;

pub(super) use cursor::Repairs;

#[inline]
pub(super) fn read(
    schema: &Schema,
    text: &str,
    repairs: Option<&Repairs>,
    slot: &mut dyn Slot,
) -> Option<()> {
    let mut cursor = Cursor::new(text, repairs, schema.has_own_types());
    let root = schema.root();
    ValueReader {
        schema,
        id: root.shape,
    }
    .part(root, &mut cursor, slot)?;
    cursor.peek().is_none().then_some(())
}

/// Reads the next value of the text as one shape of a schema.
#[derive(Clone, Copy)]
struct ValueReader<'s> {
    schema: &'s Schema,
    id: ShapeId,
}

/// A plain loop, because `Iterator::all` is not inlined here and the call costs more than most
/// limits.
#[inline(always)]
fn check_limits(limits: &[Limit], value: Measured<'_>) -> Option<()> {
    for limit in limits {
        require(!limit.is_broken_by(value))?;
    }
    Some(())
}

#[inline(always)]
fn check_number(shape: &Shape, number: &Json) -> Option<()> {
    check_limits(&shape.limits, Measured::Number(number))?;
    check_limits(&shape.format_bounds, Measured::Number(number))
}

/// The index of an enum's value. For a few values, comparing costs less than hashing.
#[inline(always)]
fn index_of(values: &IndexSet<String>, text: &str) -> Option<usize> {
    if values.len() > 16 {
        return values.get_index_of(text);
    }
    for (index, value) in values.iter().enumerate() {
        if value == text {
            return Some(index);
        }
    }
    None
}

impl<'s> ValueReader<'s> {
    #[inline]
    fn shape(self) -> &'s Shape {
        self.schema.shape(self.id)
    }

    #[inline]
    fn for_shape(self, id: ShapeId) -> Self {
        Self { id, ..self }
    }

    /// The shape for a value that is not null.
    #[inline]
    fn not_null(self) -> &'s Shape {
        let shape = self.shape();
        match shape.kind {
            Kind::Nullable(inner) => self.schema.shape(inner),
            _ => shape,
        }
    }

    /// The shape for a value that is not null, if it can be checked without a parsed tree.
    #[inline]
    fn streamable_shape(self) -> Option<&'s Shape> {
        Some(self.not_null()).filter(|shape| shape.rules.is_empty())
    }

    /// Reads the next value, which stands at the place of `shape_ref`, into its slot.
    #[inline(always)]
    fn part(
        self,
        shape_ref: &ShapeRef,
        cursor: &mut Cursor<'_>,
        slot: &mut dyn Slot,
    ) -> Option<()> {
        let reader = self.for_shape(shape_ref.shape);
        match shape_ref.own_type {
            None => reader.value(cursor, slot),
            Some(_) => reader.own_part(cursor, slot),
        }
    }

    /// Reads the next value into a type of the user's own. Most are a string or a small integer,
    /// which need not be built first.
    #[inline(never)]
    fn own_part(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(shape) = self.streamable_shape() {
            match (cursor.peek()?, &shape.kind) {
                (b'"', Kind::String | Kind::Enum(_)) => {
                    let text = cursor.string()?;
                    if let Kind::Enum(values) = &shape.kind {
                        index_of(values, &text)?;
                    }
                    check_limits(&shape.limits, Measured::Text(&text))?;
                    return slot.fill(Token::Text(&text));
                }
                (b'0'..=b'9', Kind::Integer) => {
                    if let Some(digits) = cursor.digits() {
                        check_number(shape, &Json::Integer(digits.into()))?;
                        return slot.fill(Token::Integer(digits.into()));
                    }
                }
                _ => {}
            }
        }
        self.own_value(slot, |slot| self.value(cursor, slot))
    }

    /// Passes the value that `read` gives to a type of the user's own.
    #[inline(never)]
    fn own_value(
        self,
        slot: &mut dyn Slot,
        read: impl FnOnce(&mut dyn Slot) -> Option<()>,
    ) -> Option<()> {
        if slot.is_inside_own_type() {
            return read(slot);
        }
        own_types::deliver(self.schema, self.id, RoundedFloats::NONE, slot, read).ok()
    }

    /// Reads the next value into its slot.
    #[inline(always)]
    fn value(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        match cursor.peek()? {
            b'"' => self.text(&cursor.string()?, slot),
            b'{' => self.object(cursor, slot),
            b'[' => self.array(cursor, slot),
            _ => self.scalar_or_null(cursor, slot),
        }
    }

    fn scalar_or_null(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        match cursor.scalar()? {
            Json::Null if matches!(self.shape().kind, Kind::Nullable(_)) => slot.fill(Token::Null),
            value => self.scalar(&value, slot),
        }
    }

    /// Has the tree reader check and deliver a parsed value, and gives up if it needs a repair.
    #[inline(never)]
    fn as_tree(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let mut reader = TreeReader::new(self.schema, Mode::Strict);
        let reading = reader.read(self.id, value).ok()?;
        require(reading.repair_level <= RepairLevel::DroppedNull)?;
        reader.deliver(self.id, &reading.value, slot)
    }

    /// Passes the value on to the only variant that can take it.
    fn variant(
        self,
        union: &Union,
        index: usize,
        slot: &mut dyn Slot,
        mut read: impl FnMut(Self, &mut dyn Slot) -> Option<()>,
    ) -> Option<()> {
        let variant = &union.variants[index];
        let reader = self.for_shape(variant.shape);
        let mut read_variant = |slot: &mut dyn Slot| match variant.own_type {
            None => read(reader, slot),
            Some(_) => reader.own_value(slot, |slot| read(reader, slot)),
        };
        slot.fill(Token::Variant(index, &mut read_variant))
    }

    #[inline(always)]
    fn text(self, text: &str, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamable_shape() else {
            return self.other_text(text, slot);
        };
        let token = match &shape.kind {
            Kind::String => Token::Text(text),
            Kind::Enum(values) => Token::Enum(index_of(values, text)?),
            _ => return self.other_text(text, slot),
        };
        check_limits(&shape.limits, Measured::Text(text))?;
        slot.fill(token)
    }

    #[inline(never)]
    fn other_text(self, text: &str, slot: &mut dyn Slot) -> Option<()> {
        if let Some(Kind::Union(union)) = self.streamable_shape().map(|shape| &shape.kind)
            && let Some(index) = self.schema.only_variant_for(union, Types::STRING)
        {
            return self.variant(union, index, slot, |reader, slot| reader.text(text, slot));
        }
        require(self.shape().types.overlaps(Types::STRING))?;
        self.as_tree(&text.into(), slot)
    }

    /// A number or a boolean.
    #[inline(always)]
    fn scalar(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamable_shape() else {
            return self.as_tree(&value.clone(), slot);
        };
        let token = match (&shape.kind, value) {
            (Kind::Boolean, Json::Bool(value)) => return slot.fill(Token::Bool(*value)),
            (Kind::Integer, _) => match exact_integer(value) {
                Some(integer) => Token::Integer(integer),
                None => return self.as_tree(&value.clone(), slot),
            },
            (Kind::Number, _) => Token::Number(exact_float(value)?),
            _ => return self.as_tree(&value.clone(), slot),
        };
        check_number(shape, value)?;
        slot.fill(token)
    }

    #[inline(never)]
    fn default(self, shape_ref: &ShapeRef, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let reader = self.for_shape(shape_ref.shape);
        slot.expect_default();
        match shape_ref.own_type {
            None => reader.parsed(value, slot),
            Some(_) => reader.own_value(slot, |slot| reader.parsed(value, slot)),
        }
    }

    /// A value of the contract's own, which has been checked.
    #[inline]
    fn parsed(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        match value {
            Json::String(text) => self.text(text, slot),
            Json::Array(_) | Json::Object(_) => {
                TreeReader::new(self.schema, Mode::Strict).deliver(self.id, value, slot)
            }
            _ => self.scalar(value, slot),
        }
    }

    fn array(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        let shape = self.not_null();
        if let (Kind::Union(union), []) = (&shape.kind, &shape.rules[..])
            && let Some(index) = self.schema.only_variant_for(union, Types::ARRAY)
        {
            return self.variant(union, index, slot, |reader, slot| {
                reader.array(cursor, slot)
            });
        }
        self.items(shape, cursor, slot)
    }

    #[inline(never)]
    fn other_object(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(Kind::Union(union)) = self.streamable_shape().map(|shape| &shape.kind)
            && let Some(index) = variant_ahead(self.schema, union, cursor)
        {
            return self.variant(union, index, slot, |reader, slot| {
                reader.object(cursor, slot)
            });
        }
        self.as_tree(&cursor.tree()?, slot)
    }
}
