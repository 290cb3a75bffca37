//! Edits the keywords of one subschema, and logs each edit.

use toolpact_schema::{Json, Map, child_pointer, shortened};

use crate::import::{
    changes::{ChangeKind, ChangeLog},
    edit,
};

pub(super) struct SchemaEditor<'a, 'l> {
    pub(super) keywords: &'a mut Map,
    pub(super) pointer: &'a str,
    pub(super) log: &'a mut ChangeLog<'l>,
}

impl<'a, 'l> SchemaEditor<'a, 'l> {
    pub(super) fn new(keywords: &'a mut Map, pointer: &'a str, log: &'a mut ChangeLog<'l>) -> Self {
        Self {
            keywords,
            pointer,
            log,
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<Json> {
        self.keywords.get(key).cloned()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.keywords.contains_key(key)
    }

    pub(super) fn note(&mut self, key: &str, message: impl Into<String>) {
        self.record(ChangeKind::Corrected, key, message);
    }

    pub(super) fn record(&mut self, kind: ChangeKind, key: &str, message: impl Into<String>) {
        let pointer = child_pointer(self.pointer, key);
        self.log.record(kind, &pointer, message);
    }

    pub(super) fn set(&mut self, key: &str, value: Json, reason: &str) {
        let new = shortened(&value);
        let edit = match self.keywords.insert(key.to_owned(), value) {
            Some(old) => format!("changed {} to {new}", shortened(old)),
            None => format!("added {new}"),
        };
        self.note(key, format!("{edit}, because {reason}"));
    }

    pub(super) fn remove(&mut self, key: &str, reason: &str) {
        if let Some(old) = self.keywords.shift_remove(key) {
            let old = shortened(old);
            self.note(key, format!("removed {old}, because {reason}"));
        }
    }

    pub(super) fn rename(&mut self, key: &str, name: &str) {
        edit::rename(self.keywords, key, name);
        let message = format!("renamed to `{name}`, as in JSON Schema 2020-12");
        self.note(key, message);
    }

    /// Lets the object take keys that it does not list.
    pub(super) fn allow_other_keys(&mut self, reason: &str) {
        self.set("additionalProperties", true.into(), reason);
    }

    pub(super) fn demote(&mut self, key: &str, reason: &str) {
        let edit = edit::demote(self.keywords, key);
        let message = format!("{edit}, because {reason}");
        self.record(ChangeKind::NotEnforced, key, message);
    }
}
