//! The decoders that generated code names.

use std::{collections::BTreeMap, marker::PhantomData};

use serde::de::DeserializeOwned;

use crate::read::{
    decode::{Decode, Token},
    own_value::{read_scalar, value::Value},
};

/// A way to decode a `T`.
pub trait Decoder<T> {
    /// `None` when reading stopped.
    fn decode(token: Token<'_>) -> Option<T>;
}

/// The decoder of a type that implements [`Decode`].
pub struct Native;

/// The decoder of a type of the user's own.
pub struct Serde;

/// A `T` that the decoder `D` gives.
pub struct DecodedBy<T, D>(T, PhantomData<D>);

impl<T, D> DecodedBy<T, D> {
    /// The value.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T, D: Decoder<T>> Decode for DecodedBy<T, D> {
    #[inline]
    fn decode(token: Token<'_>) -> Option<Self> {
        Some(Self(D::decode(token)?, PhantomData))
    }
}

impl<T: Decode> Decoder<T> for Native {
    #[inline]
    fn decode(token: Token<'_>) -> Option<T> {
        T::decode(token)
    }
}

impl<T: DeserializeOwned> Decoder<T> for Serde {
    #[inline]
    fn decode(token: Token<'_>) -> Option<T> {
        match token {
            Token::Own(value) => value.read(),
            // The streaming reader explains no refusal, so these need no place for one.
            Token::Text(text) => read_scalar(Value::Text(text.into())),
            Token::Integer(integer) => read_scalar(Value::Integer(integer.into())),
            _ => None,
        }
    }
}

impl<T, D: Decoder<T>> Decoder<Option<T>> for Option<D> {
    #[inline]
    fn decode(token: Token<'_>) -> Option<Option<T>> {
        let value = <Option<DecodedBy<T, D>> as Decode>::decode(token)?;
        Some(value.map(DecodedBy::into_inner))
    }
}

impl<T, D: Decoder<T>> Decoder<Box<T>> for Box<D> {
    fn decode(token: Token<'_>) -> Option<Box<T>> {
        D::decode(token).map(Box::new)
    }
}

impl<T, D: Decoder<T>> Decoder<Vec<T>> for Vec<D> {
    fn decode(token: Token<'_>) -> Option<Vec<T>> {
        let items = <Vec<DecodedBy<T, D>> as Decode>::decode(token)?;
        Some(items.into_iter().map(DecodedBy::into_inner).collect())
    }
}

impl<T, D: Decoder<T>> Decoder<BTreeMap<String, T>> for BTreeMap<Native, D> {
    fn decode(token: Token<'_>) -> Option<BTreeMap<String, T>> {
        Decode::decode(token).map(into_inner_values::<T, D>)
    }
}

/// The map without the wrappers of its values.
pub fn into_inner_values<T, D>(map: BTreeMap<String, DecodedBy<T, D>>) -> BTreeMap<String, T> {
    map.into_iter().map(|(key, value)| (key, value.0)).collect()
}

macro_rules! tuple_decoders {
    () => {};
    ($first:ident $first_decoder:ident $($rest:ident $decoder:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first, $first_decoder: Decoder<$first>, $($rest, $decoder: Decoder<$rest>),*>
            Decoder<($first, $($rest),*)> for ($first_decoder, $($decoder),*)
        {
            fn decode(token: Token<'_>) -> Option<($first, $($rest),*)> {
                let ($first, $($rest),*): (DecodedBy<$first, $first_decoder>, $(DecodedBy<$rest, $decoder>),*) =
                    Decode::decode(token)?;
                Some(($first.0, $($rest.0),*))
            }
        }
        tuple_decoders!($($rest $decoder)*);
    };
}

tuple_decoders!(A DA B DB C DC D DD E DE F DF G DG H DH I DI J DJ K DK L DL);
