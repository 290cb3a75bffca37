//! Named types and `$defs`: each becomes one item, wherever it is used.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Kind, NodeId, Schema, ShapeId, ShapeRef, TYPES_KEY, unescape_step};

use super::{ItemBuilder, ItemPath};
use crate::{
    layout::{Type, naming::ExplicitName},
    names::{Case, identifier},
};

/// The named type or `$defs` entry for each `Shape::rust_type_id` that has one.
pub(super) fn by_rust_type_id(schema: &Schema) -> HashMap<usize, NodeId> {
    let mut candidates = Vec::new();
    for (id, node) in schema.nodes().iter().enumerate() {
        let is_definition = matches!(
            node.pointer.rsplit('/').nth(1),
            Some("$defs" | "definitions" | TYPES_KEY)
        );
        candidates.extend(
            schema
                .own_shape(id)
                .filter(|_| is_definition && node.is_referenced)
                .map(|own| (id, own)),
        );
    }
    // Of a definition and its aliases, the one that refers to least comes last and wins.
    candidates.sort_by_key(|(id, own)| {
        std::cmp::Reverse((own.nodes.len(), &schema.nodes()[*id].pointer))
    });
    candidates
        .iter()
        .map(|(id, own)| (schema.shape(own.shape).rust_type_id, *id))
        .collect()
}

impl ItemBuilder<'_> {
    pub(super) fn named_or_new_type(
        &mut self,
        id: ShapeId,
        shape_ref: &ShapeRef,
        path: &ItemPath,
    ) -> Type {
        let schema = self.schema;
        let rust_type_id = schema.shape(id).rust_type_id;
        if let Some(known) = self.types_by_rust_type_id.get(&rust_type_id) {
            return known.clone();
        }
        let Some((node, own)) = self
            .definitions
            .get(&rust_type_id)
            .and_then(|node| Some((*node, schema.own_shape(*node)?)))
        else {
            return self.new_type(id, shape_ref, path, None);
        };
        let pointer = &schema.nodes()[node].pointer;
        if let Some(named) = self.state.named.get(pointer) {
            return named.clone();
        }
        let id = match schema.shape(own.shape).kind {
            Kind::Nullable(inner) => inner,
            _ => own.shape,
        };
        let is_shared = pointer.split('/').nth(1) == Some(TYPES_KEY);
        let path = self.definition_place(node, own);
        let ty = self.new_type(id, own, &path, is_shared.then_some(pointer));
        self.request_derives(node, &ty);
        if is_shared {
            self.state.named.insert(pointer.clone(), ty.clone());
        }
        ty
    }

    pub(super) fn definition_name(&self, node: NodeId) -> String {
        let pointer = &self.schema.nodes()[node].pointer;
        let last = unescape_step(pointer.rsplit('/').next().unwrap_or_default());
        self.state.type_names.get(pointer).cloned().unwrap_or(last)
    }

    /// The top-level type in whose module the definition at `pointer` goes.
    fn parent_type(&self, pointer: &str) -> &String {
        let named = pointer.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
        self.state.type_names.get(&named).unwrap_or(&self.top.name)
    }

    /// The definitions that share a module with the types of this struct's fields. They keep their
    /// names, whichever the walk meets first.
    pub(super) fn names_defined_in(&self, path: &ItemPath) -> HashSet<String> {
        if !path.module.is_empty() {
            return HashSet::new();
        }
        let here = self.definitions.values().filter(|node| {
            let pointer = &self.schema.nodes()[**node].pointer;
            !self.state.type_names.contains_key(pointer) && *self.parent_type(pointer) == path.name
        });
        here.map(|node| identifier(&self.definition_name(*node), Case::Pascal))
            .collect()
    }

    fn definition_place(&mut self, node: NodeId, own: &ShapeRef) -> ItemPath {
        let pointer = &self.schema.nodes()[node].pointer;
        let wire = self.definition_name(node);
        let doc = format!("The contract's type `{wire}`.");
        if self.state.type_names.contains_key(pointer) {
            return ItemPath::top(wire, doc);
        }
        let parent_type = ItemPath::top(self.parent_type(pointer).clone(), String::new());
        let name = self.type_name(&wire, ExplicitName::on(self.document, own));
        ItemPath {
            names_this_shape: true,
            ..parent_type.child(name, doc)
        }
    }
}
