//! Builds the value for a type of the user's own, from either reader.

use std::cell::Cell;

use indexmap::IndexMap;

use crate::read::own_value::{
    OwnValue, Refusal,
    value::{Member, Number, Value},
};
use crate::{
    json::{Json, RoundedFloats},
    read::decode::{ExtraSlot, MemberSource, Slot, Token},
    rules::Limit,
    schema::Schema,
    shape::{Field, Kind, Object, ShapeId},
};

/// Has `read` give a value of `shape`, and passes it to the type behind `slot`. An error
/// without a refusal means that reading stopped.
#[inline]
pub(in crate::read) fn deliver(
    schema: &Schema,
    shape: ShapeId,
    rounded: &RoundedFloats,
    slot: &mut dyn Slot,
    read: impl FnOnce(&mut dyn Slot) -> Option<()>,
) -> Result<(), Option<Box<Refusal>>> {
    let mut builder = ValueSlot::new(schema, shape, rounded);
    read(&mut builder).ok_or(None)?;
    let value = builder.value.as_ref().ok_or(None)?;
    if matches!(value, Value::Null) && matches!(schema.shape(shape).kind, Kind::Nullable(_)) {
        return slot.fill(Token::Null).ok_or(None);
    }
    let own = OwnValue {
        value,
        refusal: Cell::new(None),
    };
    slot.fill(Token::Own(&own))
        .ok_or_else(|| own.refusal.take())
}

/// A slot that keeps the value of one shape.
struct ValueSlot<'s> {
    schema: &'s Schema,
    shape: ShapeId,
    rounded: &'s RoundedFloats,
    is_default: bool,
    value: Option<Value<'s>>,
}

impl<'s> ValueSlot<'s> {
    #[inline]
    fn new(schema: &'s Schema, shape: ShapeId, rounded: &'s RoundedFloats) -> Self {
        Self {
            schema,
            shape,
            rounded,
            is_default: false,
            value: None,
        }
    }

    fn for_shape(&self, shape: ShapeId) -> Self {
        Self::new(self.schema, shape, self.rounded)
    }

    #[inline]
    fn build(&self, token: Token<'_>) -> Option<Value<'s>> {
        let shape = self.schema.shape(self.schema.non_null(self.shape));
        match (token, &shape.kind) {
            (Token::Null, _) => Some(Value::Null),
            (Token::Bool(value), _) => Some(Value::Bool(value)),
            (Token::Integer(value), _) => Some(Value::Integer(value.into())),
            (Token::Number(value), _) => Some(self.number(value, &shape.limits)),
            (Token::Text(text), _) => Some(Value::Text(text.to_owned().into())),
            (Token::Enum(index), Kind::Enum(values)) => Some(Value::Text((&values[index]).into())),
            (token, kind) => self.build_from_parts(token, kind),
        }
    }

    fn build_from_parts(&self, token: Token<'_>, kind: &'s Kind) -> Option<Value<'s>> {
        match (token, kind) {
            (Token::Any(value), _) => Some(self.any(value)),
            (Token::Variant(index, variant), Kind::Union(union)) => {
                let mut slot = self.for_shape(union.variants[index].shape);
                variant.read(&mut slot)?;
                slot.value
            }
            (Token::Items(items), Kind::List(item)) => {
                let mut list = ListSlot(self.for_shape(item.shape), Vec::new());
                items.read(&mut [&mut list])?;
                Some(Value::List(list.1))
            }
            (Token::Items(items), Kind::Tuple(places)) => {
                let mut slots = Vec::from_iter(places.iter().map(|at| self.for_shape(at.shape)));
                items.read(&mut as_slots(&mut slots))?;
                let values: Option<_> = slots.into_iter().map(|slot| slot.value).collect();
                values.map(Value::List)
            }
            (Token::Members(members), Kind::Object(object)) => self.object(object, members),
            _ => None,
        }
    }

    fn number(&self, value: f64, limits: &'s [Limit]) -> Value<'s> {
        Value::Number(Number {
            value,
            limits,
            is_rounded: self.rounded.contains(value),
        })
    }

    fn any(&self, json: &Json) -> Value<'s> {
        let member =
            |(key, value): (&String, &Json)| Member::unlisted(key.clone(), self.any(value));
        match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            Json::Integer(value) => Value::Integer(*value),
            Json::Float(value) => self.number(*value, &[]),
            Json::String(text) => Value::Text(text.to_string().into()),
            Json::Array(items) => Value::List(items.iter().map(|item| self.any(item)).collect()),
            Json::Object(members) => Value::Object(members.iter().map(member).collect()),
        }
    }

    fn object(&self, object: &'s Object, source: &mut dyn MemberSource) -> Option<Value<'s>> {
        let slot_for = |field: &Field| self.for_shape(field.shape_ref.shape);
        let mut slots: Vec<_> = object.fields.values().map(slot_for).collect();
        let extra = object.extra.as_ref();
        let mut extra = extra.map(|extra| MapSlot(self.for_shape(extra.shape), IndexMap::new()));
        let extra_slot = extra.as_mut().map(|slot| slot as &mut dyn ExtraSlot);
        source.read(&mut as_slots(&mut slots), extra_slot)?;

        let mut members = Vec::with_capacity(slots.len());
        for ((key, field), slot) in object.fields.iter().zip(slots) {
            let Some(value) = slot.value else { continue };
            let kind = &self.schema.shape(slot.shape).kind;
            let is_constant = field.required && matches!(kind, Kind::Enum(all) if all.len() == 1);
            members.push(Member {
                key: key.into(),
                field: Some(field),
                is_choice: matches!(kind, Kind::Enum(_)),
                may_be_ignored: is_constant || (slot.is_default && value.is_empty()),
                value,
            });
        }
        for (key, value) in extra.into_iter().flat_map(|slot| slot.1) {
            members.push(Member::unlisted(key, value));
        }
        Some(Value::Object(members))
    }
}

fn as_slots<'a>(slots: &'a mut [ValueSlot<'_>]) -> Vec<&'a mut dyn Slot> {
    slots.iter_mut().map(|slot| slot as &mut dyn Slot).collect()
}

impl Slot for ValueSlot<'_> {
    #[inline]
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        self.value = Some(self.build(token)?);
        Some(())
    }

    fn is_inside_own_type(&self) -> bool {
        true
    }

    fn expect_default(&mut self) {
        self.is_default = true;
    }
}

/// The slot for one item, and the items so far.
struct ListSlot<'s>(ValueSlot<'s>, Vec<Value<'s>>);

impl Slot for ListSlot<'_> {
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        self.1.push(self.0.build(token)?);
        Some(())
    }

    fn is_inside_own_type(&self) -> bool {
        true
    }
}

/// The slot for the value of one key, and the members so far.
struct MapSlot<'s>(ValueSlot<'s>, IndexMap<String, Value<'s>>);

impl ExtraSlot for MapSlot<'_> {
    fn fill(&mut self, key: &str, read: &mut dyn FnMut(&mut dyn Slot) -> Option<()>) -> Option<()> {
        read(&mut self.0)?;
        let earlier = self.1.insert(key.to_owned(), self.0.value.take()?);
        earlier.is_none().then_some(())
    }
}
