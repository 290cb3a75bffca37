//! Schemas that stand where a keyword expects something else, and the reverse.

use toolpact_schema::{Json, Map};

use super::{
    Place,
    root::{lists_arguments, named_argument, object_of},
    types,
};

/// Keywords that can bring in properties which `additionalProperties` does not count as listed.
const IN_PLACE_KEYS: &[&str] = &["$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"];

/// Keywords that can make up an item's schema by themselves, and hold what looks like a field.
const SAY_SOMETHING_OF_AN_ITEM: &[&str] = &["items", "contains", "const", "default", "example"];

pub(super) fn mend(place: &mut Place<'_, '_>) {
    mend_schemas_as_type(place);
    mend_parameter_object(place);
    for key in ["anyOf", "oneOf", "allOf", "prefixItems"] {
        mend_type_names_as_schemas(place, key);
    }
    mend_property_list(place);
    mend_fields_as_items(place);
    keep_open(place);
}

/// In draft 3, `type` lists schemas too.
fn mend_schemas_as_type(place: &mut Place<'_, '_>) {
    let Some(written) = place.get("type") else {
        return;
    };
    let members = types::members(&written);
    let has_schema = members.iter().any(|member| member.get("type").is_some());
    if has_schema && !place.keywords.contains_key("anyOf") {
        place.keywords["type"] = members.to_vec().into();
        place.rename("type", "anyOf");
    }
}

/// An OpenAPI parameter keeps its type under `schema`.
fn mend_parameter_object(place: &mut Place<'_, '_>) {
    let is_untyped = !["type", "allOf"]
        .iter()
        .any(|key| place.keywords.contains_key(*key));
    let is_schema = |inner: &Json| inner.get("type").or(inner.get("$ref")).is_some();
    if let Some(inner) = place
        .get("schema")
        .filter(|inner| is_untyped && is_schema(inner))
    {
        place.keywords["schema"] = Json::array([inner]);
        place.rename("schema", "allOf");
    }
}

fn mend_type_names_as_schemas(place: &mut Place<'_, '_>, key: &str) {
    let Some(Json::Array(published)) = place.get(key) else {
        return;
    };
    let as_schema = |member: &Json| match member.as_str().is_some_and(types::is_known) {
        true => Json::object([("type", member.clone())]),
        false => member.clone(),
    };
    let schemas: Vec<_> = published.iter().map(as_schema).collect();
    if schemas != *published {
        place.set(key, schemas.into(), "it must list schemas");
    }
}

fn mend_property_list(place: &mut Place<'_, '_>) {
    let Some(Json::Array(listed)) = place.get("properties") else {
        return;
    };
    let named: Option<Map> = listed.iter().map(named_argument).collect();
    if let Some(named) = named.filter(|named| named.len() == listed.len()) {
        place.set("properties", named.into(), "it must be a map");
    }
}

fn mend_fields_as_items(place: &mut Place<'_, '_>) {
    if let Some(Json::Object(fields)) = place.get("items")
        && lists_arguments(&fields)
        && !fields.contains_key("schema")
        && !fields
            .keys()
            .all(|key| SAY_SOMETHING_OF_AN_ITEM.contains(&key.as_str()))
    {
        let object = object_of(Json::Object(fields));
        place.set(
            "items",
            object.into(),
            "it listed fields with no object around them",
        );
    }
}

/// Without its `unevaluatedProperties`, an object that lists properties would be closed.
fn keep_open(place: &mut Place<'_, '_>) {
    let has = |key: &str| place.keywords.contains_key(key);
    let rest = place.get("unevaluatedProperties");
    let is_open = rest.is_some_and(|rest| rest.as_object().is_some() || rest == true.into());
    if !is_open || has("additionalProperties") {
        return;
    }
    if IN_PLACE_KEYS.iter().any(|key| has(key)) {
        place.open("other keys must still be accepted");
    } else {
        place.rename("unevaluatedProperties", "additionalProperties");
    }
}
