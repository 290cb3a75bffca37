//! The types of `x-rust-newtype`, which hold only values that meet the contract.

use std::{error::Error, fmt};

use serde::Serialize;
use toolpact_manifest::Origin;
use toolpact_schema::{ArgumentError, Json, ShapeId, decode::Decode, summary};

use super::embedded::Embedded;

/// Why a type that the contract marks with `x-rust-newtype` refuses a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidValue(String);

impl InvalidValue {
    fn new(error: ArgumentError) -> Self {
        Self(summary(&error))
    }
}

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for InvalidValue {}

impl Embedded {
    /// `FromStr` for a newtype whose values are strings in JSON.
    pub fn parse_string<T: Decode>(
        &self,
        origin: Origin,
        shape: ShapeId,
        text: &str,
    ) -> Result<T, InvalidValue> {
        self.decode(origin, shape, &text.into())
            .map_err(InvalidValue::new)
    }

    /// `FromStr` for a newtype whose values are numbers.
    pub fn parse_number<T: Decode>(
        &self,
        origin: Origin,
        shape: ShapeId,
        text: &str,
    ) -> Result<T, InvalidValue> {
        let value = Json::parse(text).unwrap_or_else(|_| text.into());
        self.decode(origin, shape, &value)
            .map_err(InvalidValue::new)
    }

    /// Checks the value that a newtype is about to hold.
    pub fn check(
        &self,
        origin: Origin,
        shape: ShapeId,
        inner: &impl Serialize,
    ) -> Result<(), InvalidValue> {
        // As text, an `f32` has its shortest digits, and not those of the `f64` that it widens to.
        let text = serde_json::to_string(inner).map_err(|error| InvalidValue(error.to_string()))?;
        let value = Json::parse(&text).map_err(|error| InvalidValue(error.to_string()))?;
        self.schema(origin)
            .check_serialized(shape, &value, true)
            .map_err(InvalidValue::new)
    }
}

/// The second part is the kind of the inner type, and that type.
#[doc(hidden)]
#[macro_export]
macro_rules! __validated {
    (@parse number $($arguments:tt)*) => { __CONTRACT.parse_number($($arguments)*) };
    (@parse $kind:ident $($arguments:tt)*) => { __CONTRACT.parse_string($($arguments)*) };
    // chrono's own form has a space in it, which `FromStr` would refuse.
    (@display date_time $inner:expr, $f:ident) => { $f.pad(&$inner.to_rfc3339()) };
    (@display $kind:ident $inner:expr, $f:ident) => { ::core::fmt::Display::fmt(&$inner, $f) };
    (@borrow string $type:ty, $inner:ty) => {
        $crate::__private::validated!(@borrow as $type, str);

        impl $type {
            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl ::core::convert::TryFrom<&str> for $type {
            type Error = $crate::InvalidValue;

            fn try_from(text: &str) -> ::core::result::Result<Self, $crate::InvalidValue> {
                text.parse()
            }
        }
    };
    (@borrow $kind:ident $type:ty, $target:ty) => {
        impl ::core::ops::Deref for $type {
            type Target = $target;

            fn deref(&self) -> &$target {
                &self.0
            }
        }

        impl ::core::convert::AsRef<$target> for $type {
            fn as_ref(&self) -> &$target {
                &self.0
            }
        }
    };
    ($type:ty, [], $schema:ident($index:literal, $shape:literal), $kind:ident $inner:ty) => {
        $crate::__private::validated!(@borrow $kind $type, $inner);

        impl $type {
            /// The value inside.
            pub fn into_inner(self) -> $inner {
                self.0
            }
        }

        impl ::core::convert::From<$type> for $inner {
            fn from(value: $type) -> Self {
                value.0
            }
        }

        impl ::core::convert::TryFrom<$inner> for $type {
            type Error = $crate::InvalidValue;

            fn try_from(inner: $inner) -> ::core::result::Result<Self, $crate::InvalidValue> {
                __CONTRACT.check($crate::__private::Origin::$schema($index), $shape, &inner).map(|()| Self(inner))
            }
        }

        impl ::core::str::FromStr for $type {
            type Err = $crate::InvalidValue;

            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::InvalidValue> {
                $crate::__private::validated!(@parse $kind $crate::__private::Origin::$schema($index), $shape, text)
            }
        }

        impl ::core::fmt::Display for $type {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::validated!(@display $kind self.0, f)
            }
        }
    };
}
