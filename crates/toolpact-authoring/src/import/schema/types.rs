//! Names of types, and enums that contradict them.

use indexmap::IndexSet;
use toolpact_schema::{JSON_TYPES, Json, Map, shortened};

use super::editor::SchemaEditor;
use crate::import::edit::{as_text, unquoted};

/// What other languages call JSON's types.
const FOREIGN_NAMES: &[(&str, &str)] = &[
    ("string", "str text char uuid date datetime date-time"),
    ("integer", "int long short byte int32 int64 uint bigint"),
    ("number", "float double decimal float32 float64"),
    ("boolean", "bool"),
    ("array", "list tuple set arraylist sequence vec"),
    ("object", "dict map hashmap dictionary record"),
    ("null", "none nonetype nil"),
];

pub(super) fn fix(editor: &mut SchemaEditor<'_, '_>) {
    fix_names(editor);
    if let Some(types) = declared(editor.keywords) {
        move_enum_to_items(editor, &types);
        fix_enum(editor, &types);
    }
    fix_const(editor);
    remove_repeats(editor);
}

pub(super) fn is_known(name: &str) -> bool {
    json_types(name).is_some()
}

/// The schema that `value` stands for, if it is the name of a type.
pub(super) fn as_schema(value: &Json) -> Option<Json> {
    is_known(value.as_str()?).then(|| Json::object([("type", value.clone())]))
}

fn json_type(name: &str) -> Option<&'static str> {
    JSON_TYPES.iter().copied().find(|known| *known == name)
}

/// The JSON types in a name such as `OBJECT`, `List[int]`, `string[]`, `Optional[str]` or `str | None`.
fn json_types(name: &str) -> Option<Vec<&'static str>> {
    let name = name.trim().to_lowercase();
    let one = |word: &str| {
        let word = word.trim();
        let head = if word.ends_with("[]") {
            "array"
        } else {
            word.split(['[', '<']).next().unwrap_or(word)
        };
        let is_meant = |(_, names): &&(&str, &str)| names.split(' ').any(|name| name == head);
        json_type(head).or_else(|| Some(FOREIGN_NAMES.iter().find(is_meant)?.0))
    };
    let name = name.trim_end_matches(", optional");
    let inside = |wrapper| name.strip_prefix(wrapper)?.strip_suffix(']');
    match (inside("optional["), inside("union[")) {
        (Some(inner), _) => inner.split('|').chain(["null"]).map(one).collect(),
        (_, Some(inner)) if !inner.contains('[') => inner.split(',').map(one).collect(),
        _ => name.split('|').map(one).collect(),
    }
}

fn one_or_list(names: &[&str]) -> Json {
    let distinct: IndexSet<_> = names.iter().copied().collect();
    match distinct.len() {
        1 => distinct[0].into(),
        _ => Json::array(distinct),
    }
}

/// The names in `type`, if they all are JSON's.
pub(super) fn declared(keywords: &Map) -> Option<Vec<&'static str>> {
    let names = keywords.get("type")?.one_or_many().iter();
    names.map(|name| json_type(name.as_str()?)).collect()
}

fn fix_names(editor: &mut SchemaEditor<'_, '_>) {
    let Some(written) = editor.get("type") else {
        return;
    };
    if declared(editor.keywords).is_some_and(|names| !names.is_empty()) {
        return;
    }
    let meant = written.one_or_many().iter().map(|name| match name {
        Json::Null => Some(vec!["null"]),
        _ => json_types(name.as_str()?),
    });
    match meant.collect::<Option<Vec<_>>>().map(|all| all.concat()) {
        Some(names) if !names.is_empty() => {
            editor.set("type", one_or_list(&names), "that is JSON Schema's name");
        }
        _ => {
            let reason = format!("{} is no JSON type; any type now fits", shortened(written));
            editor.demote("type", &reason);
        }
    }
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Float(number) if number.fract() != 0.0 => "number",
        Json::Integer(_) | Json::Float(_) => "integer",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn fits(types: &[&str], value: &Json) -> bool {
    let own = type_of(value);
    types.contains(&own) || (own == "integer" && types.contains(&"number"))
}

fn move_enum_to_items(editor: &mut SchemaEditor<'_, '_>, types: &[&str]) {
    let Some(Json::Array(values)) = editor.get("enum") else {
        return;
    };
    let mut values = values.to_vec();
    values.retain(|value| !value.is_null());
    if !types.contains(&"array") || values.is_empty() || values.iter().any(|v| fits(types, v)) {
        return;
    }
    let mut items = editor.get("items").unwrap_or(Map::new().into());
    match items.as_object_mut() {
        Some(keywords) if !keywords.contains_key("enum") => {
            keywords.insert("enum".into(), values.into());
            editor.keywords.shift_remove("enum");
            let message = "moved to `items`, because no list could equal these values";
            editor.note("enum", message);
            let is_new = editor.keywords.insert("items".into(), items).is_none();
            let added = if is_new { "items" } else { "items/enum" };
            let pointer = format!("{}/{added}", editor.pointer);
            editor.log.note(&pointer, "added, with the list's `enum`");
        }
        _ => editor.remove("enum", "no list could equal these values"),
    }
}

fn remove_repeats(editor: &mut SchemaEditor<'_, '_>) {
    for key in ["enum", "required", "type"] {
        if let Some(Json::Array(listed)) = editor.get(key) {
            let distinct: IndexSet<_> = listed.iter().cloned().collect();
            if distinct.len() < listed.len() {
                let reason = "a value may be listed only once";
                editor.set(key, Json::array(distinct), reason);
            }
        }
    }
}

fn fix_const(editor: &mut SchemaEditor<'_, '_>) {
    let (Some(types), Some(value)) = (declared(editor.keywords), editor.get("const")) else {
        return;
    };
    let mut candidates = [unquoted(&value), as_text(&value)].into_iter().flatten();
    if !fits(&types, &value)
        && let Some(meant) = candidates.find(|candidate| fits(&types, candidate))
    {
        editor.set("const", meant, "it must have the schema's type");
    }
}

fn fix_enum(editor: &mut SchemaEditor<'_, '_>, types: &[&'static str]) {
    let Some(Json::Array(published)) = editor.get("enum") else {
        return;
    };
    let is_nullable = editor.get("nullable") == Some(true.into());
    let is_valid = |value: &Json| fits(types, value) || (is_nullable && value.is_null());
    let converted = |value: &Json| {
        let mut candidates = [Some(value.clone()), unquoted(value), as_text(value)].into_iter();
        match value {
            Json::Null => Some(Json::Null),
            _ => candidates.find_map(|candidate| candidate.filter(is_valid)),
        }
    };
    let values: Option<Vec<_>> = published.iter().map(converted).collect();
    let values = values.unwrap_or_else(|| published.to_vec());
    if values != *published {
        let reason = "the values must have the schema's type";
        editor.set("enum", values.clone().into(), reason);
    }
    if !values.iter().all(is_valid) {
        let is_used = |name: &&str| values.iter().any(|value| fits(&[name], value));
        let used = types.iter().copied().filter(is_used);
        let missing = values.iter().filter(|value| !is_valid(value)).map(type_of);
        let names: Vec<_> = used.chain(missing).collect();
        editor.set("type", one_or_list(&names), "`enum` lists such values");
    }
}
