//! The changes as a person reads them: one edit once, however many places it reaches.

use indexmap::{IndexMap, IndexSet};
use toolpact_authoring::diff::{Change, Grade, code};

use super::words;

/// One change, or the same change in several places.
#[derive(Default)]
pub struct Entry<'a> {
    places: Vec<&'a Change>,
}

/// What makes two changes the same edit.
#[derive(PartialEq, Eq, Hash)]
enum Edit<'a> {
    /// The words that went and came, wherever they stand.
    Wording(&'a str, Vec<(String, String)>),
    /// What happened, and the last step of the path.
    Other(&'a str, &'a str),
    NewTool(&'a str),
}

/// In the order of each entry's first change.
pub fn entries(changes: &[Change]) -> Vec<Entry<'_>> {
    let mut entries = IndexMap::<(Grade, bool, Edit<'_>), Entry<'_>>::new();
    for change in changes {
        let path = match &change.named_type {
            Some((_, path)) => path,
            None => &change.path,
        };
        let edit = match &change.wording {
            _ if change.adds_tool => Edit::NewTool(&change.tool),
            Some(wording) => Edit::Wording(&change.message, words::edits(wording)),
            None => Edit::Other(&change.message, path.rsplit('/').next().unwrap_or_default()),
        };
        let key = (change.grade, change.weakens_safeguard, edit);
        entries.entry(key).or_default().places.push(change);
    }
    entries.into_values().collect()
}

impl<'a> Entry<'a> {
    /// The change that stands for all: one with a witness, if there is one.
    pub fn change(&self) -> &'a Change {
        let proven = self.places.iter().find(|change| change.witness.is_some());
        proven.unwrap_or(&self.places[0])
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// The named type and the path inside it, if that is where all of several places get the change from.
    pub fn shared_type(&self) -> Option<&'a (String, String)> {
        let named = self.change().named_type.as_ref();
        let is_same = |change: &&Change| change.named_type.as_ref() == named;
        named.filter(|_| self.count() > 1 && self.places.iter().all(is_same))
    }

    /// Each place as a code span. For a named type, those are the tools that it reaches.
    pub fn places(&self) -> IndexSet<String> {
        let place = |change: &&Change| match self.shared_type() {
            Some(_) => code(&change.tool),
            None => code(format!("{} {}", change.tool, change.path).trim()),
        };
        self.places.iter().map(place).collect()
    }

    pub fn breaks_rust(&self) -> bool {
        self.places.iter().any(|change| change.breaks_rust)
    }
}
