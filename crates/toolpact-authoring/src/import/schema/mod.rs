//! Mends the faults that published schemas are known for.

mod dialects;
mod references;
mod root;
mod structure;
mod types;
mod values;

use toolpact_schema::{Json, Map, child_pointer, shortened};

pub(super) use self::values::mend as mend_values;

use super::{
    changes::Log,
    edit::{self, unquoted},
};
use toolpact_contract::subschemas::map_subschemas;

/// `around` is what the schema was published in, innermost first. References may lead there.
pub(super) fn mend_parameters(published: Json, around: &[Json], log: &mut Log<'_>) -> Json {
    let schema = root::as_schema(parsed(published, log), log);
    let schema = root::as_object(mend_keywords(schema, around, log), log);
    values::mend(schema, log)
}

pub(super) fn mend_result(published: Json, around: &[Json], log: &mut Log<'_>) -> Json {
    let schema = mend_keywords(parsed(published, log), around, log);
    values::mend(schema, log)
}

fn parsed(published: Json, log: &mut Log<'_>) -> Json {
    let Some(schema @ Json::Object(_)) = unquoted(&published) else {
        return published;
    };
    log.note("", "read the schema out of its JSON text");
    schema
}

fn mend_keywords(published: Json, around: &[Json], log: &mut Log<'_>) -> Json {
    let mut schema = mend_each(&published, "", log);
    references::mend(&mut schema, &[&[published], around].concat(), log);
    schema
}

/// Parents first, because mending one can move or make its children.
fn mend_each(schema: &Json, pointer: &str, log: &mut Log<'_>) -> Json {
    let mut schema = schema.clone();
    if let Some(keywords) = schema.as_object_mut() {
        let mut place = Place {
            keywords,
            pointer,
            log,
        };
        dialects::mend(&mut place);
        types::mend(&mut place);
    }
    map_subschemas(&schema, pointer, &mut |at, inner| mend_each(inner, at, log))
}

/// One schema inside a document.
struct Place<'a, 'l> {
    keywords: &'a mut Map,
    pointer: &'a str,
    log: &'a mut Log<'l>,
}

impl Place<'_, '_> {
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
        self.note(
            key,
            format!("renamed to `{name}`, as in JSON Schema 2020-12"),
        );
    }

    /// Lets the object take keys that it does not list.
    fn open(&mut self, reason: &str) {
        self.set("additionalProperties", true.into(), reason);
    }

    fn set_aside(&mut self, key: &str, reason: &str) {
        let edit = edit::set_aside(self.keywords, key);
        self.note(key, format!("{edit}, because {reason}"));
    }
}
