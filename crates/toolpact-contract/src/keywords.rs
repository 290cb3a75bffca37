//! The keys that a schema may have, and a walk over the places that hold schemas.

use toolpact_schema::{Json, child_pointer};

/// Beside `enum`: an object from each value, as text, to its description.
pub const ENUM_DESCRIPTIONS: &str = "x-enum-descriptions";

/// What a keyword is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The run time applies it, or resolves references by it.
    Enforced,
    /// It passes through, and has no bearing on which values fit.
    Annotation,
    /// Our own, and not JSON Schema.
    Shorthand,
    /// JSON Schema that a contract may not use.
    Unsupported,
}

/// What a keyword's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Schema,
    SchemaList,
    /// Names to schemas. Under `dependencies`, a member may be a list of names.
    SchemaMap,
    Text,
    Flag,
    List,
    /// Any other JSON, which is never read as a schema.
    Data,
}

/// A key of a schema.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Keyword {
    pub name: &'static str,
    pub role: Role,
    pub holds: Holds,
}

macro_rules! keywords {
    ($($role:ident $holds:ident: $($name:literal)+;)+) => {
        &[$($(Keyword { name: $name, role: Role::$role, holds: Holds::$holds },)+)+]
    };
}

/// Every keyword, apart from the free `x-*` annotations.
pub const KEYWORDS: &[Keyword] = keywords! {
    Enforced Data: "type" "enum" "const" "default" "required" "dependentRequired" "$ref" "$anchor"
        "minimum" "maximum" "exclusiveMinimum" "exclusiveMaximum" "multipleOf"
        "minLength" "maxLength" "minItems" "maxItems" "uniqueItems" "minContains" "maxContains"
        "minProperties" "maxProperties";
    Enforced Text: "pattern" "format";
    Enforced Flag: "nullable";
    Enforced Schema: "items" "contains" "additionalProperties" "propertyNames"
        "not" "if" "then" "else";
    Enforced SchemaList: "prefixItems" "anyOf" "oneOf" "allOf";
    Enforced SchemaMap: "properties" "patternProperties" "dependentSchemas" "dependencies"
        "$defs" "definitions";
    Annotation Text: "description" "title" "$schema" "$id" "$comment"
        "contentEncoding" "contentMediaType" "markdownDescription";
    Annotation Flag: "deprecated" "readOnly" "writeOnly";
    Annotation List: "examples" "enumNames" "enumDescriptions" "propertyOrdering";
    Annotation Data: "example" "discriminator" "contentSchema" "externalDocs" "xml";
    Shorthand SchemaMap: "fields";
    Shorthand Flag: "optional" "clearable";
    Shorthand Text: "x-rust-name";
    Unsupported Data: "unevaluatedProperties" "unevaluatedItems" "additionalItems"
        "$dynamicRef" "$dynamicAnchor" "$recursiveRef" "$recursiveAnchor" "$vocabulary";
};

/// The names that JSON Schema's `type` takes.
pub const JSON_TYPES: &[&str] = &[
    "string", "integer", "number", "boolean", "array", "object", "null",
];

/// The keywords for the least and the most of a JSON type.
pub(crate) fn bounds_of(json_type: &str) -> Option<[&'static str; 2]> {
    match json_type {
        "integer" | "number" => Some(["minimum", "maximum"]),
        "string" => Some(["minLength", "maxLength"]),
        "array" => Some(["minItems", "maxItems"]),
        "object" => Some(["minProperties", "maxProperties"]),
        _ => None,
    }
}

/// Looks a key up. Any `x-*` key that is not our own is an annotation.
pub fn keyword(name: &str) -> Option<Keyword> {
    let extension = Keyword {
        name: "x-*",
        role: Role::Annotation,
        holds: Holds::Data,
    };
    let listed = KEYWORDS.iter().find(|keyword| keyword.name == name);
    listed
        .copied()
        .or(name.starts_with("x-").then_some(extension))
}

fn holds(name: &str) -> Holds {
    keyword(name).map_or(Holds::Data, |keyword| keyword.holds)
}

fn is_schema(value: &Json) -> bool {
    matches!(value, Json::Object(_) | Json::Bool(_))
}

/// The schemas directly inside `schema`, each after its keyword and its pointer.
pub fn subschemas<'a>(schema: &'a Json, pointer: &str) -> Vec<(&'a str, String, &'a Json)> {
    let mut found = Vec::new();
    for (key, value) in schema.as_object().into_iter().flatten() {
        let below = |step: &str| child_pointer(&child_pointer(pointer, key), step);
        match (holds(key), value) {
            (Holds::Schema | Holds::SchemaList, Json::Array(items)) => {
                let items = items.iter().enumerate();
                found.extend(items.map(|(at, item)| (&**key, below(&at.to_string()), item)));
            }
            (Holds::Schema, _) => found.push((key, child_pointer(pointer, key), value)),
            (Holds::SchemaMap, Json::Object(members)) => {
                found.extend(
                    members
                        .iter()
                        .map(|(name, member)| (&**key, below(name), member)),
                );
            }
            _ => {}
        }
    }
    found.retain(|(_, _, value)| is_schema(value));
    found
}

/// Visits `schema` and every schema inside it, parents first. References are not followed.
pub fn walk<'a>(schema: &'a Json, pointer: &str, visit: &mut impl FnMut(&str, &'a Json)) {
    visit(pointer, schema);
    for (_, pointer, inner) in subschemas(schema, pointer) {
        walk(inner, &pointer, visit);
    }
}

/// A copy of `schema` in which `change` has replaced each schema directly inside it.
pub fn map_subschemas(
    schema: &Json,
    pointer: &str,
    change: &mut impl FnMut(&str, &Json) -> Json,
) -> Json {
    let Some(members) = schema.as_object() else {
        return schema.clone();
    };
    let mut changed = |pointer: String, value: &Json| match is_schema(value) {
        true => change(&pointer, value),
        false => value.clone(),
    };
    Json::object(members.iter().map(|(key, value)| {
        let below = |step: &str| child_pointer(&child_pointer(pointer, key), step);
        let value = match (holds(key), value) {
            (Holds::Schema | Holds::SchemaList, Json::Array(items)) => {
                let items = items.iter().enumerate();
                Json::array(items.map(|(at, item)| changed(below(&at.to_string()), item)))
            }
            (Holds::Schema, _) => changed(child_pointer(pointer, key), value),
            (Holds::SchemaMap, Json::Object(members)) => Json::object(
                members
                    .iter()
                    .map(|(name, member)| (name, changed(below(name), member))),
            ),
            _ => value.clone(),
        };
        (key, value)
    }))
}

/// A copy of `schema` in which `edit` has seen every schema, children first.
pub fn rewrite(schema: &Json, pointer: &str, edit: &mut impl FnMut(&str, &mut Json)) -> Json {
    let mut copy = map_subschemas(schema, pointer, &mut |at, inner| rewrite(inner, at, edit));
    edit(pointer, &mut copy);
    copy
}

/// `description`, followed by a line for each value that `schema` describes.
pub fn described(description: Option<&str>, schema: &Json) -> Option<String> {
    let values = schema.get(ENUM_DESCRIPTIONS).and_then(Json::as_object);
    let lines: Vec<_> = (values.into_iter().flatten())
        .filter_map(|(value, text)| Some(format!("- {value}: {}", text.as_str()?.trim_end())))
        .collect();
    match description {
        _ if lines.is_empty() => description.map(str::to_owned),
        Some(text) => Some(format!("{}\n{}", text.trim_end(), lines.join("\n"))),
        None => Some(lines.join("\n")),
    }
}
