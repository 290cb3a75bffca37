//! Traces the changes in tools back to the named types that were edited.

use std::collections::HashMap;

use toolpact_contract::{Contract, Document};
use toolpact_schema::{Kind, ShapeId, ShapeRef, TYPES_KEY, unescape_step};

use super::{Change, schema, view::SchemaView};

/// Sets `named_type` on each change that a type shows when it is compared by itself.
pub(super) fn attribute(old: &Contract, new: &Contract, changes: &mut [Change]) {
    let [old_types, new_types] = [old, new].map(|contract| {
        HashMap::<_, _>::from_iter(
            contract
                .types
                .iter()
                .map(|named| (&*named.name, &named.schema)),
        )
    });
    let tools = old.tools_by_name();
    let mut compared = HashMap::new();
    for change in changes {
        let Some(tool) = tools.get(&*change.tool) else {
            continue;
        };
        let in_arguments = change
            .path
            .strip_prefix("/args")
            .map(|path| (&tool.arguments, path));
        let in_result = tool
            .returns
            .as_ref()
            .zip(change.path.strip_prefix("/returns"));
        let Some((document, path)) = in_arguments.or(in_result) else {
            continue;
        };

        let is_result = in_result.is_some();
        let edited = enclosing_types(document, path)
            .into_iter()
            .rev()
            .find(|(name, path)| {
                let Some((before, after)) = old_types.get(name).zip(new_types.get(name)) else {
                    return false;
                };
                let own = compared
                    .entry((*name, is_result))
                    .or_insert_with(|| schema::of_type(before, after, is_result));
                own.iter().any(|(at, finding)| {
                    (&**at, finding.aspect, &finding.wording)
                        == (*path, change.aspect, &change.wording)
                })
            });
        change.named_type = edited.map(|(name, path)| (name.to_owned(), path.to_owned()));
    }
}

/// The named types that `path` leads through, outermost first, each with the rest of the path.
fn enclosing_types<'a, 'p>(document: &'a Document, mut path: &'p str) -> Vec<(&'a str, &'p str)> {
    let view = SchemaView {
        schema: &document.compiled,
    };
    let (mut places, mut found) = (vec![view.schema.root()], Vec::new());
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
    let name = pointer
        .strip_prefix('/')?
        .strip_prefix(TYPES_KEY)?
        .strip_prefix('/')?;
    (!name.contains('/')).then_some(name)
}

fn child<'a>(view: SchemaView<'a>, id: ShapeId, step: &str) -> Option<&'a ShapeRef> {
    match view.shape(id).kind {
        Kind::Object(_) => view.member(id, &unescape_step(step)),
        Kind::List(_) | Kind::Tuple(_) => Some(view.item(id, step.parse().unwrap_or(0))),
        _ => None,
    }
}
