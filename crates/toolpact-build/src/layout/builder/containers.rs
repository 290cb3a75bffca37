//! Lists, maps and tuples, which need a name only when Rust cannot spell them out.

use toolpact_schema::{Kind, Object, ShapeId, ShapeRef};

use super::{ItemBuilder, ItemPath, MAX_HEIGHT};
use crate::layout::{Primitive, Type, naming::ExplicitName};

impl ItemBuilder<'_> {
    /// What a list or a map holds.
    pub(super) fn element(&self, id: ShapeId) -> Option<ShapeId> {
        match &self.schema.shape(id).kind {
            Kind::Nullable(inner) => Some(*inner),
            Kind::List(shape_ref) => Some(shape_ref.shape),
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
            (_, Some(element)) => {
                chain(element).any(|inner| inner.rust_type_id == shape.rust_type_id)
            }
            _ => true,
        }
    }

    pub(super) fn container(&mut self, id: ShapeId, path: &ItemPath) -> Type {
        let part = |builder: &mut Self, shape_ref: &ShapeRef, name: &str, passes_name_on: bool| {
            let explicit = ExplicitName::on(builder.document, shape_ref);
            let passes_name_on = passes_name_on && !path.names_this_shape;
            let keeps_name = passes_name_on && explicit.is_none();
            let name = if keeps_name {
                path.name.clone()
            } else {
                builder.type_name(name, explicit)
            };
            let doc = format!("A part of `{}`.", path.name);
            let path = if passes_name_on {
                ItemPath {
                    name,
                    ..path.clone()
                }
            } else {
                path.child(name, doc)
            };
            builder.type_of(shape_ref, &path)
        };
        match &self.schema.shape(id).kind {
            Kind::List(item) => Type::List(Box::new(part(self, item, "item", true))),
            Kind::Object(Object {
                extra: Some(value), ..
            }) => Type::Map(Box::new(part(self, value, "value", true))),
            Kind::Tuple(parts) => {
                let mut types = Vec::new();
                for (index, shape_ref) in parts.iter().enumerate() {
                    types.push(part(self, shape_ref, &format!("item {index}"), false));
                }
                Type::Tuple(types)
            }
            _ => Type::Primitive(Primitive::Unit),
        }
    }
}
