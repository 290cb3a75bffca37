//! Makes a named type of a field's definition that stands in many places.

use std::{cmp::Reverse, collections::HashMap};

use indexmap::IndexMap;
use toolpact_contract::subschemas::{map_subschemas, subschemas};
use toolpact_schema::{JSON_TYPES, Json, Map};

use super::fields::{edit_schemas, is_plain_place};
use crate::import::{
    edit::picked,
    entries::Entries,
    lookup::last_step,
    names::{TypeNames, pascal_case},
};

const MIN_REPEATS: usize = 3;

/// These belong to a field, and not to its type.
const FIELD_KEYS: [&str; 2] = ["optional", "clearable"];

pub(super) fn name_repeated_fields(entries: &mut Entries, names: &mut TypeNames) {
    let mut counts = IndexMap::new();
    edit_schemas(entries, &mut |schema| count(schema, &mut counts));
    counts.retain(|_, (_, count)| *count >= MIN_REPEATS);
    // The most common of several that want one name gets it.
    counts.sort_by_key(|_, (_, count)| Reverse(*count));
    let repeated: HashMap<_, _> = counts
        .iter()
        .map(|(schema, (field, _))| (schema.clone(), names.claim(&pascal_case(field))))
        .collect();

    edit_schemas(entries, &mut |schema| {
        *schema = with_names(schema, &repeated)
    });
    for schema in counts.keys() {
        entries.add_type(&repeated[schema], with_names(schema, &repeated));
    }
}

/// The keys that a type would take over from `field`, if it says enough to deserve a name.
fn definition(field: &Json) -> Option<Json> {
    let mut keywords = field.as_object()?.clone();
    keywords.retain(|key, _| !FIELD_KEYS.contains(&key.as_str()));
    let is_named = field
        .str_at("type")
        .is_some_and(|name| !JSON_TYPES.contains(&name));
    let says_enough = field.has_any(&["description", "enum", "properties"]);
    (says_enough && !is_named).then(|| keywords.into())
}

/// Counts each definition beside the name of its first field. What is inside a repeat counts only once.
fn count(schema: &Json, counts: &mut IndexMap<Json, (String, usize)>) {
    for (keyword, pointer, inner) in subschemas(schema, "") {
        if let Some(definition) = definition(inner).filter(|_| keyword == "properties") {
            let field = last_step(&pointer);
            let (_, repeats) = counts.entry(definition).or_insert((field, 0));
            *repeats += 1;
            if *repeats > 1 {
                continue;
            }
        }
        if is_plain_place(&pointer) {
            count(inner, counts);
        }
    }
}

fn with_names(schema: &Json, repeated: &HashMap<Json, String>) -> Json {
    map_subschemas(schema, "", &mut |pointer, inner| {
        let definition = definition(inner).filter(|_| pointer.starts_with("/properties/"));
        match definition.and_then(|definition| repeated.get(&definition)) {
            Some(name) => {
                let mut field = Map::from_iter([("type".to_owned(), name.as_str().into())]);
                field.extend(picked(inner, &FIELD_KEYS));
                field.into()
            }
            None if is_plain_place(pointer) => with_names(inner, repeated),
            None => inner.clone(),
        }
    })
}
