//! Lints on what is legal but likely to mislead a model. Those on wording know English only.
//!
//! Each would rather miss a case than raise a false alarm.

mod contradictions;
mod prose;
mod similar;
mod tool_names;
mod words;

use std::collections::HashSet;

use toolpact_schema::{Field, Json, Kind, Schema, TYPES_KEY, listed, shortened, subschemas::walk};

use crate::{
    codes::Lint,
    diagnostic::Diagnostic,
    model::{Contract, Document},
    parallel::join,
    texts::extended_types,
};

/// The findings that add to those of reading the contract.
pub(crate) fn check(contract: &Contract, known: &[Diagnostic]) -> Vec<Diagnostic> {
    // What YAML has cut short is not what its author wrote.
    let line = |found: &Diagnostic| (found.span.source.clone(), found.span.line_column().0);
    let cut = known
        .iter()
        .filter(|found| found.code == "split-text" || Lint::of(found) == Some(Lint::CutAtComment));
    let cut: HashSet<_> = cut.map(line).collect();
    // A tool that was left out for its errors may be a type's one user, or be named by a text.
    let is_whole = known.iter().all(|found| Lint::of(found).is_some());
    let (mut found, of_whole) = join(
        || wording(contract),
        || is_whole.then(|| [unused_types(contract), tool_names::check(contract)]),
    );
    found.retain(|found| !cut.contains(&line(found)));
    found.extend(of_whole.into_iter().flatten().flatten());
    found
}

fn wording(contract: &Contract) -> Vec<Diagnostic> {
    let mut found = similar::tools(&contract.tools);
    for tool in &contract.tools {
        if words::only_repeats(&tool.description, &tool.name) {
            let help = "say what it does, when to use it and what it gives back";
            found.push(repetition(&tool.name, tool.description_span.clone()).help(help));
        }
        for shape in tool.arguments.compiled.shapes() {
            if let Kind::Object(object) = &shape.kind {
                for (name, field) in &object.fields {
                    check_field(&tool.arguments, name, field, &mut found);
                }
            }
        }
    }
    found
}

fn unused_types(contract: &Contract) -> Vec<Diagnostic> {
    let tools = contract.tools.iter().chain(&contract.outputs);
    let documents = tools.flat_map(|tool| [&tool.arguments].into_iter().chain(&tool.returns));
    let reached = documents.filter_map(|document| document.linked.get(TYPES_KEY)?.as_object());
    let mut used: HashSet<_> = reached
        .flat_map(|types| types.keys())
        .map(String::as_str)
        .collect();
    for written in contract.written_schemas() {
        walk(written.schema, "", &mut |_, schema| {
            used.extend(extended_types(schema))
        });
    }
    let unused = contract
        .types
        .iter()
        .filter(|named| !used.contains(named.name.as_str()));
    unused
        .map(|named| {
            let name = shortened(&named.name);
            let message = format!("no tool uses the type `{name}`");
            Lint::UnusedType
                .at(named.name_span.clone(), message)
                .help(format!(
                    "remove it, or write `type: {name}` where it belongs"
                ))
        })
        .collect()
}

fn repetition(name: &str, span: crate::Span) -> Diagnostic {
    let message = format!(
        "this description only repeats the name `{}`",
        shortened(name)
    );
    Lint::DescriptionRepeatsName.at(span, message)
}

fn check_field(document: &Document, name: &str, field: &Field, found: &mut Vec<Diagnostic>) {
    let schema = &*document.compiled;
    let mut nodes = field.shape_ref.nodes.iter().map(|id| &schema.nodes()[*id]);
    let described = nodes.find_map(|node| Some((node, node.source.str_at("description")?)));
    let Some((node, text)) = described else {
        return;
    };
    let span = || document.span(&format!("{}/description", node.pointer));
    let shape = schema.shape(schema.non_null(field.shape_ref.shape));
    let is_scalar = matches!(
        shape.kind,
        Kind::String | Kind::Integer | Kind::Number | Kind::Boolean
    );

    // Values, fields, limits and a named type's other uses say more than the name does.
    let stands_alone = is_scalar && shape.limits.is_empty() && shape.rules.is_empty();
    if stands_alone && !node.is_referenced && words::spells(text, name) {
        let help = "say what to put here: its form or unit, or where the model finds it";
        found.push(repetition(name, span()).help(help));
    }

    let tokens = prose::tokens(text);
    if let Some((said, actual)) = contradictions::find(schema, field, &tokens) {
        let message = format!("this description says {said}, but {actual}");
        let help =
            "correct the one that is wrong, or take it out of the description: a model reads both";
        found.push(Lint::ContradictingProse.at(span(), message).help(help));
    }
    if let Some(place) = free_text(schema, field)
        && let Some(values) = prose::allowed_values(&tokens)
    {
        let values = listed(values.iter().map(|value| shortened(Json::from(*value))));
        let message = "this description lists the allowed values, but any text is accepted";
        let help = format!("add `enum: [{values}]`{place}");
        found.push(Lint::EnumInProse.at(span(), message).help(help));
    }

    if field.default.is_none()
        && !field.is_clearable
        && let Some((value, _)) = prose::stated_default(&tokens, &shape.kind)
        && field
            .shape_ref
            .nodes
            .first()
            .is_some_and(|node| schema.conforms(*node, &value))
        && !names_a_field(schema, &value)
    {
        let message = "this description gives a default, but the field has none";
        let help = format!(
            "add `default: {}`, so that the handler gets it",
            shortened(&value)
        );
        found.push(Lint::DefaultInProse.at(span(), message).help(help));
    }
}

/// Where an `enum` would go, if the field takes any text or a list of any texts.
fn free_text(schema: &Schema, field: &Field) -> Option<&'static str> {
    let mut shape = schema.shape(schema.non_null(field.shape_ref.shape));
    let mut place = "";
    if let Kind::List(item) = &shape.kind {
        (shape, place) = (schema.shape(schema.non_null(item.shape)), " under `items`");
    }
    let mut keywords = shape.limits.iter().map(|limit| limit.keyword().name());
    let is_free = shape.rules.is_empty() && keywords.all(|keyword| keyword.ends_with("Length"));
    (matches!(shape.kind, Kind::String) && is_free).then_some(place)
}

/// "Defaults to 'repo'" means the value of the argument `repo`.
fn names_a_field(schema: &Schema, value: &Json) -> bool {
    value.as_str().is_some_and(|name| {
        schema
            .root_variants()
            .iter()
            .any(|(_, object)| object.fields.contains_key(name))
    })
}
