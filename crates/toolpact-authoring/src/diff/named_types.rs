//! Traces the changes in tools back to the named types that were edited.

use std::collections::HashMap;

use toolpact_contract::{Contract, Document, Tool, view::SchemaView};
use toolpact_schema::{Kind, ShapeId, ShapeRef, TYPES_KEY, unescape_step};

use super::{change::Change, schema};

/// Sets `named_type` on each change that a type shows when it is compared by itself.
pub(super) fn attribute(old: &Contract, new: &Contract, changes: &mut [Change]) {
    let [old_types, new_types] = [old, new].map(|contract| {
        let types = contract.types.iter();
        HashMap::<_, _>::from_iter(types.map(|named| (&*named.name, &named.schema)))
    });
    let tools = old.tools_by_name();
    let mut compared = HashMap::new();
    for change in changes {
        let Some((document, path)) =
            schema_of(old, tools.get(&*change.tool).copied(), &change.path)
        else {
            continue;
        };
        let is_result = change.path.starts_with("/returns");
        for (name, path) in enclosing_types(document, path).into_iter().rev() {
            let Some((before, after)) = old_types.get(name).zip(new_types.get(name)) else {
                continue;
            };
            let own = compared
                .entry((name, is_result))
                .or_insert_with(|| schema::of_type(before, after, is_result));
            if own.iter().any(|(at, finding)| {
                at == path && finding.aspect == change.aspect && finding.wording == change.wording
            }) {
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
        let inside = path.strip_prefix("/outputs/")?;
        let (name, rest) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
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
        let variants: Vec<_> = places
            .iter()
            .flat_map(|place| view.variants(place.shape))
            .collect();
        let shape_refs = places
            .iter()
            .copied()
            .chain(variants.iter().map(|variant| &variant.shape_ref));
        let nodes = shape_refs.flat_map(|shape_ref| &shape_ref.nodes);
        found.extend(
            nodes.filter_map(|id| Some((type_at(&view.schema.nodes()[*id].pointer)?, path))),
        );

        let Some(steps) = path.strip_prefix('/') else {
            return found;
        };
        let (step, rest) = steps.split_at(steps.find('/').unwrap_or(steps.len()));
        places = variants
            .iter()
            .filter_map(|variant| child(view, variant.shape(), step))
            .collect();
        places.sort_by_key(|place| &place.nodes);
        places.dedup_by_key(|place| &place.nodes);
        path = rest;
    }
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
