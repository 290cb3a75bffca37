//! Checks a value while the `Deserialize` of a type of the user's own reads it.
//!
//! The type sees each string and number only after its check. Like the rest of the streaming
//! reader, this gives up on anything unusual, and explains nothing.

use std::{borrow::Cow, cell::Cell, collections::HashSet, fmt};

use serde::{
    Deserializer,
    de::{
        self, DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor,
        value::MapAccessDeserializer,
    },
};

use super::{
    ValueReader, check_limits, cursor::Cursor, index_of, parts::expected_field, require,
    variants::variant_ahead,
};
use crate::{
    json::Json,
    read::{decode::UncheckedValue, exact_float, integer_of},
    rules::Measured,
    shape::{Kind, Object, Shape, ShapeId},
};

#[inline(always)]
pub(in crate::read) fn deserialize<T: DeserializeOwned>(value: &UncheckedValue<'_>) -> Option<T> {
    let (mut cursor, has_failed) = (Cursor::within(value.text, value.levels), Cell::new(false));
    let read = T::deserialize(ValueDeserializer {
        reader: ValueReader {
            schema: value.schema,
            id: value.shape,
        },
        cursor: &mut cursor,
        has_failed: &has_failed,
    });
    require(!has_failed.get() && cursor.position() > 0)?;
    value.length.set(cursor.position());
    read.ok()
}

/// The one error of this deserializer.
#[derive(Debug)]
struct GaveUp;

impl fmt::Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the streaming reader gave up")
    }
}

impl std::error::Error for GaveUp {}

impl de::Error for GaveUp {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// The value at the cursor.
struct ValueDeserializer<'a, 't> {
    reader: ValueReader<'t>,
    cursor: &'a mut Cursor<'t>,
    /// A `Deserialize` may swallow an error, which must not let a value past the contract.
    has_failed: &'a Cell<bool>,
}

/// A checked scalar, or the opening of an array or an object.
enum Start<'t> {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(Cow<'t, str>),
    List(&'t Shape, ShapeId),
    Object(&'t Shape, &'t Object),
}

impl<'t> ValueDeserializer<'_, 't> {
    #[inline]
    fn or_give_up<T>(&self, value: Option<T>) -> Result<T, GaveUp> {
        value.ok_or_else(|| {
            self.has_failed.set(true);
            GaveUp
        })
    }

    #[inline]
    fn part(&mut self, id: ShapeId) -> ValueDeserializer<'_, 't> {
        ValueDeserializer {
            reader: self.reader.for_shape(id),
            cursor: self.cursor,
            has_failed: self.has_failed,
        }
    }

    fn null(&mut self) -> Option<()> {
        require(matches!(self.reader.shape().kind, Kind::Nullable(_)))?;
        self.cursor.word("null")
    }

    /// Inlined, so that the visitor is called without a `Start` ever being built.
    #[inline(always)]
    fn start(&mut self) -> Option<Start<'t>> {
        let first_byte = self.cursor.peek()?;
        if first_byte == b'n' {
            return self.null().map(|()| Start::Null);
        }
        let mut shape = self.reader.streamable_shape()?;
        if let Kind::Union(_) = shape.kind {
            shape = variant_shape(self.reader, shape, self.cursor)?;
        }
        match (first_byte, &shape.kind) {
            (b'"', Kind::String | Kind::Enum(_)) => {
                let text = self.cursor.string()?;
                if let Kind::Enum(values) = &shape.kind {
                    index_of(values, &text)?;
                }
                check_limits(&shape.limits, Measured::Text(&text))?;
                Some(Start::Text(text))
            }
            (b'[', Kind::List(item)) => self.cursor.open().map(|()| Start::List(shape, item.shape)),
            (b'{', Kind::Object(object)) if object.fields.len() <= 64 => {
                self.cursor.open().map(|()| Start::Object(shape, object))
            }
            (b'"' | b'[' | b'{', _) => None,
            _ => checked_scalar(shape, &self.cursor.scalar()?),
        }
    }

    /// serde has an enum read a string or an object as the name of its variant.
    #[inline(always)]
    fn visit<V: Visitor<'t>>(&mut self, visitor: V, is_enum: bool) -> Option<V::Value> {
        let visited: Result<_, GaveUp> = match self.start()? {
            Start::Text(text) if is_enum => visitor.visit_enum(text.into_deserializer()),
            Start::Text(Cow::Borrowed(text)) => visitor.visit_borrowed_str(text),
            Start::Text(Cow::Owned(text)) => visitor.visit_string(text),
            Start::Bool(value) => visitor.visit_bool(value),
            Start::Float(value) => visitor.visit_f64(value),
            Start::Integer(value) if value < 0 => visitor.visit_i64(value.try_into().ok()?),
            Start::Integer(value) => visitor.visit_u64(value.try_into().ok()?),
            Start::Null => visitor.visit_unit(),
            Start::List(shape, item) => {
                let mut items = Items {
                    item: self.part(item),
                    count: 0,
                    has_ended: false,
                };
                let visited = visitor.visit_seq(&mut items);
                require(visited.is_ok() && !items.has_next()?)?;
                check_limits(&shape.limits, Measured::Items(items.count))?;
                visited
            }
            Start::Object(shape, object) => {
                let mut members = Members::new(self.part(self.reader.id), object);
                let visited = match is_enum {
                    true => visitor.visit_enum(MapAccessDeserializer::new(&mut members)),
                    false => visitor.visit_map(&mut members),
                };
                require(visited.is_ok() && members.is_finished())?;
                check_limits(&shape.limits, Measured::Properties(members.count()))?;
                visited
            }
        };
        visited.ok()
    }
}

/// The variant of the union `shape`, or of a union in it, that the next value is for.
#[inline(never)]
fn variant_shape<'t>(
    reader: ValueReader<'t>,
    mut shape: &'t Shape,
    cursor: &mut Cursor<'t>,
) -> Option<&'t Shape> {
    while let Kind::Union(union) = &shape.kind {
        let index = variant_ahead(reader.schema, union, cursor)?;
        shape = reader
            .for_shape(union.variants[index].shape)
            .streamable_shape()?;
    }
    Some(shape)
}

#[inline(always)]
fn checked_scalar<'t>(shape: &Shape, value: &Json) -> Option<Start<'t>> {
    let start = match (&shape.kind, value) {
        (Kind::Boolean, Json::Bool(value)) => return Some(Start::Bool(*value)),
        (Kind::Integer, Json::Integer(integer)) => {
            integer_of(shape, value).map(|_| Start::Integer(*integer))?
        }
        (Kind::Number, Json::Integer(integer)) => {
            exact_float(value).map(|_| Start::Integer(*integer))?
        }
        (Kind::Number, _) => Start::Float(exact_float(value)?),
        _ => return None,
    };
    check_limits(&shape.limits, Measured::Number(value))?;
    check_limits(&shape.format_bounds, Measured::Number(value))?;
    Some(start)
}

impl<'t> Deserializer<'t> for ValueDeserializer<'_, 't> {
    type Error = GaveUp;

    #[inline]
    fn deserialize_any<V: Visitor<'t>>(mut self, visitor: V) -> Result<V::Value, GaveUp> {
        let visited = self.visit(visitor, false);
        self.or_give_up(visited)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'t>>(
        mut self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, GaveUp> {
        let visited = self.visit(visitor, true);
        self.or_give_up(visited)
    }

    fn deserialize_option<V: Visitor<'t>>(mut self, visitor: V) -> Result<V::Value, GaveUp> {
        if self.cursor.peek() != Some(b'n') {
            return visitor.visit_some(self);
        }
        let null = self.null();
        self.or_give_up(null).and_then(|()| visitor.visit_none())
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, GaveUp> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'t>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// The items of the array that the cursor is in.
struct Items<'a, 't> {
    item: ValueDeserializer<'a, 't>,
    count: usize,
    has_ended: bool,
}

impl Items<'_, '_> {
    fn has_next(&mut self) -> Option<bool> {
        self.has_ended = self.has_ended || !self.item.cursor.has_next(self.count == 0, b']')?;
        self.count += usize::from(!self.has_ended);
        Some(!self.has_ended)
    }
}

impl<'t> SeqAccess<'t> for Items<'_, 't> {
    type Error = GaveUp;

    fn next_element_seed<S: DeserializeSeed<'t>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, GaveUp> {
        let has_next = self.has_next();
        if !self.item.or_give_up(has_next)? {
            return Ok(None);
        }
        seed.deserialize(self.item.part(self.item.reader.id))
            .map(Some)
    }
}

/// The members of the object that the cursor is in, followed by the defaults of those it lacks.
struct Members<'a, 't> {
    outer: ValueDeserializer<'a, 't>,
    object: &'t Object,
    /// One bit for each field whose key has been met.
    seen: u64,
    /// One bit for each field that was given a value.
    given: u64,
    extra_keys: Option<HashSet<Cow<'t, str>>>,
    /// The index after that of the last field that was met, or whose default was given.
    next_field: usize,
    has_ended: bool,
    /// The shape of the last key's value, and the text of its default if that stands in.
    value: (ShapeId, Option<&'t str>),
}

impl<'a, 't> Members<'a, 't> {
    #[inline]
    fn new(outer: ValueDeserializer<'a, 't>, object: &'t Object) -> Self {
        Self {
            value: (outer.reader.id, None),
            outer,
            object,
            seen: 0,
            given: 0,
            extra_keys: None,
            next_field: 0,
            has_ended: false,
        }
    }

    #[inline]
    fn count(&self) -> usize {
        self.given.count_ones() as usize + self.extra_keys.as_ref().map_or(0, HashSet::len)
    }

    /// The next key. The inner `None` means that there is no more.
    #[inline(always)]
    fn next_member(&mut self) -> Option<Option<Cow<'t, str>>> {
        while !self.has_ended {
            let cursor = &mut *self.outer.cursor;
            if !cursor.has_next(self.seen == 0 && self.extra_keys.is_none(), b'}')? {
                (self.has_ended, self.next_field) = (true, 0);
                break;
            }
            cursor.peek()?;
            let index = match expected_field(self.object, self.next_field, cursor) {
                Some(index) => index,
                None => {
                    let key = cursor.key()?;
                    match self.object.fields.get_index_of(&*key) {
                        Some(index) => index,
                        None => return self.extra_member(key).map(Some),
                    }
                }
            };
            let (key, field) = self.object.fields.get_index(index)?;
            require(self.seen & 1 << index == 0)?;
            (self.seen, self.next_field) = (self.seen | 1 << index, index + 1);
            if cursor.peek()? == b'n' && self.outer.reader.schema.drops_null(field) {
                cursor.word("null")?;
                continue;
            }
            self.given |= 1 << index;
            self.value = (field.shape_ref.shape, None);
            return Some(Some(Cow::Borrowed(key)));
        }
        self.next_default()
    }

    /// Whether no member and no default is left. A struct reads them all, and an enum only one.
    #[inline]
    fn is_finished(&mut self) -> bool {
        let has_read_all = self.has_ended && self.next_field == self.object.fields.len();
        has_read_all || self.next_member() == Some(None)
    }

    fn extra_member(&mut self, key: Cow<'t, str>) -> Option<Cow<'t, str>> {
        require(self.object.name_for_alias(&key).is_none())?;
        self.value = (self.object.extra.as_ref()?.shape, None);
        let is_new = self.extra_keys.get_or_insert_default().insert(key.clone());
        is_new.then_some(key)
    }

    #[inline]
    fn next_default(&mut self) -> Option<Option<Cow<'t, str>>> {
        while let Some((key, field)) = self.object.fields.get_index(self.next_field) {
            let is_absent = self.given & 1 << self.next_field == 0;
            self.next_field += 1;
            require(!(is_absent && field.required))?;
            if is_absent && let Some(default) = field.default_text() {
                self.value = (field.shape_ref.shape, Some(default));
                return Some(Some(Cow::Borrowed(key)));
            }
        }
        Some(None)
    }
}

impl<'t> MapAccess<'t> for Members<'_, 't> {
    type Error = GaveUp;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'t>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, GaveUp> {
        let key = self.next_member();
        let key = self.outer.or_give_up(key)?;
        key.map(|key| seed.deserialize(key.into_deserializer()))
            .transpose()
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value, GaveUp> {
        let (shape, default) = self.value;
        let mut default = default.map(Cursor::new);
        let mut value = self.outer.part(shape);
        if let Some(default) = &mut default {
            value.cursor = default;
        }
        seed.deserialize(value)
    }
}
