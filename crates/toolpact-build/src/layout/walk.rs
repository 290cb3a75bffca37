//! Walks one schema's shapes and makes an item for each that needs one.
//!
//! The types inside `X` live in module `x`, so a type's path is its place in the contract.

use std::collections::HashMap;

use toolpact::__private::{
    self as runtime, Edge, Format, Json, Kind, NodeId, Object, Origin, Schema, ShapeId, Union,
    shortened,
};
use toolpact_contract::{Diagnostic, Document, TYPES_KEY};

use super::{
    Body, Field, Holding, Item, Leaf, Shared, Type, Value, Variant,
    naming::{self, Chosen, Name},
};
use crate::names::{Case, identifier, siblings};

/// rustc gives up on a type that nests about 128 of its own steps deep.
const MAX_HEIGHT: usize = 112;

/// Where an item goes if a shape needs one.
#[derive(Clone)]
pub(super) struct Place {
    module: Vec<String>,
    name: String,
    doc: String,
    /// Whether the name belongs to the shape itself, and cannot be lent to a list's items.
    is_own: bool,
    /// The field that an enum variant's name stands for.
    tag: Option<String>,
}

impl Place {
    pub(super) fn top(name: String, doc: String) -> Self {
        Self {
            module: Vec::new(),
            name,
            doc,
            is_own: true,
            tag: None,
        }
    }

    fn child(&self, name: String, doc: String) -> Self {
        let mut module = self.module.clone();
        module.push(identifier(&self.name, Case::Snake));
        Self {
            module,
            name,
            doc,
            is_own: false,
            tag: None,
        }
    }
}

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
        let definitions = candidates
            .iter()
            .map(|(id, own)| (schema.shape(own.shape).layout, *id))
            .collect();
        Self {
            shared,
            document,
            schema,
            origin,
            top,
            definitions,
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

    fn report_depth(&mut self) {
        let message = "these types nest too deeply for the Rust compiler";
        let error = Diagnostic::error("too-deep-for-rust", message, self.document.span(""));
        self.shared
            .diagnostics
            .push(error.help("flatten some levels, or use one type that holds itself"));
    }

    fn height(&self, held: &Type) -> usize {
        match held {
            Type::Leaf(Leaf::Any) => 12,
            Type::Leaf(_) => 5,
            Type::Item(id) => self.shared.heights[*id],
            Type::Option(inner) => 1 + self.height(inner),
            Type::List(inner) => 3 + self.height(inner),
            Type::Map(inner) => 4 + self.height(inner),
            Type::Tuple(parts) => {
                1 + parts
                    .iter()
                    .map(|part| self.height(part))
                    .max()
                    .unwrap_or(0)
            }
        }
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

    fn composite(&mut self, id: ShapeId, edge: &Edge, place: &Place) -> Type {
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

    fn definition_name(&self, node: NodeId) -> String {
        let pointer = &self.schema.nodes()[node].pointer;
        let last = pointer
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .replace("~1", "/")
            .replace("~0", "~");
        self.shared.type_names.get(pointer).cloned().unwrap_or(last)
    }

    fn definition_place(&mut self, node: NodeId, own: &Edge) -> Place {
        let pointer = &self.schema.nodes()[node].pointer;
        let wire = self.definition_name(node);
        let doc = format!("The contract's type `{wire}`.");
        if self.shared.type_names.contains_key(pointer) {
            return Place::top(wire, doc);
        }
        let holder = pointer.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
        let holder = self
            .shared
            .type_names
            .get(&holder)
            .map(|name| Place::top(name.clone(), String::new()));
        let name = self.type_name(&wire, Chosen::on(self.document, own));
        Place {
            is_own: true,
            ..holder.as_ref().unwrap_or(self.top).child(name, doc)
        }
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

    /// What a list or a map holds.
    fn element(&self, id: ShapeId) -> Option<ShapeId> {
        match &self.schema.shape(id).kind {
            Kind::Nullable(inner) => Some(*inner),
            Kind::List(edge) => Some(edge.shape),
            Kind::Object(object) if object.fields.is_empty() => Some(object.extra.as_ref()?.shape),
            _ => None,
        }
    }

    fn needs_name(&self, id: ShapeId) -> bool {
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

    fn container(&mut self, id: ShapeId, place: &Place) -> Type {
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

    fn choice(&self, wires: Vec<&str>, edge: &Edge) -> Body {
        let described = self.schema.annotation(edge, "x-enum-descriptions");
        let names = siblings(&wires, Case::Pascal, &[]);
        let values = wires.into_iter().zip(names).map(|(wire, name)| {
            let doc = described
                .and_then(|texts| texts.get(wire)?.as_str())
                .map(str::to_owned);
            Value {
                wire: wire.to_owned(),
                name,
                doc: doc.unwrap_or_else(|| format!("`{}`", shortened(wire))),
            }
        });
        Body::Choice(values.collect())
    }

    fn record(&mut self, object: &Object, place: &Place) -> Body {
        let chosen: Vec<_> = object
            .fields
            .values()
            .map(|field| Chosen::on(self.document, &field.edge))
            .collect();
        let named = |wires: &[&'_ str], for_type: bool, case, diagnostics: &mut _| {
            let names = wires.iter().zip(&chosen).map(|(wire, chosen)| Name {
                wire,
                chosen: chosen
                    .clone()
                    .filter(|chosen| chosen.names_a_type() == for_type),
            });
            naming::resolve(&names.collect::<Vec<_>>(), case, &[], diagnostics)
        };
        let wires: Vec<_> = object.fields.keys().map(String::as_str).collect();
        let names = named(&wires, false, Case::Snake, &mut self.shared.diagnostics);
        let wires: Vec<_> = names.iter().map(String::as_str).collect();
        let type_names = named(&wires, true, Case::Pascal, &mut self.shared.diagnostics);

        let extra = object.extra.as_ref().map(|edge| {
            let mut name = "extra".to_owned();
            while names.contains(&name) {
                name.push('_');
            }
            let place = place.child(
                "Extra".into(),
                "The value of a key that is no field.".into(),
            );
            (name, edge, place)
        });
        let mut fields = Vec::new();
        for ((wire, field), (name, type_name)) in
            object.fields.iter().zip(names.into_iter().zip(type_names))
        {
            let mut doc = self
                .description(&field.edge)
                .unwrap_or_else(|| format!("`{}`", shortened(wire)));
            let holding = match &self.schema.shape(field.edge.shape).kind {
                Kind::Choice(values)
                    if values.len() == 1 && field.required && place.tag.as_ref() == Some(wire) =>
                {
                    Holding::Tag(values[0].clone())
                }
                Kind::Never if !field.required => Holding::Never,
                _ => self.holding(field, &place.child(type_name, doc.clone())),
            };
            if let Some(default) = &field.default {
                doc += &format!("\n\nDefault: `{}`.", shortened(default));
            }
            fields.push(Field {
                wire: wire.clone(),
                name,
                doc,
                holding,
            });
        }
        let extra =
            extra.map(|(name, edge, place)| (name, Type::Map(Box::new(self.edge(edge, &place)))));
        Body::Record { fields, extra }
    }

    fn holding(&mut self, field: &runtime::Field, place: &Place) -> Holding {
        let is_clearable =
            self.schema.annotation(&field.edge, "clearable") == Some(&Json::Bool(true));
        match self.edge(&field.edge, place) {
            held if field.required || field.default.is_some() => Holding::Always(held),
            Type::Option(inner) if !is_clearable => Holding::AbsentOrNull(*inner),
            held => Holding::Optional(held),
        }
    }

    fn union(&mut self, union: &Union, place: &Place) -> Body {
        let schema = self.schema;
        let object = |edge: &Edge| match &schema.shape(edge.shape).kind {
            Kind::Object(object) => Some(object),
            _ => None,
        };
        let tag = |edge: &Edge| naming::tag_of(schema, union, object(edge)?);
        let has_several_objects = union.variants.iter().filter_map(object).nth(1).is_some();
        let wires = union.variants.iter().map(|edge| {
            let shape = schema.shape(edge.shape);
            let is_item = matches!(
                shape.kind,
                Kind::Object(_) | Kind::Choice(_) | Kind::Union(_)
            );
            let definition = self.definitions.get(&shape.layout).filter(|_| is_item);
            (tag(edge).map(|(_, value)| value.to_owned()))
                .or_else(|| definition.map(|node| self.definition_name(*node)))
                .or_else(|| Some(schema.annotation(edge, "title")?.as_str()?.to_owned()))
                .or_else(|| {
                    object(edge)
                        .filter(|_| has_several_objects)
                        .and_then(naming::by_fields)
                })
                .unwrap_or_else(|| naming::describe(schema, edge, 1))
        });
        let wires: Vec<_> = wires.collect();
        let names = union.variants.iter().zip(&wires).map(|(edge, wire)| Name {
            wire,
            chosen: Chosen::on(self.document, edge),
        });
        let names = naming::resolve(
            &names.collect::<Vec<_>>(),
            Case::Pascal,
            &[],
            &mut self.shared.diagnostics,
        );

        let variants = union
            .variants
            .iter()
            .zip(names)
            .zip(&wires)
            .map(|((edge, name), wire)| {
                let doc = self
                    .description(edge)
                    .unwrap_or_else(|| format!("The `{}` form.", shortened(wire)));
                let place = Place {
                    tag: tag(edge).map(|(key, _)| key.to_owned()),
                    ..place.child(name.clone(), doc.clone())
                };
                Variant {
                    name,
                    doc,
                    holds: self.edge(edge, &place),
                }
            });
        Body::Union(variants.collect())
    }
}
