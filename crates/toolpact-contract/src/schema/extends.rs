//! `extends` takes in the fields of named types, as if they were written in its place.

use std::collections::HashSet;

use toolpact_schema::{Json, Keyword, MAX_DEPTH, shortened};

use super::expand::{Expander, Field};
use crate::{
    diagnostic::Diagnostic,
    yaml::{Entry, Node},
};

/// What a type may have beside its fields. Any other keyword is a rule that would be left behind.
const HARMLESS_KEYS: &[&str] = &[
    "fields",
    "properties",
    "required",
    "extends",
    "type",
    "description",
    "title",
    "examples",
    "lints",
];

impl<'a> Expander<'a> {
    /// The object's own `fields` and those that it `extends`, in the order in which the two keys are written.
    pub(super) fn all_fields<'n>(
        &mut self,
        fields: Option<&'n Entry>,
        extends: Option<&'n Entry>,
    ) -> Vec<Field<'n>>
    where
        'a: 'n,
    {
        let all = self.gather(fields, extends, &mut Vec::new(), &mut HashSet::new());
        let mut first_spans = std::collections::HashMap::new();
        for Field { entry, .. } in &all {
            if let Some(first) = first_spans.insert(&entry.key, &entry.key_span) {
                let name = shortened(&entry.key);
                let message = format!("with `extends`, two fields are called `{name}`");
                let fault = Diagnostic::error("duplicate-key", message, entry.key_span.clone())
                    .also(first.clone(), "the other one")
                    .help("rename or remove one of the two");
                self.report.add(fault);
            }
        }
        all
    }

    /// `path` has the types that are being gathered, and `taken` those whose fields are there already.
    fn gather<'n>(
        &mut self,
        fields: Option<&'n Entry>,
        extends: Option<&'n Entry>,
        path: &mut Vec<usize>,
        taken: &mut HashSet<usize>,
    ) -> Vec<Field<'n>>
    where
        'a: 'n,
    {
        let entries = fields.map_or(&[][..], |fields| {
            self.report.map(&format!("`{}`", fields.key), &fields.value)
        });
        let own = entries.iter().map(|entry| Field {
            entry,
            is_required: !self.names.is_optional(&entry.value),
            extended: None,
        });
        let mut all: Vec<_> = own.collect();
        let Some(extends) = extends else {
            return all;
        };

        let mut inherited = Vec::new();
        for item in self.report.list("extends", &extends.value) {
            let index = self.extended_type(item, path);
            let Some(index) = index.filter(|index| taken.insert(*index)) else {
                continue;
            };
            let named = self.names.entries[index];
            let node = &named.value;
            let extended = Some(named.key.as_str());
            path.push(index);
            for field in self.gather(node.entry("fields"), node.entry("extends"), path, taken) {
                inherited.push(Field { extended, ..field });
            }
            path.pop();
            let required = node.items_at("required");
            let properties = node.get("properties").and_then(Node::entries);
            for entry in properties.unwrap_or_default() {
                let mut names = required.iter();
                let is_required = names.any(|name| name.as_str() == Some(&entry.key));
                inherited.push(Field {
                    entry,
                    is_required,
                    extended,
                });
            }
        }
        let is_first = fields.is_some_and(|fields| extends.key_span.start < fields.key_span.start);
        let at = if is_first { 0 } else { all.len() };
        all.splice(at..at, inherited);
        all
    }

    /// The index of the type that `item` names, if its fields are all that there is to take.
    fn extended_type(&mut self, item: &Node, path: &[usize]) -> Option<usize> {
        let name = self.report.text("extends", item)?;
        let Some(index) = self.names.index(name) else {
            self.unknown_type(name, item);
            return None;
        };
        let node = &self.names.entries[index].value;
        let is_harmless = |entry: &&Entry| {
            HARMLESS_KEYS.contains(&entry.key.as_str())
                || Keyword::named(&entry.key)
                    .is_some_and(|keyword| keyword.is_private() || keyword.is_for_rust())
                || entry.key == "additionalProperties" && entry.value.as_bool() == Some(false)
        };
        let has_fields = node.has_any(&["fields", "properties", "extends"]);
        let entries = node.entries().unwrap_or_default();
        let problem = match entries.iter().find(|entry| !is_harmless(entry)) {
            _ if path.contains(&index) || path.len() > MAX_DEPTH => "it leads back here".to_owned(),
            _ if !has_fields => "it has no `fields`".to_owned(),
            Some(rule) => format!("its `{}` would be left behind", shortened(&rule.key)),
            None if node.to_json().holds(&points_into_itself) => {
                "its `$ref` to itself would lead elsewhere; name a type in its place".to_owned()
            }
            None => return Some(index),
        };
        let message = format!("cannot extend `{}`: {problem}", shortened(name));
        let help = "name a type that only lists `fields`, or use `allOf`";
        self.report
            .error("invalid-schema", &item.span, &message, help);
        None
    }
}

fn points_into_itself(schema: &Json) -> bool {
    let reference = schema.str_at("$ref").unwrap_or_default();
    reference == "#" || reference.starts_with("#/properties/")
}
