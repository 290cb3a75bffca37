//! Disables whatever the checker still refuses, using only the position of the diagnostic.

use std::{collections::BTreeMap, sync::Arc};

use toolpact_contract::{
    Diagnostic, Source, Span,
    subschemas::walk,
    yaml::{self, Node},
};
use toolpact_schema::{Holds, Json, Keyword, child_pointer, unescape_step};

use super::{
    changes::{ChangeKind, ChangeLog},
    edit::{at_mut, demote, members_at},
    entries::TYPE_SCHEMA,
    schema::fix_values,
};

const SCHEMA_KEYS: [&str; 3] = ["/parameters", "/returns", TYPE_SCHEMA];

/// Maps offsets in the draft's YAML to the index of a tool or a type, and a JSON Pointer into it.
#[derive(Default)]
pub(super) struct SpanIndex(BTreeMap<usize, (usize, String)>);

impl SpanIndex {
    pub(super) fn of(source: &Source) -> Self {
        let mut spans = Self::default();
        let root = yaml::read(source, &mut Vec::new());
        let member = |key| root.as_ref()?.get(key);
        let tools = member("tools").and_then(Node::items).unwrap_or_default();
        for (index, tool) in tools.iter().enumerate() {
            spans.add(index, tool, "");
        }
        let types = member("types").and_then(Node::entries).unwrap_or_default();
        for (entry, index) in types.iter().zip(tools.len()..) {
            spans.add(index, &entry.value, TYPE_SCHEMA);
            spans
                .0
                .insert(entry.key_span.start, (index, TYPE_SCHEMA.to_owned()));
        }
        spans
    }

    fn add(&mut self, tool: usize, node: &Node, pointer: &str) {
        self.0.insert(node.span.start, (tool, pointer.to_owned()));
        for entry in node.entries().into_iter().flatten() {
            let pointer = child_pointer(pointer, &entry.key);
            self.add(tool, &entry.value, &pointer);
            self.0.insert(entry.key_span.start, (tool, pointer));
        }
        for (index, item) in node.items().into_iter().flatten().enumerate() {
            // An empty map or list has no span of its own.
            if item.span != node.span || index == 0 {
                self.add(tool, item, &format!("{pointer}/{index}"));
            }
        }
    }

    pub(super) fn tool_at(&self, span: &Span) -> Option<(usize, &str)> {
        let (_, (tool, pointer)) = self.0.range(..=span.start).next_back()?;
        Some((*tool, pointer))
    }
}

fn is_within(pointer: &str, outer: &str) -> bool {
    let rest = pointer.strip_prefix(outer);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The pointer of the innermost schema that is at `pointer` or holds it.
fn enclosing_schema(tool: &Json, pointer: &str) -> Option<String> {
    let base = SCHEMA_KEYS
        .into_iter()
        .find(|base| is_within(pointer, base))?;
    let mut innermost = None;
    walk(tool.pointer(base)?, base, &mut |at, _| {
        if is_within(pointer, at) {
            innermost = Some(at.to_owned());
        }
    });
    innermost
}

/// Removes the keyword or the tool's key at `pointer`, or stops it from being enforced.
pub(super) fn disable(tool: &mut Json, pointer: &str, found: &Diagnostic, log: &mut ChangeLog<'_>) {
    let edit = match enclosing_schema(tool, pointer) {
        Some(schema) if schema == pointer => accept_anything(tool, pointer),
        Some(schema) => disable_keyword(tool, &schema, &pointer[schema.len() + 1..]),
        None => remove_from_tool(tool, pointer),
    };
    let Some((pointer, edit)) = edit else { return };
    let kind = if edit == "removed" {
        ChangeKind::LeftOut
    } else {
        ChangeKind::NotEnforced
    };
    log.record(kind, &pointer, format!("{edit}, because {}", found.message));
    // Until a schema compiled, its defaults could not be tried.
    for base in SCHEMA_KEYS {
        if let Some(schema) = at_mut(tool, base).filter(|_| found.code == "invalid-schema") {
            *schema = fix_values(schema.clone(), &mut log.part(base));
        }
    }
}

/// Where an edit was made, and what it was.
type AppliedEdit = Option<(String, String)>;

fn accept_anything(tool: &mut Json, pointer: &str) -> AppliedEdit {
    let schema = at_mut(tool, pointer)?;
    let object = (pointer == "/parameters").then(|| ("type", "object".into()));
    let description = schema.get("description").cloned();
    let description = description.map(|text| ("description", text));
    let open = Json::object(object.into_iter().chain(description));
    (std::mem::replace(schema, open) != *schema)
        .then(|| (pointer.to_owned(), "now takes any value".to_owned()))
}

fn disable_keyword(tool: &mut Json, schema: &str, path: &str) -> AppliedEdit {
    let mut steps = path.split('/');
    let key = unescape_step(steps.next()?);
    let pointer = child_pointer(schema, &key);
    let holds = Keyword::named(&key).map(|known| known.holds());
    if let (Some(Holds::SchemaMap | Holds::SchemaList), Some(member)) = (holds, steps.next()) {
        return accept_anything(tool, &format!("{pointer}/{member}"));
    }
    let keywords = members_at(tool, schema).filter(|keywords| keywords.contains_key(&key))?;
    if key == "default" || key.starts_with("x-") {
        keywords.shift_remove(&key);
        return Some((pointer, "removed".to_owned()));
    }
    Some((pointer, demote(keywords, &key)))
}

/// Takes out one of the tool's keys, or one of its hints, examples or tags.
fn remove_from_tool(tool: &mut Json, pointer: &str) -> AppliedEdit {
    let steps: Vec<_> = pointer.split('/').take(3).collect();
    let (step, parent) = steps.split_last()?;
    match at_mut(tool, &parent.join("/"))? {
        Json::Array(items) => {
            let index = step.parse().ok().filter(|index| *index < items.len())?;
            Arc::make_mut(items).remove(index)
        }
        holder => holder.as_object_mut()?.shift_remove(&unescape_step(step))?,
    };
    Some((steps.join("/"), "removed".to_owned()))
}
