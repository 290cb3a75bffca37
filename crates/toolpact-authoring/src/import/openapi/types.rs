//! Makes a named type of each schema that a `$ref` leads to.
//!
//! While a schema is being fixed, each type that it uses is an empty entry of its `$defs`. So it
//! compiles by itself, and a type's faults are fixed and reported once.

use std::collections::HashSet;

use indexmap::IndexMap;
use toolpact_contract::subschemas::{edit_reference, rewrite, walk};
use toolpact_schema::{JSON_TYPES, Json, Map, unescape_step};

use super::{
    dialect::{as_json_schema, for_requests},
    references::target,
};
use crate::import::{
    changes::{ChangeLog, ImportChange},
    edit::{free_name, rename},
    entries::{Entries, TYPE_SCHEMA},
    schema::fix_result,
};

/// What the generated module defines besides the contract's types.
const GENERATED_NAMES: [&str; 3] = ["Call", "Handler", "Tools"];

const DEFINITIONS: &str = "#/$defs/";

pub(super) struct NamedTypes<'a> {
    document: &'a Json,
    /// The name and the schema of each type, by the reference to it.
    found: IndexMap<String, (String, &'a Json)>,
    /// The names that a further type cannot have, as [`letters`] gives them.
    taken: HashSet<String>,
    /// The references that some tool's arguments reach.
    in_arguments: HashSet<String>,
}

/// What is left of a name when spellings that are the same in Rust are made equal.
fn letters(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "")
        .to_lowercase()
}

impl<'a> NamedTypes<'a> {
    pub(super) fn new(document: &'a Json, tools: impl Iterator<Item = String>) -> Self {
        let of_tools = tools.flat_map(|tool| [letters(&tool) + "args", letters(&tool) + "result"]);
        let reserved = JSON_TYPES
            .iter()
            .chain(&GENERATED_NAMES)
            .map(|name| letters(name));
        Self {
            document,
            found: IndexMap::new(),
            in_arguments: HashSet::new(),
            taken: of_tools.chain(reserved).collect(),
        }
    }

    /// As [`link`](Self::link), for a tool's arguments.
    pub(super) fn link_arguments(&mut self, schema: &Json) -> Json {
        let mut pending = vec![schema];
        while let Some(next) = pending.pop() {
            walk(next, "", &mut |_, inner| {
                if let Some(reference) = inner.get("$ref").and_then(Json::as_str)
                    && self.in_arguments.insert(reference.to_owned())
                {
                    pending.extend(target(self.document, reference));
                }
            });
        }
        self.link(&for_requests(self.document, schema))
    }

    /// `schema`, with each reference into the document pointing at a placeholder in its `$defs`.
    pub(super) fn link(&mut self, schema: &Json) -> Json {
        let mut placeholders = Map::new();
        let mut linked = rewrite(
            &as_json_schema(self.document, schema),
            "",
            &mut |_, inner| {
                if let Some(name) = inner
                    .get("$ref")
                    .and_then(Json::as_str)
                    .and_then(|reference| self.name(reference))
                {
                    edit_reference(inner, |_| Some(format!("{DEFINITIONS}{name}")));
                    placeholders.insert(name, Map::new().into());
                }
            },
        );
        if let Some(keywords) = linked.as_object_mut().filter(|_| !placeholders.is_empty()) {
            keywords.insert("$defs".into(), placeholders.into());
        }
        linked
    }

    fn name(&mut self, reference: &str) -> Option<String> {
        if !self.found.contains_key(reference) {
            let schema = target(self.document, reference)?;
            let last_step = unescape_step(reference.rsplit('/').next()?);
            let mut name = last_step.replace(
                |c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c),
                "_",
            );
            if !name.starts_with(|first: char| first.is_ascii_alphabetic())
                || self.taken.contains(&letters(&name))
            {
                name = free_name(&format!("{name}Type"), |name| {
                    self.taken.contains(&letters(name))
                });
            }
            self.taken.insert(letters(&name));
            self.found.insert(reference.to_owned(), (name, schema));
        }
        Some(self.found[reference].0.clone())
    }

    /// `tools`, whose schemas were linked here and have been fixed, and the types that they reach.
    pub(super) fn into_entries(
        mut self,
        mut tools: Vec<Json>,
        changes: &mut Vec<ImportChange>,
    ) -> Entries {
        for (key, schema) in tools.iter_mut().filter_map(Json::as_object_mut).flatten() {
            if matches!(key.as_str(), "parameters" | "returns") {
                *schema = with_type_names(schema);
            }
        }
        let mut types = Vec::new();
        // Linking a type finds those that it uses.
        while let Some((reference, (name, schema))) = self.found.get_index(types.len()) {
            let name = name.clone();
            let schema = match self.in_arguments.contains(reference) {
                true => for_requests(self.document, schema),
                false => Json::clone(schema),
            };
            let mut log = ChangeLog::new(&name, changes);
            let fixed = fix_result(self.link(&schema), &[], &mut log.part(TYPE_SCHEMA));
            types.push(Json::object([
                ("name", name.into()),
                ("schema", with_type_names(&fixed)),
            ]));
        }
        Entries { tools, types }
    }
}

/// Writes each reference to a placeholder as `type: Name`, and takes the placeholders out.
fn with_type_names(schema: &Json) -> Json {
    rewrite(schema, "", &mut |_, inner| {
        let name = inner
            .get("$ref")
            .and_then(Json::as_str)
            .and_then(|reference| reference.strip_prefix(DEFINITIONS))
            .map(Json::from);
        let Some(keywords) = inner.as_object_mut() else {
            return;
        };
        keywords.shift_remove("$defs");
        if let Some(name) = name {
            keywords.shift_remove("type");
            rename(keywords, "$ref", "type");
            keywords["type"] = name;
        }
    })
}
