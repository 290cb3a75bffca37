//! The fast way of reading: one pass from text to Rust types, for a call that needs no repair.
//!
//! It only ever gives up. The thorough reader then starts again, and repairs or explains. A value
//! whose rules need all of it at once (`uniqueItems`, `not`, an ambiguous union) is parsed apart
//! and handed to that reader, and the pass goes on.

mod parts;

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use parts::{StreamedItems, StreamedMembers};

use super::{
    decode::{Slot, Token},
    exact_float, exact_integer,
    thorough::{Effort, Reader},
};
use crate::{
    json::{Json, MAX_DEPTH, Parser, RepeatedKey},
    rules::Types,
    schema::Schema,
    shape::{Field, Kind, Shape, ShapeId, Union},
};

pub(super) fn read(schema: &Schema, id: ShapeId, text: &str, slot: &mut dyn Slot) -> Option<()> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let place = Place {
        schema,
        id,
        levels: MAX_DEPTH,
    };
    let mut seed = Seed {
        place,
        slot,
        field: None,
    };
    seed.deserialize(&mut deserializer).ok()?;
    deserializer.end().ok()
}

/// A shape, and how many levels may still open below it.
#[derive(Clone, Copy)]
struct Place<'s> {
    schema: &'s Schema,
    id: ShapeId,
    levels: usize,
}

/// Reads one value into its slot. It yields `false` for a null that stands for "absent".
struct Seed<'s, 'a> {
    place: Place<'s>,
    slot: &'a mut dyn Slot,
    field: Option<&'s Field>,
}

#[inline]
fn filled<E: de::Error>(outcome: Option<()>) -> Result<bool, E> {
    #[cold]
    fn give_up<E: de::Error>() -> E {
        E::custom("")
    }
    outcome.map(|()| true).ok_or_else(give_up)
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

    /// The shape for a value that is not null, if its rules can be checked in passing.
    #[inline]
    fn streamed(self) -> Option<&'s Shape> {
        let shape = match self.shape() {
            Shape {
                kind: Kind::Nullable(inner),
                ..
            } => self.schema.shape(*inner),
            shape => shape,
        };
        shape.rules.is_empty().then_some(shape)
    }

    #[inline(never)]
    fn whole(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let mut reader = Reader::new(self.schema, true);
        let reading = reader.read(self.id, value).ok()?;
        (reading.effort <= Effort::DroppedNull).then_some(())?;
        reader.deliver(self.id, &reading.value, slot)
    }

    /// Passes the value on to the only variant that takes its type.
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

    #[inline]
    fn text(self, text: &str, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamed() else {
            return self.whole(&text.into(), slot);
        };
        let token = match &shape.kind {
            Kind::String => Token::Text(text),
            Kind::Choice(values) if values.len() > 16 => Token::Choice(values.get_index_of(text)?),
            Kind::Choice(values) => Token::Choice(values.iter().position(|value| value == text)?),
            Kind::Union(union)
                if let Some(index) = self.schema.only_variant_for(union, Types::STRING) =>
            {
                return self.variant(union, index, slot, |place, slot| place.text(text, slot));
            }
            _ => return self.whole(&text.into(), slot),
        };
        shape
            .limits
            .iter()
            .all(|limit| limit.allows_text(text))
            .then_some(())?;
        slot.fill(token)
    }

    /// A number, a boolean or a default.
    #[inline(always)]
    fn scalar(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let Some(shape) = self.streamed() else {
            return self.whole(value, slot);
        };
        let token = match (&shape.kind, value) {
            (Kind::Boolean, Json::Bool(value)) => return slot.fill(Token::Bool(*value)),
            (Kind::Integer, _) => Token::Integer(exact_integer(value)?),
            (Kind::Number, _) => Token::Number(exact_float(value)?),
            _ => return self.whole(value, slot),
        };
        shape
            .limits
            .iter()
            .all(|limit| limit.allows_number(value))
            .then_some(())?;
        slot.fill(token)
    }

    fn default(self, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        match value {
            Json::String(text) => self.text(text, slot),
            Json::Array(_) | Json::Object(_) => {
                Reader::new(self.schema, true).deliver(self.id, value, slot)
            }
            _ => self.scalar(value, slot),
        }
    }

    fn array<'de, A: SeqAccess<'de>>(self, access: &mut A, slot: &mut dyn Slot) -> Option<()> {
        let (shape, edges) = match self.streamed().map(|shape| (shape, &shape.kind)) {
            Some((shape, Kind::List(item))) => (shape, std::slice::from_ref(item)),
            Some((shape, Kind::Tuple(edges))) => (shape, &edges[..]),
            Some((_, Kind::Union(union)))
                if let Some(index) = self.schema.only_variant_for(union, Types::ARRAY) =>
            {
                return self.variant(union, index, slot, |place, slot| place.array(access, slot));
            }
            _ => {
                let repeated = RepeatedKey::default();
                return self.whole(
                    &Parser::new(self.levels, &repeated).visit_seq(access).ok()?,
                    slot,
                );
            }
        };
        let place = Self {
            levels: self.levels.checked_sub(1)?,
            ..self
        };
        slot.fill(Token::Items(&mut StreamedItems {
            place,
            shape,
            edges,
            access,
        }))
    }

    fn object<'de, A: MapAccess<'de>>(self, access: &mut A, slot: &mut dyn Slot) -> Option<()> {
        let first_key = match self.streamed().map(|shape| &shape.kind) {
            Some(Kind::Object(_)) => return self.members(access, None, slot),
            Some(Kind::Union(union))
                if let Some(index) = self.schema.only_variant_for(union, Types::OBJECT) =>
            {
                return self.variant(union, index, slot, |place, slot| place.object(access, slot));
            }
            Some(Kind::Union(union @ Union { tag: Some(tag), .. }))
                if tag.required && self.all_streamed(union) =>
            {
                let first_key = access
                    .next_key_seed(Key(|key: &str| (key != tag.key).then(|| key.to_owned())))
                    .ok()?;
                match first_key {
                    Some(None) => {
                        let find = Key(|text: &str| tag.variants.get_key_value(text));
                        let (text, index) = access.next_value_seed(find).ok()??;
                        let taken = Some((tag.key.as_str(), text.as_str()));
                        return self.variant(union, *index, slot, |place, slot| {
                            place.members(access, taken, slot)
                        });
                    }
                    other => other.flatten(),
                }
            }
            _ => access.next_key().ok()?,
        };
        let repeated = RepeatedKey::default();
        self.whole(
            &Parser::new(self.levels, &repeated)
                .members(first_key, access)
                .ok()?,
            slot,
        )
    }

    fn all_streamed(self, union: &Union) -> bool {
        union
            .variants
            .iter()
            .all(|variant| self.at(variant.shape).streamed().is_some())
    }

    /// `tag` is a member that has been taken from `access` already.
    #[inline]
    fn members<'de, A: MapAccess<'de>>(
        self,
        access: &mut A,
        tag: Option<(&str, &str)>,
        slot: &mut dyn Slot,
    ) -> Option<()> {
        let shape = self.streamed()?;
        let Kind::Object(object) = &shape.kind else {
            return None;
        };
        let place = Self {
            levels: self.levels.checked_sub(1)?,
            ..self
        };
        slot.fill(Token::Members(&mut StreamedMembers {
            place,
            shape,
            object,
            tag,
            access,
        }))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Seed<'_, '_> {
    type Value = bool;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Seed<'_, '_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<bool, E> {
        if self
            .field
            .is_some_and(|field| self.place.schema.drops_null(field))
        {
            return Ok(false);
        }
        filled(match self.place.shape().kind {
            Kind::Nullable(_) => self.slot.fill(Token::Null),
            _ => self.place.whole(&Json::Null, self.slot),
        })
    }

    #[inline]
    fn visit_bool<E: de::Error>(self, value: bool) -> Result<bool, E> {
        filled(self.place.scalar(&Json::Bool(value), self.slot))
    }

    #[inline]
    fn visit_i64<E: de::Error>(self, value: i64) -> Result<bool, E> {
        filled(self.place.scalar(&Json::Integer(value.into()), self.slot))
    }

    #[inline]
    fn visit_u64<E: de::Error>(self, value: u64) -> Result<bool, E> {
        filled(self.place.scalar(&Json::Integer(value.into()), self.slot))
    }

    #[inline]
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<bool, E> {
        filled(self.place.scalar(&Json::Float(value), self.slot))
    }

    #[inline]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<bool, E> {
        filled(self.place.text(text, self.slot))
    }

    #[inline(never)]
    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<bool, A::Error> {
        filled(self.place.array(&mut access, self.slot))
    }

    #[inline(never)]
    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<bool, A::Error> {
        // Under `arbitrary_precision` a number looks like a map, which only the parser tells apart.
        if crate::json::numbers_are_maps() {
            let repeated = RepeatedKey::default();
            let value = Parser::new(self.place.levels, &repeated).visit_map(access)?;
            return filled(self.place.whole(&value, self.slot));
        }
        filled(self.place.object(&mut access, self.slot))
    }
}

/// Looks at a string without copying it.
struct Key<F>(F);

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Key<F> {
    type Value = T;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for Key<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}
