//! A serde `Deserializer` over a checked value. It notes what the type leaves unread.

use std::{
    any::type_name,
    cell::{Cell, RefCell},
    fmt, slice,
};

use serde::{
    Deserializer,
    de::{
        self, DeserializeSeed, Expected, IntoDeserializer, MapAccess, Unexpected, Visitor,
        value::{MapAccessDeserializer, SeqDeserializer},
    },
};

use super::value::{Member, Number, Value};
use crate::{
    json::{Json, exact_float, significant_digits},
    rules::Limit,
};

/// An `f64` keeps any number of this many digits.
const SAFE_DIGITS: usize = 15;
const RAW_VALUE: &str = "$serde_json::private::RawValue";

thread_local! {
    /// Set when a type refuses a probe, since an untagged enum swallows the error itself.
    pub(in crate::read) static HAS_REFUSED_PROBE: Cell<bool> = const { Cell::new(false) };
}

/// What one run of a type's `Deserialize` shows.
#[derive(Default)]
pub(in crate::read) struct Observed<'de> {
    /// A member that the type has skipped, or a null that it reads as left out.
    pub(in crate::read) dropped: Cell<Option<&'de Member<'de>>>,
    /// Objects that went into one of serde's buffers, where skipping a member cannot be seen.
    pub(in crate::read) buffered: RefCell<Vec<&'de [Member<'de>]>>,
    /// The member that is replaced by bytes, which no type of JSON data takes.
    pub(in crate::read) probe: Option<&'de Member<'de>>,
}

#[derive(Debug)]
pub(in crate::read) struct Error(pub(super) String);

impl Error {
    fn about(found: Unexpected<'_>, error: serde_json::Error) -> Self {
        if matches!(found, Unexpected::Bytes(_)) {
            HAS_REFUSED_PROBE.set(true);
        }
        Self(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::about(found, de::Error::invalid_type(found, expected))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::about(found, de::Error::invalid_value(found, expected))
    }
}

#[derive(Clone, Copy)]
pub(in crate::read) struct ValueDeserializer<'a, 'de> {
    value: &'de Value<'de>,
    /// The member that has the value, if it is one's.
    member: Option<&'de Member<'de>>,
    /// Whether it is on its way into one of serde's buffers, so that the type which gets it is unknown.
    is_buffered: bool,
    observed: &'a Observed<'de>,
}

impl<'a, 'de> ValueDeserializer<'a, 'de> {
    pub(in crate::read) fn new(value: &'de Value<'de>, observed: &'a Observed<'de>) -> Self {
        Self {
            value,
            member: None,
            is_buffered: false,
            observed,
        }
    }

    fn part(self, value: &'de Value<'de>, member: Option<&'de Member<'de>>) -> Self {
        Self {
            value,
            member,
            ..self
        }
    }

    /// A type that asks for no float may keep decimal digits, so it gets only those that were sent.
    fn exact<V: Visitor<'de>>(self, number: &Number<'_>, visitor: V) -> Result<V::Value, Error> {
        let value = number.value;
        if !number.is_rounded && value.fract() == 0.0 && value.abs() < 1e15 {
            return visit_integer(value as i128, visitor);
        }
        // An MCP library may have rounded the number before, and a large integer has other digits.
        let is_in_doubt = !self.is_buffered || value.fract() == 0.0;
        let digits = || significant_digits(&format!("{value:e}")).len();
        if number.is_rounded || (is_in_doubt && digits() > SAFE_DIGITS) {
            return Err(Error(format!(
                "a number of more than {SAFE_DIGITS} digits would be rounded"
            )));
        }
        // The buffer may hand it to an `f32`.
        if self.is_buffered && !number.limits.is_empty() {
            narrowed(number)?;
        }
        visitor.visit_f64(value)
    }

    /// Lets `read` take members, and notes those that it leaves.
    fn object<T>(
        self,
        members: &'de [Member<'de>],
        read: impl FnOnce(&mut Members<'a, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut access = Members {
            outer: self,
            rest: members.iter(),
        };
        let value = read(&mut access)?;
        access.rest.for_each(|member| self.drop_member(member));
        Ok(value)
    }

    fn drop_member(self, member: &'de Member<'de>) {
        if !member.may_be_ignored {
            self.observed.dropped.set(Some(member));
        }
    }
}

#[inline]
fn visit_integer<'de, V: Visitor<'de>>(value: i128, visitor: V) -> Result<V::Value, Error> {
    match (u64::try_from(value), i64::try_from(value)) {
        (Ok(value), _) => visitor.visit_u64(value),
        (_, Ok(value)) => visitor.visit_i64(value),
        _ => visitor.visit_i128(value),
    }
}

fn narrowed(number: &Number<'_>) -> Result<f32, Error> {
    let single = number.value as f32;
    if !single.is_finite() {
        return Err(Error("it is too large for a 32-bit float".into()));
    }
    // Rounding keeps the order of numbers, so it can only cross a bound that rounds alike.
    let is_near = |limit: &&Limit| limit.value().as_f64().map(|bound| bound as f32) == Some(single);
    let as_written = || Json::Float(single.to_string().parse().unwrap_or(number.value));
    let mut near = number.limits.iter().filter(is_near);
    match near.find(|limit| !limit.allows(&as_written())) {
        Some(limit) => Err(Error(format!(
            "it would be rounded to {single}, which is not {}",
            limit.describe()
        ))),
        None => Ok(single),
    }
}

fn rounded_integer() -> Error {
    Error("a float would round this integer".into())
}

impl<'de> Deserializer<'de> for ValueDeserializer<'_, 'de> {
    type Error = Error;

    #[inline(always)]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Integer(value) => visit_integer(*value, visitor),
            Value::Number(number) => self.exact(number, visitor),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::List(items) => {
                let items = items.iter().map(|item| self.part(item, None));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Object(members) => {
                self.observed.buffered.borrow_mut().push(members);
                let buffering = Self {
                    is_buffered: true,
                    ..self
                };
                buffering.object(members, |access| visitor.visit_map(access))
            }
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Value::Object(members) => self.object(members, |access| visitor.visit_map(access)),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline(always)]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Value::Text(text) => visitor.visit_enum(text.as_ref().into_deserializer()),
            Value::Object(members) => self.object(members, |access| {
                visitor.visit_enum(MapAccessDeserializer::new(access))
            }),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Number(number) => visitor.visit_f32(narrowed(number)?),
            Value::Integer(value) if *value as f32 as i128 != *value => Err(rounded_integer()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Number(number) => visitor.visit_f64(number.value),
            Value::Integer(value) => {
                visitor.visit_f64(exact_float(&Json::Integer(*value)).ok_or_else(rounded_integer)?)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if name != RAW_VALUE {
            return visitor.visit_newtype_struct(self);
        }
        let json: serde_json::Value = de::Deserialize::deserialize(self)?;
        json.deserialize_newtype_struct(name, visitor)
            .map_err(de::Error::custom)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Some(member) = self.member {
            self.drop_member(member);
        }
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for ValueDeserializer<'_, 'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The members of an object that the type has not read yet.
struct Members<'a, 'de> {
    outer: ValueDeserializer<'a, 'de>,
    rest: slice::Iter<'de, Member<'de>>,
}

impl<'de> MapAccess<'de> for Members<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let next = self.rest.as_slice().first();
        next.map(|member| seed.deserialize(KeyDeserializer(&member.key)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let next = self.rest.next();
        let member = next.ok_or_else(|| Error("no value is left".into()))?;
        let probe = self.outer.observed.probe;
        if probe.is_some_and(|probe| std::ptr::eq(probe, member)) {
            return seed.deserialize([u8::MAX].as_slice().into_deserializer());
        }
        // A plain `Option` is `None` for null and for a missing member alike.
        if matches!(member.value, Value::Null)
            && member.field.is_some_and(|field| field.is_clearable)
            && type_name::<S::Value>().starts_with("core::option::Option<")
        {
            self.outer.drop_member(member);
        }
        seed.deserialize(self.outer.part(&member.value, Some(member)))
    }
}

/// A key. As in serde_json, a map may have numbers and booleans as its keys.
struct KeyDeserializer<'de>(&'de str);

macro_rules! parse_key {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let mut json = serde_json::Deserializer::from_str(self.0);
            let read = json.$method(visitor).and_then(|read| json.end().map(|()| read));
            read.map_err(|_| Error(format!("the key {:?} has the wrong form", self.0)))
        }
    )*};
}

impl<'de> Deserializer<'de> for KeyDeserializer<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    parse_key! {
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_i128 deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_u128
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}
