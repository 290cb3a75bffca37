//! Names of types, and enums that contradict them.

use toolpact_schema::{JSON_TYPES, Json, Map, shortened};

use super::Place;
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

pub(super) fn mend(place: &mut Place<'_, '_>) {
    mend_names(place);
    move_enum_to_items(place);
    mend_enum(place);
    mend_const(place);
}

pub(super) fn is_known(name: &str) -> bool {
    json_types(name).is_some()
}

/// The JSON types in a name such as `OBJECT`, `List[int]`, `string[]`, `Optional[str]` or `str | None`.
fn json_types(name: &str) -> Option<Vec<&'static str>> {
    let name = name.trim().to_lowercase();
    let one = |word: &str| {
        let word = word.trim();
        let head = match word.ends_with("[]") {
            true => "array",
            false => word.split(['[', '<']).next().unwrap_or(word),
        };
        let own = JSON_TYPES.iter().copied().find(|known| *known == head);
        let foreign = (FOREIGN_NAMES.iter())
            .find(|(_, names)| names.split(' ').any(|name| name == head))
            .map(|(known, _)| *known);
        own.or(foreign)
    };
    let name = name.trim_end_matches(", optional");
    let inside = |wrapper| name.strip_prefix(wrapper)?.strip_suffix(']');
    match (inside("optional["), inside("union[")) {
        (Some(inner), _) => inner.split('|').chain(["null"]).map(one).collect(),
        (_, Some(inner)) if !inner.contains('[') => inner.split(',').map(one).collect(),
        _ => name.split('|').map(one).collect(),
    }
}

pub(super) fn members(value: &Json) -> &[Json] {
    value.as_array().unwrap_or(std::slice::from_ref(value))
}

fn one_or_list(names: &[&str]) -> Json {
    let mut distinct = Vec::new();
    for name in names {
        if !distinct.contains(name) {
            distinct.push(*name);
        }
    }
    match distinct[..] {
        [name] => name.into(),
        _ => Json::array(distinct),
    }
}

/// The names in `type`, if they all are JSON's.
pub(super) fn declared(keywords: &Map) -> Option<Vec<&'static str>> {
    let known = |name: &Json| (JSON_TYPES.iter().copied()).find(|own| Some(*own) == name.as_str());
    members(keywords.get("type")?).iter().map(known).collect()
}

fn mend_names(place: &mut Place<'_, '_>) {
    let Some(written) = place.get("type") else {
        return;
    };
    if declared(place.keywords).is_some_and(|names| !names.is_empty()) {
        return;
    }
    let meant = members(&written).iter().map(|name| match name {
        Json::Null => Some(vec!["null"]),
        _ => json_types(name.as_str()?),
    });
    match meant.collect::<Option<Vec<_>>>().map(|all| all.concat()) {
        Some(names) if !names.is_empty() => {
            place.set("type", one_or_list(&names), "that is JSON Schema's name");
        }
        _ => {
            let reason = format!("{} is no JSON type; any type now fits", shortened(written));
            place.set_aside("type", &reason);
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

fn move_enum_to_items(place: &mut Place<'_, '_>) {
    let (Some(types), Some(Json::Array(values))) = (declared(place.keywords), place.get("enum"))
    else {
        return;
    };
    let mut values = values.to_vec();
    values.retain(|value| !value.is_null());
    if !types.contains(&"array") || values.is_empty() || values.iter().any(|v| fits(&types, v)) {
        return;
    }
    let mut items = place.get("items").unwrap_or(Map::new().into());
    match items.as_object_mut() {
        Some(keywords) if !keywords.contains_key("enum") => {
            keywords.insert("enum".into(), values.into());
            place.keywords.shift_remove("enum");
            place.note(
                "enum",
                "moved to `items`, because no list could equal these values",
            );
            let is_new = place.keywords.insert("items".into(), items).is_none();
            let added = if is_new { "items" } else { "items/enum" };
            let pointer = format!("{}/{added}", place.pointer);
            place.log.note(&pointer, "added, with the list's `enum`");
        }
        _ => place.remove("enum", "no list could equal these values"),
    }
}

fn mend_const(place: &mut Place<'_, '_>) {
    let (Some(types), Some(value)) = (declared(place.keywords), place.get("const")) else {
        return;
    };
    let mut forms = [unquoted(&value), as_text(&value)].into_iter().flatten();
    if let (false, Some(meant)) = (fits(&types, &value), forms.find(|form| fits(&types, form))) {
        place.set("const", meant, "it must have the schema's type");
    }
}

fn mend_enum(place: &mut Place<'_, '_>) {
    let (Some(types), Some(Json::Array(published))) = (declared(place.keywords), place.get("enum"))
    else {
        return;
    };
    let is_nullable = place.get("nullable") == Some(true.into());
    let is_sound = |value: &Json| fits(&types, value) || (is_nullable && value.is_null());
    let converted = |value: &Json| {
        let mut forms = [Some(value.clone()), unquoted(value), as_text(value)].into_iter();
        match value {
            Json::Null => Some(Json::Null),
            _ => forms.find_map(|form| form.filter(is_sound)),
        }
    };
    let values: Option<Vec<_>> = published.iter().map(converted).collect();
    let values = values.unwrap_or_else(|| published.to_vec());
    if values != *published {
        place.set(
            "enum",
            values.clone().into(),
            "the values must have the schema's type",
        );
    }
    if !values.iter().all(is_sound) {
        let used = (types.iter().copied()).filter(|name| values.iter().any(|v| fits(&[name], v)));
        let missing = values.iter().filter(|value| !is_sound(value)).map(type_of);
        let names: Vec<_> = used.chain(missing).collect();
        place.set("type", one_or_list(&names), "`enum` lists such values");
    }
}
