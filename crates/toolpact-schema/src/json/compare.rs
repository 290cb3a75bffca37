//! Equality, hashing and number order as JSON Schema defines them.

use std::{
    cmp::Ordering,
    hash::{Hash, Hasher},
};

use super::Json;

/// Orders two numbers exactly, also where an `f64` cannot hold the integer.
#[inline(always)]
pub fn compare_numbers(left: &Json, right: &Json) -> Option<Ordering> {
    match (left, right) {
        (Json::Integer(left), Json::Integer(right)) => Some(left.cmp(right)),
        (Json::Float(left), Json::Float(right)) => left.partial_cmp(right),
        (Json::Integer(left), Json::Float(right)) => integer_to_float(*left, *right),
        (Json::Float(left), Json::Integer(right)) => {
            integer_to_float(*right, *left).map(Ordering::reverse)
        }
        _ => None,
    }
}

fn integer_to_float(integer: i128, float: f64) -> Option<Ordering> {
    // Converting through `i32` is exact and far cheaper than through `i128`.
    if let Ok(small) = i32::try_from(integer) {
        return f64::from(small).partial_cmp(&float);
    }
    let rounded = (integer as f64).partial_cmp(&float)?;
    Some(rounded.then_with(|| integer.cmp(&(float as i128))))
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::String(left), Self::String(right)) => left == right,
            (Self::Array(left), Self::Array(right)) => left == right,
            (Self::Object(left), Self::Object(right)) => left == right,
            _ => compare_numbers(self, other) == Some(Ordering::Equal),
        }
    }
}

impl Eq for Json {}

impl Hash for Json {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => state.write_u8(0),
            Self::Bool(value) => (1u8, value).hash(state),
            Self::Integer(value) => (2u8, value).hash(state),
            Self::Float(value) if value.fract() == 0.0 && value.abs() <= i128::MAX as f64 => {
                Self::Integer(*value as i128).hash(state);
            }
            Self::Float(value) => (3u8, value.to_bits()).hash(state),
            Self::String(text) => (4u8, text).hash(state),
            Self::Array(items) => (5u8, items).hash(state),
            Self::Object(members) => {
                let mut sorted: Vec<_> = members.iter().collect();
                sorted.sort_unstable_by_key(|(key, _)| *key);
                (6u8, sorted).hash(state);
            }
        }
    }
}
