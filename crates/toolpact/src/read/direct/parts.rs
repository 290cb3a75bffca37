//! Streams the items of an array and the members of an object into their slots.

use serde::de::{MapAccess, SeqAccess};

use super::{Key, Place, Seed};
use crate::{
    read::decode::{Extra, Items, Members, Slot},
    shape::{Edge, Kind, Object, Shape},
};

pub(super) struct StreamedItems<'s, 'a, A> {
    pub(super) place: Place<'s>,
    pub(super) shape: &'s Shape,
    pub(super) edges: &'s [Edge],
    pub(super) access: &'a mut A,
}

impl<'de, A: SeqAccess<'de>> Items for StreamedItems<'_, '_, A> {
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()> {
        let mut count = 0;
        loop {
            let index = count.min(self.edges.len() - 1);
            let place = self.place.at(self.edges[index].shape);
            let mut seed = Seed {
                place,
                slot: *slots.get_mut(index)?,
                field: None,
            };
            if self.access.next_element_seed(&mut seed).ok()?.is_none() {
                break;
            }
            count += 1;
        }
        let is_whole = matches!(self.shape.kind, Kind::List(_)) || count == self.edges.len();
        (is_whole
            && self
                .shape
                .limits
                .iter()
                .all(|limit| limit.allows_count(count)))
        .then_some(())
    }
}

pub(super) struct StreamedMembers<'s, 'a, A> {
    pub(super) place: Place<'s>,
    pub(super) shape: &'s Shape,
    pub(super) object: &'s Object,
    pub(super) tag: Option<(&'a str, &'a str)>,
    pub(super) access: &'a mut A,
}

/// Models mostly write keys in the schema's order, so the search starts after the last one.
#[inline]
fn find_field(object: &Object, from: usize, key: &str) -> Result<usize, String> {
    let ahead = object.fields.as_slice()[from..]
        .keys()
        .take(8)
        .position(|name| name == key);
    let found = ahead
        .map(|offset| from + offset)
        .or_else(|| object.fields.get_index_of(key));
    found.ok_or_else(|| key.to_owned())
}

impl<'de, A: MapAccess<'de>> Members for StreamedMembers<'_, '_, A> {
    fn read(
        &mut self,
        slots: &mut [&mut dyn Slot],
        mut extra: Option<&mut dyn Extra>,
    ) -> Option<()> {
        let (place, object) = (self.place, self.object);
        // One bit per field. A larger object is left to the thorough reader.
        (slots.len() <= 64).then_some(())?;
        let (mut seen, mut given, mut count, mut next) = (0u64, 0u64, 0, 0);
        if let Some((key, text)) = self.tag {
            let index = find_field(object, 0, key).ok()?;
            place
                .at(object.fields[index].edge.shape)
                .text(text, *slots.get_mut(index)?)?;
            (seen, given, count, next) = (1 << index, 1 << index, 1, index + 1);
        }
        while let Some(key) = self
            .access
            .next_key_seed(Key(|key: &str| find_field(object, next, key)))
            .ok()?
        {
            match key {
                Ok(index) => {
                    let (field, slot) = (&object.fields[index], &mut **slots.get_mut(index)?);
                    (seen & 1 << index == 0).then_some(())?;
                    let mut seed = Seed {
                        place: place.at(field.edge.shape),
                        slot,
                        field: Some(field),
                    };
                    let is_given = self.access.next_value_seed(&mut seed).ok()?;
                    seen |= 1 << index;
                    given |= u64::from(is_given) << index;
                    count += usize::from(is_given);
                    next = index + 1;
                }
                Err(key) => {
                    let place = place.at(object.extra.as_ref()?.shape);
                    extra.as_mut()?.fill(&key, &mut |slot| {
                        self.access
                            .next_value_seed(&mut Seed {
                                place,
                                slot,
                                field: None,
                            })
                            .ok()
                            .map(drop)
                    })?;
                    count += 1;
                }
            }
        }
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
        self.shape
            .limits
            .iter()
            .all(|limit| limit.allows_count(count))
            .then_some(())
    }
}
