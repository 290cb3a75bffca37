//! Edits to JSON that keep the order of its keys.

use std::sync::Arc;

use toolpact_contract::subschemas;
use toolpact_schema::{Json, Keyword, Map, unescape_step};

use super::{changes::ChangeLog, lookup::spelling, names::free_key};

pub(super) fn at_mut<'a>(root: &'a mut Json, pointer: &str) -> Option<&'a mut Json> {
    let mut steps = pointer.split('/').skip(1);
    steps.try_fold(root, |value, step| match value {
        Json::Array(items) => Arc::make_mut(items).get_mut(step.parse::<usize>().ok()?),
        _ => value.as_object_mut()?.get_mut(&unescape_step(step)),
    })
}

pub(super) fn members_at<'a>(root: &'a mut Json, pointer: &str) -> Option<&'a mut Map> {
    at_mut(root, pointer)?.as_object_mut()
}

/// `schema` after an edit to the keywords of each schema in it, innermost first.
pub(super) fn rewrite_keywords(schema: &Json, edit: impl FnMut(&str, &mut Map)) -> Json {
    subschemas::rewrite_keywords(schema, "", edit)
}

/// Adds an item to the list under `key`, which need not be there yet.
pub(super) fn append(keywords: &mut Map, key: &str, item: Json) {
    let items = keywords.get(key).map_or(&[][..], Json::one_or_many);
    keywords.insert(key.into(), [items, &[item]].concat().into());
}

/// Writes `type: name` in the place of `$ref`.
pub(super) fn refer_by_type(keywords: &mut Map, name: &str) {
    keywords.shift_remove("type");
    rename(keywords, "$ref", "type");
    keywords["type"] = name.into();
}

/// The members that have a value.
pub(super) fn present<'a>(members: impl IntoIterator<Item = (&'a str, Option<Json>)>) -> Map {
    let members = members.into_iter();
    members
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .collect()
}

/// Those of `keys` that `holder` has, with their values.
pub(super) fn picked(holder: &Json, keys: &[&str]) -> Map {
    present(keys.iter().map(|key| (*key, holder.get(key).cloned())))
}

/// Takes out the members that have one of `keys`, in their own order.
pub(super) fn taken(members: &mut Map, keys: &[&str]) -> Map {
    Map::from_iter(members.extract_if(.., |key, _| keys.contains(&key.as_str())))
}

/// Gives a key another name, in the same place.
pub(super) fn rename(members: &mut Map, key: &str, name: &str) {
    if let Some((index, _, value)) = members.shift_remove_full(key) {
        members.insert_before(index, name.to_owned(), value);
    }
}

/// Stops a keyword from being enforced, and describes the edit. A model still reads it, in words.
pub(super) fn demote(schema: &mut Map, key: &str) -> String {
    // These name a schema, and say nothing about its values.
    if matches!(key, "id" | "$id") {
        let name = free_key(schema, "x-id");
        rename(schema, key, &name);
        return format!("kept as `{name}`");
    }
    let Some(value) = schema.shift_remove(key).filter(|_| !key.starts_with("x-")) else {
        return "removed".to_owned();
    };
    add_to_description(
        schema,
        &format!("({key}: {})", without_private_keys(&value)),
    );
    "moved into the description".to_owned()
}

/// What a keyword that is not enforced holds is not known, so every map in it may be a schema.
fn without_private_keys(value: &Json) -> Json {
    match value {
        Json::Array(items) => Json::array(items.iter().map(without_private_keys)),
        Json::Object(members) => {
            let shown = members
                .iter()
                .filter(|(key, _)| !Keyword::named(key).is_some_and(Keyword::is_private));
            Json::object(shown.map(|(key, member)| (key, without_private_keys(member))))
        }
        _ => value.clone(),
    }
}

pub(super) fn add_to_description(schema: &mut Map, words: &str) {
    let text = schema.get("description").map(spelling);
    let text = format!("{} {words}", text.unwrap_or_default().trim_end());
    schema.insert("description".into(), text.trim_start().into());
}

/// The `x-*` keys that would mean something in a contract.
pub(super) fn is_our_annotation(key: &str) -> bool {
    toolpact_contract::rust_key_name(key).is_some()
}

/// The value that a text spells, such as `5` for `"5"` and `false` for `"False"`.
pub(super) fn unquoted(value: &Json) -> Option<Json> {
    let text = value.as_str()?.trim();
    let flag = || text.to_lowercase().parse::<bool>().ok().map(Json::from);
    Json::parse(text).ok().or_else(flag)
}

/// A number or a boolean as text.
pub(super) fn as_text(value: &Json) -> Option<Json> {
    matches!(value, Json::Bool(_) | Json::Integer(_) | Json::Float(_))
        .then(|| value.to_string().into())
}

/// A boolean, if `value` spells one.
pub(super) fn flag(value: Json, pointer: &str, log: &mut ChangeLog<'_>) -> Json {
    match unquoted(&value) {
        Some(meant @ Json::Bool(_)) => {
            log.note(pointer, format!("changed {value} to {meant}"));
            meant
        }
        _ => value,
    }
}
