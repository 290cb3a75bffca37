//! Streams the items of an array and the members of an object into their slots.

use super::{
    ValueReader, check_limits,
    cursor::{Cursor, require},
    repair::repair_argument,
    unique::{UniqueItems, has_fingerprint},
};
use crate::{
    read::decode::{ExtraSlot, ItemSource, MemberSource, Slot, Token},
    rules::{Measured, Rule},
    shape::{Kind, Object, Shape, ShapeRef},
};

impl<'s> ValueReader<'s> {
    /// It is separate from `array`, so that nested unions take little stack in a debug build.
    #[inline]
    pub(super) fn items(
        self,
        shape: &'s Shape,
        cursor: &mut Cursor<'_>,
        slot: &mut dyn Slot,
    ) -> Option<()> {
        let shape_refs = match (&shape.kind, &shape.rules[..]) {
            (Kind::List(item), []) => std::slice::from_ref(item),
            (Kind::List(item), [Rule::UniqueItems])
                if item.own_type.is_none()
                    && has_fingerprint(&self.for_shape(item.shape).shape().kind) =>
            {
                std::slice::from_ref(item)
            }
            (Kind::Tuple(shape_refs), []) => &shape_refs[..],
            _ => return self.as_tree(&cursor.tree()?, slot),
        };
        let mut items = StreamedItems {
            reader: self,
            shape,
            shape_refs,
            cursor,
        };
        if shape.rules.is_empty() {
            slot.fill(Token::Items(&mut items))
        } else {
            slot.fill(Token::Items(&mut UniqueItems(&mut items)))
        }
    }

    #[inline(always)]
    pub(super) fn object(self, cursor: &mut Cursor<'_>, slot: &mut dyn Slot) -> Option<()> {
        if let Some(shape) = self.streamable_shape()
            && let Kind::Object(object) = &shape.kind
        {
            return slot.fill(Token::Members(&mut StreamedMembers {
                reader: self,
                shape,
                object,
                cursor,
            }));
        }
        self.other_object(cursor, slot)
    }
}

/// The array at the cursor, whose items are read when its Rust type asks for them.
struct StreamedItems<'a, 't> {
    reader: ValueReader<'a>,
    shape: &'a Shape,
    shape_refs: &'a [ShapeRef],
    cursor: &'a mut Cursor<'t>,
}

impl ItemSource for StreamedItems<'_, '_> {
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()> {
        let mut count = 0;
        self.cursor.open()?;
        while self.cursor.has_next(count == 0, b']')? {
            let index = count.min(self.shape_refs.len() - 1);
            self.reader
                .part(&self.shape_refs[index], self.cursor, *slots.get_mut(index)?)?;
            count += 1;
        }
        require(matches!(self.shape.kind, Kind::List(_)) || count == self.shape_refs.len())?;
        check_limits(&self.shape.limits, Measured::Items(count))
    }
}

/// The object at the cursor, whose members are read when its Rust type asks for them.
struct StreamedMembers<'a, 't> {
    reader: ValueReader<'a>,
    shape: &'a Shape,
    object: &'a Object,
    cursor: &'a mut Cursor<'t>,
}

/// Models mostly write keys in the schema's order, so it tries the few after the last one.
#[inline(always)]
fn expected_field(object: &Object, from: usize, cursor: &mut Cursor<'_>) -> Option<usize> {
    require(object.has_plain_keys)?;
    for index in from..from + 8 {
        if cursor
            .plain_key(object.fields.get_index(index)?.0)
            .is_some()
        {
            return Some(index);
        }
    }
    None
}

/// What a key that was not expected next turned out to be.
enum Member {
    Field(usize),
    /// A key that no field holds. Its value has been read too.
    Extra,
    /// Null under the key of another variant of the root, which strict providers send. It has been
    /// skipped, and this is the key's index among those of all variants.
    OfAnotherVariant(usize),
}

#[inline(never)]
fn other_member(
    reader: ValueReader<'_>,
    object: &Object,
    cursor: &mut Cursor<'_>,
    extra: &mut Option<&mut dyn ExtraSlot>,
) -> Option<Member> {
    let key = cursor.key()?;
    if let Some(index) = object.fields.get_index_of(&*key) {
        return Some(Member::Field(index));
    }
    let Some(shape_ref) = &object.extra else {
        require(cursor.is_in_root() && cursor.peek()? == b'n')?;
        cursor.word("null")?;
        return reader
            .schema
            .root_keys()
            .get_index_of(&*key)
            .map(Member::OfAnotherVariant);
    };
    require(object.name_for_alias(&key).is_none())?;
    extra
        .as_mut()?
        .fill(&key, &mut |slot| reader.part(shape_ref, cursor, slot))?;
    Some(Member::Extra)
}

impl MemberSource for StreamedMembers<'_, '_> {
    fn read(
        &mut self,
        slots: &mut [&mut dyn Slot],
        mut extra: Option<&mut dyn ExtraSlot>,
    ) -> Option<()> {
        let reader = self.reader;
        let object = self.object;
        let cursor = &mut *self.cursor;
        // One bit per field. A larger object is left to the tree reader.
        require(slots.len() <= 64)?;
        let mut seen = 0u64;
        let mut dropped = 0u64;
        let mut extras = 0;
        let mut next = 0;
        let mut skipped = 0u64;
        let mut is_first = true;
        cursor.open()?;
        let is_root = cursor.is_in_root();
        while cursor.has_next(std::mem::take(&mut is_first), b'}')? {
            cursor.peek()?;
            let index = match expected_field(object, next, cursor) {
                Some(index) => index,
                None => match other_member(reader, object, cursor, &mut extra)? {
                    Member::Field(index) => index,
                    Member::Extra => {
                        extras += 1;
                        continue;
                    }
                    Member::OfAnotherVariant(index) => {
                        require(index < 64 && skipped & 1 << index == 0)?;
                        skipped |= 1 << index;
                        continue;
                    }
                },
            };
            let (key, field) = object.fields.get_index(index)?;
            let slot = &mut **slots.get_mut(index)?;
            require(seen & 1 << index == 0)?;
            seen |= 1 << index;
            next = index + 1;
            if cursor.peek()? == b'n' && reader.schema.drops_null(field) {
                cursor.word("null")?;
                dropped |= 1 << index;
            } else {
                let start = cursor.position();
                if reader.part(&field.shape_ref, cursor, slot).is_none() {
                    require(is_root)?;
                    repair_argument(reader.schema, (key, field), cursor, start, slot)?;
                }
            }
        }
        let given = seen & !dropped;
        let mut absent = !given & u64::MAX.checked_shr(64 - slots.len() as u32).unwrap_or(0);
        while absent != 0 {
            let index = absent.trailing_zeros() as usize;
            absent &= absent - 1;
            let (_, field) = object
                .fields
                .get_index(index)
                .filter(|(_, field)| !field.required)?;
            if let Some(default) = &field.default {
                reader.default(&field.shape_ref, default, slots[index])?;
            }
        }
        let count = given.count_ones() as usize + extras;
        check_limits(&self.shape.limits, Measured::Properties(count))
    }
}
