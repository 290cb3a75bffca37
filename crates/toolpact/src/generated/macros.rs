//! Ties generated types to their wire names. These stand in for serde's derives, which would be
//! most of a user's rebuild. Each expects the contract in scope, as `__CONTRACT`.
//!
//! Each starts with the type, the own types that it holds and its place in the contract. It can be
//! read, or written, only if those own types can. `by` names the decoder of a part that holds one.

use serde::{Serialize, Serializer, ser::SerializeStruct};

#[doc(hidden)]
#[macro_export]
macro_rules! __deserialize {
    ($type:ty, [$($own:ty),*], $schema:ident($index:literal, $shape:literal)) => {
        impl<'de> $crate::__private::serde::Deserialize<'de> for $type where $(for<'__a> $own: $crate::__private::serde::de::DeserializeOwned,)* {
            fn deserialize<__D: $crate::__private::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                __CONTRACT.deserialize(
                    $crate::__private::Origin::$schema($index),
                    $shape,
                    deserializer,
                )
            }
        }
    };
}

/// Calls one of the functions that decode a value, with a decoder if there is one.
#[doc(hidden)]
#[macro_export]
macro_rules! __decoded {
    ($function:ident($input:expr)) => {
        $crate::__private::$function($input)
    };
    ($function:ident($input:expr) by $decoder:ty) => {
        $crate::__private::$function($input)
            .map($crate::__private::DecodedBy::<_, $decoder>::into_inner)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __default {
    ($type:ty, [$($own:ty),*], $schema:ident($index:literal, $shape:literal), $json:literal) => {
        impl ::core::default::Default for $type where $(for<'__a> $own: $crate::__private::serde::de::DeserializeOwned,)* {
            fn default() -> Self {
                __CONTRACT.default_value($crate::__private::Origin::$schema($index), $shape, $json)
            }
        }
    };
}

/// Reads and writes a struct. Its fields are listed in the order of its shape, and the name of a map
/// for all other keys may follow them.
///
/// | Field | Meaning |
/// |---|---|
/// | `"id" id: always` | It is required, or has a default. |
/// | `"note" note: optional` | It is `None` if it is left out. |
/// | `"due" due: nullable` | It is `None` if it is left out or null. |
/// | `"kind" kind = ["card"]` | It is a union's tag, which the struct does not keep. |
/// | `"never" never = []` | No value fits it, so the struct does not keep it. |
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    (
        $type:ty, [$($own:ty),*], $schema:ident $place:tt,
        [$(
            $wire:literal $name:ident
            $(: $presence:ident $(by $decoder:ty)?)?
            $(= [$($tag:literal)?])?
        ),*]
        $(, $extra:ident $(by $extra_decoder:ty)?)?
    ) => {
        impl $crate::__private::Decode for $type where $(for<'__a> $own: $crate::__private::serde::de::DeserializeOwned,)* {
            fn decode(token: $crate::__private::Token<'_>) -> ::core::option::Option<Self> {
                use ::core::option::Option::{self, None, Some};

                // Each field gets an empty slot. The struct gives the slot its type, if it keeps the field.
                $(let mut $name $(: Option<$crate::__ignored!($($tag)?)>)? = None;)*
                $(let mut $extra = ::std::collections::BTreeMap::new();)?

                // The reader fills the slots.
                let Some(()) = $crate::__private::fields(token, &mut [$(&mut $name),*], $crate::__extra_slot!($($extra)?)) else {
                    return None;
                };

                // The struct takes what they hold.
                $($(let $extra = $crate::__private::into_inner_values::<_, $extra_decoder>($extra);)?)?
                Some(Self {
                    $($($name: $crate::__field_value!($presence $name $(, $decoder)?),)?)*
                    $($extra,)?
                })
            }
        }

        impl $crate::__private::serde::Serialize for $type where $(for<'__a> $own: $crate::__private::serde::Serialize,)* {
            fn serialize<__S: $crate::__private::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                #[allow(unused_mut)]
                let mut map = serializer.serialize_map(::core::option::Option::None)?;
                $(
                    // A field is written from the struct, or as its tag, or not at all.
                    $($crate::__write_field!($presence map[$wire] = &self.$name);)?
                    $($($crate::__write_field!(always map[$wire] = $tag);)?)?
                )*
                $(for (key, value) in &self.$extra {
                    $crate::__write_field!(always map[key] = value);
                })?
                $crate::__private::serde::ser::SerializeMap::end(map)
            }
        }

        $crate::__private::deserialize!($type, [$($own),*], $schema $place);
    };
}

/// The type of a field that its struct does not keep. It takes the tag only because a repetition needs
/// one of its own variables.
#[doc(hidden)]
#[macro_export]
macro_rules! __ignored {
    ($($tag:literal)?) => {
        $crate::__private::Ignored
    };
}

/// Where the reader puts the keys that are no field, if the struct has a map for them.
#[doc(hidden)]
#[macro_export]
macro_rules! __extra_slot {
    () => {
        ::core::option::Option::None
    };
    ($map:ident) => {
        ::core::option::Option::Some(&mut $map)
    };
}

/// A field's value, from its slot. Decoding stops if the slot of an `always` field is empty.
#[doc(hidden)]
#[macro_export]
macro_rules! __field_value {
    (always $slot:expr) => {
        match $slot {
            ::core::option::Option::Some(value) => value,
            ::core::option::Option::None => return ::core::option::Option::None,
        }
    };
    (optional $slot:expr) => {
        $slot
    };
    (nullable $slot:expr) => {
        ::core::option::Option::flatten($slot)
    };
    // With a decoder, the slot holds the value in a wrapper.
    ($presence:ident $slot:expr, $decoder:ty) => {
        $crate::__field_value!($presence::core::option::Option::map(
            $slot,
            $crate::__private::DecodedBy::<_, $decoder>::into_inner
        ))
    };
}

/// Writes one member of a struct.
#[doc(hidden)]
#[macro_export]
macro_rules! __write_field {
    (always $map:ident[$key:expr] = $value:expr) => {
        $crate::__private::serde::ser::SerializeMap::serialize_entry(&mut $map, $key, $value)?;
    };
    // `None` is not written. Null would erase what a field that was left out leaves alone.
    ($optional_or_nullable:ident $map:ident[$key:expr] = $value:expr) => {
        if let ::core::option::Option::Some(value) = $value {
            $crate::__private::serde::ser::SerializeMap::serialize_entry(&mut $map, $key, value)?;
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __choice {
    ($type:ty, [$($own:ty),*], $schema:ident $place:tt, [$($wire:literal $name:ident),*]) => {
        impl $type {
            /// Every value, in written order.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];

            /// The text that the model uses.
            pub const fn as_str(self) -> &'static str {
                let wires: &[&str] = &[$($wire),*];
                wires[self as usize]
            }
        }

        impl ::core::fmt::Display for $type {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::core::str::FromStr for $type {
            type Err = $crate::UnknownValue;

            fn from_str(text: &str) -> ::core::result::Result<Self, $crate::UnknownValue> {
                $crate::__private::parse_choice(text, Self::ALL, Self::as_str)
            }
        }

        impl $crate::__private::Decode for $type where $(for<'__a> $own: $crate::__private::serde::de::DeserializeOwned,)* {
            fn decode(token: $crate::__private::Token<'_>) -> ::core::option::Option<Self> {
                match token {
                    $crate::__private::Token::Enum(index) if index < Self::ALL.len() => ::core::option::Option::Some(Self::ALL[index]),
                    _ => ::core::option::Option::None,
                }
            }
        }

        impl $crate::__private::serde::Serialize for $type where $(for<'__a> $own: $crate::__private::serde::Serialize,)* {
            fn serialize<__S: $crate::__private::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        $crate::__private::deserialize!($type, [$($own),*], $schema $place);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    ($type:ty, [$($own:ty),*], $schema:ident $place:tt, [$($index:literal $name:ident $(by $decoder:ty)?),*]) => {
        impl $crate::__private::Decode for $type where $(for<'__a> $own: $crate::__private::serde::de::DeserializeOwned,)* {
            fn decode(token: $crate::__private::Token<'_>) -> ::core::option::Option<Self> {
                match token {
                    $($crate::__private::Token::Variant($index, value) => ::core::option::Option::Some(Self::$name($crate::__private::decoded!(variant(value) $(by $decoder)?)?)),)*
                    _ => ::core::option::Option::None,
                }
            }
        }

        impl $crate::__private::serde::Serialize for $type where $(for<'__a> $own: $crate::__private::serde::Serialize,)* {
            fn serialize<__S: $crate::__private::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                match self {
                    $(Self::$name(value) => $crate::__private::serde::Serialize::serialize(value, serializer),)*
                }
            }
        }

        $crate::__private::deserialize!($type, [$($own),*], $schema $place);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __wrapper {
    ($type:ty, [$($own:ty),*], $schema:ident $place:tt $(by $decoder:ty)?) => {
        impl $crate::__private::Decode for $type where $(for<'__a> $own: $crate::__private::serde::de::DeserializeOwned,)* {
            fn decode(token: $crate::__private::Token<'_>) -> ::core::option::Option<Self> {
                $crate::__private::decoded!(decode(token) $(by $decoder)?).map(Self)
            }
        }

        impl $crate::__private::serde::Serialize for $type where $(for<'__a> $own: $crate::__private::serde::Serialize,)* {
            fn serialize<__S: $crate::__private::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::__private::serde::Serialize::serialize(&self.0, serializer)
            }
        }

        $crate::__private::deserialize!($type, [$($own),*], $schema $place);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __calls {
    ([$($own:ty),*], [$($index:literal $wire:literal $name:ident $(by $decoder:ty)?),*]) => {
        #[allow(unused)]
        impl Call {
            /// Reads a call by the contract's rules, with no handler or registry.
            pub fn parse(tool: &str, arguments: &str) -> ::core::result::Result<Self, $crate::ArgumentError> {
                let index = match tool {
                    $($wire => $index,)*
                    _ => __CONTRACT.index_of_alias(tool)?,
                };
                __CONTRACT.parse(index, arguments)
            }

            /// The tool's name.
            pub fn tool(&self) -> &'static str {
                match *self {
                    $(Self::$name(_) => $wire,)*
                }
            }

            /// The contract's tools as `provider` takes them, with no handler or registry.
            pub fn declarations(provider: $crate::Provider) -> ::core::result::Result<$crate::Declarations, $crate::RegistryError> {
                __CONTRACT.declarations(provider)
            }
        }

        #[allow(unused)]
        impl $crate::__private::Calls for Call {
            fn decode(tool: usize, token: $crate::__private::Token<'_>, call: &mut ::core::option::Option<Self>) -> ::core::option::Option<()> {
                match tool {
                    $($index => match $crate::__private::decoded!(decode(token) $(by $decoder)?) {
                        ::core::option::Option::Some(arguments) => {
                            *call = ::core::option::Option::Some(Self::$name(arguments));
                            ::core::option::Option::Some(())
                        }
                        ::core::option::Option::None => ::core::option::Option::None,
                    },)*
                    _ => ::core::option::Option::None,
                }
            }
        }

        #[allow(unused)]
        impl $crate::__private::serde::Serialize for Call where $(for<'__a> $own: $crate::__private::serde::Serialize,)* {
            fn serialize<__S: $crate::__private::serde::Serializer>(&self, serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                match *self {
                    $(Self::$name(ref arguments) => $crate::__private::serialize_call($wire, arguments, serializer),)*
                }
            }
        }
    };
}

/// `Serialize` for `Call`.
pub fn serialize_call<S: Serializer>(
    tool: &str,
    arguments: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut call = serializer.serialize_struct("Call", 2)?;
    call.serialize_field("tool", tool)?;
    call.serialize_field("arguments", arguments)?;
    call.end()
}
