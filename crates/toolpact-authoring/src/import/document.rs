//! Reads the text to import, as JSON or as YAML.

use toolpact_contract::{
    Source,
    yaml::{self, Node, Value},
};
use toolpact_schema::{Json, ParseError, quoted};

/// How JSON starts, also when it is pasted with a code fence or a comment.
const JSON_STARTS: [char; 4] = ['{', '[', '`', '/'];

/// An error is the reason why `text` is neither.
pub(super) fn parse(text: &str) -> Result<Json, String> {
    if text.trim().is_empty() || text.trim_start().starts_with(JSON_STARTS) {
        return Json::parse(text).map_err(|cause| not_json(text, &cause));
    }
    let mut faults = Vec::new();
    let root = yaml::read(&Source::new("", text), &mut faults);
    let Some(fault) = faults.first() else {
        return Ok(root.map(|root| to_json(&root)).unwrap_or_default());
    };
    let help = String::from_iter(fault.help.iter().map(|help| format!("; {help}")));
    Err(format!(
        "it is not usable as one YAML document: line {}: {}{help}",
        fault.span.line_column().0,
        fault.message
    ))
}

/// `node` as JSON. Where text is meant, a scalar such as `1.10` keeps its spelling.
fn to_json(node: &Node) -> Json {
    match &node.value {
        Value::Scalar(value) => value.clone(),
        Value::List(items) => Json::array(items.iter().map(to_json)),
        Value::Map(entries) => Json::object(entries.iter().map(|entry| {
            let is_text = match entry.key.as_str() {
                "enum" | "const" | "default" | "example" | "examples" => takes_only_text(node),
                "description" | "summary" | "title" | "name" | "operationId" | "pattern" => {
                    entry.value.scalar().is_some()
                }
                _ => false,
            };
            let read = if is_text { as_written } else { to_json };
            (&entry.key, read(&entry.value))
        })),
    }
}

/// Whether a schema, or the one for its items, takes strings and no numbers.
fn takes_only_text(schema: &Node) -> bool {
    let types = schema.get("type").or(schema.get("kind")).into_iter();
    let names = types.flat_map(|types| types.items().unwrap_or(std::slice::from_ref(types)));
    let mut names = Vec::from_iter(names.filter_map(Node::as_str));
    names.retain(|name| *name != "null");
    !names.is_empty()
        && names.iter().all(|name| match name.to_lowercase().as_str() {
            "array" => schema.get("items").is_some_and(takes_only_text),
            name => matches!(name, "string" | "str"),
        })
}

fn as_written(node: &Node) -> Json {
    match (node.items(), node.written()) {
        (Some(items), _) => Json::array(items.iter().map(as_written)),
        (_, Some(text)) if !node.is_null() && node.as_str().is_none() => text.into(),
        _ => to_json(node),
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
