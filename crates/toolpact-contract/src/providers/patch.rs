//! Changes only what a provider refuses in a schema that is otherwise sent as written.

use toolpact_schema::{Json, Limit, Map, Pattern};

use super::{dialect::Dialect, prose::with_notes};
use crate::{
    nulls::{allow_null, can_allow_null},
    subschemas::{member_names, rewrite, walk},
};

/// With one of these at the root, providers do not see the object that they ask for.
const REFUSED_AT_ROOT: &[&str] = &["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"];

pub(super) fn has_plain_root(shown: &Json) -> bool {
    REFUSED_AT_ROOT.iter().all(|key| shown.get(key).is_none())
        && shown.get("nullable") != Some(&true.into())
}

/// Whether all that the form refuses can be changed where it stands.
pub(super) fn can_patch(shown: &Json, dialect: &Dialect) -> bool {
    let mut can_patch = true;
    walk(shown, "", &mut |_, schema| {
        // A new `anyOf` for null would move what references point at.
        can_patch &= schema.get("nullable") != Some(&true.into())
            || schema.as_object().is_some_and(can_allow_null);
        let mut key_patterns = member_names(schema, "patternProperties");
        can_patch &= key_patterns.all(|source| refused_pattern(source, dialect).is_none());
    });
    can_patch
}

pub(super) fn patch(shown: &Json, dialect: &Dialect) -> Json {
    rewrite(shown, "", &mut |pointer, schema| {
        let needs_items = dialect.needs_items && has_type(schema, "array");
        let needs_properties =
            dialect.needs_items && pointer.is_empty() && has_type(schema, "object");
        let Some(schema) = schema.as_object_mut() else {
            return;
        };
        replace_nullable(schema);
        replace_boolean_schemas(schema);
        move_pattern(schema, dialect);
        if needs_items {
            schema.entry("items".into()).or_insert(Map::new().into());
        }
        if needs_properties {
            schema
                .entry("properties".into())
                .or_insert(Map::new().into());
        }
    })
}

pub(super) fn has_type(schema: &Json, name: &str) -> bool {
    let name = Json::from(name);
    schema.get("type").is_some_and(|types| {
        *types == name || types.as_array().is_some_and(|types| types.contains(&name))
    })
}

/// OpenAPI's `nullable` means nothing in JSON Schema.
fn replace_nullable(schema: &mut Map) {
    if schema.get("nullable") == Some(&true.into()) {
        schema.shift_remove("nullable");
        allow_null(schema);
    }
}

/// A field's or an item's schema must be an object.
fn replace_boolean_schemas(schema: &mut Map) {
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

/// The compiled pattern, if the form refuses it.
fn refused_pattern(source: &str, dialect: &Dialect) -> Option<Pattern> {
    // Compiling takes time, and no other pattern is refused here.
    let is_suspect = ["(?", r"\p", r"\P", r"\u{"]
        .iter()
        .any(|text| source.contains(text));
    // Nothing has compiled a pattern that stands where no rule reaches, as under a lone `then`.
    let pattern = is_suspect.then(|| Pattern::new(source))?.ok();
    pattern.filter(|pattern| !dialect.takes_pattern(pattern))
}

fn move_pattern(schema: &mut Map, dialect: &Dialect) {
    let written = schema.get("pattern").and_then(Json::as_str);
    if let Some(pattern) = written.and_then(|source| refused_pattern(source, dialect)) {
        let note = Limit::Pattern(pattern.into()).describe();
        let text = with_notes(schema.get("description").and_then(Json::as_str), &[note]);
        schema.shift_remove("pattern");
        schema.extend(text.map(|text| ("description".to_owned(), text.into())));
    }
}
