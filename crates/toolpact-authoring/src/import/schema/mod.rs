//! Fixes the faults that published schemas are known for.

mod dialects;
mod references;
mod root;
mod structure;
mod types;
mod values;

use toolpact_schema::{Json, Map, child_pointer, shortened};

pub(super) use self::values::fix as fix_values;

use super::{
    changes::ChangeLog,
    edit::{self, unquoted},
};
use toolpact_contract::subschemas::map_subschemas;

/// `enclosing` is what the schema was published in, innermost first. References may lead there.
pub(super) fn fix_parameters(published: Json, enclosing: &[Json], log: &mut ChangeLog<'_>) -> Json {
    let schema = root::as_schema(parsed(published, log), log);
    let schema = root::as_object(fix_keywords(schema, enclosing, log), log);
    values::fix(schema, log)
}

pub(super) fn fix_result(published: Json, enclosing: &[Json], log: &mut ChangeLog<'_>) -> Json {
    let schema = fix_keywords(parsed(published, log), enclosing, log);
    values::fix(schema, log)
}

fn parsed(published: Json, log: &mut ChangeLog<'_>) -> Json {
    let Some(schema @ Json::Object(_)) = unquoted(&published) else {
        return published;
    };
    log.note("", "read the schema out of its JSON text");
    schema
}

fn fix_keywords(published: Json, enclosing: &[Json], log: &mut ChangeLog<'_>) -> Json {
    let mut schema = fix_each(&published, "", log);
    references::fix(&mut schema, &[&[published], enclosing].concat(), log);
    schema
}

/// Parents first, because fixing one can move or make its children.
fn fix_each(schema: &Json, pointer: &str, log: &mut ChangeLog<'_>) -> Json {
    let mut schema = schema.clone();
    if let Some(keywords) = schema.as_object_mut() {
        let mut editor = SchemaEditor::new(keywords, pointer, log);
        dialects::fix(&mut editor);
        types::fix(&mut editor);
    }
    map_subschemas(&schema, pointer, &mut |at, inner| fix_each(inner, at, log))
}

/// Edits the keywords of one subschema, and logs each edit.
struct SchemaEditor<'a, 'l> {
    keywords: &'a mut Map,
    pointer: &'a str,
    log: &'a mut ChangeLog<'l>,
}

impl<'a, 'l> SchemaEditor<'a, 'l> {
    fn new(keywords: &'a mut Map, pointer: &'a str, log: &'a mut ChangeLog<'l>) -> Self {
        Self {
            keywords,
            pointer,
            log,
        }
    }

    fn get(&self, key: &str) -> Option<Json> {
        self.keywords.get(key).cloned()
    }

    fn note(&mut self, key: &str, message: impl Into<String>) {
        let pointer = child_pointer(self.pointer, key);
        self.log.note(&pointer, message);
    }

    fn set(&mut self, key: &str, value: Json, reason: &str) {
        let new = shortened(&value);
        let edit = match self.keywords.insert(key.to_owned(), value) {
            Some(old) => format!("changed {} to {new}", shortened(old)),
            None => format!("added {new}"),
        };
        self.note(key, format!("{edit}, because {reason}"));
    }

    fn remove(&mut self, key: &str, reason: &str) {
        if let Some(old) = self.keywords.shift_remove(key) {
            let old = shortened(old);
            self.note(key, format!("removed {old}, because {reason}"));
        }
    }

    fn rename(&mut self, key: &str, name: &str) {
        edit::rename(self.keywords, key, name);
        let message = format!("renamed to `{name}`, as in JSON Schema 2020-12");
        self.note(key, message);
    }

    /// Lets the object take keys that it does not list.
    fn allow_other_keys(&mut self, reason: &str) {
        self.set("additionalProperties", true.into(), reason);
    }

    fn demote(&mut self, key: &str, reason: &str) {
        let edit = edit::demote(self.keywords, key);
        self.note(key, format!("{edit}, because {reason}"));
    }
}
