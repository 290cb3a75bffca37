//! Short ways to read and edit the keywords of a schema.

use indexmap::map::Iter;
use toolpact_schema::{Json, Map, subschemas::rewrite};

/// A member that is absent, or of another kind, counts as empty.
pub(crate) trait JsonExt {
    fn str_at(&self, key: &str) -> Option<&str>;

    fn items_at(&self, key: &str) -> &[Json];

    fn members_at(&self, key: &str) -> Iter<'_, String, Json>;

    /// The items of a list, or else the value itself.
    fn one_or_many(&self) -> &[Json];
}

impl JsonExt for Json {
    fn str_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    fn items_at(&self, key: &str) -> &[Json] {
        self.get(key).and_then(Json::as_array).unwrap_or_default()
    }

    fn members_at(&self, key: &str) -> Iter<'_, String, Json> {
        match self.get(key) {
            Some(Json::Object(members)) => members.iter(),
            _ => Iter::default(),
        }
    }

    fn one_or_many(&self) -> &[Json] {
        self.as_array().unwrap_or(std::slice::from_ref(self))
    }
}

/// A copy of `schema` in which `edit` has seen every schema that is an object, children first.
pub(crate) fn rewrite_keywords(
    schema: &Json,
    pointer: &str,
    mut edit: impl FnMut(&str, &mut Map),
) -> Json {
    rewrite(schema, pointer, &mut |pointer, inner| {
        if let Some(keywords) = inner.as_object_mut() {
            edit(pointer, keywords);
        }
    })
}
