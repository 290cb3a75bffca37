//! The keyword `enum_from`, which takes a string's values from a variable.

use std::{collections::HashSet, sync::Arc};

use toolpact_schema::{Json, Limit, Map, Schema, SchemaError, TYPES_KEY, shortened};

use super::expand::Expander;
use crate::{
    model::LinkedSchema,
    report::Report,
    subschemas::{rewrite_keywords, walk},
    yaml::Node,
};

const KEY: &str = "enum_from";

impl Expander<'_> {
    pub(super) fn enum_from(&mut self, node: &Node, pointer: &str, schema: &mut Map) {
        let Some(entry) = node.entry(KEY) else { return };
        self.fragment.shorthand.insert(pointer.to_owned());
        for other in ["enum", "const"].iter().filter_map(|key| node.entry(key)) {
            let help = "keep one: the variable gives all the values";
            self.report.conflict(other, entry, help);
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
        let Some(name) = node.source.str_at(KEY) else {
            continue;
        };
        let span = linked.span(&format!("{}/{KEY}", node.pointer));
        match examples.get(name) {
            // A variable without an example has been reported.
            Some(Json::Array(_) | Json::Null) => {}
            Some(_) => {
                let message = format!("the variable `{name}` is a text, and `{KEY}` needs a list");
                let help = "give the variable a list as its `example`";
                report.error("wrong-type", &span, &message, help);
            }
            None => {
                let known = examples.keys().map(String::as_str);
                let help = report.did_you_mean(name, known, "declare it under `variables`");
                let message = format!("unknown variable `{}`", shortened(name));
                report.error("unknown-value", &span, &message, &help);
            }
        }
    }
    check_places(linked, compiled, report);
    let empty_lists = examples
        .keys()
        .map(|name| (name.clone(), Vec::new().into()))
        .collect();
    let refused_anyway = compiled.check_defaults();
    for SchemaError { pointer, .. } in compiled.bound(&empty_lists).check_defaults() {
        if refused_anyway.iter().all(|other| other.pointer != pointer) {
            let message = "a variable's list may lack this default";
            let help = "write `default: null`, and choose the value in the handler";
            report.error("invalid-default", &linked.span(&pointer), message, help);
        }
    }
}

/// Refuses an `enum_from` whose list would not be the choices that a model has.
fn check_places(linked: &LinkedSchema<'_>, compiled: &Schema, report: &mut Report) {
    for node in compiled.nodes() {
        for key in ["not", "if", "contains"] {
            let inner = node.source.get(key);
            if inner.is_some_and(|inner| has_list(inner, compiled, &mut HashSet::new())) {
                let span = linked.span(&format!("{}/{key}", node.pointer));
                let message = format!("`{KEY}` cannot be used inside `{key}`");
                let help = "name the values in the description with `{{name}}`, and check them in the handler";
                report.error("misplaced-key", &span, &message, help);
            }
        }
    }
    for shape in compiled.shapes() {
        let mut names = shape.limits.iter().filter_map(|limit| match limit {
            Limit::EnumFrom(list) => Some(&list.name),
            _ => None,
        });
        if let Some(first) = names.next()
            && let Some(second) = names.find(|name| *name != first)
        {
            let mut nodes = compiled.nodes().iter();
            let node = nodes.find(|node| node.source.str_at(KEY) == Some(second));
            let pointer = node.map_or("", |node| &node.pointer);
            let span = linked.span(&format!("{pointer}/{KEY}"));
            let message = format!("one value takes its choices from both `{first}` and `{second}`");
            let help = "declare one variable for the values that both lists have";
            report.error("conflicting-keys", &span, &message, help);
        }
    }
}

/// Whether `schema` has an `enum_from`, also behind a reference that is not yet `followed`.
fn has_list<'a>(schema: &'a Json, compiled: &'a Schema, followed: &mut HashSet<&'a str>) -> bool {
    let mut is_found = false;
    walk(schema, "", &mut |_, inner| {
        let reference = inner.str_at("$ref").filter(|text| followed.insert(text));
        let target = reference.and_then(|reference| compiled.node_at(reference.strip_prefix('#')?));
        is_found |= inner.get(KEY).is_some()
            || target.is_some_and(|id| has_list(&compiled.nodes()[id].source, compiled, followed));
    });
    is_found
}

/// `schema` as a result has it. A result may name what the caller could not have chosen.
pub(super) fn removed(schema: &Json) -> Json {
    let mut schema = rewrite_keywords(schema, "", |_, keywords| {
        keywords.shift_remove(KEY);
    });
    let types = schema
        .as_object_mut()
        .and_then(|keywords| keywords.get_mut(TYPES_KEY)?.as_object_mut());
    for named in types.into_iter().flat_map(Map::values_mut) {
        *named = removed(named);
    }
    schema
}
