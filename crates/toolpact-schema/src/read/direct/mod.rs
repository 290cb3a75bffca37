//! The fast way of reading: one pass from text to Rust types, for a call that needs no repair.
//!
//! It only ever gives up. The thorough reader then starts again, and repairs or explains. A value
//! whose rules need all of it at once (`contains`, `not`, an ambiguous union) is parsed apart
//! and handed to that reader, and the pass goes on.

mod cursor;
mod distinct;
mod parts;

use indexmap::IndexSet;

use super::{
    decode::{Slot, Token},
    exact_float, exact_integer,
    thorough::{Effort, Mode, Reader},
};
use crate::{
    json::Json,
    rules::{Limit, Measured, Rule, Types},
    schema::Schema,
    shape::{Kind, Shape, ShapeId, Union},
};
use cursor::Cursor;
use distinct::{Distinct, has_fingerprint};
use parts::{StreamedItems, StreamedMembers};

pub(super) fn read(schema: &Schema, id: ShapeId, text: &str, slot: &mut dyn Slot) -> Option<()> {
    let mut cursor = Cursor::new(text);
    Place { schema, id }.value(&mut cursor, slot)?;
    cursor.peek().is_none().then_some(())
}

/// The shape that a value is read as.
#[derive(Clone, Copy)]
struct Place<'s> {
    schema: &'s Schema,
    id: ShapeId,
}

/// `Iterator::all` is not inlined here, and the call costs more than most limits.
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

/// Comparing a few values costs less than one hash.
#[inline(always)]
fn choice(values: &IndexSet<String>, text: &str) -> Option<usize> {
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

impl<'s> Place<'s> {
    #[inline]
    fn shape(self) -> &'s Shape {
        self.schema.shape(self.id)
    }

    #[inline]
    fn at(self, id: ShapeId) -> Self {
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

    /// That shape, if its rules can be checked in passing.
    #[inline]
    fn streamed(self) -> Option<&'s Shape> {
        Some(self.not_null()).filter(|shape| shape.rules.is_empty())
    }

    /// Reads the next value into its slot.
    #[inline(always)]
    fn value(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        match cursor.peek()? {
            b'"' => self.text(&cursor.string()?, slot),
            b'{' => self.object(cursor, slot),
            b'[' => self.array(cursor, slot),
            _ => self.unquoted(cursor, slot),
        }
    }

    fn unquoted(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(value) = cursor.digits() {
            self.scalar(&Json::Integer(value.into()), slot)
        } else if cursor.word("true").is_some() {
            self.scalar(&Json::Bool(true), slot)
        } else if cursor.word("false").is_some() {
            self.scalar(&Json::Bool(false), slot)
        } else if cursor.word("null").is_none() {
            self.scalar(&cursor.tree()?, slot)
        } else if let Kind::Nullable(_) = self.shape().kind {
            slot.fill(Token::Null)
        } else {
            self.whole(&Json::Null, slot)
        }
    }

    #[inline(never)]
    fn whole(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let mut reader = Reader::new(self.schema, Mode::Strict);
        let reading = reader.read(self.id, value).ok()?;
        require(reading.effort <= Effort::DroppedNull)?;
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
        let place = self.at(union.variants[index].shape);
        slot.fill(Token::Variant(index, &mut |slot: &mut dyn Slot| {
            read(place, slot)
        }))
    }

    #[inline(always)]
    fn text(self, text: &str, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamed() else {
            return self.other_text(text, slot);
        };
        let token = match &shape.kind {
            Kind::String => Token::Text(text),
            Kind::Choice(values) => Token::Choice(choice(values, text)?),
            _ => return self.other_text(text, slot),
        };
        check_limits(&shape.limits, Measured::Text(text))?;
        slot.fill(token)
    }

    #[inline(never)]
    fn other_text(self, text: &str, slot: &mut dyn Slot) -> Option<()> {
        match self.streamed().map(|shape| &shape.kind) {
            Some(Kind::Union(union))
                if let Some(index) = self.schema.only_variant_for(union, Types::STRING) =>
            {
                self.variant(union, index, slot, |place, slot| place.text(text, slot))
            }
            _ => self.whole(&text.into(), slot),
        }
    }

    /// A number or a boolean.
    #[inline(always)]
    fn scalar(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamed() else {
            return self.whole(&value.clone(), slot);
        };
        let token = match (&shape.kind, value) {
            (Kind::Boolean, Json::Bool(value)) => return slot.fill(Token::Bool(*value)),
            (Kind::Integer, _) => Token::Integer(exact_integer(value)?),
            (Kind::Number, _) => Token::Number(exact_float(value)?),
            _ => return self.whole(&value.clone(), slot),
        };
        check_limits(&shape.limits, Measured::Number(value))?;
        check_limits(&shape.format_bounds, Measured::Number(value))?;
        slot.fill(token)
    }

    #[inline(never)]
    fn default(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        match value {
            Json::String(text) => self.text(text, slot),
            Json::Array(_) | Json::Object(_) => {
                Reader::new(self.schema, Mode::Strict).deliver(self.id, value, slot)
            }
            _ => self.scalar(value, slot),
        }
    }

    fn array(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        let shape = self.not_null();
        let edges = match (&shape.kind, &shape.rules[..]) {
            (Kind::List(item), []) => std::slice::from_ref(item),
            (Kind::List(item), [Rule::UniqueItems])
                if has_fingerprint(&self.at(item.shape).shape().kind) =>
            {
                std::slice::from_ref(item)
            }
            (Kind::Tuple(edges), []) => &edges[..],
            (Kind::Union(union), [])
                if let Some(index) = self.schema.only_variant_for(union, Types::ARRAY) =>
            {
                return self.variant(union, index, slot, |place, slot| place.array(cursor, slot));
            }
            _ => return self.whole(&cursor.tree()?, slot),
        };
        let mut items = StreamedItems {
            place: self,
            shape,
            edges,
            cursor,
        };
        match shape.rules.is_empty() {
            true => slot.fill(Token::Items(&mut items)),
            false => slot.fill(Token::Items(&mut Distinct(&mut items))),
        }
    }

    #[inline(always)]
    fn object(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(shape) = self.streamed()
            && let Kind::Object(object) = &shape.kind
        {
            return slot.fill(Token::Members(&mut StreamedMembers {
                place: self,
                shape,
                object,
                cursor,
            }));
        }
        self.other_object(cursor, slot)
    }

    #[inline(never)]
    fn other_object(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(Kind::Union(union)) = self.streamed().map(|shape| &shape.kind)
            && let Some(index) = (self.schema.only_variant_for(union, Types::OBJECT))
                .or_else(|| tagged_variant(union, cursor.clone()))
        {
            return self.variant(union, index, slot, |place, slot| place.object(cursor, slot));
        }
        self.whole(&cursor.tree()?, slot)
    }
}

/// The variant that the object ahead names, if it starts with its tag.
fn tagged_variant(union: &Union, mut ahead: Cursor<'_>) -> Option<usize> {
    // At the root, null may stand under another variant's key, which the thorough reader knows.
    let tag = union.tag.as_ref().filter(|_| !ahead.is_at_root())?;
    ahead.open()?;
    require(ahead.key()? == tag.key && ahead.peek()? == b'"')?;
    tag.variants.get(&*ahead.string()?).copied()
}
