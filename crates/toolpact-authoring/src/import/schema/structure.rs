//! Fixes keywords whose value has the wrong structure, such as a type name in place of a schema.

use toolpact_schema::Json;

use super::{
    editor::SchemaEditor,
    root::{lists_arguments, named_arguments, object_of},
    types,
};

/// Keywords that can bring in properties which `additionalProperties` does not count as listed.
const IN_PLACE_KEYS: &[&str] = &["$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"];

/// Keywords whose value looks like a field's definition, so they do not imply a bare list.
const AMBIGUOUS_ITEM_KEYWORDS: &[&str] = &["items", "contains", "const", "default", "example"];

pub(super) fn fix(editor: &mut SchemaEditor<'_, '_>) {
    fix_schemas_as_type(editor);
    fix_parameter_object(editor);
    for key in ["anyOf", "oneOf", "allOf", "prefixItems"] {
        fix_type_names_as_schemas(editor, key);
    }
    fix_property_list(editor);
    fix_fields_as_items(editor);
    keep_open(editor);
}

/// In draft 3, `type` lists schemas too.
fn fix_schemas_as_type(editor: &mut SchemaEditor<'_, '_>) {
    let Some(written) = editor.get("type") else {
        return;
    };
    let members = written.one_or_many();
    let has_schema = members.iter().any(|member| member.get("type").is_some());
    if has_schema && !editor.has("anyOf") {
        editor.keywords["type"] = members.to_vec().into();
        editor.rename("type", "anyOf");
    }
}

/// An OpenAPI parameter keeps its type under `schema`.
fn fix_parameter_object(editor: &mut SchemaEditor<'_, '_>) {
    if let Some(inner) = editor.get("schema")
        && inner.has_any(&["type", "$ref"])
        && !editor.has("type")
        && !editor.has("allOf")
    {
        editor.keywords["schema"] = Json::array([inner]);
        editor.rename("schema", "allOf");
    }
}

fn fix_type_names_as_schemas(editor: &mut SchemaEditor<'_, '_>, key: &str) {
    let Some(Json::Array(published)) = editor.get(key) else {
        return;
    };
    let as_schema = |member: &Json| types::as_schema(member).unwrap_or_else(|| member.clone());
    let schemas: Vec<_> = published.iter().map(as_schema).collect();
    if schemas != *published {
        editor.set(key, schemas.into(), "it must list schemas");
    }
}

fn fix_property_list(editor: &mut SchemaEditor<'_, '_>) {
    if let Some(Json::Array(listed)) = editor.get("properties")
        && let Some(named) = named_arguments(&listed).filter(|named| named.len() == listed.len())
    {
        editor.set("properties", named.into(), "it must be a map");
    }
}

fn fix_fields_as_items(editor: &mut SchemaEditor<'_, '_>) {
    let is_ambiguous = |key: &String| AMBIGUOUS_ITEM_KEYWORDS.contains(&key.as_str());
    if let Some(Json::Object(fields)) = editor.get("items")
        && lists_arguments(&fields)
        && !fields.contains_key("schema")
        && !fields.keys().all(is_ambiguous)
    {
        let object = object_of(Json::Object(fields));
        let reason = "it listed fields with no object around them";
        editor.set("items", object.into(), reason);
    }
}

/// Without its `unevaluatedProperties`, an object that lists properties would be closed.
fn keep_open(editor: &mut SchemaEditor<'_, '_>) {
    let rest = editor.get("unevaluatedProperties");
    let is_open = rest.is_some_and(|rest| rest.as_object().is_some() || rest == true.into());
    if !is_open || editor.has("additionalProperties") {
        return;
    }
    if IN_PLACE_KEYS.iter().any(|key| editor.has(key)) {
        editor.allow_other_keys("other keys must still be accepted");
    } else {
        editor.rename("unevaluatedProperties", "additionalProperties");
    }
}
