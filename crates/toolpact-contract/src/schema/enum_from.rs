//! The keyword `enum_from`, which takes a string's values from a variable.

use std::sync::Arc;

use toolpact_schema::{Json, Map, Schema, TYPES_KEY, shortened};

use super::{check::LinkedSchema, expand::Expander};
use crate::{diagnostic::Diagnostic, report::Report, subschemas::rewrite, yaml::Node};

const KEY: &str = "enum_from";

impl Expander<'_> {
    pub(super) fn enum_from(&mut self, node: &Node, pointer: &str, schema: &mut Map) {
        let Some(entry) = node.entry(KEY) else { return };
        self.fragment.shorthand.insert(pointer.to_owned());
        for other in ["enum", "const"]
            .into_iter()
            .filter_map(|key| node.entry(key))
        {
            self.report
                .conflict(other, entry, "keep one: the variable gives all the values");
        }
        if node.get("type").is_none() {
            schema.shift_insert(0, "type".into(), "string".into());
        }
    }
}

/// Checks that each `enum_from` names a list, and that no default depends on a list's values.
pub(super) fn check(
    linked: &LinkedSchema<'_>,
    compiled: &Arc<Schema>,
    examples: &Map,
    report: &mut Report,
) {
    if !compiled.has_list_variables() {
        return;
    }
    for node in compiled.nodes() {
        let Some(name) = node.source.get(KEY).and_then(Json::as_str) else {
            continue;
        };
        let span = linked.span(&format!("{}/{KEY}", node.pointer));
        let fault = match examples.get(name) {
            // A variable without an example has been reported.
            Some(Json::Array(_) | Json::Null) => continue,
            Some(_) => Diagnostic::error(
                "wrong-type",
                format!("the variable `{name}` is a text, and `{KEY}` needs a list"),
                span,
            )
            .help("give the variable a list as its `example`"),
            None => {
                let meant = report.suggest(name, examples.keys().map(String::as_str));
                let help = meant.map_or("declare it under `variables`".to_owned(), |meant| {
                    format!("did you mean `{meant}`?")
                });
                Diagnostic::error(
                    "unknown-value",
                    format!("unknown variable `{}`", shortened(name)),
                    span,
                )
                .help(help)
            }
        };
        report.add(fault);
    }
    let empty_lists = examples
        .keys()
        .map(|name| (name.clone(), Vec::new().into()))
        .collect();
    let refused_anyway = compiled.check_defaults();
    for error in compiled.bound(&empty_lists).check_defaults() {
        if refused_anyway
            .iter()
            .all(|other| other.pointer != error.pointer)
        {
            let fault = Diagnostic::error(
                "invalid-default",
                "a variable's list may lack this default",
                linked.span(&error.pointer),
            );
            report.add(fault.help("write `optional: true`, and choose the value in the handler"));
        }
    }
}

/// `schema` as a result has it. A result may name what the caller could not have chosen.
pub(super) fn removed(schema: &Json) -> Json {
    let mut schema = rewrite(schema, "", &mut |_, inner| {
        drop(
            inner
                .as_object_mut()
                .map(|keywords| keywords.shift_remove(KEY)),
        )
    });
    let types = schema
        .as_object_mut()
        .and_then(|keywords| keywords.get_mut(TYPES_KEY)?.as_object_mut());
    for named in types.into_iter().flat_map(Map::values_mut) {
        *named = removed(named);
    }
    schema
}
