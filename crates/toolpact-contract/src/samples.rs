//! Values for the test that each type of the user's own agrees with its schema.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use toolpact_schema::{
    Json, Kind, Limit, Map, NodeId, Object, Origin, Samples, Schema, Shape, ShapeId, ShapeRef,
    Types, child_pointer,
};

use crate::{
    model::{Contract, Document},
    patterns,
    providers::{prose, sharing::inside},
};

/// The most values that are built for one shape. An enum's own values are not cut.
const MAX_BUILT_VALUES: usize = 500;

/// Texts and lists are built no longer than this.
const MAX_LENGTH: usize = 1000;

/// The samples for every place that has an `x-rust-type`.
pub fn own_type_samples(contract: &Contract) -> Vec<Samples> {
    let mut all = Vec::new();
    for (origin, document) in contract.documents() {
        let schema = &*document.compiled;
        if schema.nodes().iter().all(|node| node.own_type().is_none()) {
            continue;
        }
        let mut sampler = Sampler {
            schema,
            built: HashMap::new(),
            found: IndexMap::new(),
        };
        if let Origin::Arguments(index) = origin {
            for example in &contract.tools[index].examples {
                sampler.collect(schema.root(), &example.arguments);
            }
        }
        let inner_places = (0..schema.shapes().len()).flat_map(|id| inside(schema, id));
        for shape_ref in inner_places
            .map(|(_, shape_ref)| shape_ref)
            .chain([schema.root()])
        {
            let values = match shape_ref.own_type {
                Some(_) => sampler.values(shape_ref),
                None => sampler.written(shape_ref),
            };
            values
                .iter()
                .for_each(|value| sampler.collect(shape_ref, value));
        }
        all.extend(sampler.found.into_iter().map(|((node, shape), values)| {
            Samples {
                own_type: schema.nodes()[node]
                    .own_type()
                    .unwrap_or_default()
                    .to_owned(),
                written_at: written_at(document, node),
                origin,
                shape,
                values: values.into_iter().collect(),
            }
        }));
    }
    all
}

fn written_at(document: &Document, node: NodeId) -> String {
    let pointer = &document.compiled.nodes()[node].pointer;
    let span = document.span(&child_pointer(pointer, "x-rust-type"));
    format!("{}:{}", span.source.path(), span.line_column().0)
}

/// Finds the samples of one schema.
struct Sampler<'a> {
    schema: &'a Schema,
    /// The values that have been built for each shape. One that is being built has none yet.
    built: HashMap<ShapeId, Vec<Json>>,
    /// The samples, by the subschema that names the type and by the shape of the place.
    found: IndexMap<(NodeId, ShapeId), IndexSet<Json>>,
}

impl Sampler<'_> {
    /// Keeps each part of `value` that a type of the user's own would get.
    fn collect(&mut self, shape_ref: &ShapeRef, value: &Json) {
        let schema = self.schema;
        let Some(value) = schema
            .reading_with_defaults(shape_ref.shape, value)
            .filter(|value| !value.is_null())
        else {
            return;
        };
        if let Some(node) = shape_ref.own_type {
            self.found
                .entry((node, shape_ref.shape))
                .or_default()
                .insert(value);
            return;
        }
        let shape = schema.shape(schema.non_null(shape_ref.shape));
        let items = value.as_array().unwrap_or_default().iter();
        match &shape.kind {
            Kind::List(item) => items.for_each(|part| self.collect(item, part)),
            Kind::Tuple(places) => places
                .iter()
                .zip(items)
                .for_each(|(place, part)| self.collect(place, part)),
            Kind::Union(union) => {
                let mut variants = union.variants.iter();
                if let Some(variant) =
                    variants.find(|one| schema.reading(one.shape, &value, true).is_some())
                {
                    self.collect(variant, &value);
                }
            }
            Kind::Object(object) => {
                for (key, part) in value.as_object().into_iter().flatten() {
                    let field = object.fields.get(key).map(|field| &field.shape_ref);
                    if let Some(place) = field.or(object.extra.as_ref()) {
                        self.collect(place, part);
                    }
                }
            }
            _ => {}
        }
    }

    /// The examples and the default that the contract gives for a place.
    fn written(&self, shape_ref: &ShapeRef) -> Vec<Json> {
        let annotation = |key| self.schema.annotation(shape_ref, key);
        let examples = annotation("examples")
            .and_then(Json::as_array)
            .unwrap_or_default();
        let all = examples.iter().chain(annotation("default"));
        all.filter(|value| !value.is_null() && self.fits(shape_ref.shape, value))
            .cloned()
            .collect()
    }

    fn fits(&self, id: ShapeId, value: &Json) -> bool {
        self.schema.check_serialized(id, value, true).is_ok()
    }

    /// Valid values for a place, the simplest first.
    fn values(&mut self, shape_ref: &ShapeRef) -> Vec<Json> {
        let mut values = self.written(shape_ref);
        // A type may ask more of a text than a schema can say, so examples replace made-up values.
        let types = self.schema.shape(shape_ref.shape).types;
        let has_examples = self.schema.annotation(shape_ref, "examples").is_some();
        let listed = self.listed_values(shape_ref.shape);
        match has_examples && !types.overlaps(Types::OBJECT) {
            true => values.extend(listed.into_iter().flatten()),
            false => values.extend(self.build(shape_ref.shape)),
        }
        values
    }

    fn listed_values(&self, id: ShapeId) -> Option<Vec<Json>> {
        match self.schema.shape(id).kind {
            Kind::Nullable(inner) => self.listed_values(inner),
            _ => prose::values(self.schema.shape(id)),
        }
    }

    fn build(&mut self, id: ShapeId) -> Vec<Json> {
        if let Some(known) = self.built.get(&id) {
            return known.clone();
        }
        self.built.insert(id, Vec::new());
        let mut values = prose::values(self.schema.shape(id)).unwrap_or_else(|| {
            let mut values = self.candidates(self.schema.shape(id));
            values.truncate(MAX_BUILT_VALUES);
            values
        });
        values.retain(|value| self.fits(id, value));
        self.built.insert(id, values.clone());
        values
    }

    fn candidates(&mut self, shape: &Shape) -> Vec<Json> {
        match &shape.kind {
            Kind::Any | Kind::Never | Kind::Enum(_) => Vec::new(),
            Kind::Null => vec![Json::Null],
            Kind::Boolean => vec![true.into(), false.into()],
            Kind::Integer | Kind::Number => numbers(shape),
            Kind::String => texts(shape),
            Kind::Nullable(inner) => [self.build(*inner), vec![Json::Null]].concat(),
            Kind::Union(union) => union
                .variants
                .iter()
                .flat_map(|variant| self.values(variant))
                .collect(),
            Kind::List(item) => {
                let least = shape.limits.iter().find_map(|limit| match limit {
                    Limit::MinItems(count) => Some(*count),
                    _ => None,
                });
                let length = least.unwrap_or(1).clamp(1, MAX_LENGTH);
                let lists = self
                    .values(item)
                    .into_iter()
                    .map(|item| vec![item; length].into());
                lists.chain([Vec::new().into()]).collect()
            }
            Kind::Tuple(places) => {
                let items: Option<Vec<_>> = places
                    .iter()
                    .map(|place| self.values(place).first().cloned())
                    .collect();
                items.map(Json::from).into_iter().collect()
            }
            Kind::Object(object) => self.objects(object),
        }
    }

    /// The object with only its required fields, and then with each value of each field in turn.
    fn objects(&mut self, object: &Object) -> Vec<Json> {
        let (mut simplest, mut changes) = (Map::new(), Vec::new());
        for (key, field) in &object.fields {
            let values = self.values(&field.shape_ref);
            if field.required {
                simplest.extend(values.first().map(|value| (key.clone(), value.clone())));
            }
            changes.extend(values.into_iter().map(|value| (key.clone(), value)));
        }
        let changed = changes
            .into_iter()
            .map(|change| Json::object(simplest.clone().into_iter().chain([change])));
        [simplest.clone().into()]
            .into_iter()
            .chain(changed)
            .collect()
    }
}

/// A small number, and the numbers at and just inside each bound.
fn numbers(shape: &Shape) -> Vec<Json> {
    let mut numbers = vec![Json::Integer(1)];
    for bound in shape.all_limits().map(Limit::value) {
        match bound {
            Json::Integer(bound) => {
                numbers.extend([0, 1, -1].map(|step| Json::Integer(bound.saturating_add(step))))
            }
            other => numbers.push(other),
        }
    }
    numbers.push(Json::Float(0.5));
    numbers
}

/// One text: a format's example, the shortest match of a pattern, or else plain letters.
fn texts(shape: &Shape) -> Vec<Json> {
    let limits: Vec<_> = shape.limits.iter().collect();
    let (mut text, mut length) = (None, 1);
    for limit in &limits {
        match limit {
            Limit::Format(format) => return vec![format.example().into()],
            Limit::EnumFrom(list) => {
                return list
                    .values
                    .iter()
                    .flatten()
                    .map(|value| value.as_str().into())
                    .collect();
            }
            Limit::Pattern(_) => text = patterns::example(&limits, None),
            Limit::MinLength(least) => length = (*least).clamp(1, MAX_LENGTH),
            _ => {}
        }
    }
    vec![text.unwrap_or_else(|| "a".repeat(length)).into()]
}
