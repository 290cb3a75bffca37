//! Traces the changes in tools back to the named types that were edited.

use std::collections::HashMap;

use toolpact_contract::{Contract, Document, Tool, view::SchemaView};
use toolpact_schema::{Kind, ShapeId, ShapeRef, TYPES_KEY, unescape_step};

use super::{
    change::Change,
    graph::CompareMode,
    schema::{LocatedFinding, findings},
};

/// Sets `named_type` on each change that a type shows when it is compared by itself.
pub(super) fn attribute(old: &Contract, new: &Contract, changes: &mut [Change]) {
    let [old_types, new_types] = [old, new].map(|contract| {
        let types = contract.types.iter();
        HashMap::<_, _>::from_iter(types.map(|named| (&*named.name, &named.schema)))
    });
    let tools = old.tools_by_name();
    let mut compared = HashMap::new();
    for change in changes {
        let tool = tools.get(&*change.tool).copied();
        let Some((document, path)) = schema_of(old, tool, &change.path) else {
            continue;
        };
        let is_result = change.path.starts_with("/returns");
        let repairs = !is_result;
        let mode = CompareMode { is_result, repairs };
        for (name, path) in enclosing_types(document, path).into_iter().rev() {
            let Some((before, after)) = old_types.get(name).zip(new_types.get(name)) else {
                continue;
            };
            let own = compared
                .entry((name, is_result))
                .or_insert_with(|| findings(before, after, mode, ""));
            let is_same = |found: &LocatedFinding| {
                found.path == path
                    && found.finding.aspect == change.aspect
                    && found.finding.wording == change.wording
            };
            if own.iter().any(is_same) {
                change.named_type = Some((name.to_owned(), path.to_owned()));
                break;
            }
        }
    }
}

/// The schema that a change's `path` leads into, and the rest of the path.
fn schema_of<'a, 'p>(
    contract: &'a Contract,
    tool: Option<&'a Tool>,
    path: &'p str,
) -> Option<(&'a Document, &'p str)> {
    let Some(tool) = tool else {
        let (name, rest) = first_step(path.strip_prefix("/outputs")?)?;
        let output = contract.outputs.iter().find(|output| output.name == name)?;
        return Some((&output.arguments, rest));
    };
    match path.strip_prefix("/args") {
        Some(rest) => Some((&tool.arguments, rest)),
        None => tool.returns.as_ref().zip(path.strip_prefix("/returns")),
    }
}

/// The named types that `path` leads through, outermost first, each with the rest of the path.
fn enclosing_types<'a, 'p>(document: &'a Document, mut path: &'p str) -> Vec<(&'a str, &'p str)> {
    let view = SchemaView {
        schema: &document.compiled,
    };
    let mut places = vec![view.schema.root()];
    let mut found = Vec::new();
    loop {
        let variants = Vec::from_iter(places.iter().flat_map(|place| view.variants(place.shape)));
        let of_variants = variants.iter().map(|variant| &variant.shape_ref);
        for shape_ref in places.iter().copied().chain(of_variants) {
            let nodes = shape_ref.nodes.iter().map(|id| &view.schema.nodes()[*id]);
            found.extend(nodes.filter_map(|node| Some((type_at(&node.pointer)?, path))));
        }

        let Some((step, rest)) = first_step(path) else {
            return found;
        };
        let shapes = variants.iter().map(|variant| variant.shape());
        places = shapes.filter_map(|id| child(view, id, step)).collect();
        places.sort_by_key(|place| &place.nodes);
        places.dedup_by_key(|place| &place.nodes);
        path = rest;
    }
}

/// The first step of a path, and the path after it.
fn first_step(path: &str) -> Option<(&str, &str)> {
    let steps = path.strip_prefix('/')?;
    Some(steps.split_at(steps.find('/').unwrap_or(steps.len())))
}

fn type_at(pointer: &str) -> Option<&str> {
    let (holder, name) = pointer.strip_prefix('/')?.rsplit_once('/')?;
    (holder == TYPES_KEY).then_some(name)
}

fn child<'a>(view: SchemaView<'a>, id: ShapeId, step: &str) -> Option<&'a ShapeRef> {
    match view.shape(id).kind {
        Kind::Object(_) => view.member(id, &unescape_step(step)),
        Kind::List(_) | Kind::Tuple(_) => Some(view.item(id, step.parse().unwrap_or(0))),
        _ => None,
    }
}
