//! Names, sizes and counts that a provider limits.

use std::collections::HashSet;

use toolpact_schema::{
    Json, Kind, Limit, MAX_STRICT_OPTIONAL_FIELDS, MAX_STRICT_TOOLS, MAX_STRICT_UNIONS, NameRule,
    Provider, ShapeId, ShapeRef, child_pointer, shortened, tool_name_rule,
};

use super::{
    rules::Rules,
    sharing::{Sharing, inside, reached},
    unsupported::Unsupported,
};
use crate::{
    diagnostic::Diagnostic,
    model::{Document, Tool},
    source::Span,
    subschemas::{member_names, walk},
};

pub(super) fn name_and_description(
    tool: &Tool,
    provider: Provider,
    rules: &Rules,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let rule = tool_name_rule(provider);
    if !rule.allows(&tool.name) {
        let message = format!("cannot take the tool name `{}`", shortened(&tool.name));
        let fault = Diagnostic::error("invalid-name", message, tool.name_span.clone());
        found.push(
            fault
                .label(rule.to_string())
                .help("rename the tool, or list other `providers`"),
        );
    }
    let length = tool.description.chars().count();
    if let Some(longest) = rules
        .longest_description
        .filter(|longest| length > *longest)
    {
        let message = format!("cannot take a description of more than {longest} characters");
        let fault = Diagnostic::error("description-too-long", message, tool.name_span.clone());
        found.push(
            fault
                .label(format!("this tool's has {length}"))
                .help("shorten it, or list other `providers`"),
        );
    }
    found
}

fn span_of(document: &Document, shape_ref: &ShapeRef) -> Span {
    let node = shape_ref
        .nodes
        .first()
        .map(|id| &document.compiled.nodes()[*id]);
    document.span(node.map_or("", |node| &node.pointer))
}

pub(super) fn property_names(document: &Document, rule: NameRule) -> Vec<Diagnostic> {
    let schema = &*document.compiled;
    let mut found = Vec::new();
    for (id, ..) in reached(schema).order {
        let Kind::Object(object) = &schema.shape(id).kind else {
            continue;
        };
        for (key, field) in object.fields.iter().filter(|(key, _)| !rule.allows(key)) {
            let message = format!("may refuse the property name `{}`", shortened(key));
            let fault = Diagnostic::warning(
                "property-name",
                message,
                span_of(document, &field.shape_ref),
            );
            found.push(
                fault
                    .label(rule.to_string())
                    .help("rename it, or list other `providers`"),
            );
        }
    }
    found
}

pub(super) fn boolean_properties(document: &Document) -> Vec<Diagnostic> {
    let properties = document.shown.get("properties").and_then(Json::as_object);
    let found = properties
        .into_iter()
        .flatten()
        .filter_map(|(key, schema)| {
            let value = schema.as_bool()?;
            let message =
                format!("clients may drop every tool over a property whose schema is `{value}`");
            let span = document.span(&child_pointer("/properties", key));
            let edit = if value { "{}" } else { "{not: {}}" };
            Some(
                Diagnostic::warning("boolean-schema", message, span)
                    .help(format!("write `{edit}`, which means the same")),
            )
        });
    found.collect()
}

/// Finds a cycle with no optional field in it, and no list that may be empty.
pub(super) fn required_recursion(document: &Document) -> Option<Diagnostic> {
    let schema = &*document.compiled;
    let forced = |id: ShapeId| {
        let shape = schema.shape(id);
        let mut places = inside(schema, id);
        places.retain(|(key, _)| match &shape.kind {
            Kind::Object(object) => object.fields.get(*key).is_some_and(|field| field.required),
            Kind::List(_) => shape
                .limits
                .iter()
                .any(|limit| matches!(limit, Limit::MinItems(1..))),
            _ => true,
        });
        places.into_iter()
    };
    let (mut seen, mut open) = (HashSet::new(), HashSet::new());
    for (start, ..) in reached(schema).order.into_iter().rev() {
        let mut path = Vec::new();
        if seen.insert(start) && open.insert(start) {
            path.push((start, forced(start)));
        }
        while let Some((id, rest)) = path.last_mut() {
            let Some((key, shape_ref)) = rest.next() else {
                open.remove(id);
                path.pop();
                continue;
            };
            let next = schema.non_null(shape_ref.shape);
            if open.contains(&next) {
                let sharing = Sharing::new(schema);
                let name = sharing.name(next).unwrap_or(key);
                return Some(Unsupported::RequiredRecursion(name).at(span_of(document, shape_ref)));
            }
            if seen.insert(next) && open.insert(next) {
                path.push((next, forced(next)));
            }
        }
    }
    None
}

/// The optional fields and the unions of a schema in Anthropic's strict form.
pub(super) fn cost(schema: &Json) -> (usize, usize) {
    let (mut optional, mut unions) = (0, 0);
    walk(schema, "", &mut |_, inner| {
        let list = |keyword| inner.get(keyword).and_then(Json::as_array);
        optional +=
            member_names(inner, "properties").count() - list("required").map_or(0, <[_]>::len);
        unions += usize::from(list("anyOf").or(list("type")).is_some());
    });
    (optional, unions)
}

/// A warning for each budget that the strict tools pass together, at the tool that passes it.
pub(super) fn budgets(costs: &[(&Tool, (usize, usize))]) -> Vec<Diagnostic> {
    let check = |what: &str, most: usize, share: fn((usize, usize)) -> usize| {
        let mut total = 0;
        let (tool, _) = costs.iter().find(|(_, cost)| {
            total += share(*cost);
            total > most
        })?;
        let total: usize = costs.iter().map(|(_, cost)| share(*cost)).sum();
        let message = format!(
            "will refuse a request with more than {most} {what}, and this contract has {total}"
        );
        let help = "set `strict: false` on some tools (their arguments are still checked), or send fewer at a time";
        Some(
            Diagnostic::warning("strict-budget", message, tool.name_span.clone())
                .label("the count is passed here")
                .help(help),
        )
    };
    let found = [
        check("strict tools", MAX_STRICT_TOOLS, |_| 1),
        check(
            "optional fields in strict tools",
            MAX_STRICT_OPTIONAL_FIELDS,
            |cost| cost.0,
        ),
        check("unions in strict tools", MAX_STRICT_UNIONS, |cost| cost.1),
    ];
    found.into_iter().flatten().collect()
}

/// Deferred tools do not count, since only the few that a search finds are sent.
pub(super) fn tool_count(tools: &[Tool], most: usize) -> Option<Diagnostic> {
    let tools: Vec<_> = tools.iter().filter(|tool| !tool.is_deferred).collect();
    let message = format!(
        "may refuse a request with more than {most} tools, and this contract has {}",
        tools.len()
    );
    let fault = Diagnostic::warning("tool-count", message, tools.get(most)?.name_span.clone());
    Some(
        fault
            .label("the count is passed here")
            .help("split the contract, or send fewer tools at a time"),
    )
}
