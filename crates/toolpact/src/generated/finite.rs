//! Finds the numbers that JSON cannot hold.

use std::fmt::Error;

use serde::{Serialize, Serializer, ser};

pub(super) fn has_only_finite_numbers(value: &impl Serialize) -> bool {
    value.serialize(FiniteCheck).is_ok()
}

/// A serializer that writes nothing, and fails at NaN or an infinity.
struct FiniteCheck;

/// Methods that take no value which could hold a float.
macro_rules! accept {
    ($($method:ident($($parameter:ty),*)),* => $result:tt: $type:ty) => {
        $(fn $method(self $(, _: $parameter)*) -> Result<$type, Error> {
            Ok($result)
        })*
    };
}

/// A method that passes its last parameter on.
macro_rules! look_inside {
    ($method:ident($receiver:ty $(, $parameter:ty)*)) => {
        fn $method<T: Serialize + ?Sized>(self: $receiver $(, _: $parameter)*, value: &T) -> Result<(), Error> {
            value.serialize(FiniteCheck)
        }
    };
}

impl Serializer for FiniteCheck {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Result<(), Error> {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<(), Error> {
        if number.is_finite() {
            Ok(())
        } else {
            Err(Error)
        }
    }

    accept! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128),
        serialize_bool(bool), serialize_char(char), serialize_str(&str), serialize_bytes(&[u8]),
        serialize_none(), serialize_unit(), serialize_unit_struct(&str), serialize_unit_variant(&str, u32, &str)
        => (): ()
    }
    accept! {
        serialize_seq(Option<usize>), serialize_map(Option<usize>), serialize_tuple(usize),
        serialize_tuple_struct(&str, usize), serialize_tuple_variant(&str, u32, &str, usize),
        serialize_struct(&str, usize), serialize_struct_variant(&str, u32, &str, usize)
        => FiniteCheck: Self
    }
    look_inside!(serialize_some(Self));
    look_inside!(serialize_newtype_struct(Self, &str));
    look_inside!(serialize_newtype_variant(Self, &str, u32, &str));
}

macro_rules! container {
    ($trait:ident: $($method:ident($($parameter:ty)?)),*) => {
        impl ser::$trait for FiniteCheck {
            type Ok = ();
            type Error = Error;

            $(look_inside!($method(&mut Self $(, $parameter)?));)*
            accept!(end() => (): ());
        }
    };
}

container!(SerializeSeq: serialize_element());
container!(SerializeTuple: serialize_element());
container!(SerializeTupleStruct: serialize_field());
container!(SerializeTupleVariant: serialize_field());
container!(SerializeMap: serialize_key(), serialize_value());
container!(SerializeStruct: serialize_field(&str));
container!(SerializeStructVariant: serialize_field(&str));

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::has_only_finite_numbers;

    #[test]
    fn a_nan_is_found_where_null_would_be_allowed() {
        let nested = |number: f32| BTreeMap::from([("a", vec![(None, "b"), (Some(number), "c")])]);
        assert!(has_only_finite_numbers(&nested(1.5)));
        assert!(!has_only_finite_numbers(&nested(f32::NAN)));
        assert!(!has_only_finite_numbers(&Ok::<_, ()>(f64::INFINITY)));
    }
}
