//! Reads a call that a contract writes out, with its answer, and checks both against the tool.

use toolpact_schema::{ArgumentError, Json, Map, placeholder_names, shortened};

use crate::{
    model::{Answer, Document, ErrorText, Example},
    report::Report,
    yaml::Node,
};

pub(super) const EXAMPLE_KEYS: &[&str] = &["prompt", "arguments", "result", "error"];

/// What a call is checked against.
#[derive(Clone, Copy)]
pub(super) struct Signature<'a> {
    pub(super) arguments: &'a Document,
    pub(super) returns: Option<&'a Document>,
    pub(super) errors: &'a [ErrorText],
}

/// Without a `signature`, the tool has errors of its own.
pub(super) fn example(
    node: &Node,
    signature: Option<Signature<'_>>,
    report: &mut Report,
) -> Option<Example> {
    let is_sound = report.unknown_keys(node, "an example", EXAMPLE_KEYS);
    let prompt = report.text_at(node, "prompt");
    let (arguments, answer) = call(node, signature.filter(|_| is_sound)?, report)?;
    Some(Example {
        prompt: prompt.map(str::to_owned),
        arguments,
        answer,
    })
}

/// The `arguments` of `node`, and its `result` or `error`.
pub(super) fn call(
    node: &Node,
    signature: Signature<'_>,
    report: &mut Report,
) -> Option<(Json, Option<Answer>)> {
    let arguments = arguments(node, report)?;
    let schema = &signature.arguments.compiled;
    let reading = schema.read_value(&arguments, true);
    let with_defaults = reading
        .as_ref()
        .map_or(&arguments, |read| &read.arguments)
        .clone();
    report_refusal(reading.err(), node, "arguments", report);

    let answer = match (node.entry("result"), node.entry("error")) {
        (Some(result), Some(error)) => {
            report.conflict(error, result, "keep one: a call gives a result or an error");
            None
        }
        (Some(result), None) => {
            let value = result.value.to_json();
            if let Some(schema) = signature.returns.map(|returns| &returns.compiled) {
                let verdict = schema.check_serialized(schema.root().shape, &value, true);
                report_refusal(verdict.err(), node, "result", report);
            }
            Some(Answer::Result(value))
        }
        (None, Some(error)) => named_error(&error.value, &with_defaults, signature.errors, report),
        (None, None) => None,
    };
    Some((arguments, answer))
}

pub(super) fn arguments(node: &Node, report: &mut Report) -> Option<Json> {
    let Some(written) = node.get("arguments") else {
        return Some(Map::new().into());
    };
    report.map("`arguments`", written);
    written.entries().map(|_| written.to_json())
}

/// Reports each fault at its place under the `key` of `node`.
pub(super) fn report_refusal(
    refusal: Option<ArgumentError>,
    node: &Node,
    key: &str,
    report: &mut Report,
) {
    let (verdict, help) = if key == "result" {
        (
            "this result does not meet `returns`",
            "change the result or the tool's `returns`",
        )
    } else {
        (
            "this example would be refused",
            "change the example or the tool's arguments",
        )
    };
    for fault in refusal.iter().flat_map(ArgumentError::faults) {
        let path = fault.path();
        let place = node.get(key).map_or(node, |value| value.nearest_to(path));
        let message = match path {
            "" => format!("{verdict}: {}", fault.message()),
            _ => format!("{verdict} at {}: {}", shortened(path), fault.message()),
        };
        report.error("invalid-example", &place.span, &message, help);
    }
}

/// Reads `name` or `{name: {placeholder: value}}`. A placeholder without a value takes that of the argument
/// whose name is or ends with its own.
fn named_error(
    node: &Node,
    arguments: &Json,
    errors: &[ErrorText],
    report: &mut Report,
) -> Option<Answer> {
    let (name, given) = match node.entries() {
        Some([entry]) => (entry.key.as_str(), Some(&entry.value)),
        _ => (report.text("error", node)?, None),
    };
    let Some(error) = errors.iter().find(|error| error.name == name) else {
        if errors.is_empty() {
            let message = format!("unknown error `{}`", shortened(name));
            let help = "write its sentence under the contract's `errors`, and its name here";
            report.error("unknown-value", &node.span, &message, help);
        } else {
            let known = Vec::from_iter(errors.iter().map(|error| &*error.name));
            report.unknown_value("error", name, node, &known);
        }
        return None;
    };
    let names = Vec::from_iter(placeholder_names(&error.text));
    if let Some(given) = given {
        report.unknown_keys(given, "this error's placeholders", &names);
    }
    let values = names.into_iter().filter_map(|name| {
        let camel_case =
            name.get(..1).unwrap_or_default().to_uppercase() + name.get(1..).unwrap_or_default();
        let endings = [format!("_{name}"), camel_case];
        let by_ending = || {
            let members = arguments.as_object()?.iter();
            let mut matches =
                members.filter(|(key, _)| endings.iter().any(|end| key.ends_with(end)));
            matches.next().filter(|_| matches.next().is_none())
        };
        let argument = arguments.get(name).or_else(|| Some(by_ending()?.1));
        let written = given.and_then(|given| given.get(name)).map(Node::to_json);
        Some((name, written.or(argument.cloned())?))
    });
    Some(Answer::Error(name.to_owned(), Json::object(values)))
}
