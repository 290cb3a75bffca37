//! Edits to JSON that keep the order of its keys.

use std::sync::Arc;

use toolpact_schema::{Json, Map, unescape_step};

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

/// Gives a key another name, in the same place.
pub(super) fn rename(members: &mut Map, key: &str, name: &str) {
    if let Some((index, _, value)) = members.shift_remove_full(key) {
        members.insert_before(index, name.to_owned(), value);
    }
}

/// Renames a keyword to an `x-` annotation, which the model still reads, and describes the edit.
pub(super) fn demote(schema: &mut Map, key: &str) -> String {
    let mut name = format!("x-{}", key.trim_start_matches('$'));
    while schema.contains_key(&name) || is_our_annotation(&name) {
        name.insert_str(0, "x-");
    }
    rename(schema, key, &name);
    format!("kept as `{name}`")
}

/// The `x-*` keys that mean something in a contract, and so would not reach the model.
pub(super) fn is_our_annotation(key: &str) -> bool {
    toolpact_contract::rust_key_name(key).is_some() || key == toolpact_contract::ENUM_DESCRIPTIONS
}

/// `name`, or else the first of `name_2`, `name_3` and so on that is free.
pub(super) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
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
