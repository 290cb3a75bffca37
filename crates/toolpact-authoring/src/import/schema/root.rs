//! Makes a tool's `parameters` describe an object.

use toolpact_contract::subschemas::{edit_reference, rewrite};
use toolpact_schema::{Holds, Json, Keyword, Map, shortened};

use super::{editor::SchemaEditor, types::declared};
use crate::import::changes::ChangeLog;

/// The one argument of a tool whose parameters were a single value.
const SOLE_ARGUMENT: &str = "value";

/// Keywords whose value looks like an argument's definition, so they do not imply a bare list.
const AMBIGUOUS_OBJECT_KEYWORDS: [&str; 6] = [
    "additionalProperties",
    "propertyNames",
    "not",
    "if",
    "then",
    "else",
];

pub(super) fn object_of(properties: Json) -> Map {
    Map::from_iter([
        ("type".to_owned(), "object".into()),
        ("properties".to_owned(), properties),
    ])
}

/// Reads the lists of arguments that stand in for a schema.
pub(super) fn as_schema(published: Json, log: &mut ChangeLog<'_>) -> Json {
    let properties = match &published {
        Json::Object(members) if !lists_arguments(members) => return published,
        Json::Object(_) => Some(published.clone()),
        Json::Array(items) => named_arguments(items).map(Json::from),
        _ => None,
    };
    let Some(properties) = properties else {
        let old = shortened(published);
        let message = format!("changed {old} to any object, because it must be a schema");
        log.note("", message);
        return Json::object([("type", "object".into())]);
    };
    let message = "written as an object's `properties`, because it must be a schema";
    log.note("", message);
    object_of(properties).into()
}

/// `{"city": {"type": "string"}}`, with no object around it.
pub(super) fn lists_arguments(members: &Map) -> bool {
    let is_argument = |(key, value): (&String, &Json)| {
        let mut own_texts = ["type", "kind", "description"]
            .iter()
            .filter_map(|key| value.get(key));
        match Keyword::named(key).map(Keyword::holds) {
            _ if key.starts_with("x-") => false,
            // In a real `properties`, a member called `type` or `description` is a schema.
            Some(Holds::SchemaMap) => own_texts.any(|text| text.as_str().is_some()),
            _ => own_texts.next().is_some(),
        }
    };
    let cannot_be_keyword = |(key, value): (&String, &Json)| {
        !AMBIGUOUS_OBJECT_KEYWORDS.contains(&key.as_str())
            || value.get("required").and_then(Json::as_bool).is_some()
    };
    members.iter().all(is_argument) && members.iter().any(cannot_be_keyword)
}

/// The `properties` for a list of schemas that each have a `name`.
pub(super) fn named_arguments(items: &[Json]) -> Option<Map> {
    let mut properties = Map::new();
    for item in items {
        let mut keywords = item.as_object()?.clone();
        let name = keywords.shift_remove("name")?;
        properties.insert(name.as_str()?.to_owned(), keywords.into());
    }
    Some(properties)
}

pub(super) fn as_object(mut schema: Json, log: &mut ChangeLog<'_>) -> Json {
    let Some(keywords) = schema.as_object_mut() else {
        return schema;
    };
    let types = declared(keywords);
    if types.is_some_and(|types| !types.contains(&"object")) && !keywords.contains_key("properties")
    {
        return wrapped(&schema, log);
    }
    let mut editor = SchemaEditor::new(keywords, "", log);
    let reason = "arguments are always an object";
    if editor.get("type") != Some("object".into()) {
        editor.set("type", "object".into(), reason);
    }
    schema
}

fn wrapped(schema: &Json, log: &mut ChangeLog<'_>) -> Json {
    let moved = rewrite(schema, "", &mut |_, inner| {
        edit_reference(inner, |target| {
            let path = target.strip_prefix('#')?;
            let is_pointer = path.is_empty() || path.starts_with('/');
            is_pointer.then(|| format!("#/properties/{SOLE_ARGUMENT}{path}"))
        });
    });
    let message = format!(
        "moved into the argument `{SOLE_ARGUMENT}`, because arguments are always an object"
    );
    log.note("", message);
    let mut root = object_of(Json::object([(SOLE_ARGUMENT, moved)]));
    root.insert("required".into(), Json::array([SOLE_ARGUMENT]));
    root.into()
}
