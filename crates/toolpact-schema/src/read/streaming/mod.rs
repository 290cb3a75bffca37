//! The streaming reader: one pass from text to Rust types, for a call that can be accepted.
//!
//! It gives `None` for anything else. The tree reader then starts again, and repairs or explains. An
//! argument that needs a repair, or a value whose rules need all of it at once (`contains`, `not`,
//! an ambiguous union), is parsed and handed to the tree reader, after which the pass goes on.

mod cursor;
mod deserializer;
mod parts;
mod repair;
mod unique;
mod variants;

use std::cell::Cell;

use indexmap::IndexSet;

use super::{
    decode::{Slot, Token, UncheckedValue},
    exact_float, exact_integer,
    tree::{Mode, RepairLevel, TreeReader},
};
use crate::{
    json::Json,
    rules::{Limit, Measured, Rule, Types},
    schema::Schema,
    shape::{Field, Kind, Shape, ShapeId, ShapeRef, Union},
};
use cursor::Cursor;
pub(super) use deserializer::deserialize;
use parts::{StreamedItems, StreamedMembers};
pub(super) use repair::Repairs;
use unique::{UniqueItems, has_fingerprint};
use variants::variant_ahead;

#[inline]
pub(super) fn read(
    schema: &Schema,
    text: &str,
    repairs: Option<&Repairs>,
    slot: &mut dyn Slot,
) -> Option<()> {
    let (mut cursor, root) = (Cursor::new(text), schema.root());
    cursor.repairs = repairs;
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

/// Gives up, with `?`, unless `condition` holds.
#[inline(always)]
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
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
            Some(_) => reader.own_value(cursor, slot),
        }
    }

    /// Reads the next value into a type of the user's own.
    #[inline(always)]
    fn own_value(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if cursor.peek()? != b'n' {
            let (text, levels) = cursor.remaining()?;
            let value = UncheckedValue {
                schema: self.schema,
                shape: self.id,
                text,
                levels,
                length: Cell::new(0),
            };
            if slot.fill(Token::OwnUnchecked(&value)).is_some() {
                cursor.advance(value.length.get());
                return Some(());
            }
        }
        self.own_value_as_tree(cursor, slot)
    }

    #[cold]
    fn own_value_as_tree(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        let (mut reader, value) = self.checked_tree(&cursor.tree()?)?;
        reader.deliver_own(self.id, &value, slot)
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

    /// Has the tree reader check a parsed value, and gives up if it needs a repair.
    fn checked_tree(self, value: &Json) -> Option<(TreeReader<'s>, Json)> {
        let mut reader = TreeReader::new(self.schema, Mode::Strict);
        let reading = reader.read(self.id, value).ok()?;
        (reading.repair_level <= RepairLevel::DroppedNull).then_some((reader, reading.value))
    }

    #[inline(never)]
    fn as_tree(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let (mut reader, value) = self.checked_tree(value)?;
        reader.deliver(self.id, &value, slot)
    }

    /// Passes the value on to the only variant that can take it.
    fn variant(
        self,
        union: &Union,
        index: usize,
        slot: &mut dyn Slot,
        mut read: impl FnMut(Self, &mut dyn Slot) -> Option<()>,
    ) -> Option<()> {
        require(union.variants[index].own_type.is_none())?;
        let reader = self.for_shape(union.variants[index].shape);
        slot.fill(Token::Variant(index, &mut |slot: &mut dyn Slot| {
            read(reader, slot)
        }))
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
        match self.streamable_shape().map(|shape| &shape.kind) {
            Some(Kind::Union(union))
                if let Some(index) = self.schema.only_variant_for(union, Types::STRING) =>
            {
                self.variant(union, index, slot, |reader, slot| reader.text(text, slot))
            }
            _ => {
                require(self.shape().types.overlaps(Types::STRING))?;
                self.as_tree(&text.into(), slot)
            }
        }
    }

    /// A number or a boolean.
    #[inline(always)]
    fn scalar(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamable_shape() else {
            return self.as_tree(&value.clone(), slot);
        };
        let token = match (&shape.kind, value) {
            (Kind::Boolean, Json::Bool(value)) => return slot.fill(Token::Bool(*value)),
            (Kind::Integer, _) => Token::Integer(exact_integer(value)?),
            (Kind::Number, _) => Token::Number(exact_float(value)?),
            _ => return self.as_tree(&value.clone(), slot),
        };
        check_limits(&shape.limits, Measured::Number(value))?;
        check_limits(&shape.format_bounds, Measured::Number(value))?;
        slot.fill(token)
    }

    #[inline(never)]
    fn default(self, field: &Field, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        if field.shape_ref.own_type.is_some() {
            return self.own_value(&mut Cursor::new(field.default_text()?), slot);
        }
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
        let shape_refs = match (&shape.kind, &shape.rules[..]) {
            (Kind::List(item), []) => std::slice::from_ref(item),
            (Kind::List(item), [Rule::UniqueItems])
                if has_fingerprint(&self.for_shape(item.shape).shape().kind) =>
            {
                std::slice::from_ref(item)
            }
            (Kind::Tuple(shape_refs), []) => &shape_refs[..],
            (Kind::Union(union), [])
                if let Some(index) = self.schema.only_variant_for(union, Types::ARRAY) =>
            {
                return self.variant(union, index, slot, |reader, slot| {
                    reader.array(cursor, slot)
                });
            }
            _ => return self.as_tree(&cursor.tree()?, slot),
        };
        let mut items = StreamedItems {
            reader: self,
            shape,
            shape_refs,
            cursor,
        };
        match shape.rules.is_empty() {
            true => slot.fill(Token::Items(&mut items)),
            false => slot.fill(Token::Items(&mut UniqueItems(&mut items))),
        }
    }

    #[inline(always)]
    fn object(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(shape) = self.streamable_shape()
            && let Kind::Object(object) = &shape.kind
        {
            return slot.fill(Token::Members(&mut StreamedMembers {
                reader: self,
                shape,
                object,
                cursor,
            }));
        }
        self.other_object(cursor, slot)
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
