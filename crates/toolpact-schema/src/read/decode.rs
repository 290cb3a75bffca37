//! The interface between the readers and Rust types.
//!
//! A reader hands each checked value to a [`Slot`] as a [`Token`]. Nothing here is generic over the
//! input, so the parser is compiled once, in this crate, and not for each generated type.

use std::collections::BTreeMap;

use chrono::{DateTime, FixedOffset, NaiveDate};
use serde_json::Value;
use uuid::Uuid;

use super::own_value::OwnValue;
use crate::{
    json::Json,
    rules::{parse_date, parse_date_time, parse_uuid},
};

/// A checked value. A list, an object or a union comes as a way to read its parts.
#[allow(missing_docs)]
pub enum Token<'a> {
    Null,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(&'a str),
    /// An index into the enum's values.
    Enum(usize),
    /// A value of any type, or an integer that `i64` cannot hold.
    Any(&'a Json),
    Items(&'a mut dyn ItemSource),
    Members(&'a mut dyn MemberSource),
    /// An index into the union's variants, and that variant's value.
    Variant(usize, &'a mut dyn VariantSource),
    /// A whole value, for a type of the user's own.
    Own(&'a OwnValue<'a>),
}

/// Where a reader puts a value. `None` means that reading stops.
pub trait Slot {
    /// Takes the value.
    fn fill(&mut self, token: Token<'_>) -> Option<()>;

    /// Whether it collects a part of an own type's value, where a further `x-rust-type` means nothing.
    fn is_inside_own_type(&self) -> bool {
        false
    }

    /// Tells it that the next value is a default, which the call did not give.
    fn expect_default(&mut self) {}
}

/// Where a reader puts the members that no field holds.
pub trait ExtraSlot {
    /// Takes the value that `read` gives, unless the key is there already.
    fn fill(&mut self, key: &str, read: &mut dyn FnMut(&mut dyn Slot) -> Option<()>) -> Option<()>;
}

/// The items of an array.
pub trait ItemSource {
    /// Gives each item to the slot at its index; the last slot takes all that remain.
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()>;
}

/// The members of an object.
pub trait MemberSource {
    /// Gives each field, or its default, to the slot at its index.
    fn read(
        &mut self,
        fields: &mut [&mut dyn Slot],
        extra: Option<&mut dyn ExtraSlot>,
    ) -> Option<()>;
}

/// The value of a union's variant.
pub trait VariantSource {
    /// Gives it to `slot`.
    fn read(&mut self, slot: &mut dyn Slot) -> Option<()>;
}

/// A Rust type that holds a shape.
pub trait Decode: Sized {
    /// `None` when reading stopped.
    fn decode(token: Token<'_>) -> Option<Self>;
}

impl<T: Decode> Slot for Option<T> {
    #[inline]
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        *self = Some(T::decode(token)?);
        Some(())
    }
}

impl<T: Decode> Slot for Vec<T> {
    #[inline]
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        self.push(T::decode(token)?);
        Some(())
    }
}

impl<T: Decode> ExtraSlot for BTreeMap<String, T> {
    fn fill(&mut self, key: &str, read: &mut dyn FnMut(&mut dyn Slot) -> Option<()>) -> Option<()> {
        let mut value = None;
        read(&mut value)?;
        self.insert(key.to_owned(), value?).is_none().then_some(())
    }
}

impl<F: FnMut(&mut dyn Slot) -> Option<()>> VariantSource for F {
    fn read(&mut self, slot: &mut dyn Slot) -> Option<()> {
        self(slot)
    }
}

/// Decodes a token.
#[inline(always)]
pub fn decode<T: Decode>(token: Token<'_>) -> Option<T> {
    T::decode(token)
}

/// Decodes the value of a union's variant.
pub fn variant<T: Decode>(value: &mut dyn VariantSource) -> Option<T> {
    let mut slot = None;
    value.read(&mut slot)?;
    slot
}

/// Fills a struct's slots from an object.
#[inline]
pub fn fields(
    token: Token<'_>,
    fields: &mut [&mut dyn Slot],
    extra: Option<&mut dyn ExtraSlot>,
) -> Option<()> {
    let Token::Members(members) = token else {
        return None;
    };
    members.read(fields, extra)
}

/// A field that is checked and then not kept: a union's tag, or one that nothing can fill.
pub struct Ignored;

macro_rules! decode_leaves {
    ($($type:ty: $token:pat => $value:expr,)*) => {$(
        impl Decode for $type {
            #[inline]
            fn decode(token: Token<'_>) -> Option<Self> {
                let $token = token else { return None };
                $value
            }
        }
    )*};
}

decode_leaves! {
    (): Token::Null => Some(()),
    Ignored: Token::Enum(_) => Some(Ignored),
    bool: Token::Bool(value) => Some(value),
    i64: Token::Integer(value) => Some(value),
    f64: Token::Number(value) => Some(value),
    String: Token::Text(text) => Some(text.to_owned()),
    NaiveDate: Token::Text(text) => parse_date(text),
    DateTime<FixedOffset>: Token::Text(text) => parse_date_time(text),
    Uuid: Token::Text(text) => parse_uuid(text),
    Value: Token::Any(value) => Some(value.to_value()),
}

impl<T: Decode> Decode for Option<T> {
    #[inline]
    fn decode(token: Token<'_>) -> Option<Self> {
        match token {
            Token::Null => Some(None),
            token => T::decode(token).map(Some),
        }
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(token: Token<'_>) -> Option<Self> {
        T::decode(token).map(Box::new)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(token: Token<'_>) -> Option<Self> {
        let Token::Items(items) = token else {
            return None;
        };
        let mut list = Vec::new();
        items.read(&mut [&mut list])?;
        Some(list)
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode(token: Token<'_>) -> Option<Self> {
        let mut map = Self::new();
        fields(token, &mut [], Some(&mut map))?;
        Some(map)
    }
}

macro_rules! decode_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Decode, $($rest: Decode),*> Decode for ($first, $($rest),*) {
            fn decode(token: Token<'_>) -> Option<Self> {
                let Token::Items(items) = token else { return None };
                let mut $first = None::<$first>;
                $(let mut $rest = None::<$rest>;)*
                items.read(&mut [&mut $first, $(&mut $rest),*])?;
                Some(($first?, $($rest?),*))
            }
        }
        decode_tuples!($($rest)*);
    };
}

decode_tuples!(A B C D E F G H I J K L);
