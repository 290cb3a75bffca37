//! Finds a value's variant by looking ahead in the text.

use super::cursor::{Cursor, require};
use crate::{
    schema::Schema,
    shape::{Tag, Union},
    types::Types,
};

/// The only variant that can take the object at the cursor.
#[inline]
pub(super) fn variant_ahead(schema: &Schema, union: &Union, cursor: &Cursor<'_>) -> Option<usize> {
    match &union.tag {
        Some(tag) => tagged_variant(tag, cursor.clone()),
        None => schema.only_variant_for(union, Types::OBJECT),
    }
}

/// The variant that the tag of the object ahead names.
#[inline]
fn tagged_variant(tag: &Tag, mut ahead: Cursor<'_>) -> Option<usize> {
    ahead.open()?;
    while ahead.key()? != tag.key {
        ahead.skip_value()?;
        require(ahead.has_next(false, b'}')?)?;
    }
    require(ahead.peek()? == b'"')?;
    let name = ahead.string()?;
    // For a few variants, comparing costs less than hashing.
    match tag.variants.len() {
        ..=16 => tag
            .variants
            .iter()
            .find_map(|(known, index)| (*known == name).then_some(*index)),
        _ => tag.variants.get(&*name).copied(),
    }
}
