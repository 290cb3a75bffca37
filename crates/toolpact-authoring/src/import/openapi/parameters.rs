//! What a parameter is called, whether a model may set it, and the characters that it must not put into one.

use std::sync::LazyLock;

use regex_lite::Regex;
use toolpact_schema::{JSON_TYPES, Json, Map, start_of};

use super::references::{parts, resolve};
use crate::import::{
    edit::append,
    lookup::{listed_at, non_null_parts},
    names::{is_legal, joined_words},
};

/// In lower case. OpenAPI itself says to ignore the first three.
const TRANSPORT_HEADERS: &[&str] = &[
    "accept",
    "content-type",
    "authorization",
    "accept-charset",
    "accept-encoding",
    "connection",
    "content-encoding",
    "content-length",
    "cookie",
    "expect",
    "forwarded",
    "host",
    "keep-alive",
    "origin",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "user-agent",
    "via",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-proto",
    "x-http-method-override",
    "x-real-ip",
];
/// One segment of a path: no `/`, `?`, `#` or `..`, nor the `\` and `%` that can stand for them.
const PATH_SEGMENT: &str = r"^\.?([^./\\?#%\t\r\n]+\.?)+$";
/// Such segments with a `/` between them.
const PATH_SEGMENTS: &str = r"^\.?([^./\\?#%\t\r\n]+\.?)+(/\.?([^./\\?#%\t\r\n]+\.?)+)*$";
const HEADER_VALUE: &str = r"^[^\r\n]*$";
const COOKIE_VALUE: &str = r"^[^;\r\n]*$";

/// The keywords that tell what type of value a schema is meant for.
const TYPING_KEYWORDS: &[&str] = &[
    "type",
    "enum",
    "const",
    "properties",
    "items",
    "minimum",
    "maximum",
];

/// Anthropic allows 64 characters. This leaves room for a number that tells two names apart.
const LONGEST_NAME: usize = 60;

/// `name` in the characters that every provider allows in an argument's name.
pub(super) fn legal_name(name: &str) -> String {
    let spelt = name
        .replace("<=", " lte")
        .replace(">=", " gte")
        .replace('<', " lt")
        .replace('>', " gt");
    match joined_words(&spelt, is_legal) {
        legal if legal.is_empty() => "value".to_owned(),
        legal => start_of(&legal, LONGEST_NAME).to_owned(),
    }
}

/// The names between braces.
pub(super) fn path_parameters(path: &str) -> impl Iterator<Item = &str> {
    path.split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// Why the parameter is no argument, if the application has to set it.
pub(super) fn reason_to_skip(document: &Json, location: &str, name: &str) -> Option<&'static str> {
    let components = document.get("components").into_iter();
    let schemes = components.flat_map(|components| components.members_at("securitySchemes"));
    let mut credentials =
        schemes.filter_map(|(_, scheme)| resolve(document, scheme).ok()?.str_at("name"));
    if location != "path" && credentials.any(|credential| credential.eq_ignore_ascii_case(name)) {
        Some("it is a credential")
    } else if location == "header" && TRANSPORT_HEADERS.contains(&name.to_lowercase().as_str()) {
        Some("the HTTP client sets it")
    } else {
        None
    }
}

/// How a description shows a resource's name, such as `projects/{project}`.
static RESOURCE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    // Without a quote, `alias/ID` is two words.
    let pattern =
        r"(^|[\s`'\x22^])[a-z][A-Za-z]*s/([{*\[<]|[A-Z]+_[A-Z])|[`'\x22^][a-z][A-Za-z]*s/[A-Z]{2}";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A part of a pattern such as `[^/]`, which refuses what it lists.
static NEGATED_CLASS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[\^[^\]]*\]").expect("the pattern is valid"));

/// Whether a sample value or the pattern of this parameter or schema has a `/`.
fn shows_slash(holder: &Json) -> bool {
    let named = holder
        .members_at("examples")
        .filter_map(|(_, example)| example.get("value"));
    let single = ["example", "default"]
        .into_iter()
        .filter_map(|key| holder.get(key));
    let samples = named.chain(single).chain(holder.items_at("examples"));
    let pattern = NEGATED_CLASS.replace_all(holder.str_at("pattern").unwrap_or_default(), "");
    pattern.contains('/')
        || samples
            .filter_map(Json::as_str)
            .any(|sample| sample.contains('/'))
}

/// Whether the document says that a path's parameter has a `/` in it.
fn has_several_segments(parameter: &Json, forms: &[&Json]) -> bool {
    let places = ["/description", "/schema/description"];
    let mut texts = places
        .iter()
        .filter_map(|at| parameter.pointer(at)?.as_str());
    parameter.is_set("x-multi-segment")
        || parameter.is_set("allowReserved")
        || texts.any(|text| RESOURCE_NAME.is_match(text))
        || shows_slash(parameter)
        || forms.iter().copied().any(shows_slash)
}

/// `schema`, taking only text that cannot change the request around the parameter.
pub(super) fn confined(
    document: &Json,
    parameter: &Json,
    location: &str,
    mut schema: Json,
) -> Json {
    let forms = forms(document, &schema);
    let pattern = match location {
        "path" if has_several_segments(parameter, &forms) => PATH_SEGMENTS,
        "path" => PATH_SEGMENT,
        "header" => HEADER_VALUE,
        "cookie" => COOKIE_VALUE,
        _ => return schema,
    };
    let is_untyped = !forms.iter().any(|form| form.has_any(TYPING_KEYWORDS));
    let is_list = forms.iter().any(|form| has_type(form, "array"));
    let is_map = forms.iter().any(|form| takes_unlisted_keys(form));
    let fields = forms.iter().flat_map(|form| form.members_at("properties"));
    let text_fields = fields.filter(|(_, field)| takes_free_text(document, field));
    let text_fields = Vec::from_iter(text_fields.map(|(name, _)| name.clone()));

    if location == "path" {
        refuse_empty_values(document, &mut schema);
    }
    // A pattern says nothing of a list or an object, which would otherwise pass.
    if is_untyped && let Some(keywords) = schema.as_object_mut() {
        keywords.insert("type".into(), "string".into());
    }
    confine_text(document, pattern, &mut schema);
    if is_list {
        confine_text(document, pattern, child(&mut schema, "items"));
    }
    if is_map {
        for key in ["propertyNames", "additionalProperties"] {
            confine_text(document, pattern, child(&mut schema, key));
        }
    }
    for name in text_fields {
        confine_text(
            document,
            pattern,
            child(child(&mut schema, "properties"), &name),
        );
    }
    schema
}

/// Null and an empty list or map would leave a path's segment empty, and so name the whole collection.
fn refuse_empty_values(document: &Json, schema: &mut Json) -> Option<()> {
    let original = schema.clone();
    let forms = forms(document, &original);
    let any_has_type = |name: &str| forms.iter().any(|form| has_type(form, name));
    let keywords = schema.as_object_mut()?;

    let types = JSON_TYPES
        .iter()
        .filter(|name| **name != "null" && any_has_type(name));
    let types = Vec::from_iter(types.map(|name| Json::from(*name)));
    if forms.iter().copied().any(lists_null) && !types.is_empty() {
        // Beside a reference, `type` would not take back the `nullable` of its target.
        for (key, value) in resolve(document, &original).ok()?.as_object()? {
            keywords.entry(key.clone()).or_insert(value.clone());
        }
        keywords.retain(|key, _| !matches!(key.as_str(), "$ref" | "nullable"));
        let types = match &types[..] {
            [only] => only.clone(),
            _ => types.into(),
        };
        keywords.insert("type".into(), types);
    }
    for (name, key) in [("array", "minItems"), ("object", "minProperties")] {
        let mut limits = forms.iter().filter_map(|form| form.get(key));
        if any_has_type(name) && limits.all(|limit| *limit == Json::from(0)) {
            keywords.insert(key.into(), 1.into());
        }
    }
    Some(())
}

fn lists_null(schema: &Json) -> bool {
    let mut branches = schema
        .items_at("anyOf")
        .iter()
        .chain(schema.items_at("oneOf"));
    schema.is_set("nullable")
        || has_type(schema, "null")
        || branches.any(|branch| has_type(branch, "null"))
}

/// All the schemas that describe the same value: `schema`, its parts, and their branches.
fn forms<'a>(document: &'a Json, schema: &'a Json) -> Vec<&'a Json> {
    let mut forms = parts(document, schema);
    for part in forms.clone() {
        for branch in non_null_parts(part, &["anyOf", "oneOf"]) {
            forms.extend(parts(document, branch));
        }
    }
    forms
}

fn takes_unlisted_keys(schema: &Json) -> bool {
    match schema.get("additionalProperties") {
        Some(rest) => rest.as_bool() != Some(false),
        None => has_type(schema, "object") && schema.get("properties").is_none(),
    }
}

/// The object under `key`, which need not be there yet.
fn child<'a>(holder: &'a mut Json, key: &str) -> &'a mut Json {
    if holder.as_object().is_none() {
        *holder = Map::new().into();
    }
    let members = holder.as_object_mut().expect("it is an object now");
    members.entry(key.into()).or_insert(Map::new().into())
}

/// A misspelt type may be corrected to `string` later, and an empty `enum` or a broken `$ref` dropped.
fn takes_free_text(document: &Json, schema: &Json) -> bool {
    let Ok(resolved) = resolve(document, schema) else {
        return true;
    };
    let is_other = |name: &Json| {
        name.as_str()
            .is_some_and(|name| name != "string" && JSON_TYPES.contains(&name))
    };
    let types = listed_at(resolved, "type");
    let is_fixed = !resolved.items_at("enum").is_empty()
        || resolved.get("const").is_some()
        || matches!(
            resolved.str_at("format"),
            Some("uuid" | "date" | "date-time")
        );
    !is_fixed && (types.is_empty() || !types.iter().all(is_other))
}

fn confine_text(document: &Json, pattern: &str, schema: &mut Json) {
    if !takes_free_text(document, schema) {
        return;
    }
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    if keywords.contains_key("pattern") {
        let rule = Json::object([("pattern", pattern.into())]);
        append(keywords, "allOf", rule);
    } else {
        keywords.insert("pattern".into(), pattern.into());
    }
}

fn has_type(schema: &Json, name: &str) -> bool {
    let mut names = listed_at(schema, "type").iter().filter_map(Json::as_str);
    names.any(|own| own.eq_ignore_ascii_case(name))
}
