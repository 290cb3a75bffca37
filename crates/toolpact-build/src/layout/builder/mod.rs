//! Turns the shapes of one schema into Rust types, and adds an item for each shape that needs one.

mod bodies;
mod containers;
mod definitions;
mod height;
mod item_path;
mod rust_keys;

use std::collections::HashMap;

use toolpact_contract::Document;
use toolpact_manifest::Origin;
use toolpact_schema::{Format, Kind, NodeId, Schema, ShapeId, ShapeRef};

use super::{
    Body, Derives, Item, LayoutState, Primitive, Type,
    naming::{self, ExplicitName, NameRequest},
};
use crate::names::Case;
use height::MAX_HEIGHT;

pub(super) use item_path::ItemPath;
pub(super) use rust_keys::is_scalar;

/// Walks the shapes of one schema: a named type, or a tool's arguments or result.
pub(super) struct ItemBuilder<'a> {
    state: &'a mut LayoutState,
    document: &'a Document,
    schema: &'a Schema,
    origin: Origin,
    top: &'a ItemPath,
    /// The named type or `$defs` entry for each `Shape::rust_type_id` that has one.
    definitions: HashMap<usize, NodeId>,
    types_by_rust_type_id: HashMap<usize, Type>,
    depth: usize,
}

impl<'a> ItemBuilder<'a> {
    pub(super) fn new(
        state: &'a mut LayoutState,
        document: &'a Document,
        origin: Origin,
        top: &'a ItemPath,
    ) -> Self {
        let schema = &*document.compiled;
        Self {
            state,
            document,
            schema,
            origin,
            top,
            definitions: definitions::by_rust_type_id(schema),
            types_by_rust_type_id: HashMap::new(),
            depth: 0,
        }
    }

    pub(super) fn root(&mut self, path: &ItemPath) -> Type {
        let root = self.schema.root();
        let ty = match (&self.schema.shape(root.shape).kind, self.origin) {
            // Arguments are a struct even when they list no fields.
            (Kind::Object(object), Origin::Arguments(_))
                if object.fields.is_empty() && root.own_type.is_none() =>
            {
                let ty = self.item(root.shape, root, path, None);
                self.request_derives_at(root, &ty);
                ty
            }
            _ => self.type_of(root, path),
        };
        if self.height(&ty) > MAX_HEIGHT {
            self.report_depth();
        }
        ty
    }

    /// The root under the name of `path`, by an alias if it is a plain type or has another name.
    pub(super) fn root_with_name(&mut self, path: &ItemPath) -> Type {
        let ty = self.root(path);
        let mut core = &ty;
        while let Type::Option(inner) = core {
            core = inner;
        }
        if let Type::Item(id) = core
            && self.state.items[*id].module.is_empty()
            && self.state.items[*id].name == path.name
        {
            return ty;
        }
        let id = self.reserve(self.schema.root().shape, self.schema.root(), path);
        self.state.items[id].body = Body::Alias(ty);
        Type::Item(id)
    }

    fn type_of(&mut self, shape_ref: &ShapeRef, path: &ItemPath) -> Type {
        if self.depth > MAX_HEIGHT {
            self.report_depth();
            return Type::Primitive(Primitive::Unit);
        }
        self.depth += 1;
        let ty = self.shape(shape_ref.shape, shape_ref, path);
        self.depth -= 1;
        self.request_derives_at(shape_ref, &ty);
        ty
    }

    fn shape(&mut self, id: ShapeId, shape_ref: &ShapeRef, path: &ItemPath) -> Type {
        if let Kind::Nullable(inner) = self.schema.shape(id).kind {
            return Type::Option(Box::new(self.shape(inner, shape_ref, path)));
        }
        match self.own_type(shape_ref).or_else(|| self.primitive(id)) {
            Some(ty) => self.with_scalar_name(shape_ref, ty),
            None => self.named_or_new_type(id, shape_ref, path),
        }
    }

    fn primitive(&self, id: ShapeId) -> Option<Type> {
        let shape = self.schema.shape(id);
        Some(Type::Primitive(match &shape.kind {
            Kind::Any => Primitive::Any,
            Kind::Never | Kind::Null => Primitive::Unit,
            Kind::Boolean => Primitive::Bool,
            Kind::Integer => Primitive::Integer,
            Kind::Number => Primitive::Number,
            Kind::String => match shape.typed_format() {
                Some(Format::Date) => Primitive::Date,
                Some(Format::DateTime) => Primitive::DateTime,
                Some(_) => Primitive::Uuid,
                None => Primitive::String,
            },
            _ => return None,
        }))
    }

    fn type_name(&mut self, wire: &str, explicit: Option<ExplicitName>) -> String {
        let requests = [NameRequest { wire, explicit }];
        naming::resolve(&requests, Case::Pascal, &[], &mut self.state.diagnostics).remove(0)
    }

    /// The type for a shape that has none yet. `pointer` is that of a named type, which other
    /// schemas share.
    fn new_type(
        &mut self,
        id: ShapeId,
        shape_ref: &ShapeRef,
        path: &ItemPath,
        pointer: Option<&String>,
    ) -> Type {
        if self.needs_name(id) {
            self.item(id, shape_ref, path, pointer)
        } else {
            self.container(id, path)
        }
    }

    fn description(&self, shape_ref: &ShapeRef) -> Option<String> {
        let description = self.schema.annotation(shape_ref, "description")?;
        description.as_str().map(str::to_owned)
    }

    /// Adds an item without its body, so that the body can refer to it.
    fn reserve(&mut self, id: ShapeId, shape_ref: &ShapeRef, path: &ItemPath) -> usize {
        let scope = self.state.scopes.entry(path.module.clone()).or_default();
        let name = scope.claim(&path.name);
        let description = self.description(shape_ref);
        let doc = description.as_ref().unwrap_or(&path.doc).trim_end();
        let span = self.document.span(self.schema.pointer_of(shape_ref));
        let default = self.schema.annotation(shape_ref, "default");
        self.state.items.push(Item {
            module: path.module.clone(),
            name,
            doc: format!("{doc}\n\nWritten at `{}`.", span.file_and_line()),
            origin: (self.origin, id),
            body: Body::Enum(Vec::new()),
            derives: Derives::default(),
            masked: Vec::new(),
            written_default: default.filter(|value| !value.is_null()).cloned(),
        });
        self.state.heights.push(0);
        self.state.items.len() - 1
    }

    fn item(
        &mut self,
        id: ShapeId,
        shape_ref: &ShapeRef,
        path: &ItemPath,
        pointer: Option<&String>,
    ) -> Type {
        let shape = self.schema.shape(id);
        let item = self.reserve(id, shape_ref, path);
        self.types_by_rust_type_id
            .insert(shape.rust_type_id, Type::Item(item));
        self.state
            .named
            .extend(pointer.map(|pointer| (pointer.clone(), Type::Item(item))));
        let path = ItemPath {
            name: self.state.items[item].name.clone(),
            names_this_shape: true,
            ..path.clone()
        };
        let is_arguments =
            matches!(self.origin, Origin::Arguments(_)) && id == self.schema.root().shape;
        let body = match &shape.kind {
            Kind::Enum(values) => {
                self.enum_body(values.iter().map(String::as_str).collect(), shape_ref)
            }
            Kind::Union(union) => self.union_body(union, &path),
            Kind::Object(object) if is_arguments || self.element(id).is_none() => {
                self.struct_body(object, &path)
            }
            _ => Body::Newtype(self.container(id, &path)),
        };
        let heights = body.types().into_iter().map(|ty| self.height(ty));
        self.state.heights[item] = 2 + heights.max().unwrap_or(0);
        self.state.items[item].masked = self.masked_members(id, shape_ref, &body);
        self.state.items[item].body = body;
        Type::Item(item)
    }

    /// For each of the types of `body`, whether `Debug` must hide it.
    fn masked_members(&self, id: ShapeId, shape_ref: &ShapeRef, body: &Body) -> Vec<bool> {
        let schema = self.schema;
        let places: Vec<_> = match (&schema.shape(id).kind, body) {
            _ if !schema.has_secrets() => return Vec::new(),
            (Kind::Object(object), Body::Struct { fields, .. }) => {
                let stored = fields
                    .iter()
                    .filter(|field| field.storage.stored_type().is_some());
                stored
                    .map(|field| &object.fields[&field.wire].shape_ref)
                    .chain(&object.extra)
                    .collect()
            }
            (Kind::Union(union), _) => union.variants.iter().collect(),
            _ => vec![shape_ref],
        };
        // A condition can make any field secret.
        let is_unlocated = schema.holds_secret(shape_ref)
            && !places.iter().any(|place| schema.holds_secret(place));
        let masked = places.into_iter().zip(body.types()).map(|(place, ty)| {
            let hides_a_part = schema.holds_secret(place) && !self.state.masks_itself(ty);
            schema.is_secret(shape_ref) || schema.is_secret(place) || hides_a_part || is_unlocated
        });
        masked.collect()
    }
}
