//! Mends whatever the checker still refuses, knowing only where it is.

use std::{collections::BTreeMap, sync::Arc};

use toolpact_contract::{
    Diagnostic, Source, Span,
    subschemas::walk,
    yaml::{self, Node},
};
use toolpact_schema::{Holds, Json, Keyword, child_pointer, unescape_step};

use super::{
    changes::Log,
    edit::{at_mut, members_at, set_aside},
    schema::mend_values,
};

const SCHEMA_KEYS: [&str; 2] = ["/parameters", "/returns"];

/// For each offset at which something starts, its tool's index and its pointer in that tool.
#[derive(Default)]
pub(super) struct Places(BTreeMap<usize, (usize, String)>);

impl Places {
    pub(super) fn of(source: &Source) -> Self {
        let mut places = Self::default();
        let root = yaml::read(source, &mut Vec::new());
        let tools = root.as_ref().and_then(|root| root.get("tools")?.items());
        for (index, tool) in tools.into_iter().flatten().enumerate() {
            places.add(index, tool, "");
        }
        places
    }

    fn add(&mut self, tool: usize, node: &Node, pointer: &str) {
        self.0.insert(node.span.start, (tool, pointer.to_owned()));
        for entry in node.entries().into_iter().flatten() {
            let pointer = child_pointer(pointer, &entry.key);
            self.add(tool, &entry.value, &pointer);
            self.0.insert(entry.key_span.start, (tool, pointer));
        }
        for (index, item) in node.items().into_iter().flatten().enumerate() {
            // An empty map or list has no place of its own.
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
fn schema_around(tool: &Json, pointer: &str) -> Option<String> {
    let base = (SCHEMA_KEYS.into_iter()).find(|base| is_within(pointer, base))?;
    let mut innermost = None;
    walk(tool.pointer(base)?, base, &mut |at, _| {
        if is_within(pointer, at) {
            innermost = Some(at.to_owned());
        }
    });
    innermost
}

/// Takes the keyword or the tool's key at `pointer` out of force.
pub(super) fn take_out(tool: &mut Json, pointer: &str, found: &Diagnostic, log: &mut Log<'_>) {
    let edit = match schema_around(tool, pointer) {
        Some(schema) if schema == pointer => open_up(tool, pointer),
        Some(schema) => disarm_keyword(tool, &schema, &pointer[schema.len() + 1..]),
        None => remove_from_tool(tool, pointer),
    };
    let Some((pointer, edit)) = edit else { return };
    log.note(&pointer, format!("{edit}, because {}", found.message));
    // Until a schema compiled, its defaults could not be tried.
    for base in SCHEMA_KEYS {
        if let Some(schema) = at_mut(tool, base).filter(|_| found.code == "invalid-schema") {
            *schema = mend_values(schema.clone(), &mut log.part(base));
        }
    }
}

/// Where an edit was made, and what it was.
type Edit = Option<(String, String)>;

fn open_up(tool: &mut Json, pointer: &str) -> Edit {
    let schema = at_mut(tool, pointer)?;
    let object = (pointer == "/parameters").then(|| ("type", "object".into()));
    let description = (schema.get("description").cloned()).map(|text| ("description", text));
    let open = Json::object(object.into_iter().chain(description));
    (std::mem::replace(schema, open) != *schema)
        .then(|| (pointer.to_owned(), "now takes any value".to_owned()))
}

fn disarm_keyword(tool: &mut Json, schema: &str, path: &str) -> Edit {
    let mut steps = path.split('/');
    let key = unescape_step(steps.next()?);
    let pointer = child_pointer(schema, &key);
    let holds = Keyword::named(&key).map(|known| known.holds());
    if let (Some(Holds::SchemaMap | Holds::SchemaList), Some(member)) = (holds, steps.next()) {
        return open_up(tool, &format!("{pointer}/{member}"));
    }
    let keywords = members_at(tool, schema).filter(|keywords| keywords.contains_key(&key))?;
    if key == "default" || key.starts_with("x-") {
        keywords.shift_remove(&key);
        return Some((pointer, "removed".to_owned()));
    }
    Some((pointer, set_aside(keywords, &key)))
}

/// Takes out one of the tool's keys, or one of its hints, examples or tags.
fn remove_from_tool(tool: &mut Json, pointer: &str) -> Edit {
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
