//! Changes only what a provider refuses in a schema that is otherwise sent as written.

use toolpact::__private::{Json, Limit, Map, Pattern};

use super::{draft::add_member, form::Form, prose::with_notes};
use crate::keywords::{rewrite, walk};

/// With one of these at the root, providers do not see the object that they ask for.
const REFUSED_AT_ROOT: &[&str] = &["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"];

pub(super) fn has_plain_root(shown: &Json) -> bool {
    REFUSED_AT_ROOT.iter().all(|key| shown.get(key).is_none())
        && shown.get("nullable") != Some(&true.into())
}

/// Whether each `nullable` can be respelt where it stands. Beside these keywords it would take a
/// new `anyOf`, which moves what references point at.
pub(super) fn has_plain_nulls(shown: &Json) -> bool {
    let mut is_plain = true;
    walk(shown, "", &mut |_, schema| {
        let may_refuse_null = ["const", "$ref", "oneOf", "allOf", "not", "if"];
        is_plain &= schema.get("nullable") != Some(&true.into())
            || may_refuse_null.iter().all(|key| schema.get(key).is_none());
    });
    is_plain
}

pub(super) fn mend(shown: &Json, form: &Form) -> Json {
    rewrite(shown, "", &mut |pointer, schema| {
        let Some(schema) = schema.as_object_mut() else {
            return;
        };
        spell_null(schema);
        spell_out_booleans(schema);
        move_pattern(schema, form);
        if has_type(schema, "array") && form.needs_items {
            schema.entry("items".into()).or_insert(Map::new().into());
        }
        if pointer.is_empty() && has_type(schema, "object") && form.needs_items {
            schema
                .entry("properties".into())
                .or_insert(Map::new().into());
        }
    })
}

fn has_type(schema: &Map, name: &str) -> bool {
    let name = Json::from(name);
    (schema.get("type")).is_some_and(|types| {
        *types == name || types.as_array().is_some_and(|types| types.contains(&name))
    })
}

/// OpenAPI's `nullable` means nothing in JSON Schema.
fn spell_null(schema: &mut Map) {
    if schema.get("nullable") == Some(&true.into()) {
        schema.shift_remove("nullable");
        add_member(schema, "type", "null".into());
        add_member(schema, "enum", Json::Null);
        add_member(schema, "anyOf", Json::object([("type", "null".into())]));
    }
}

/// A field's or an item's schema must be an object.
fn spell_out_booleans(schema: &mut Map) {
    let spell = |inner: &mut Json| match inner {
        Json::Bool(true) => *inner = Map::new().into(),
        Json::Bool(false) => *inner = Json::object([("not", Map::new().into())]),
        _ => {}
    };
    if let Some(properties) = schema.get_mut("properties").and_then(Json::as_object_mut) {
        properties.values_mut().for_each(spell);
    }
    schema.get_mut("items").into_iter().for_each(spell);
}

fn move_pattern(schema: &mut Map, form: &Form) {
    // Only a group that starts with `(?` can be refused here, and compiling takes time.
    let written = schema
        .get("pattern")
        .and_then(Json::as_str)
        .filter(|text| text.contains("(?"));
    let pattern = written.and_then(|text| Pattern::new(text).ok());
    if let Some(pattern) = pattern.filter(|pattern| !form.takes_pattern(pattern)) {
        let note = Limit::Pattern(pattern.into()).describe();
        let text = with_notes(schema.get("description").and_then(Json::as_str), &[note]);
        schema.shift_remove("pattern");
        schema.extend(text.map(|text| ("description".to_owned(), text.into())));
    }
}
