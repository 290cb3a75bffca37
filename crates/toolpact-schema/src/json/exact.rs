//! Numbers as Rust holds them, where that loses no digit.

use super::Json;

const EXACT_BELOW: f64 = (1u64 << 53) as f64;

/// Whether every program that handles this number keeps all its digits.
pub fn is_exact(number: &Json) -> bool {
    number
        .as_f64()
        .is_some_and(|float| float.abs() < EXACT_BELOW)
}

/// The `i64` that a number stands for. A large float has lost digits, so it stands for none.
#[inline]
pub(crate) fn exact_integer(value: &Json) -> Option<i64> {
    match value {
        Json::Integer(value) => i64::try_from(*value).ok(),
        Json::Float(value) if value.fract() == 0.0 && value.abs() < EXACT_BELOW => {
            Some(*value as i64)
        }
        _ => None,
    }
}

/// The `f64` that a number stands for. A long identifier must not be rounded to another one.
#[inline]
pub(crate) fn exact_float(value: &Json) -> Option<f64> {
    match value {
        Json::Float(value) => Some(*value),
        Json::Integer(value) => match i32::try_from(*value) {
            Ok(small) => Some(small.into()),
            Err(_) => Some(*value as f64).filter(|float| *float as i128 == *value),
        },
        _ => None,
    }
}
