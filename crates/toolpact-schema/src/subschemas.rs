//! Walks over the places in a schema that hold schemas.

use std::sync::Arc;

use crate::{
    json::{Json, Map, child_pointer},
    keyword::{Holds, Keyword, TYPES_KEY},
};

fn holds(name: &str) -> Holds {
    Keyword::named(name).map_or(Holds::Data, Keyword::holds)
}

fn holds_schemas(name: &str) -> bool {
    matches!(
        holds(name),
        Holds::Schema | Holds::SchemaList | Holds::SchemaMap
    )
}

fn is_schema(value: &Json) -> bool {
    matches!(value, Json::Object(_) | Json::Bool(_))
}

/// The schemas directly inside `schema`, each after its keyword and its pointer.
pub fn subschemas<'a>(schema: &'a Json, pointer: &str) -> Vec<(&'a str, String, &'a Json)> {
    let mut found = Vec::new();
    for (key, value) in schema.as_object().into_iter().flatten() {
        let below = |step: &str| child_pointer(&child_pointer(pointer, key), step);
        match (holds(key), value) {
            (Holds::Schema | Holds::SchemaList, Json::Array(items)) => {
                let items = items.iter().enumerate();
                found.extend(items.map(|(at, item)| (&**key, below(&at.to_string()), item)));
            }
            (Holds::Schema, _) => found.push((key, child_pointer(pointer, key), value)),
            (Holds::SchemaMap, Json::Object(members)) => {
                found.extend(
                    members
                        .iter()
                        .map(|(name, member)| (&**key, below(name), member)),
                );
            }
            _ => {}
        }
    }
    found.retain(|(_, _, value)| is_schema(value));
    found
}

/// Visits `schema` and every schema inside it, parents first. References are not followed.
pub fn walk<'a>(schema: &'a Json, pointer: &str, visit: &mut impl FnMut(&str, &'a Json)) {
    visit(pointer, schema);
    for (_, pointer, inner) in subschemas(schema, pointer) {
        walk(inner, &pointer, visit);
    }
}

/// Visits every schema of a linked document, with those of its named types.
pub fn walk_linked<'a>(document: &'a Json, mut visit: impl FnMut(&'a Json)) {
    let types = document.members_at(TYPES_KEY).map(|(_, schema)| schema);
    for root in [document].into_iter().chain(types) {
        walk(root, "", &mut |_, schema| visit(schema));
    }
}

/// The names of one schema's properties, and the texts in its `enum`.
pub fn field_names_and_values(schema: &Json) -> impl Iterator<Item = &str> {
    let texts = schema.items_at("enum").iter().filter_map(Json::as_str);
    member_names(schema, "properties")
        .map(String::as_str)
        .chain(texts)
}

/// A copy of `schema` in which `change` has replaced each schema directly inside it.
pub fn map_subschemas(
    schema: &Json,
    pointer: &str,
    change: &mut impl FnMut(&str, &Json) -> Json,
) -> Json {
    let mut copy = schema.clone();
    let mut keys = schema.as_object().into_iter().flat_map(Map::keys);
    // Most schemas hold none, and then the copy shares its members.
    if !keys.any(|key| holds_schemas(key)) {
        return copy;
    }
    let mut replace = |pointer: &str, value: &mut Json| {
        if is_schema(value) {
            *value = change(pointer, value);
        }
    };
    for (key, value) in copy.as_object_mut().into_iter().flatten() {
        let below = |step: &str| child_pointer(&child_pointer(pointer, key), step);
        match (holds(key), value) {
            (Holds::Schema | Holds::SchemaList, Json::Array(items)) => {
                for (at, item) in Arc::make_mut(items).iter_mut().enumerate() {
                    replace(&below(&at.to_string()), item);
                }
            }
            (Holds::Schema, value) => replace(&child_pointer(pointer, key), value),
            (Holds::SchemaMap, Json::Object(members)) => {
                for (name, member) in Arc::make_mut(members) {
                    replace(&below(name), member);
                }
            }
            _ => {}
        }
    }
    copy
}

/// A copy of `schema` in which `edit` has seen every schema, children first.
pub fn rewrite(schema: &Json, pointer: &str, edit: &mut impl FnMut(&str, &mut Json)) -> Json {
    let mut copy = map_subschemas(schema, pointer, &mut |at, inner| rewrite(inner, at, edit));
    edit(pointer, &mut copy);
    copy
}

/// The same, for an `edit` that needs only the schemas that are objects.
pub fn rewrite_keywords(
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

/// The names in the map at `keyword`, such as those of `properties`.
pub fn member_names<'a>(schema: &'a Json, keyword: &str) -> impl Iterator<Item = &'a String> {
    schema.members_at(keyword).map(|(name, _)| name)
}

/// Takes out of one schema the keys that no model is shown.
pub fn remove_hidden_keys(schema: &mut Map) {
    let is_shown = |key: &str| !Keyword::named(key).is_some_and(Keyword::is_hidden);
    schema.retain(|key, value| {
        // These annotations have keywords inside, where private ones can stand too.
        match Keyword::named(key) {
            Some(Keyword::ContentSchema) => *value = without_hidden_keys(value),
            Some(Keyword::Discriminator | Keyword::ExternalDocs | Keyword::Xml) => {
                if let Some(members) = value.as_object_mut() {
                    members.retain(|key, _| is_shown(key));
                }
            }
            _ => {}
        }
        is_shown(key)
    });
}

/// A copy of `schema` without the keys that no model is shown, at any depth.
pub fn without_hidden_keys(schema: &Json) -> Json {
    rewrite_keywords(schema, "", |_, keywords| remove_hidden_keys(keywords))
}

/// Replaces the `$ref` of one schema, if it has one and `edit` gives another.
pub fn edit_reference(schema: &mut Json, edit: impl Fn(&str) -> Option<String>) {
    let moved = schema.str_at("$ref").and_then(edit);
    if let (Some(moved), Some(keywords)) = (moved, schema.as_object_mut()) {
        keywords.insert("$ref".into(), moved.into());
    }
}
