//! Descriptions and `items` that a model needs, and a schema lacks.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Json, MAX_DEPTH, shortened, unescape_step};

use super::Subschema;
use crate::{
    codes::Lint, diagnostic::Diagnostic, model::LinkedSchema, report::Report, source::Span,
    subschemas::subschemas,
};

pub(super) fn items(subschema: &Subschema<'_>, report: &mut Report) {
    let schema = subschema.schema;
    let types = schema.get("type").map_or(&[][..], Json::one_or_many);
    let is_array = types.iter().any(|name| name.as_str() == Some("array"));
    if is_array && schema.get("items").or(schema.get("prefixItems")).is_none() {
        let fault = Lint::MissingItems
            .at(subschema.span("type"), "this array has no `items`")
            .label("several providers refuse such a tool")
            .help("add `items: {type: string}` or the like, or `items: {}` for any value");
        report.add(fault);
    }
}

/// Every argument, and every field below one, has a description.
pub(crate) fn descriptions(document: &LinkedSchema<'_>, report: &mut Report) {
    let mut followed = HashSet::new();
    let mut known = HashMap::new();
    // Each with whether it describes the arguments object, and the properties declared around it.
    let mut pending = vec![(String::new(), document.json, true, None::<&Json>)];
    while let Some((pointer, schema, is_top, around)) = pending.pop() {
        if let Some((pointer, target)) = document.target(schema)
            && followed.insert((pointer, is_top))
        {
            pending.push((pointer.to_owned(), target, is_top, None));
        }
        for (keyword, pointer, inner) in subschemas(schema, &pointer) {
            match keyword {
                "anyOf" | "oneOf" | "allOf" => {
                    pending.push((pointer, inner, is_top, schema.get("properties").or(around)));
                }
                "items" | "prefixItems" | "additionalProperties" | "patternProperties" => {
                    pending.push((pointer, inner, false, None));
                }
                "properties" => {
                    let step = pointer.rsplit('/').next().unwrap_or_default();
                    let name = unescape_step(step);
                    // A branch that narrows a property does not declare it again.
                    if around.is_some_and(|around| around.get(&name).is_some()) {
                        continue;
                    }
                    if !is_described(document, inner, MAX_DEPTH, &mut known) {
                        report.add(undescribed(&name, is_top, document.span(&pointer)));
                    }
                    pending.push((pointer, inner, false, None));
                }
                _ => {}
            }
        }
    }
}

fn is_described<'a>(
    document: &LinkedSchema<'a>,
    schema: &'a Json,
    levels: usize,
    known: &mut HashMap<&'a str, bool>,
) -> bool {
    let text = schema.str_at("description");
    if levels == 0
        || schema.as_bool() == Some(false)
        || text.is_some_and(|text| !text.trim().is_empty())
    {
        return true;
    }
    if let Some((pointer, target)) = document.target(schema) {
        if !known.contains_key(pointer) {
            known.insert(pointer, false);
            let described = is_described(document, target, levels - 1, known);
            known.insert(pointer, described);
        }
        if known[pointer] {
            return true;
        }
    } else if schema.get("$ref").is_some() {
        // An anchor, or a mistake that is reported as such.
        return true;
    }
    let keys = ["allOf", "anyOf", "oneOf"].into_iter();
    let mut branches = keys.flat_map(|key| schema.items_at(key));
    branches.any(|branch| {
        branch.as_object().is_some() && is_described(document, branch, levels - 1, known)
    })
}

fn undescribed(name: &str, is_argument: bool, span: Span) -> Diagnostic {
    let name = shortened(name);
    let fault = if is_argument {
        Lint::MissingDescription.at(span, format!("the argument `{name}` has no description"))
    } else {
        Lint::MissingDescription.unsure_at(span, format!("the field `{name}` has no description"))
    };
    fault.help("add `description: ...`, to tell the model what to put here")
}
