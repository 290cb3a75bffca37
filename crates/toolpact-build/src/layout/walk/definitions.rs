//! Named types and `$defs`: each becomes one item, wherever it is used.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Edge, Kind, NodeId, Schema, ShapeId, TYPES_KEY, unescape_step};

use super::{Place, Walk};
use crate::{
    layout::{Type, naming::Chosen},
    names::{Case, identifier},
};

/// The definition that each layout is, if any.
pub(super) fn by_layout(schema: &Schema) -> HashMap<usize, NodeId> {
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
        .map(|(id, own)| (schema.shape(own.shape).layout, *id))
        .collect()
}

impl Walk<'_> {
    pub(super) fn composite(&mut self, id: ShapeId, edge: &Edge, place: &Place) -> Type {
        let schema = self.schema;
        let layout = schema.shape(id).layout;
        if let Some(made) = self.made.get(&layout) {
            return made.clone();
        }
        let Some((node, own)) = self
            .definitions
            .get(&layout)
            .and_then(|node| Some((*node, schema.own_shape(*node)?)))
        else {
            return self.fresh(id, edge, place, None);
        };
        let pointer = &schema.nodes()[node].pointer;
        if let Some(named) = self.shared.named.get(pointer) {
            return named.clone();
        }
        let id = match schema.shape(own.shape).kind {
            Kind::Nullable(inner) => inner,
            _ => own.shape,
        };
        let is_shared = pointer.split('/').nth(1) == Some(TYPES_KEY);
        let place = self.definition_place(node, own);
        let held = self.fresh(id, own, &place, is_shared.then_some(pointer));
        if is_shared {
            self.shared.named.insert(pointer.clone(), held.clone());
        }
        held
    }

    pub(super) fn definition_name(&self, node: NodeId) -> String {
        let pointer = &self.schema.nodes()[node].pointer;
        let last = unescape_step(pointer.rsplit('/').next().unwrap_or_default());
        self.shared.type_names.get(pointer).cloned().unwrap_or(last)
    }

    /// The top-level type in whose module the definition at `pointer` goes.
    fn holder(&self, pointer: &str) -> &String {
        let named = pointer.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
        self.shared.type_names.get(&named).unwrap_or(&self.top.name)
    }

    /// The definitions that share a module with the types of this struct's fields. They keep their
    /// names, whichever the walk meets first.
    pub(super) fn names_defined_in(&self, place: &Place) -> HashSet<String> {
        if !place.module.is_empty() {
            return HashSet::new();
        }
        let here = self.definitions.values().filter(|node| {
            let pointer = &self.schema.nodes()[**node].pointer;
            !self.shared.type_names.contains_key(pointer) && *self.holder(pointer) == place.name
        });
        here.map(|node| identifier(&self.definition_name(*node), Case::Pascal))
            .collect()
    }

    fn definition_place(&mut self, node: NodeId, own: &Edge) -> Place {
        let pointer = &self.schema.nodes()[node].pointer;
        let wire = self.definition_name(node);
        let doc = format!("The contract's type `{wire}`.");
        if self.shared.type_names.contains_key(pointer) {
            return Place::top(wire, doc);
        }
        let holder = Place::top(self.holder(pointer).clone(), String::new());
        let name = self.type_name(&wire, Chosen::on(self.document, own));
        Place {
            is_own: true,
            ..holder.child(name, doc)
        }
    }
}
