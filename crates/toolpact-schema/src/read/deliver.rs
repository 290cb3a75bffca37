//! Hands a value that the tree reader has accepted to a Rust type, and fills in its defaults.

use std::{fmt::Display, mem};

use super::{
    decode::{ExtraSlot, ItemSource, MemberSource, Slot, Token},
    error::Repair,
    own_types,
    own_value::Refusal,
    syntax::is_quoted_null,
    tree::TreeReader,
};
use crate::{
    json::{Json, Map, exact_float, exact_integer},
    rules::{Faults, Problem, step_pointer},
    shape::{Kind, Object, ShapeId, ShapeRef},
    text::{escape_as_json, shortened},
};

/// The most repairs of one call that are reported.
const MAX_REPAIRS: usize = 100;

/// The most bytes that are shown of the reason why a type of the user's own refuses a value.
const MAX_REASON_BYTES: usize = 400;

impl<'s> TreeReader<'s> {
    /// Gives `value` to the Rust type at the place of `shape_ref`.
    pub(super) fn deliver_to(
        &mut self,
        shape_ref: &ShapeRef,
        value: &Json,
        slot: &mut dyn Slot,
    ) -> Option<()> {
        if shape_ref.own_type.is_none() || slot.is_inside_own_type() {
            return self.deliver(shape_ref.shape, value, slot);
        }
        self.deliver_own(shape_ref.shape, value, slot)
    }

    /// Gives `value`, with its defaults, to a type of the user's own, and notes that type's refusal.
    pub(super) fn deliver_own(
        &mut self,
        id: ShapeId,
        value: &Json,
        slot: &mut dyn Slot,
    ) -> Option<()> {
        let rounded = mem::take(&mut self.rounded);
        let delivered = own_types::deliver(self.schema, id, &rounded, slot, |slot| {
            self.deliver(id, value, slot)
        });
        self.rounded = rounded;
        let mut refusal = match delivered {
            Ok(()) => return Some(()),
            Err(refusal) => refusal?,
        };
        // The type's own words may quote any part of the value.
        if let Refusal::Invalid(reason) = &mut *refusal
            && self.schema.has_secrets()
            && value.as_str().is_none()
        {
            "the tool's code refuses it".clone_into(reason);
        }
        self.refusals.add(faults_of(*refusal, value));
        None
    }

    /// Runs `deliver`, and puts the refusals that it meets under `step`.
    fn under(
        &mut self,
        step: &dyn Display,
        deliver: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let earlier = mem::take(&mut self.refusals);
        let delivered = deliver(self);
        let inner = mem::replace(&mut self.refusals, earlier);
        if !inner.is_empty() {
            self.refusals.add_under(step, inner);
        }
        delivered
    }

    /// `value` with its defaults, which compiling has found to be finite.
    pub(super) fn with_defaults(&mut self, id: ShapeId, value: &Json) -> Option<Json> {
        let mut budget = usize::MAX;
        self.filled(id, value, usize::MAX, &mut budget)
    }

    /// Gives `value` to a generated or built-in type.
    pub(super) fn deliver(&mut self, id: ShapeId, value: &Json, slot: &mut dyn Slot) -> Option<()> {
        let token = match (&self.schema.shape(id).kind, value) {
            (Kind::Any, _) => Token::Any(value),
            (_, Json::Null) => Token::Null,
            (Kind::Nullable(inner), _) => return self.deliver(*inner, value, slot),
            (Kind::Union(union), _) => {
                let index = self.variant_of(id, union, value)?;
                let mut read =
                    |slot: &mut dyn Slot| self.deliver_to(&union.variants[index], value, slot);
                return slot.fill(Token::Variant(index, &mut read));
            }
            (kind @ (Kind::List(_) | Kind::Tuple(_)), Json::Array(items)) => {
                return slot.fill(Token::Items(&mut ReadItems {
                    reader: self,
                    shape_refs: kind.items(),
                    items,
                }));
            }
            (Kind::Object(object), Json::Object(members)) => {
                return slot.fill(Token::Members(&mut ReadMembers {
                    reader: self,
                    object,
                    members,
                }));
            }
            (Kind::Enum(values), _) => Token::Enum(values.get_index_of(value.as_str()?)?),
            (Kind::Integer, _) => exact_integer(value).map_or(Token::Any(value), Token::Integer),
            (Kind::Number, _) => Token::Number(exact_float(value)?),
            (Kind::Boolean, _) => Token::Bool(value.as_bool()?),
            _ => Token::Text(value.as_str()?),
        };
        slot.fill(token)
    }

    /// `value` with its defaults, fields in written order. `None` when that takes more than
    /// `budget` values or `levels` levels, as when a default holds itself.
    pub(super) fn filled(
        &mut self,
        id: ShapeId,
        value: &Json,
        levels: usize,
        budget: &mut usize,
    ) -> Option<Json> {
        *budget = budget.checked_sub(1)?;
        let mut part = |reader: &mut Self, shape_ref: &ShapeRef, value: &Json| {
            reader.filled(shape_ref.shape, value, levels.checked_sub(1)?, budget)
        };
        Some(match (&self.schema.shape(id).kind, value) {
            (_, Json::Null) => Json::Null,
            _ if self.is_mask(value) => value.clone(),
            (Kind::Nullable(inner), _) => self.filled(*inner, value, levels, budget)?,
            (Kind::Union(union), _) => {
                let variant = &union.variants[self.variant_of(id, union, value)?];
                self.filled(variant.shape, value, levels, budget)?
            }
            (Kind::Integer, _) => Json::Integer(self.schema.shape(id).integer_of(value)?),
            (kind @ (Kind::List(_) | Kind::Tuple(_)), Json::Array(items)) => {
                let places = kind.items().iter().cycle().zip(&**items);
                let items = places.map(|(shape_ref, item)| part(self, shape_ref, item));
                items.collect::<Option<Vec<_>>>()?.into()
            }
            (Kind::Object(object), Json::Object(members)) => {
                let mut filled = Map::new();
                for (key, field) in &object.fields {
                    if let Some(value) = members.get(key).or(field.default.as_ref()) {
                        filled.insert(key.clone(), part(self, &field.shape_ref, value)?);
                    }
                }
                for (key, value) in extra_members(object, members) {
                    filled.insert(key.clone(), part(self, object.extra.as_ref()?, value)?);
                }
                filled.into()
            }
            _ => value.clone(),
        })
    }
}

fn faults_of<'s>(refusal: Refusal, value: &Json) -> Faults<'s> {
    match refusal {
        Refusal::Invalid(reason) => {
            let reason = escape_as_json(crate::start_of(&reason, MAX_REASON_BYTES));
            let words =
                move |value: &Json| format!("{} is not accepted: {reason}", shortened(value));
            Faults::one(Problem::new(words), value)
        }
        Refusal::Dropped { path, is_null } => {
            let message = if is_null {
                "the tool's code would read null here as left out"
            } else {
                "the tool's code would ignore this field"
            };
            let fault = Faults::one(Problem::new(move |_| message.into()), value);
            path.iter().fold(fault, |fault, step| fault.under(step))
        }
    }
}

fn extra_members<'a>(
    object: &Object,
    members: &'a Map,
) -> impl Iterator<Item = (&'a String, &'a Json)> {
    members
        .iter()
        .filter(|(key, _)| !object.fields.contains_key(*key))
}

/// The items of a parsed array, for a Rust type to ask for.
struct ReadItems<'a, 's> {
    reader: &'a mut TreeReader<'s>,
    shape_refs: &'s [ShapeRef],
    items: &'a [Json],
}

impl ItemSource for ReadItems<'_, '_> {
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()> {
        // It goes on after a refusal, so that the model learns of all at once.
        let mut all_delivered = true;
        for (index, item) in self.items.iter().enumerate() {
            let place = index.min(self.shape_refs.len() - 1);
            let shape_ref = &self.shape_refs[place];
            let slot = &mut **slots.get_mut(place)?;
            let deliver = |reader: &mut TreeReader<'_>| reader.deliver_to(shape_ref, item, slot);
            all_delivered &= self.reader.under(&index, deliver).is_some();
        }
        all_delivered.then_some(())
    }
}

/// The members of a parsed object, for a Rust type to ask for.
struct ReadMembers<'a, 's> {
    reader: &'a mut TreeReader<'s>,
    object: &'s Object,
    members: &'a Map,
}

impl MemberSource for ReadMembers<'_, '_> {
    fn read(
        &mut self,
        fields: &mut [&mut dyn Slot],
        mut extra: Option<&mut dyn ExtraSlot>,
    ) -> Option<()> {
        let mut all_delivered = true;
        for ((key, field), slot) in self.object.fields.iter().zip(fields) {
            let sent = self.members.get(key);
            if let Some(value) = sent.or(field.default.as_ref()) {
                if sent.is_none() {
                    slot.expect_default();
                }
                let delivered = self.reader.under(key, |reader| {
                    reader.deliver_to(&field.shape_ref, value, *slot)
                });
                all_delivered &= delivered.is_some();
            }
        }
        for (key, value) in extra_members(self.object, self.members) {
            let shape_ref = self.object.extra.as_ref()?;
            let extra = extra.as_mut()?;
            let delivered = self.reader.under(key, |reader| {
                extra.fill(key, &mut |slot| reader.deliver_to(shape_ref, value, slot))
            });
            all_delivered &= delivered.is_some();
        }
        all_delivered.then_some(())
    }
}

/// Every repair changes a value or leaves it out, so comparing the two values finds them all.
pub(super) fn add_repairs(sent: &Json, read: &Json, path: &mut String, found: &mut Vec<Repair>) {
    if sent.address() == read.address() || found.len() == MAX_REPAIRS {
        return;
    }
    let mut inside = |step: &str, sent, read| {
        let length = path.len();
        path.push_str(&step_pointer(step));
        add_repairs(sent, read, path, found);
        path.truncate(length);
    };
    match (sent, read) {
        (Json::Array(sent), Json::Array(read)) => {
            for (index, (sent, read)) in sent.iter().zip(&**read).enumerate() {
                inside(&index.to_string(), sent, read);
            }
        }
        (Json::Object(sent), Json::Object(read)) => {
            // The order of members is kept, so each new key is the field of the next alias. An alias that
            // holds null may have been dropped, and so is passed over unless the field holds null too.
            let mut gone = sent.iter().filter(|(key, _)| !read.contains_key(*key));
            let dropped = gone.clone().filter(|(_, sent)| is_quoted_null(sent));
            for (key, read) in read.iter() {
                let aliased = || gone.find(|(_, sent)| is_like_null(sent) == is_like_null(read));
                let as_sent = sent.get_key_value(key).or_else(aliased);
                let (key, sent) = as_sent.unwrap_or((key, read));
                inside(key, sent, read);
            }

            for (key, sent) in dropped.take(MAX_REPAIRS - found.len()) {
                let message = format!("read {} as left out", shortened(sent));
                found.push(Repair::new(path.clone() + &step_pointer(key), message));
            }
        }
        _ => {
            let message = format!("read {} as {}", shortened(sent), shortened(read));
            found.push(Repair::new(path.clone(), message));
        }
    }
}

fn is_like_null(value: &Json) -> bool {
    let is_none = |text: &str| text.trim().eq_ignore_ascii_case("none");
    value.is_null() || is_quoted_null(value) || value.as_str().is_some_and(is_none)
}
