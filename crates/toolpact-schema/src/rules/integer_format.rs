//! The values of `format` that give an integer's width, as OpenAPI and schemars write them.

use super::Limit;
use crate::json::Json;

/// The range that a format from `int8` to `uint64` stands for.
#[derive(Clone, Debug)]
pub struct IntegerFormat {
    /// A minimum and a maximum.
    pub bounds: [Limit; 2],
}

impl IntegerFormat {
    /// `None` for any other format.
    pub fn named(name: &str) -> Option<Self> {
        let (least, most): (i128, i128) = match name {
            "int8" => (i8::MIN.into(), i8::MAX.into()),
            "int16" => (i16::MIN.into(), i16::MAX.into()),
            "int32" => (i32::MIN.into(), i32::MAX.into()),
            "int64" => (i64::MIN.into(), i64::MAX.into()),
            "uint8" => (0, u8::MAX.into()),
            "uint16" => (0, u16::MAX.into()),
            "uint32" => (0, u32::MAX.into()),
            "uint64" => (0, u64::MAX.into()),
            _ => return None,
        };
        let bounds = [
            Limit::Minimum(Json::Integer(least)),
            Limit::Maximum(Json::Integer(most)),
        ];
        Some(Self { bounds })
    }

    /// The bound that `value` is past, if it is a number outside the range.
    pub fn broken_by(&self, value: &Json) -> Option<&Limit> {
        self.bounds.iter().find(|bound| !bound.allows(value))
    }
}
