//! Finds the parts of a schema, and follows references.

use std::hash::Hash;

use indexmap::IndexSet;
use toolpact_contract::subschemas::walk;
use toolpact_schema::{Json, unescape_step};

/// The members of a keyword that holds one value or a list of them.
pub(super) fn listed_at<'a>(schema: &'a Json, key: &str) -> &'a [Json] {
    schema.get(key).map_or(&[], Json::one_or_many)
}

/// The schemas that `keys` such as `anyOf` list, except the one for null.
pub(super) fn non_null_parts<'a>(schema: &'a Json, keys: &[&str]) -> Vec<&'a Json> {
    let parts = keys.iter().flat_map(|key| listed_at(schema, key));
    Vec::from_iter(parts.filter(|part| part.str_at("type") != Some("null")))
}

/// The key that a pointer or a reference ends with.
pub(super) fn last_step(pointer: &str) -> String {
    unescape_step(pointer.rsplit('/').next().unwrap_or_default())
}

/// A text as it is, and any other value as JSON.
pub(super) fn spelling(value: &Json) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// What `find` gives for `schema` and for each schema inside it.
pub(super) fn find_all<'a, T>(schema: &'a Json, find: impl Fn(&'a Json) -> Option<T>) -> Vec<T> {
    let mut found = Vec::new();
    walk(schema, "", &mut |_, inner| found.extend(find(inner)));
    found
}

/// `starts` and all that `next` leads to from them, nearest first.
pub(super) fn reachable<T: Copy + Eq + Hash>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> IndexSet<T> {
    let mut found = IndexSet::from_iter(starts);
    let mut index = 0;
    while let Some(&item) = found.get_index(index) {
        found.extend(next(item));
        index += 1;
    }
    found
}
