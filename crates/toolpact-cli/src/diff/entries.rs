//! The changes as a person reads them: once for a named type, however many tools use it.

use std::collections::HashMap;

use toolpact_authoring::diff::{Change, code};

/// One change, or the same change at each use of a named type.
pub struct Entry<'a> {
    uses: Vec<&'a Change>,
}

/// In the order of each entry's first change.
pub fn entries(changes: &[Change]) -> Vec<Entry<'_>> {
    let (mut entries, mut positions) = (Vec::<Entry<'_>>::new(), HashMap::new());
    for change in changes {
        let key = change.named_type.as_ref().map(|named| {
            (
                named,
                change.grade.as_str(),
                &change.message,
                &change.wording,
            )
        });
        match key.map(|key| *positions.entry(key).or_insert(entries.len())) {
            Some(position) if position < entries.len() => entries[position].uses.push(change),
            _ => entries.push(Entry { uses: vec![change] }),
        }
    }
    entries
}

impl Entry<'_> {
    /// The change that stands for all: one with a witness, if there is one.
    pub fn change(&self) -> &Change {
        self.uses
            .iter()
            .find(|change| change.witness.is_some())
            .unwrap_or(&self.uses[0])
    }

    /// The named type and the path inside it, if the change shows in several places.
    pub fn shared_type(&self) -> Option<&(String, String)> {
        self.change()
            .named_type
            .as_ref()
            .filter(|_| self.uses.len() > 1)
    }

    /// The tools that it reaches, as code spans.
    pub fn tools(&self) -> String {
        let mut tools: Vec<_> = self.uses.iter().map(|change| code(&change.tool)).collect();
        tools.dedup();
        tools.join(", ")
    }

    pub fn breaks_rust(&self) -> bool {
        self.uses.iter().any(|change| change.breaks_rust)
    }
}
