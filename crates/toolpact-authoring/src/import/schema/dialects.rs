//! Converts keywords of older drafts, SDKs and hand-written schemas to JSON Schema 2020-12.

use toolpact_contract::subschemas::map_subschemas;
use toolpact_schema::{Holds, Json, Keyword, Map, Pattern, Role, child_pointer};

use super::{editor::SchemaEditor, structure, types};
use crate::import::{
    changes::ChangeLog,
    edit::{as_text, is_our_annotation, unquoted},
    lookup::spelling,
};

/// JavaScript writes these in digits, such as the least 64-bit integer rounded to a double.
const ROUNDED_INTEGERS: std::ops::Range<f64> = i64::MAX as f64..1e21;

/// Parents first, because fixing one can move or make its children.
pub(super) fn fix_each(schema: &Json, pointer: &str, log: &mut ChangeLog<'_>) -> Json {
    let mut schema = schema.clone();
    if let Some(keywords) = schema.as_object_mut() {
        fix(&mut SchemaEditor::new(keywords, pointer, log));
    }
    map_subschemas(&schema, pointer, &mut |at, inner| fix_each(inner, at, log))
}

fn fix(editor: &mut SchemaEditor<'_, '_>) {
    for key in keys(editor) {
        fix_spelling(editor, &key);
    }
    fix_tuple(editor);
    structure::fix(editor);
    for key in keys(editor) {
        fix_value(editor, &key);
    }
    fix_exclusive_bound(editor, "exclusiveMinimum", "minimum");
    fix_exclusive_bound(editor, "exclusiveMaximum", "maximum");
    fix_properties(editor);
    fix_required(editor);
    fix_patterns(editor);
    types::fix(editor);
}

fn keys(editor: &SchemaEditor<'_, '_>) -> Vec<String> {
    editor.keywords.keys().cloned().collect()
}

/// `min_items` and `ref` are how Google's SDKs write `minItems` and `$ref`.
fn fix_spelling(editor: &mut SchemaEditor<'_, '_>, key: &str) {
    // Draft 4's `id` names a schema, and nothing that is enforced depends on it.
    if Keyword::named(key).is_some() || key == "id" || editor.keywords[key].is_null() {
        return;
    }
    let letters = |word: &str| word.replace(['_', '-', '$'], "").to_lowercase();
    let meant = match key {
        // Agent Framework and Prompty have these two.
        "kind" if editor.keywords[key].as_str().is_some_and(types::is_known) => "type".to_owned(),
        "enumValues" => "enum".to_owned(),
        _ => letters(key),
    };
    let is_meant =
        |known: &&Keyword| known.role() == Role::Enforced && letters(known.name()) == meant;
    if let Some(known) = Keyword::ALL.iter().find(is_meant)
        && !editor.has(known.name())
    {
        editor.rename(key, known.name());
    }
}

fn fix_tuple(editor: &mut SchemaEditor<'_, '_>) {
    let Some(Json::Array(positions)) = editor.get("items") else {
        return;
    };
    if positions.is_empty() {
        editor.set("items", Map::new().into(), "it must be a schema");
    } else if !editor.has("prefixItems") {
        editor.rename("items", "prefixItems");
        if editor.has("additionalItems") {
            editor.rename("additionalItems", "items");
        }
    }
}

fn fix_value(editor: &mut SchemaEditor<'_, '_>, key: &str) {
    let value = editor.keywords[key].clone();
    let is_free = key.starts_with("x-") && !is_our_annotation(key);
    if is_free || ["default", "const", "example"].contains(&key) {
        return;
    }
    if value.is_null() {
        return editor.remove(key, "it says nothing");
    }
    if matches!(value, Json::Float(number) if ROUNDED_INTEGERS.contains(&number.abs())) {
        let message = format!("written as {value}, because it does not fit 64 bits");
        editor.note(key, message);
    }
    let Some(known) = Keyword::named(key) else {
        return editor.demote(key, "it is no JSON Schema keyword");
    };
    if known.role() == Role::Unsupported {
        return editor.demote(key, "it cannot be enforced");
    }
    // The checker takes an `optional` that agrees with `required` for an annotation.
    if (known.role() == Role::Shorthand && key != "optional") || is_our_annotation(key) {
        return editor.demote(key, "it would mean something else in a contract");
    }
    let takes_flag = known.holds() == Holds::Flag
        || ["uniqueItems", "additionalProperties", "required"].contains(&key)
        || key.starts_with("exclusive");
    match (known.holds(), unquoted(&value)) {
        (Holds::Number, Some(number @ (Json::Integer(_) | Json::Float(_)))) => {
            editor.set(key, number, "it must be a number");
        }
        (_, Some(flag @ Json::Bool(_))) if takes_flag => {
            editor.set(key, flag, "it must be true or false");
        }
        (Holds::Text, _) => {
            if let Some(text) = as_text(&value) {
                editor.set(key, text, "it must be text");
            }
        }
        (Holds::Schema, _) if value.as_str().is_some() => {
            editor.set(key, Json::object([("type", value)]), "it must be a schema");
        }
        _ if key == "examples" && value.as_object().is_some_and(is_named_examples) => {
            let named = value.as_object().into_iter().flat_map(Map::values);
            let values = named.filter_map(|example| example.get("value").cloned());
            editor.set(key, Json::array(values), "it must be a list");
        }
        (Holds::SchemaMap, _) if value.as_array().is_some_and(<[_]>::is_empty) => {
            editor.set(key, Map::new().into(), "it must be a map");
        }
        _ if key == "examples" && value.as_array().is_none() => {
            editor.set(key, Json::array([value]), "it must be a list");
        }
        _ if key == "enum" && value.as_array().is_none_or(<[_]>::is_empty) => {
            editor.demote(key, "it is no list of values");
        }
        _ => {}
    }
}

/// OpenAPI gives each example a name, and puts it under `value`.
fn is_named_examples(examples: &Map) -> bool {
    !examples.is_empty() && examples.values().all(|one| one.get("value").is_some())
}

/// In draft 4, `exclusiveMinimum: true` changes the meaning of `minimum`.
fn fix_exclusive_bound(editor: &mut SchemaEditor<'_, '_>, exclusive: &str, inclusive: &str) {
    match (editor.get(exclusive), editor.get(inclusive)) {
        (Some(Json::Bool(true)), Some(bound)) => {
            editor.set(exclusive, bound, "it must be the bound itself");
            editor.remove(inclusive, &format!("`{exclusive}` now holds it"));
        }
        (Some(Json::Bool(_)), _) => editor.remove(exclusive, "it excludes nothing"),
        _ => {}
    }
}

/// A member of `properties` that is no schema: a type's name, or a keyword one level too deep.
fn fix_properties(editor: &mut SchemaEditor<'_, '_>) {
    let Some(Json::Object(published)) = editor.get("properties") else {
        return;
    };
    let mut properties = Map::new();
    for (name, value) in published.iter() {
        let pointer = child_pointer(&child_pointer(editor.pointer, "properties"), name);
        let is_misplaced = match value {
            Json::Array(_) => name == "required",
            Json::Bool(_) => name == "additionalProperties",
            _ => false,
        };
        if is_misplaced && !editor.has(name) {
            editor
                .log
                .note(&pointer, "moved up, because it is a keyword");
            editor.set(name, value.clone(), "it stood among the properties");
            continue;
        }
        let described = || Json::object([("description", spelling(value).into())]);
        let schema = match value {
            Json::Object(_) | Json::Bool(_) => value.clone(),
            _ => types::as_schema(value).unwrap_or_else(described),
        };
        if schema != *value {
            editor.log.note(&pointer, "written as a schema");
        }
        properties.insert(name.clone(), schema);
    }
    editor
        .keywords
        .insert("properties".into(), properties.into());
}

/// In draft 3, a property says `required: true` itself.
fn fix_required(editor: &mut SchemaEditor<'_, '_>) {
    match editor.get("required") {
        Some(Json::Bool(_)) => editor.remove("required", "only an object's list can say so"),
        Some(name @ Json::String(_)) => {
            editor.set("required", Json::array([name]), "it must be a list");
        }
        _ => {}
    }
    let listed = editor.get("required").unwrap_or(Vec::new().into());
    let (Some(Json::Object(properties)), Some(listed)) =
        (editor.get("properties"), listed.as_array())
    else {
        return;
    };
    let says_so = |flag: &Json| unquoted(flag).as_ref().unwrap_or(flag).as_bool() == Some(true);
    let flagged: Vec<_> = properties
        .iter()
        .filter(|(_, schema)| schema.get("required").is_some_and(says_so))
        .map(|(name, _)| Json::from(name.as_str()))
        .filter(|name| !listed.contains(name))
        .collect();
    if !flagged.is_empty() {
        let names = [listed, &flagged].concat().into();
        editor.set("required", names, "properties said `required: true`");
    }
}

fn fix_patterns(editor: &mut SchemaEditor<'_, '_>) {
    let pattern = editor.get("pattern");
    if let Some(Err(reason)) = pattern.as_ref().and_then(Json::as_str).map(Pattern::new) {
        editor.demote("pattern", &format!("it cannot be enforced: {reason}"));
    }
    let Some(Json::Object(patterns)) = editor.get("patternProperties") else {
        return;
    };
    if let Some(reason) = patterns.keys().find_map(|key| Pattern::new(key).err()) {
        let reason = format!("it cannot be enforced: {reason}");
        editor.demote("patternProperties", &reason);
        editor.allow_other_keys("the keys that matched must still be accepted");
    }
}
