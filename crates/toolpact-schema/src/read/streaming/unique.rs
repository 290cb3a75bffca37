//! Checks `uniqueItems` in passing, for lists of strings, enum values and integers.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::{
    read::decode::{ItemSource, Slot, Token},
    shape::Kind,
};

pub(super) fn has_fingerprint(kind: &Kind) -> bool {
    matches!(kind, Kind::String | Kind::Enum(_) | Kind::Integer)
}

/// Items that must all differ. It gives up when two have the same hash, and the tree reader then
/// compares them.
pub(super) struct UniqueItems<'a>(pub(super) &'a mut dyn ItemSource);

impl ItemSource for UniqueItems<'_> {
    fn read(&mut self, slots: &mut [&mut dyn Slot]) -> Option<()> {
        let mut list = Fingerprinted {
            slot: *slots.first_mut()?,
            fingerprints: Vec::with_capacity(16),
        };
        self.0.read(&mut [&mut list])?;
        list.fingerprints.sort_unstable();
        list.fingerprints.is_sorted_by(|a, b| a < b).then_some(())
    }
}

/// A slot that notes a hash of each item that it passes on.
struct Fingerprinted<'a> {
    slot: &'a mut dyn Slot,
    fingerprints: Vec<u64>,
}

impl Slot for Fingerprinted<'_> {
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        self.fingerprints.push(match token {
            Token::Text(text) => BuildHasherDefault::<DefaultHasher>::new().hash_one(text),
            Token::Enum(index) => index as u64,
            Token::Integer(value) => value.cast_unsigned(),
            _ => return None,
        });
        self.slot.fill(token)
    }
}
