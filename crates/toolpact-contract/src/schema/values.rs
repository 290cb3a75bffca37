//! The values that a schema lists, and the ways in which YAML retypes them.

use std::{
    cell::LazyCell,
    collections::{HashMap, HashSet},
};

use toolpact_schema::{JSON_TYPES, Json, Map, Schema, shortened};

use super::expand::{Expander, type_words, written_types};
use crate::{
    codes::Lint,
    diagnostic::Diagnostic,
    enum_descriptions::{ENUM_DESCRIPTIONS, value_name},
    source::Span,
    yaml::{Entry, Node, plain_scalar},
};

impl Expander<'_> {
    /// Reads `enum` as a map from each value to its description.
    pub(super) fn enum_map(&mut self, node: &Node, map: &Node, pointer: &str, schema: &mut Map) {
        let entries = map.entries().unwrap_or_default();
        let resolve = |entry: &Entry| {
            if entry.plain_key {
                plain_scalar(&entry.key)
            } else {
                entry.key.as_str().into()
            }
        };
        // Keys stay the text that was written, unless `type` or all of them say otherwise.
        let is_text = match node.get("type").map(type_words) {
            Some(words) if words.iter().all(|word| JSON_TYPES.contains(word)) => {
                words.contains(&"string")
            }
            _ => !entries.iter().all(|entry| {
                let value = resolve(entry);
                matches!(value, Json::Integer(_) | Json::Bool(_)) && value.to_string() == entry.key
            }),
        };
        let mut values = Vec::new();
        let mut descriptions = Map::new();
        for (at, entry) in entries.iter().enumerate() {
            let value = if is_text {
                entry.key.as_str().into()
            } else {
                resolve(entry)
            };
            self.record_span(format!("{pointer}/enum/{at}"), &entry.key_span);
            if entry.value.is_null() {
                self.report.check_not_cut(&entry.value);
            } else if let Some(text) = self.report.text(&entry.key, &entry.value) {
                descriptions.insert(value_name(&value), text.into());
            }
            values.push(value);
        }
        schema.insert("enum".into(), values.into());
        if !descriptions.is_empty() {
            schema.insert(ENUM_DESCRIPTIONS.into(), descriptions.into());
        }
    }

    /// Checks `enum`, `const` and `default` against the `type` beside them.
    pub(super) fn check_values(&mut self, node: &Node, schema: &mut Map) {
        let types = schema.get("type").cloned();
        let takes_text = written_types(node).contains(&"string");
        let nullable = ["nullable", "clearable"]
            .iter()
            .any(|key| schema.get(*key) == Some(&true.into()));
        // A malformed `type` refuses nothing here, and gets an error of its own.
        let of_type =
            LazyCell::new(|| Schema::compile(&Json::object([("type", types.clone()?)])).ok());
        let is_refused = |value: &Json| {
            !(nullable && value.is_null())
                && of_type
                    .as_ref()
                    .is_some_and(|schema| schema.check_at("", value).is_err())
        };

        for key in ["default", "const"] {
            let (Some(value), Some(json)) = (node.get(key), schema.get_mut(key)) else {
                continue;
            };
            if json.is_null() || json.as_str().is_some() {
                self.report.check_not_cut(value);
            } else if takes_text && is_refused(json) {
                self.restore_text(value, json, "");
            }
        }

        let (Some(listed), Some(Json::Array(values))) = (node.get("enum"), schema.get("enum"))
        else {
            return;
        };
        let mut values = values.to_vec();
        if let Some(first) = described_item(listed) {
            let help = "to describe the values, write `enum` as a map: remove each `- `";
            let message = "YAML reads this value of `enum` as an object";
            if is_refused(&first.to_json()) {
                let code = "enum-type-mismatch";
                return self.report.error(code, &first.span, message, help);
            } else if types.is_none() {
                let help = format!("{help}; if objects are meant, add `type: object`");
                self.report
                    .lint(Lint::EnumOfMaps, &first.span, message, &help);
            }
        }
        for (at, value) in values.iter_mut().enumerate() {
            let item = listed.items().and_then(|items| items.get(at));
            if let Some(item) = item {
                self.report.check_not_cut(item);
            }
            if is_refused(value) {
                let other_edit = if value.is_null() {
                    "; to allow null, add `nullable: true`"
                } else {
                    ""
                };
                if takes_text && item.is_some_and(|item| self.restore_text(item, value, other_edit))
                {
                    continue;
                }
                let key = || Some(&listed.entries()?.get(at)?.key_span);
                let span = item.map(|item| &item.span).or_else(key);
                let span = span.unwrap_or(&listed.span).clone();
                self.report.add(type_mismatch(node, value, span));
            } else if let (None, Some(item)) = (node.get("type"), item)
                && item
                    .written()
                    .is_some_and(|written| loses_spelling(written, value))
            {
                self.restore_text(item, value, "; if it is a number, add `type: number`");
            }
        }
        schema.insert("enum".into(), values.into());
    }

    /// JSON Schema asks for distinct items in these lists, and some clients refuse a tool otherwise.
    pub(super) fn check_repeats(&mut self, node: &Node) {
        for key in ["enum", "required", "type"] {
            let mut firsts = HashMap::new();
            for item in node.items_at(key) {
                let value = item.to_json();
                if let Some(first) = firsts.insert(value.clone(), &item.span) {
                    let message = format!("`{key}` lists {} twice", shortened(value));
                    let fault = Diagnostic::error("duplicate-value", message, item.span.clone());
                    let fault = fault.also(first.clone(), "also written here");
                    self.report
                        .add(fault.help("remove or change one of the two"));
                }
            }
        }
    }

    /// Reports a scalar that was meant as text, and goes on as if it had quotes.
    fn restore_text(&mut self, node: &Node, value: &mut Json, other_edit: &str) -> bool {
        let Some(written) = node.written() else {
            return false;
        };
        self.report.retyped(node, written, other_edit);
        *value = written.into();
        true
    }
}

/// The first `- value: description` of a list that reads like the map form of `enum`.
fn described_item(listed: &Node) -> Option<&Node> {
    let items = listed.items()?;
    let mut keys = HashSet::new();
    let reads_so = items.iter().all(|item| match item.entries() {
        Some([only]) => {
            (only.value.as_str().is_some() || only.value.is_null()) && keys.insert(&only.key)
        }
        _ => item.scalar().is_some(),
    });
    items
        .iter()
        .find(|item| reads_so && item.entries().is_some())
}

/// `+1`, `1.10` and `0x1F` would reach a model as something else.
fn loses_spelling(written: &str, value: &Json) -> bool {
    let has_exponent = matches!(value, Json::Float(_)) && written.contains(['e', 'E']);
    value.as_f64().is_some() && !has_exponent && value.to_string() != written
}

fn type_mismatch(schema: &Node, value: &Json, span: Span) -> Diagnostic {
    let value = shortened(value);
    let message = format!("the value {value} does not have this schema's type");
    let mut fault = Diagnostic::error("enum-type-mismatch", message, span)
        .help("change the value or the `type`");
    if let Some(types) = schema.get("type") {
        fault = fault.also(types.span.clone(), "the type");
        if type_words(types).contains(&"array") {
            fault = fault.help("to limit the list's items, move `enum` under `items`");
        }
    }
    fault
}
