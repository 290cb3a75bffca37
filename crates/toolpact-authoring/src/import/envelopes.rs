//! Finds the function declarations inside each provider's envelopes.

use toolpact_schema::{Json, Map, child_pointer, quoted};

use super::changes::{ChangeKind, ImportChange, record, skip};

/// Keys that lead to a list of tools, in a request, a response or a list's own entry.
const LIST_KEYS: &[&str] = &[
    "tools",
    "functions",
    "function",
    "functionDeclarations",
    "function_declarations",
    "functionSchema",
    "toolConfig",
    "config",
    "result",
    "body",
];

/// Keys that wrap one declaration: OpenAI's and Ollama's, Bedrock's, and Adaline's two.
const WRAPPER_KEYS: &[&str] = &["function", "toolSpec", "definition", "schema"];

/// What the providers call a tool's `parameters`.
pub(super) const PARAMETER_KEYS: &[&str] = &[
    "parameters",
    "inputSchema",
    "input_schema",
    "parametersJsonSchema",
    "parameters_json_schema",
    "args_schema",
    "parameter_definitions",
];

/// The other keys that a tool often has.
const USUAL_KEYS: &[&str] = &[
    "name",
    "description",
    "title",
    "strict",
    "tags",
    "annotations",
];

/// Each tool's keys, with those of its envelope. `is_listed` says whether `value` is an item of a list.
pub(super) fn declarations(
    value: &Json,
    pointer: &str,
    is_listed: bool,
    changes: &mut Vec<ImportChange>,
) -> Vec<Map> {
    let mut found = Vec::new();
    if let Some(items) = value.as_array() {
        for (index, item) in items.iter().enumerate() {
            let pointer = format!("{pointer}/{index}");
            found.extend(declarations(item, &pointer, true, changes));
        }
        return found;
    }
    let Some(members) = value.as_object() else {
        skip(changes, pointer, "it is not a tool");
        return found;
    };
    let mut lists = Vec::from_iter(members);
    lists.retain(|(key, value)| LIST_KEYS.contains(&key.as_str()) && holds_list(value));
    if lists.is_empty() || has_parameters(members) {
        match function(unwrapped(members), is_listed) {
            Ok(declaration) => found.push(declaration),
            Err(reason) => skip(changes, pointer, &reason),
        }
        return found;
    }
    for (key, list) in lists {
        let pointer = child_pointer(pointer, key);
        found.extend(declarations(list, &pointer, false, changes));
    }
    for (key, value) in members.iter().filter(|(_, value)| !value.is_null()) {
        let pointer = child_pointer(pointer, key);
        if key == "nextCursor" {
            let message = "the server has more tools than this page lists";
            record(changes, ChangeKind::Skipped, &pointer, message);
        } else if is_listed && value.as_object().is_some() && !holds_list(value) {
            // Gemini lists its own tools beside the declarations.
            skip(changes, &pointer, "it is not a function tool");
        }
    }
    found
}

/// Many other formats have a `name` and a `description` too, among keys of their own.
pub(super) fn looks_like_a_tool(declaration: &Map) -> bool {
    let is_usual = |key: &&String| {
        key.starts_with("x-")
            || PARAMETER_KEYS.contains(&key.as_str())
            || USUAL_KEYS.contains(&key.as_str())
    };
    let parameters = PARAMETER_KEYS.iter().find_map(|key| declaration.get(*key));
    let has_schema =
        parameters.is_some_and(|schema| schema.has_any(&["type", "properties", "$ref", "json"]));
    let is_mostly_usual = !declaration.contains_key("kind")
        && declaration.keys().filter(is_usual).count() * 2 > declaration.len();
    declaration.contains_key("name") && (has_schema || is_mostly_usual)
}

/// An error is the reason why the entry declares no function.
fn function(mut members: Map, is_listed: bool) -> Result<Map, String> {
    let kind = members.shift_remove("type");
    let kind = kind.or_else(|| members.get("kind").cloned());
    members.retain(|key, value| key != "kind" || value.as_str() != Some("function"));
    let kind = kind.as_ref().and_then(Json::as_str);
    let is_function = kind.is_none_or(|kind| kind.eq_ignore_ascii_case("function"));
    let is_named = members.contains_key("name")
        && (is_listed || kind.is_some() || members.contains_key("description"));
    if has_parameters(&members) || (is_function && is_named) {
        return Ok(members);
    }
    let name = members.get("name").and_then(Json::as_str).or(kind);
    let name = name.or(members.keys().next().map(String::as_str));
    let name = name.map_or("it".to_owned(), quoted);
    Err(format!("{name} is not a function tool"))
}

fn holds_list(value: &Json) -> bool {
    let mut inner = LIST_KEYS.iter().filter_map(|key| value.get(key));
    value.as_array().is_some() || inner.any(holds_list)
}

fn has_parameters(members: &Map) -> bool {
    PARAMETER_KEYS.iter().any(|key| members.contains_key(*key))
}

fn unwrapped(members: &Map) -> Map {
    let is_declaration = |inner: &Map| inner.contains_key("name") || has_parameters(inner);
    for key in WRAPPER_KEYS {
        let inner = members.get(*key).and_then(Json::as_object).map(unwrapped);
        if let Some(mut inner) = inner.filter(is_declaration) {
            for (outer, value) in members.iter().filter(|(outer, _)| outer != key) {
                inner.entry(outer.clone()).or_insert_with(|| value.clone());
            }
            return inner;
        }
    }
    members.clone()
}
