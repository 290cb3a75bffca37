//! Streams the items of an array and the members of an object into their slots.

use super::{Place, cursor::Cursor, within_limits};
use crate::{
    read::decode::{Extra, Items, Members, Slot},
    shape::{Edge, Field, Kind, Object, Shape},
};

pub(super) struct StreamedItems<'a, 't> {
    pub(super) place: Place<'a>,
    pub(super) shape: &'a Shape,
    pub(super) edges: &'a [Edge],
    pub(super) cursor: &'a mut Cursor<'t>,
}

impl Items for StreamedItems<'_, '_> {
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()> {
        let mut count = 0;
        self.cursor.open()?;
        while self.cursor.has_next(count == 0, b']')? {
            let index = count.min(self.edges.len() - 1);
            let place = self.place.at(self.edges[index].shape);
            place.value(self.cursor, *slots.get_mut(index)?)?;
            count += 1;
        }
        (matches!(self.shape.kind, Kind::List(_)) || count == self.edges.len()).then_some(())?;
        within_limits(self.shape, |limit| limit.allows_count(count))
    }
}

pub(super) struct StreamedMembers<'a, 't> {
    pub(super) place: Place<'a>,
    pub(super) shape: &'a Shape,
    pub(super) object: &'a Object,
    pub(super) cursor: &'a mut Cursor<'t>,
}

/// Models mostly write keys in the schema's order, so the search starts after the last one.
#[inline(always)]
fn find_field<'s>(object: &'s Object, from: usize, key: &str) -> Option<(usize, &'s Field)> {
    for index in from..from + 8 {
        match object.fields.get_index(index) {
            Some((name, field)) if name == key => return Some((index, field)),
            Some(_) => {}
            None => break,
        }
    }
    let (index, _, field) = object.fields.get_full(key)?;
    Some((index, field))
}

#[inline(never)]
fn read_extra(
    place: Place<'_>,
    key: &str,
    cursor: &mut Cursor<'_>,
    extra: &mut dyn Extra,
) -> Option<()> {
    extra.fill(key, &mut |slot| place.value(cursor, slot))
}

impl Members for StreamedMembers<'_, '_> {
    fn read(
        &mut self,
        slots: &mut [&mut dyn Slot],
        mut extra: Option<&mut dyn Extra>,
    ) -> Option<()> {
        let (place, object, cursor) = (self.place, self.object, &mut *self.cursor);
        // One bit per field. A larger object is left to the thorough reader.
        (slots.len() <= 64).then_some(())?;
        let (mut seen, mut dropped, mut extras, mut next) = (0u64, 0u64, 0, 0);
        cursor.open()?;
        while cursor.has_next(next + extras == 0, b'}')? {
            let key = cursor.key()?;
            let Some((index, field)) = find_field(object, next, &key) else {
                let place = place.at(object.extra.as_ref()?.shape);
                read_extra(place, &key, cursor, *extra.as_mut()?)?;
                extras += 1;
                continue;
            };
            drop(key);
            let slot = &mut **slots.get_mut(index)?;
            (seen & 1 << index == 0).then_some(())?;
            (seen, next) = (seen | 1 << index, index + 1);
            if cursor.peek()? == b'n' && place.schema.drops_null(field) {
                cursor.word("null")?;
                dropped |= 1 << index;
            } else {
                place.at(field.edge.shape).value(cursor, slot)?;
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
                place.at(field.edge.shape).default(default, slots[index])?;
            }
        }
        within_limits(self.shape, |limit| {
            limit.allows_count(given.count_ones() as usize + extras)
        })
    }
}
