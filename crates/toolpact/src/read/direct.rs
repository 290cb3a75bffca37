//! The fast way of reading: one pass from text to Rust types, for a call that needs no repair.
//!
//! It only ever gives up. The thorough reader then starts again, and repairs or explains. A value
//! whose rules need all of it at once (`uniqueItems`, `not`, an ambiguous union) is parsed apart
//! and handed to that reader, and the pass goes on.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{
    decode::{Extra, Items, Members, Slot, Token},
    exact_float, exact_integer,
    thorough::{Effort, Reader},
};
use crate::{
    json::{Json, MAX_DEPTH, Parser, RepeatedKey},
    rules::Types,
    schema::Schema,
    shape::{Edge, Field, Kind, Object, Shape, ShapeId, Union},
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
            Some(Kind::Union(union @ Union { tag: Some(tag), .. })) if self.all_streamed(union) => {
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

struct StreamedItems<'s, 'a, A> {
    place: Place<'s>,
    shape: &'s Shape,
    edges: &'s [Edge],
    access: &'a mut A,
}

impl<'de, A: SeqAccess<'de>> Items for StreamedItems<'_, '_, A> {
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()> {
        let mut count = 0;
        loop {
            let index = count.min(self.edges.len() - 1);
            let place = self.place.at(self.edges[index].shape);
            let mut seed = Seed {
                place,
                slot: *slots.get_mut(index)?,
                field: None,
            };
            if self.access.next_element_seed(&mut seed).ok()?.is_none() {
                break;
            }
            count += 1;
        }
        let is_whole = matches!(self.shape.kind, Kind::List(_)) || count == self.edges.len();
        (is_whole
            && self
                .shape
                .limits
                .iter()
                .all(|limit| limit.allows_count(count)))
        .then_some(())
    }
}

struct StreamedMembers<'s, 'a, A> {
    place: Place<'s>,
    shape: &'s Shape,
    object: &'s Object,
    tag: Option<(&'a str, &'a str)>,
    access: &'a mut A,
}

/// Models mostly write keys in the schema's order, so the search starts after the last one.
#[inline]
fn find_field(object: &Object, from: usize, key: &str) -> Result<usize, String> {
    let ahead = object.fields.as_slice()[from..]
        .keys()
        .take(8)
        .position(|name| name == key);
    let found = ahead
        .map(|offset| from + offset)
        .or_else(|| object.fields.get_index_of(key));
    found.ok_or_else(|| key.to_owned())
}

impl<'de, A: MapAccess<'de>> Members for StreamedMembers<'_, '_, A> {
    fn read(
        &mut self,
        slots: &mut [&mut dyn Slot],
        mut extra: Option<&mut dyn Extra>,
    ) -> Option<()> {
        let (place, object) = (self.place, self.object);
        // One bit per field. A larger object is left to the thorough reader.
        (slots.len() <= 64).then_some(())?;
        let (mut seen, mut given, mut count, mut next) = (0u64, 0u64, 0, 0);
        if let Some((key, text)) = self.tag {
            let index = find_field(object, 0, key).ok()?;
            place
                .at(object.fields[index].edge.shape)
                .text(text, *slots.get_mut(index)?)?;
            (seen, given, count, next) = (1 << index, 1 << index, 1, index + 1);
        }
        while let Some(key) = self
            .access
            .next_key_seed(Key(|key: &str| find_field(object, next, key)))
            .ok()?
        {
            match key {
                Ok(index) => {
                    let (field, slot) = (&object.fields[index], &mut **slots.get_mut(index)?);
                    (seen & 1 << index == 0).then_some(())?;
                    let mut seed = Seed {
                        place: place.at(field.edge.shape),
                        slot,
                        field: Some(field),
                    };
                    let is_given = self.access.next_value_seed(&mut seed).ok()?;
                    seen |= 1 << index;
                    given |= u64::from(is_given) << index;
                    count += usize::from(is_given);
                    next = index + 1;
                }
                Err(key) => {
                    let place = place.at(object.extra.as_ref()?.shape);
                    extra.as_mut()?.fill(&key, &mut |slot| {
                        self.access
                            .next_value_seed(&mut Seed {
                                place,
                                slot,
                                field: None,
                            })
                            .ok()
                            .map(drop)
                    })?;
                    count += 1;
                }
            }
        }
        let mut absent = !given & u64::MAX.checked_shr(64 - slots.len() as u32).unwrap_or(0);
        while absent != 0 {
            let index = absent.trailing_zeros() as usize;
            absent &= absent - 1;
            let (_, field) = object
                .fields
                .get_index(index)
                .filter(|(_, field)| !field.required)?;
            if let Some(default) = &field.default {
                place.at(field.edge.shape).default(default, slots[index])?;
            }
        }
        self.shape
            .limits
            .iter()
            .all(|limit| limit.allows_count(count))
            .then_some(())
    }
}
