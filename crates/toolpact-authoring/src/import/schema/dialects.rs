//! Keywords as older drafts, SDKs and hands write them.

use toolpact_schema::{Holds, Json, Keyword, Map, Pattern, Role, child_pointer};

use super::{Place, structure};
use crate::import::edit::{as_text, is_our_annotation, unquoted};

/// JavaScript writes these in digits, such as the least 64-bit integer rounded to a double.
const ROUNDED_INTEGERS: std::ops::Range<f64> = i64::MAX as f64..1e21;

pub(super) fn mend(place: &mut Place<'_, '_>) {
    for key in keys(place) {
        mend_spelling(place, &key);
    }
    mend_tuple(place);
    structure::mend(place);
    for key in keys(place) {
        mend_value(place, &key);
    }
    mend_exclusive_bound(place, "exclusiveMinimum", "minimum");
    mend_exclusive_bound(place, "exclusiveMaximum", "maximum");
    mend_properties(place);
    mend_required(place);
    mend_patterns(place);
}

fn keys(place: &Place<'_, '_>) -> Vec<String> {
    place.keywords.keys().cloned().collect()
}

/// `min_items` and `ref` are how Google's SDKs write `minItems` and `$ref`.
fn mend_spelling(place: &mut Place<'_, '_>, key: &str) {
    // Draft 4's `id` names a schema, and nothing that is enforced depends on it.
    if Keyword::named(key).is_some() || key == "id" || place.keywords[key].is_null() {
        return;
    }
    let letters = |word: &str| word.replace(['_', '-', '$'], "").to_lowercase();
    let written = letters(key);
    let meant = (Keyword::ALL.iter())
        .find(|known| known.role() == Role::Enforced && letters(known.name()) == written)
        .filter(|known| !place.keywords.contains_key(known.name()));
    if let Some(meant) = meant {
        place.rename(key, meant.name());
    }
}

fn mend_tuple(place: &mut Place<'_, '_>) {
    let Some(Json::Array(positions)) = place.get("items") else {
        return;
    };
    if positions.is_empty() {
        place.set("items", Map::new().into(), "it must be a schema");
    } else if !place.keywords.contains_key("prefixItems") {
        place.rename("items", "prefixItems");
        if place.keywords.contains_key("additionalItems") {
            place.rename("additionalItems", "items");
        }
    }
}

fn mend_value(place: &mut Place<'_, '_>, key: &str) {
    let value = place.keywords[key].clone();
    let is_free = key.starts_with("x-") && !is_our_annotation(key);
    if is_free || ["default", "const", "example"].contains(&key) {
        return;
    }
    if value.is_null() {
        return place.remove(key, "it says nothing");
    }
    if matches!(value, Json::Float(number) if ROUNDED_INTEGERS.contains(&number.abs())) {
        place.note(
            key,
            format!("written as {value}, because it does not fit 64 bits"),
        );
    }
    let Some(known) = Keyword::named(key) else {
        return place.set_aside(key, "it is no JSON Schema keyword");
    };
    if known.role() == Role::Unsupported {
        return place.set_aside(key, "it cannot be enforced");
    }
    // The checker takes an `optional` that agrees with `required` for an annotation.
    if (known.role() == Role::Shorthand && key != "optional") || is_our_annotation(key) {
        return place.set_aside(key, "it would mean something else in a contract");
    }
    let takes_flag = known.holds() == Holds::Flag
        || ["uniqueItems", "additionalProperties", "required"].contains(&key)
        || key.starts_with("exclusive");
    match (known.holds(), unquoted(&value)) {
        (_, Some(number @ (Json::Integer(_) | Json::Float(_))))
            if known.holds() == Holds::Number =>
        {
            place.set(key, number, "it must be a number");
        }
        (_, Some(flag @ Json::Bool(_))) if takes_flag => {
            place.set(key, flag, "it must be true or false");
        }
        (Holds::Text, _) => {
            if let Some(text) = as_text(&value) {
                place.set(key, text, "it must be text");
            }
        }
        (Holds::Schema, _) if value.as_str().is_some() => {
            place.set(key, Json::object([("type", value)]), "it must be a schema");
        }
        _ if key == "examples" && value.as_object().is_some_and(is_named_examples) => {
            let named = value.as_object().into_iter().flat_map(Map::values);
            let values = named.filter_map(|example| example.get("value").cloned());
            place.set(key, Json::array(values), "it must be a list");
        }
        (Holds::SchemaMap, _) if value.as_array().is_some_and(<[_]>::is_empty) => {
            place.set(key, Map::new().into(), "it must be a map");
        }
        _ if key == "examples" && value.as_array().is_none() => {
            place.set(key, Json::array([value]), "it must be a list");
        }
        _ if key == "enum" && value.as_array().is_none_or(<[_]>::is_empty) => {
            place.set_aside(key, "it is no list of values");
        }
        _ => {}
    }
}

/// OpenAPI gives each example a name, and puts it under `value`.
fn is_named_examples(examples: &Map) -> bool {
    !examples.is_empty() && examples.values().all(|one| one.get("value").is_some())
}

/// In draft 4, `exclusiveMinimum: true` changes the meaning of `minimum`.
fn mend_exclusive_bound(place: &mut Place<'_, '_>, exclusive: &str, inclusive: &str) {
    match (place.get(exclusive), place.get(inclusive)) {
        (Some(Json::Bool(true)), Some(bound)) => {
            place.set(exclusive, bound, "it must be the bound itself");
            place.remove(inclusive, &format!("`{exclusive}` now holds it"));
        }
        (Some(Json::Bool(_)), _) => place.remove(exclusive, "it excludes nothing"),
        _ => {}
    }
}

/// A member of `properties` that is no schema: a type's name, or a keyword one level too deep.
fn mend_properties(place: &mut Place<'_, '_>) {
    let Some(Json::Object(published)) = place.get("properties") else {
        return;
    };
    let mut properties = Map::new();
    for (name, value) in published.iter() {
        let pointer = child_pointer(&child_pointer(place.pointer, "properties"), name);
        let is_misplaced = match value {
            Json::Array(_) => name == "required",
            Json::Bool(_) => name == "additionalProperties",
            _ => false,
        };
        if is_misplaced && !place.keywords.contains_key(name) {
            place
                .log
                .note(&pointer, "moved up, because it is a keyword");
            place.set(name, value.clone(), "it stood among the properties");
            continue;
        }
        let schema = match value {
            Json::Object(_) | Json::Bool(_) => value.clone(),
            Json::String(word) if super::types::is_known(word) => {
                Json::object([("type", value.clone())])
            }
            Json::String(_) => Json::object([("description", value.clone())]),
            _ => Json::object([("x-schema", value.clone())]),
        };
        if schema != *value {
            place.log.note(&pointer, "written as a schema");
        }
        properties.insert(name.clone(), schema);
    }
    place
        .keywords
        .insert("properties".into(), properties.into());
}

/// In draft 3, a property says `required: true` itself.
fn mend_required(place: &mut Place<'_, '_>) {
    match place.get("required") {
        Some(Json::Bool(_)) => place.remove("required", "only an object's list can say so"),
        Some(name @ Json::String(_)) => {
            place.set("required", Json::array([name]), "it must be a list");
        }
        _ => {}
    }
    let listed = place.get("required").unwrap_or(Vec::new().into());
    let (Some(Json::Object(properties)), Some(listed)) =
        (place.get("properties"), listed.as_array())
    else {
        return;
    };
    let says_so = |flag: &Json| unquoted(flag).as_ref().unwrap_or(flag).as_bool() == Some(true);
    let flagged: Vec<_> = (properties.iter())
        .filter(|(_, schema)| schema.get("required").is_some_and(says_so))
        .map(|(name, _)| Json::from(name.as_str()))
        .filter(|name| !listed.contains(name))
        .collect();
    if !flagged.is_empty() {
        let names = [listed, &flagged].concat().into();
        place.set("required", names, "properties said `required: true`");
    }
}

fn mend_patterns(place: &mut Place<'_, '_>) {
    let pattern = place.get("pattern");
    if let Some(Err(reason)) = pattern.as_ref().and_then(Json::as_str).map(Pattern::new) {
        place.set_aside("pattern", &format!("it cannot be enforced: {reason}"));
    }
    let Some(Json::Object(patterns)) = place.get("patternProperties") else {
        return;
    };
    if let Some(reason) = patterns.keys().find_map(|key| Pattern::new(key).err()) {
        let reason = format!("it cannot be enforced: {reason}");
        place.set_aside("patternProperties", &reason);
        place.open("the keys that matched must still be accepted");
    }
}
