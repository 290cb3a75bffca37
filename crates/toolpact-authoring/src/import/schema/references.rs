//! Makes every `$ref` point to a schema in its own document.

use std::collections::HashMap;

use toolpact_contract::subschemas::walk;
use toolpact_schema::{Json, Map, Schema, child_pointer, quoted};

use super::{dialects::fix_each, editor::SchemaEditor};
use crate::import::{
    changes::{ChangeKind, ChangeLog},
    edit::members_at,
    lookup::last_step,
    names::free_key,
};

/// `published` is `schema` before its keywords were fixed, which is what its references meant,
/// and then the documents around it.
pub(super) fn fix(schema: &mut Json, published: &[Json], log: &mut ChangeLog<'_>) {
    let mut copies = HashMap::new();
    // A schema that is copied in brings references of its own.
    while retarget(schema, published, &mut copies, log) {}
}

/// A reference to `pointer`.
fn reference(pointer: &str) -> Json {
    format!("#{}", pointer.replace('%', "%25")).into()
}

/// The pointers of a document's references, and of the schemas they can refer to.
#[derive(Default)]
struct SchemaIndex {
    references: Vec<(String, String)>,
    /// By each way of writing a reference that the checker follows.
    targets: HashMap<String, String>,
    /// By `$id` and by the name of a definition.
    named: HashMap<String, Vec<String>>,
    nested_ids: Vec<String>,
}

impl SchemaIndex {
    fn of(document: &Json) -> Self {
        let mut index = Self::default();
        walk(document, "", &mut |pointer, schema| {
            index.add(pointer, schema)
        });
        index
    }

    fn add(&mut self, pointer: &str, schema: &Json) {
        let text = |key| schema.str_at(key);
        let at = || pointer.to_owned();
        let anchor = text("$anchor").map(|name| format!("#{name}"));
        let spellings = anchor.into_iter().chain([format!("#{pointer}")]);
        self.targets.extend(spellings.map(|text| (text, at())));
        self.references
            .extend(text("$ref").map(|target| (at(), target.to_owned())));
        if text("$id").is_some_and(|id| !id.starts_with('#')) && !pointer.is_empty() {
            self.nested_ids.push(at());
        }
        let definition = pointer
            .rsplit_once('/')
            .filter(|(parent, _)| parent.ends_with("/$defs") || parent.ends_with("/definitions"))
            .map(|(_, name)| name);
        let names = [text("$id"), text("x-id"), definition];
        for name in names.into_iter().flatten() {
            let pointers = self.named.entry(name.to_owned()).or_default();
            if pointers.last().is_none_or(|last| last != pointer) {
                pointers.push(at());
            }
        }
    }

    /// The schema of that name, as when a document was pasted into another with its definitions.
    fn by_name(&self, from: &str, target: &str) -> Option<&String> {
        let definition = || {
            let (parent, name) = target.strip_prefix('#')?.rsplit_once('/')?;
            let holders = ["defs", "definitions", "schemas"];
            let is_definition = holders.iter().any(|holder| parent.ends_with(holder));
            is_definition.then_some(name)
        };
        let by_definition = || self.named.get(definition()?);
        let pointers = self.named.get(target).or_else(by_definition)?;
        let shared = |candidate: &&String| {
            let steps = candidate.split('/').zip(from.split('/'));
            steps.take_while(|(left, right)| left == right).count()
        };
        pointers.iter().rev().max_by_key(shared)
    }
}

/// Whether it copied a schema in.
fn retarget(
    schema: &mut Json,
    published: &[Json],
    copies: &mut HashMap<String, String>,
    log: &mut ChangeLog<'_>,
) -> bool {
    let index = SchemaIndex::of(schema);
    let copied_before = copies.len();
    let errors = Schema::compile(schema).err().into_iter().flatten();
    let unresolved: Vec<_> = errors.map(|error| error.pointer).collect();
    for pointer in &index.nested_ids {
        let mut holders = index.references.iter().map(|(from, _)| from);
        let is_below = |from: &String| from == pointer || from.starts_with(&format!("{pointer}/"));
        if holders.any(is_below)
            && let Some(keywords) = members_at(schema, pointer)
        {
            let mut editor = SchemaEditor::new(keywords, pointer, log);
            editor.demote("$id", "references below it are read from the root");
        }
    }
    for (pointer, target) in &index.references {
        if index.targets.contains_key(target) {
            continue;
        }
        let path = target
            .strip_prefix('#')
            .filter(|path| path.starts_with('/'));
        let source = published
            .iter()
            .find_map(|document| document.pointer(path?));
        let found = match source.filter(|source| source.as_object().is_some()) {
            Some(source) => {
                let copy = || define(schema, target, source, log);
                Some(copies.entry(target.clone()).or_insert_with(copy).clone())
            }
            // The run time also follows percent-escapes, and the document's own address.
            None if !unresolved.contains(&child_pointer(pointer, "$ref")) => continue,
            None => index.by_name(pointer, target).cloned(),
        };
        let Some(keywords) = members_at(schema, pointer) else {
            continue;
        };
        let mut editor = SchemaEditor::new(keywords, pointer, log);
        match found {
            Some(found) if reference(&found).as_str() == Some(target) => {}
            Some(found) if source.is_some() => {
                editor.keywords.insert("$ref".into(), reference(&found));
                editor.record(ChangeKind::Copied, "$ref", "points at the copy");
            }
            Some(found) => editor.set("$ref", reference(&found), "that is where the schema is"),
            None => disable_reference(&mut editor, target),
        }
    }
    copies.len() > copied_before
}

fn disable_reference(editor: &mut SchemaEditor<'_, '_>, target: &str) {
    editor.demote("$ref", &format!("{} is not in this schema", quoted(target)));
    let is_part = editor.pointer.rsplit('/').nth(1) == Some("allOf");
    if (is_part || editor.has("properties")) && !editor.has("additionalProperties") {
        editor.allow_other_keys("the missing schema's keys must still be accepted");
    }
}

/// Copies a schema that stood under another keyword into `$defs`, and gives its pointer.
fn define(schema: &mut Json, target: &str, source: &Json, log: &mut ChangeLog<'_>) -> String {
    let existing = schema.get("$defs").and_then(Json::as_object);
    let mut definitions = existing.cloned().unwrap_or_default();
    let name = free_key(&definitions, &last_step(target));
    let pointer = child_pointer("/$defs", &name);
    let is_first = definitions.is_empty();
    let added = if is_first { "/$defs" } else { &pointer };
    let message = format!("added a copy of {}", quoted(target));
    log.record(ChangeKind::Copied, added, message);
    definitions.insert(name, fix_each(source, &pointer, log));
    if let Some(root) = schema.as_object_mut() {
        root.insert("$defs".into(), Map::into(definitions));
    }
    pointer
}
