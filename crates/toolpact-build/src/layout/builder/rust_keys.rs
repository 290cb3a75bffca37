//! The types that `x-rust-*` keys ask for, and the names of strings, numbers and booleans.

use toolpact_contract::Diagnostic;
use toolpact_schema::{Kind, NodeId, Schema, ShapeId, ShapeRef, child_pointer};

use super::ItemBuilder;
use crate::layout::{Body, DeriveRequest, Primitive, Type};

pub(in crate::layout) fn is_scalar(schema: &Schema, id: ShapeId) -> bool {
    let kind = &schema.shape(schema.non_null(id)).kind;
    matches!(
        kind,
        Kind::Boolean | Kind::Integer | Kind::Number | Kind::String
    )
}

impl ItemBuilder<'_> {
    /// Adds the item of the named type at `pointer`, which is this builder's whole schema.
    pub(in crate::layout) fn named_type(&mut self, pointer: &str) -> Type {
        let schema = self.schema;
        let root = self.schema.root();
        let node = schema
            .node_at(pointer)
            .expect("a named type is in its own document");
        let shape = schema.non_null(root.shape);
        let scalar = self
            .own_type(root)
            .or_else(|| self.primitive(shape))
            .filter(|_| is_scalar(schema, shape));
        let ty = match &scalar {
            _ if !schema.nodes()[node].is_newtype() => self.root_with_name(self.top),
            Some(inner) if self.can_validate(inner) => {
                let item = self.reserve(shape, root, self.top);
                self.state.items[item].body = Body::Validated(inner.clone());
                self.state.items[item].masked = vec![schema.is_secret(root)];
                Type::Item(item)
            }
            _ => {
                self.refuse_newtype(pointer);
                return Type::Primitive(Primitive::Unit);
            }
        };
        self.request_derives(node, &ty);
        // The alias of a nullable type includes its `Option`, which a field adds for itself.
        if let (Some(inner), Type::Item(item)) = (scalar, ty.clone())
            && (shape == root.shape || schema.nodes()[node].is_newtype())
        {
            self.state
                .named_scalars
                .insert(pointer.to_owned(), (item, inner));
        }
        ty
    }

    fn can_validate(&self, inner: &Type) -> bool {
        match inner {
            Type::Own(id) => self.state.own_types[*id].is_number(),
            other => *other != Type::Primitive(Primitive::Bool),
        }
    }

    fn refuse_newtype(&mut self, pointer: &str) {
        let span = self
            .document
            .span(&child_pointer(pointer, "x-rust-newtype"));
        let error = Diagnostic::error(
            "invalid-rust-type",
            "`x-rust-newtype` needs a plain string or a number",
            span,
        );
        let help =
            "remove it: an enum, an object and an `x-rust-type` are types of their own already";
        self.state.diagnostics.push(error.help(help));
    }

    pub(super) fn own_type(&self, shape_ref: &ShapeRef) -> Option<Type> {
        let text = self.schema.nodes()[shape_ref.own_type?].own_type()?;
        let id = self.state.own_types.iter().position(|own| own.path == text);
        // One that is not there has been reported.
        Some(id.map_or(Type::Primitive(Primitive::Unit), Type::Own))
    }

    /// `ty` under the name that the contract gives it at this place, if there is one.
    pub(super) fn with_scalar_name(&self, shape_ref: &ShapeRef, ty: Type) -> Type {
        let pointers = shape_ref
            .nodes
            .iter()
            .map(|id| &self.schema.nodes()[*id].pointer);
        let mut named = pointers.filter_map(|pointer| self.state.named_scalars.get(pointer));
        match named.find(|(_, inner)| *inner == ty) {
            Some((item, _)) => Type::Item(*item),
            None => ty,
        }
    }

    /// The named type of a union's variant that is an own type or a newtype.
    pub(super) fn name_by_rust_key(&self, shape_ref: &ShapeRef) -> Option<String> {
        let mut nodes = shape_ref.nodes.iter().map(|id| &self.schema.nodes()[*id]);
        let node = nodes.find(|node| node.own_type().is_some() || node.is_newtype())?;
        self.state.type_names.get(&node.pointer).cloned()
    }

    /// Notes each `x-rust-derive` that is written at this place, and not on a type that it refers to.
    pub(super) fn request_derives_at(&mut self, shape_ref: &ShapeRef, ty: &Type) {
        let nodes = self.schema.nodes();
        let is_here = |id: &&NodeId| **id == shape_ref.nodes[0] || !nodes[**id].is_referenced;
        for node in shape_ref.nodes.iter().take_while(is_here) {
            self.request_derives(*node, ty);
        }
    }

    pub(super) fn request_derives(&mut self, node: NodeId, ty: &Type) {
        let node = &self.schema.nodes()[node];
        for (index, name) in node.source.items_at("x-rust-derive").iter().enumerate() {
            self.state.derive_requests.push(DeriveRequest {
                ty: ty.clone(),
                name: name.as_str().unwrap_or_default().to_owned(),
                span: self
                    .document
                    .span(&format!("{}/x-rust-derive/{index}", node.pointer)),
            });
        }
    }
}
