//! Sets of JSON types.

use std::ops::{BitAnd, BitOr};

use crate::json::Json;

/// A set of JSON types. Whole and fractional numbers are apart, so that `integer` is within `number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Types(u8);

#[allow(missing_docs)]
impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const FRACTION: Self = Self(8);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    pub const NAMED: [(&'static str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("array", Self::ARRAY),
        ("object", Self::OBJECT),
        ("null", Self::NULL),
    ];

    pub fn of(value: &Json) -> Self {
        match value {
            Json::Null => Self::NULL,
            Json::Bool(_) => Self::BOOLEAN,
            Json::Float(value) if value.fract() != 0.0 => Self::FRACTION,
            Json::Integer(_) | Json::Float(_) => Self::INTEGER,
            Json::String(_) => Self::STRING,
            Json::Array(_) => Self::ARRAY,
            Json::Object(_) => Self::OBJECT,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The named types that make up the set; `number` stands for `integer` too.
    pub fn members(self) -> impl Iterator<Item = (&'static str, Self)> {
        let has_fractions = self.overlaps(Self::FRACTION);
        Self::NAMED
            .into_iter()
            .filter(move |(_, member)| match *member {
                Self::NUMBER => has_fractions,
                Self::INTEGER if has_fractions => false,
                member => self.overlaps(member),
            })
    }

    /// As in "a string or null".
    pub fn describe(self) -> String {
        let names = self.members().map(|(name, _)| match name {
            "null" => name.to_owned(),
            "integer" | "array" | "object" => format!("an {name}"),
            _ => format!("a {name}"),
        });
        names
            .reduce(|all, name| all + " or " + &name)
            .unwrap_or("no value here".into())
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
