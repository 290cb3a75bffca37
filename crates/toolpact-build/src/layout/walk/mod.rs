//! Walks one schema's shapes and makes an item for each that needs one.

mod bodies;
mod containers;
mod definitions;
mod height;
mod place;

use std::collections::HashMap;

use toolpact_contract::Document;
use toolpact_schema::{Edge, Format, Kind, NodeId, Origin, Schema, ShapeId};

use super::{
    Body, Item, Leaf, Shared, Type,
    naming::{self, Chosen, Name},
};
use crate::names::Case;
use height::MAX_HEIGHT;

pub(super) use place::Place;

pub(super) struct Walk<'a> {
    shared: &'a mut Shared,
    document: &'a Document,
    schema: &'a Schema,
    origin: Origin,
    top: &'a Place,
    /// The definition that each layout is, if any.
    definitions: HashMap<usize, NodeId>,
    made: HashMap<usize, Type>,
    depth: usize,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        shared: &'a mut Shared,
        document: &'a Document,
        origin: Origin,
        top: &'a Place,
    ) -> Self {
        let schema = &*document.compiled;
        Self {
            shared,
            document,
            schema,
            origin,
            top,
            definitions: definitions::by_layout(schema),
            made: HashMap::new(),
            depth: 0,
        }
    }

    pub(super) fn root(&mut self, place: &Place) -> Type {
        let root = self.schema.root();
        let held = match (&self.schema.shape(root.shape).kind, self.origin) {
            // Arguments are a struct even when they list no fields.
            (Kind::Object(object), Origin::Arguments(_)) if object.fields.is_empty() => {
                self.item(root.shape, root, place, None)
            }
            _ => self.edge(root, place),
        };
        if self.height(&held) > MAX_HEIGHT {
            self.report_depth();
        }
        held
    }

    /// The root under the name of `place`, by an alias if it is a plain type or has another name.
    pub(super) fn named_root(&mut self, place: &Place) -> Type {
        let held = self.root(place);
        let mut core = &held;
        while let Type::Option(inner) = core {
            core = inner;
        }
        if let Type::Item(id) = core
            && self.shared.items[*id].module.is_empty()
            && self.shared.items[*id].name == place.name
        {
            return held;
        }
        let id = self.reserve(self.schema.root().shape, self.schema.root(), place);
        self.shared.items[id].body = Body::Alias(held);
        Type::Item(id)
    }

    fn edge(&mut self, edge: &Edge, place: &Place) -> Type {
        if self.depth > MAX_HEIGHT {
            self.report_depth();
            return Type::Leaf(Leaf::Unit);
        }
        self.depth += 1;
        let held = self.shape(edge.shape, edge, place);
        self.depth -= 1;
        held
    }

    fn shape(&mut self, id: ShapeId, edge: &Edge, place: &Place) -> Type {
        let shape = self.schema.shape(id);
        let leaf = match &shape.kind {
            Kind::Nullable(inner) => {
                return Type::Option(Box::new(self.shape(*inner, edge, place)));
            }
            Kind::Any => Leaf::Any,
            Kind::Never | Kind::Null => Leaf::Unit,
            Kind::Boolean => Leaf::Bool,
            Kind::Integer => Leaf::Integer,
            Kind::Number => Leaf::Number,
            Kind::String => match shape.typed_format() {
                Some(Format::Date) => Leaf::Date,
                Some(Format::DateTime) => Leaf::DateTime,
                Some(_) => Leaf::Uuid,
                None => Leaf::String,
            },
            _ => return self.composite(id, edge, place),
        };
        Type::Leaf(leaf)
    }

    fn type_name(&mut self, wire: &str, chosen: Option<Chosen>) -> String {
        naming::resolve(
            &[Name { wire, chosen }],
            Case::Pascal,
            &[],
            &mut self.shared.diagnostics,
        )
        .remove(0)
    }

    /// `pointer` is that of a definition which other schemas share.
    fn fresh(&mut self, id: ShapeId, edge: &Edge, place: &Place, pointer: Option<&String>) -> Type {
        if self.needs_name(id) {
            self.item(id, edge, place, pointer)
        } else {
            self.container(id, place)
        }
    }

    fn description(&self, edge: &Edge) -> Option<String> {
        Some(
            self.schema
                .annotation(edge, "description")?
                .as_str()?
                .to_owned(),
        )
    }

    fn reserve(&mut self, id: ShapeId, edge: &Edge, place: &Place) -> usize {
        let name = self
            .shared
            .scopes
            .entry(place.module.clone())
            .or_default()
            .claim(&place.name);
        let doc = self.description(edge).unwrap_or_else(|| place.doc.clone());
        let (module, body) = (place.module.clone(), Body::Choice(Vec::new()));
        self.shared.items.push(Item {
            module,
            name,
            doc,
            origin: (self.origin, id),
            body,
        });
        self.shared.heights.push(0);
        self.shared.items.len() - 1
    }

    fn item(&mut self, id: ShapeId, edge: &Edge, place: &Place, pointer: Option<&String>) -> Type {
        let shape = self.schema.shape(id);
        let item = self.reserve(id, edge, place);
        self.made.insert(shape.layout, Type::Item(item));
        self.shared
            .named
            .extend(pointer.map(|pointer| (pointer.clone(), Type::Item(item))));
        let place = Place {
            name: self.shared.items[item].name.clone(),
            is_own: true,
            ..place.clone()
        };
        let is_arguments =
            matches!(self.origin, Origin::Arguments(_)) && id == self.schema.root().shape;
        let body = match &shape.kind {
            Kind::Choice(values) => self.choice(values.iter().map(String::as_str).collect(), edge),
            Kind::Union(union) => self.union(union, &place),
            Kind::Object(object) if is_arguments || self.element(id).is_none() => {
                self.record(object, &place)
            }
            _ => Body::Wrapper(self.container(id, &place)),
        };
        let heights = body.types().into_iter().map(|held| self.height(held));
        self.shared.heights[item] = 2 + heights.max().unwrap_or(0);
        self.shared.items[item].body = body;
        Type::Item(item)
    }
}
