//! Reads the text to import, as JSON or as YAML.

use toolpact_contract::{
    Source,
    yaml::{self, Entry, Node, Value},
};
use toolpact_schema::{Json, ParseError, quoted};

/// How JSON starts, also when it is pasted with a code fence or a comment.
const JSON_STARTS: [char; 4] = ['{', '[', '`', '/'];

/// The keys of a schema that hold values for it.
const VALUE_KEYS: &[&str] = &[
    "enum",
    "enumValues",
    "const",
    "default",
    "example",
    "examples",
];
const TEXT_KEYS: &[&str] = &[
    "description",
    "summary",
    "title",
    "name",
    "operationId",
    "pattern",
];

/// How many references and unions are followed to find a type, which also ends a cycle.
const MAX_LINKS: usize = 3;

/// An error is the reason why `text` is neither.
pub(super) fn parse(text: &str) -> Result<Json, String> {
    if text.trim().is_empty() || text.trim_start().starts_with(JSON_STARTS) {
        return Json::parse(text).map_err(|cause| not_json(text, &cause));
    }
    let mut faults = Vec::new();
    let root = yaml::read(&Source::new("", text), &mut faults);
    let Some(fault) = faults.first() else {
        return Ok(root
            .map(|root| to_json(&root, &root, Place::Other))
            .unwrap_or_default());
    };
    let help = String::from_iter(fault.help.iter().map(|help| format!("; {help}")));
    Err(format!(
        "it is not usable as one YAML document: line {}: {}{help}",
        fault.span.line_column().0,
        fault.message
    ))
}

/// What a node of the document is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// A part or a branch of a schema that takes only text.
    InTextSchema,
    /// A map whose keys are names that the author chose.
    Names,
    /// A default, an example or another value, whose keys mean nothing here.
    Data,
    Other,
}

/// `node` as JSON. Where text is meant, a scalar such as `1.10` keeps its spelling.
fn to_json(root: &Node, node: &Node, place: Place) -> Json {
    let entries = match &node.value {
        Value::Scalar(value) => return value.clone(),
        Value::List(items) => {
            return Json::array(items.iter().map(|item| to_json(root, item, place)));
        }
        Value::Map(entries) => entries,
    };
    let is_text_schema = || {
        place == Place::InTextSchema && node.get("type").is_none()
            || takes_only_text(root, node, MAX_LINKS)
    };
    Json::object(entries.iter().map(|Entry { key, value, .. }| {
        let inside = |place| to_json(root, value, place);
        let value = match key.as_str() {
            _ if place == Place::Data => inside(Place::Data),
            _ if place == Place::Names => inside(Place::Other),
            key if VALUE_KEYS.contains(&key) && is_text_schema() => as_written(value),
            key if VALUE_KEYS.contains(&key) => inside(Place::Data),
            key if TEXT_KEYS.contains(&key) && value.scalar().is_some() => as_written(value),
            "input_examples" | "inputExamples" | "_meta" => inside(Place::Data),
            "properties" | "$defs" | "definitions" | "schemas" | "responses" => {
                inside(Place::Names)
            }
            "allOf" | "anyOf" | "oneOf" if is_text_schema() => inside(Place::InTextSchema),
            _ => inside(Place::Other),
        };
        (key, value)
    }))
}

/// Whether a schema, or the one for its items, takes strings and no numbers.
fn takes_only_text(root: &Node, schema: &Node, levels: usize) -> bool {
    let is_text = |inner: &Node| levels > 0 && takes_only_text(root, inner, levels - 1);
    let mut names = type_names(schema);
    names.retain(|name| *name != "null");
    if !names.is_empty() {
        return names.iter().all(|name| match name.to_lowercase().as_str() {
            "array" => schema.get("items").is_some_and(is_text),
            name => matches!(name, "string" | "str" | "text"),
        });
    }
    let target = schema
        .get("$ref")
        .and_then(|text| text.as_str()?.strip_prefix('#'));
    let branches = schema
        .items_at("anyOf")
        .iter()
        .chain(schema.items_at("oneOf"));
    let mut branches = branches
        .filter(|branch| type_names(branch) != ["null"])
        .peekable();
    target.is_some_and(|pointer| is_text(root.nearest_to(pointer)))
        || schema.items_at("allOf").iter().any(is_text)
        || branches.peek().is_some() && branches.all(is_text)
}

fn type_names(schema: &Node) -> Vec<&str> {
    let types = schema.get("type").or(schema.get("kind")).into_iter();
    let names = types.flat_map(Node::one_or_many);
    names.map(|name| name.as_str().unwrap_or("null")).collect()
}

fn as_written(node: &Node) -> Json {
    match (node.items(), node.written()) {
        (Some(items), _) => Json::array(items.iter().map(as_written)),
        (_, Some(text)) if !node.is_null() && node.as_str().is_none() => text.into(),
        _ => node.to_json(),
    }
}

/// Quotes the text at fault, which shows a comment, a code fence or Python's `NaN` for what it is.
fn not_json(text: &str, cause: &ParseError) -> String {
    let rest_of_line = || {
        let ParseError::Syntax(error) = cause else {
            return None;
        };
        let line = text.lines().nth(error.line().checked_sub(1)?)?;
        let rest = line.get(error.column().checked_sub(1)?..)?;
        error
            .is_syntax()
            .then(|| format!(", where it says {}", quoted(rest)))
    };
    let excerpt = rest_of_line().unwrap_or_default();
    format!("it is not usable as one JSON document: {cause}{excerpt}")
}
