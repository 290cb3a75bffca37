//! Lists, maps and tuples, which need a name only when Rust cannot spell them out.

use toolpact_schema::{Edge, Kind, Object, ShapeId};

use super::{MAX_HEIGHT, Place, Walk};
use crate::layout::{Leaf, Type, naming::Chosen};

impl Walk<'_> {
    /// What a list or a map holds.
    pub(super) fn element(&self, id: ShapeId) -> Option<ShapeId> {
        match &self.schema.shape(id).kind {
            Kind::Nullable(inner) => Some(*inner),
            Kind::List(edge) => Some(edge.shape),
            Kind::Object(object) if object.fields.is_empty() => Some(object.extra.as_ref()?.shape),
            _ => None,
        }
    }

    pub(super) fn needs_name(&self, id: ShapeId) -> bool {
        let shape = self.schema.shape(id);
        let chain = |first| {
            let ids = std::iter::successors(Some(first), |id| self.element(*id));
            ids.take(2 * MAX_HEIGHT).map(|id| self.schema.shape(id))
        };
        match (&shape.kind, self.element(id)) {
            (Kind::Tuple(parts), _) => parts
                .iter()
                .flat_map(|part| chain(part.shape))
                .any(|inner| matches!(inner.kind, Kind::Tuple(_))),
            (_, Some(element)) => chain(element).any(|inner| inner.layout == shape.layout),
            _ => true,
        }
    }

    pub(super) fn container(&mut self, id: ShapeId, place: &Place) -> Type {
        let part = |walk: &mut Self, edge: &Edge, name: &str, lends_name: bool| {
            let chosen = Chosen::on(walk.document, edge);
            let lends_name = lends_name && !place.is_own;
            let keeps_name = lends_name && chosen.is_none();
            let name = if keeps_name {
                place.name.clone()
            } else {
                walk.type_name(name, chosen)
            };
            let doc = format!("A part of `{}`.", place.name);
            let place = if lends_name {
                Place {
                    name,
                    ..place.clone()
                }
            } else {
                place.child(name, doc)
            };
            walk.edge(edge, &place)
        };
        match &self.schema.shape(id).kind {
            Kind::List(item) => Type::List(Box::new(part(self, item, "item", true))),
            Kind::Object(Object {
                extra: Some(value), ..
            }) => Type::Map(Box::new(part(self, value, "value", true))),
            Kind::Tuple(parts) => {
                let numbered = parts.iter().enumerate();
                Type::Tuple(
                    numbered
                        .map(|(index, edge)| part(self, edge, &format!("item {index}"), false))
                        .collect(),
                )
            }
            _ => Type::Leaf(Leaf::Unit),
        }
    }
}
