//! Builds a [`Json`] from serde events, refusing repeated keys and deep nesting.

use std::{cell::RefCell, fmt};

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Json, Map, child_pointer};

/// How deeply arguments may nest.
pub const MAX_DEPTH: usize = 64;

/// serde_json's own recursion limit, which bounds documents that are not arguments.
const MAX_DOCUMENT_DEPTH: usize = 128;

/// Under `arbitrary_precision`, serde_json presents a number as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// That feature keeps a number as its text, and only then does it need dropping.
const fn numbers_are_maps() -> bool {
    std::mem::needs_drop::<serde_json::Number>()
}

/// Why a text is not one JSON value.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum ParseError {
    Syntax(serde_json::Error),
    RepeatedKey { pointer: String },
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(error) => error.fmt(f),
            Self::RepeatedKey { pointer } => write!(f, "the key at {pointer} is given twice"),
        }
    }
}

impl std::error::Error for ParseError {}

impl Json {
    /// Parses a document, such as a schema or a tool list.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        Self::parse_within(text, MAX_DOCUMENT_DEPTH)
    }

    /// Parses a value that may nest this many levels deep.
    pub fn parse_within(text: &str, levels: usize) -> Result<Self, ParseError> {
        let repeated = &RepeatedKey::default();
        let mut deserializer = serde_json::Deserializer::from_str(text);
        Parser { levels, repeated }
            .deserialize(&mut deserializer)
            .and_then(|value| deserializer.end().map(|()| value))
            .map_err(|error| match repeated.0.take() {
                Some(pointer) => ParseError::RepeatedKey { pointer },
                None => ParseError::Syntax(error),
            })
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let levels = MAX_DOCUMENT_DEPTH;
        let repeated = &RepeatedKey::default();
        Parser { levels, repeated }.deserialize(deserializer)
    }
}

/// The pointer of a repeated key, which grows as the error travels outwards.
#[derive(Default)]
struct RepeatedKey(RefCell<Option<String>>);

impl RepeatedKey {
    fn inside(&self, step: &str) {
        if let Some(pointer) = self.0.borrow_mut().as_mut() {
            pointer.insert_str(0, &child_pointer("", step));
        }
    }
}

/// A serde visitor that knows how many more levels may nest.
#[derive(Clone, Copy)]
struct Parser<'a> {
    levels: usize,
    repeated: &'a RepeatedKey,
}

impl Parser<'_> {
    fn nested<E: de::Error>(self) -> Result<Self, E> {
        match self.levels.checked_sub(1) {
            Some(levels) => Ok(Self { levels, ..self }),
            None => Err(E::custom(format_args!(
                "nested deeper than the limit of {MAX_DEPTH} levels"
            ))),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Parser<'_> {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Parser<'_> {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_none<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Integer(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Integer(value.into()))
    }

    fn visit_i128<E>(self, value: i128) -> Result<Json, E> {
        Ok(Json::Integer(value))
    }

    fn visit_u128<E>(self, value: u128) -> Result<Json, E> {
        Ok(i128::try_from(value).map_or(Json::Float(value as f64), Json::Integer))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Json, E> {
        if !value.is_finite() {
            return Err(E::custom("number out of range"));
        }
        Ok(Json::Float(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let nested = self.nested()?;
        let mut items = Vec::new();
        while let Some(item) = access
            .next_element_seed(nested)
            .inspect_err(|_| self.repeated.inside(&items.len().to_string()))?
        {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let mut next_key = access.next_key::<String>()?;
        if next_key.as_deref() == Some(NUMBER_KEY) && numbers_are_maps() {
            let number = access.next_value::<String>()?.parse::<f64>();
            return self.visit_f64(number.map_err(de::Error::custom)?);
        }
        let nested = self.nested()?;
        let mut members = Map::new();
        while let Some(key) = next_key {
            if members.contains_key(&key) {
                self.repeated.0.replace(Some(child_pointer("", &key)));
                return Err(de::Error::custom(format_args!("repeated key {key:?}")));
            }
            let value = access
                .next_value_seed(nested)
                .inspect_err(|_| self.repeated.inside(&key))?;
            members.insert(key, value);
            next_key = access.next_key()?;
        }
        Ok(members.into())
    }
}
