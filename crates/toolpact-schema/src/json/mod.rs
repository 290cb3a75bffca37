//! A JSON value that keeps key order and numbers whichever serde_json features are on.

mod compare;
mod exact;
mod parse;
mod rounding;

use std::{fmt, io, sync::Arc};

use serde::{Serialize, Serializer};
use serde_json::Value;

pub use compare::compare_numbers;
pub use exact::is_exact;
pub(crate) use exact::{exact_float, exact_integer};
pub use parse::{MAX_DEPTH, ParseError};
pub(crate) use rounding::{RoundedFloats, significant_digits};
pub use rounding::{rounded_floats, rounded_integer};

/// Among this many members, comparing a key with each costs less than hashing it. That holds most of
/// all in a build script, which Cargo does not optimise.
const FEW_MEMBERS: usize = 8;

/// An object's members, in written order.
pub type Map = indexmap::IndexMap<String, Json>;

/// A JSON value. Clones share their contents. Equality is JSON Schema's: `1` equals `1.0`, and
/// key order does not count. `Display` writes compact JSON, and `{:#}` indents it.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Integer(i128),
    /// Always finite.
    Float(f64),
    String(Arc<str>),
    Array(Arc<Vec<Json>>),
    Object(Arc<Map>),
}

#[allow(missing_docs)]
impl Json {
    pub fn object<K: Into<String>>(members: impl IntoIterator<Item = (K, Json)>) -> Self {
        // It has many callers, and `collect` would compile several more functions for each.
        let members = members.into_iter();
        let mut map = Map::with_capacity(members.size_hint().0);
        for (key, value) in members {
            map.insert(key.into(), value);
        }
        map.into()
    }

    pub fn array<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Array(Arc::new(items.into_iter().map(Into::into).collect()))
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        let members = self.as_object()?;
        if members.len() > FEW_MEMBERS {
            return members.get(key);
        }
        for (name, value) in members {
            if name == key {
                return Some(value);
            }
        }
        None
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.get(key).is_some())
    }

    pub fn str_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The items of the list at `key`. There are none if it is absent, or of another kind.
    pub fn items_at(&self, key: &str) -> &[Json] {
        self.get(key).and_then(Self::as_array).unwrap_or_default()
    }

    /// The members of the object at `key`. There are none if it is absent, or of another kind.
    pub fn members_at(&self, key: &str) -> indexmap::map::Iter<'_, String, Json> {
        let members = self.get(key).and_then(Self::as_object);
        members.map(Map::iter).unwrap_or_default()
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Json] {
        self.as_array().unwrap_or(std::slice::from_ref(self))
    }

    /// Whether the member `key` is `true`.
    pub fn is_set(&self, key: &str) -> bool {
        matches!(self.get(key), Some(Self::Bool(true)))
    }

    /// Follows a JSON Pointer such as `/properties/id`.
    pub fn pointer(&self, pointer: &str) -> Option<&Json> {
        let mut steps = pointer.split('/');
        steps.next().filter(|first| first.is_empty())?;
        steps.try_fold(self, Self::child)
    }

    /// Follows one step of a JSON Pointer.
    pub fn child(&self, step: &str) -> Option<&Json> {
        match self {
            Self::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => self.get(&unescape_step(step)),
        }
    }

    /// Whether this value or any inside it passes `test`.
    pub fn holds(&self, test: &impl Fn(&Json) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array(items) => items.iter().any(|item| item.holds(test)),
                Self::Object(members) => members.values().any(|member| member.holds(test)),
                _ => false,
            }
    }

    pub fn to_raw(&self) -> Box<serde_json::value::RawValue> {
        serde_json::value::to_raw_value(self).expect("JSON serializes")
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Integer(value) => Some(*value as f64),
            Self::Float(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Json]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Map> {
        match self {
            Self::Object(members) => Some(members),
            _ => None,
        }
    }

    /// Copies the members first if a clone shares them.
    pub fn as_object_mut(&mut self) -> Option<&mut Map> {
        match self {
            Self::Object(members) => Some(Arc::make_mut(members)),
            _ => None,
        }
    }

    /// Key order survives only under serde_json's `preserve_order`.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Integer(value) => serde_json::Number::from_i128(*value)
                .map_or_else(|| Value::from(*value as f64), Value::Number),
            Self::Float(value) => Value::from(*value),
            Self::String(text) => Value::from(&**text),
            Self::Array(items) => items.iter().map(Self::to_value).collect(),
            Self::Object(members) => {
                let mut object = serde_json::Map::with_capacity(members.len());
                for (key, value) in members.iter() {
                    object.insert(key.clone(), value.to_value());
                }
                Value::Object(object)
            }
        }
    }

    pub(crate) fn nests_within(&self, levels: usize) -> bool {
        let fits = |part: &Self| part.nests_within(levels - 1);
        match self {
            Self::Array(items) => levels > 0 && items.iter().all(fits),
            Self::Object(members) => levels > 0 && members.values().all(fits),
            _ => true,
        }
    }

    /// Where the shared contents live: the same for clones, and unique while one is alive.
    pub(crate) fn address(&self) -> Option<usize> {
        match self {
            Self::String(text) => Some(Arc::as_ptr(text).addr()),
            Self::Array(items) => Some(Arc::as_ptr(items).addr()),
            Self::Object(members) => Some(Arc::as_ptr(members).addr()),
            _ => None,
        }
    }
}

/// Appends one step to a JSON Pointer.
pub fn child_pointer(parent: &str, step: &str) -> String {
    let mut pointer = String::with_capacity(parent.len() + 1 + step.len());
    pointer.push_str(parent);
    pointer.push('/');
    if step.contains('~') || step.contains('/') {
        pointer.push_str(&step.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(step);
    }
    pointer
}

/// The key that one step of a JSON Pointer stands for.
pub fn unescape_step(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<usize> for Json {
    fn from(value: usize) -> Self {
        Self::Integer(value as i128)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<Vec<Json>> for Json {
    fn from(items: Vec<Json>) -> Self {
        Self::Array(Arc::new(items))
    }
}

impl From<Map> for Json {
    fn from(members: Map) -> Self {
        Self::Object(Arc::new(members))
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Integer(value) => match (i64::try_from(*value), u64::try_from(*value)) {
                (Ok(value), _) => serializer.serialize_i64(value),
                (_, Ok(value)) => serializer.serialize_u64(value),
                _ => serializer.serialize_i128(*value),
            },
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(items) => serializer.collect_seq(items.iter()),
            Self::Object(members) => serializer.collect_map(members.iter()),
        }
    }
}

/// Streams, so that quoting the start of a large value costs only that start.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Sink<'a, 'f>(&'a mut fmt::Formatter<'f>);

        impl io::Write for Sink<'_, '_> {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                let text = str::from_utf8(bytes).map_err(io::Error::other)?;
                self.0.write_str(text).map_err(io::Error::other)?;
                Ok(bytes.len())
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }

        let written = if f.alternate() {
            serde_json::to_writer_pretty(Sink(f), self)
        } else {
            serde_json::to_writer(Sink(f), self)
        };
        written.map_err(|_| fmt::Error)
    }
}

/// Whether a JSON string cannot hold this byte as it is.
#[inline(always)]
pub(crate) fn needs_escape(byte: u8) -> bool {
    matches!(byte, ..b' ' | b'"' | b'\\')
}
