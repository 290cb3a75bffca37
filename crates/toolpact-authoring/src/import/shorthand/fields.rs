//! Writes `properties` and `required` as `fields` or `args`, and puts keys in the manual's order.

use toolpact_contract::subschemas::map_subschemas;
use toolpact_schema::{Json, MAX_DEPTH, Map};

use crate::import::{
    edit::{members_at, rename},
    entries::{Entries, named_type, schemas_mut},
    lookup::{find_all, listed_at, non_null_parts},
};

/// Whether the subschema at `pointer` describes a value. Under `if` or `not` it only tests one, and `fields` would close it.
pub(super) fn is_plain_place(pointer: &str) -> bool {
    let keyword = pointer.split('/').nth(1).unwrap_or_default();
    [
        "properties",
        "items",
        "prefixItems",
        "additionalProperties",
        "anyOf",
        "oneOf",
        "allOf",
        "$defs",
        "definitions",
    ]
    .contains(&keyword)
}

/// Edits each tool's and type's schema, unless its references point into itself.
pub(super) fn edit_schemas(entries: &mut Entries, edit: &mut impl FnMut(&mut Json)) {
    let types = entries.types_by_name();
    for schema in schemas_mut(&mut entries.tools).chain(schemas_mut(&mut entries.types)) {
        let referring = find_all(schema, |inner| inner.get("$ref").and(Some(inner)));
        let is_to_a_type = |inner| named_type(inner, &types).is_some();
        if referring.into_iter().all(is_to_a_type) {
            edit(schema);
        }
    }
}

pub(super) fn write_shorthand(entries: &mut Entries, types: &Map) {
    // Arguments that list nothing take no key.
    for tool in &mut entries.tools {
        if let Some(parameters) = members_at(tool, "/parameters")
            && parameters.get("properties") == Some(&Map::new().into())
        {
            let rest = parameters.entry("additionalProperties".into());
            rest.or_insert(false.into());
        }
    }
    edit_schemas(entries, &mut |schema| *schema = shorthand(schema, types));
    for tool in entries.tools.iter_mut().filter_map(Json::as_object_mut) {
        let Some(Json::Object(parameters)) = tool.get("parameters").cloned() else {
            continue;
        };
        match parameters.get("fields").filter(|_| parameters.len() == 1) {
            Some(fields) if *fields == Map::new().into() => drop(tool.shift_remove("parameters")),
            Some(fields) => {
                tool["parameters"] = fields.clone();
                rename(tool, "parameters", "args");
            }
            None => {}
        }
    }
}

fn shorthand(published: &Json, types: &Map) -> Json {
    let mut schema = map_subschemas(published, "", &mut |pointer, inner| {
        if is_plain_place(pointer) {
            shorthand(inner, types)
        } else {
            inner.clone()
        }
    });
    let Some(keywords) = schema.as_object_mut() else {
        return schema;
    };
    // It only names the draft of JSON Schema that the publisher used.
    keywords.shift_remove("$schema");
    if let Some(fields) = fields(published, keywords, types) {
        keywords.retain(|key, value| match key.as_str() {
            "type" | "properties" | "required" => false,
            "additionalProperties" => value.as_bool() != Some(false),
            _ => true,
        });
        keywords.insert("fields".into(), fields);
    }
    let values = listed_at(published, "enum");
    if keywords.get("type") == Some(&"string".into())
        && !values.is_empty()
        && values.iter().all(|value| value.as_str().is_some())
    {
        keywords.shift_remove("type");
    }
    sort_keys(keywords);
    schema
}

/// A short schema ends with its description, and one with fields begins with it.
fn sort_keys(keywords: &mut Map) {
    let has_fields = keywords.contains_key("fields");
    keywords.sort_by_key(|key, _| match key.as_str() {
        "type" | "enum" => 0,
        "description" if has_fields => 1,
        "minimum" | "minLength" | "minItems" => 2,
        "default" => 4,
        "optional" => 5,
        "description" => 6,
        "fields" => 7,
        _ => 3,
    });
}

/// The value of `fields`, if it can stand for the object. `keywords` has the object's members in shorthand.
fn fields(published: &Json, keywords: &Map, types: &Map) -> Option<Json> {
    let mut fields = keywords.get("properties")?.as_object()?.clone();
    let required = listed_at(published, "required");
    let is_listed = |name: &Json| name.as_str().is_some_and(|name| fields.contains_key(name));
    // An object that lists nothing takes any key.
    let is_free_form = fields.is_empty() && !keywords.contains_key("additionalProperties");
    if is_free_form
        || keywords.get("type") != Some(&"object".into())
        || keywords.contains_key("patternProperties")
        || !required.iter().all(is_listed)
    {
        return None;
    }
    for (name, field) in &mut fields {
        let is_optional = !required.contains(&name.as_str().into());
        let is_implied = is_optional == implies_optional(field, types);
        let keywords = field.as_object_mut()?;
        keywords.shift_remove("optional");
        if !is_implied {
            keywords.insert("optional".into(), is_optional.into());
            sort_keys(keywords);
        }
    }
    Some(fields.into())
}

/// Whether a field may be left out without `optional: true`.
fn implies_optional(field: &Json, types: &Map) -> bool {
    let underlying = |schema: &Json| {
        if let Some((_, named)) = named_type(schema, types) {
            return Some(named.clone());
        }
        let parts = non_null_parts(schema, &["allOf", "anyOf", "oneOf"]);
        (parts.len() == 1).then(|| parts[0].clone())
    };
    let mut layers = std::iter::successors(Some(field.clone()), underlying).take(MAX_DEPTH);
    layers.any(|layer| {
        layer.get("default").is_some() || layer.is_set("nullable") || layer.is_set("clearable")
    })
}
