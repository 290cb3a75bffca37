//! Makes a named type of each schema that a tool's `$ref`s lead to. Tools share those that are the same.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};
use toolpact_contract::subschemas::rewrite;
use toolpact_schema::{Json, unescape_step};

use crate::import::{
    edit::refer_by_type,
    entries::{Entries, schemas_mut},
    lookup::{find_all, reachable},
    names::{TypeNames, pascal_case},
};

pub(super) fn name_targets(entries: &mut Entries, names: &mut TypeNames) {
    let mut shared = SharedTypes {
        names,
        definitions: IndexSet::new(),
        named: HashMap::new(),
        schemas: IndexMap::new(),
    };
    for schema in schemas_mut(&mut entries.tools) {
        if let Some(targets) = targets(schema) {
            *schema = shared.take_from(schema, &targets);
        }
    }
    for (name, schema) in shared.schemas {
        entries.add_type(&name, schema);
    }
}

struct SharedTypes<'a> {
    names: &'a mut TypeNames,
    /// Each distinct pointer and schema so far.
    definitions: IndexSet<(String, Json)>,
    /// Two definitions are one type if they are the same, and so is all that they reach.
    named: HashMap<(usize, BTreeSet<usize>), String>,
    schemas: IndexMap<String, Json>,
}

/// The pointer that `schema` refers to.
fn reference(schema: &Json) -> Option<&str> {
    Some(schema.str_at("$ref")?.trim_start_matches('#'))
}

/// Each referenced schema by its pointer. `None` if one is the root, or is found in another way than by a pointer.
fn targets(root: &Json) -> Option<IndexMap<&str, &Json>> {
    let target = |pointer| {
        let schema = root.pointer(pointer)?;
        pointer.starts_with('/').then_some((pointer, schema))
    };
    find_all(root, reference).into_iter().map(target).collect()
}

impl SharedTypes<'_> {
    fn take_from(&mut self, root: &Json, targets: &IndexMap<&str, &Json>) -> Json {
        let names = self.names_of(targets);
        rewrite(root, "", &mut |pointer, schema| {
            let target = reference(schema).map(|pointer| (&names[pointer], targets[pointer]));
            if let Some(keywords) = schema.as_object_mut() {
                keywords.retain(|key, _| !matches!(key.as_str(), "$defs" | "definitions"));
                if let Some((name, target)) = target {
                    let own_type = keywords.get("type");
                    if own_type.is_none() || own_type == target.get("type") {
                        refer_by_type(keywords, name);
                    } else {
                        keywords["$ref"] = format!("#/$defs/{name}").into();
                    }
                }
                if names.contains_key(pointer) {
                    keywords.shift_remove("optional");
                }
            }
            if let Some(name) = names.get(pointer) {
                let definition =
                    std::mem::replace(schema, Json::object([("type", name.as_str().into())]));
                self.schemas.entry(name.clone()).or_insert(definition);
            }
        })
    }

    fn names_of<'t>(&mut self, targets: &IndexMap<&'t str, &Json>) -> HashMap<&'t str, String> {
        let mut ids = Vec::new();
        let mut uses = Vec::new();
        for (pointer, schema) in targets {
            let definition = (pointer.to_string(), Json::clone(schema));
            ids.push(self.definitions.insert_full(definition).0);
            let used = find_all(schema, |inner| targets.get_index_of(reference(inner)?));
            uses.push(used);
        }
        let mut names = HashMap::new();
        for (start, pointer) in targets.keys().enumerate() {
            let reached = reachable([start], |at| uses[at].clone());
            let reached = reached.into_iter().map(|at| ids[at]).collect();
            let claim = || self.names.claim(&wanted_name(pointer));
            let name = self
                .named
                .entry((ids[start], reached))
                .or_insert_with(claim);
            names.insert(*pointer, name.clone());
        }
        names
    }
}

/// A definition keeps its name, and any other schema is named after its field.
fn wanted_name(pointer: &str) -> String {
    let steps: Vec<_> = pointer.split('/').collect();
    let named = steps.windows(2).rev().find_map(|pair| match pair {
        ["$defs" | "definitions", name] => Some(unescape_step(name)),
        ["properties", name] => Some(pascal_case(name)),
        _ => None,
    });
    named.unwrap_or_default()
}
