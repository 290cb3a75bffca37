//! Values for the test that each type of the user's own agrees with its schema.

use indexmap::{IndexMap, IndexSet};
use toolpact_manifest::{Clearing, Origin, OwnTypeSamples};
use toolpact_schema::{Json, Kind, Map, NodeId, Schema, ShapeId, ShapeRef, Union, child_pointer};

use super::{Samples, Variety};
use crate::{model::Contract, providers::sharing::all_places};

const MAX_CLEARINGS: usize = 500;

/// How many levels inside an own type are varied.
const MAX_LEVELS: usize = 8;

/// The samples for every place that has an `x-rust-type`.
pub fn own_type_samples(contract: &Contract) -> Vec<OwnTypeSamples> {
    let mut all = Vec::new();
    for (origin, document) in contract.documents() {
        let schema = &*document.compiled;
        if schema.nodes().iter().all(|node| node.own_type().is_none()) {
            continue;
        }
        let mut sampler = Sampler {
            schema,
            found: IndexMap::new(),
        };
        if let Origin::Arguments(index) = origin {
            for example in &contract.tools[index].examples {
                sampler.collect(schema.root(), &example.arguments);
            }
        }
        let mut samples = Samples::new(schema, Variety::Plain);
        for shape_ref in all_places(schema) {
            samples.start_search();
            let values = match shape_ref.own_type {
                Some(_) => samples.varied_at(shape_ref, MAX_LEVELS),
                None => samples.written(shape_ref),
            };
            for value in &values {
                sampler.collect(shape_ref, value);
            }
        }
        for ((id, shape), values) in sampler.found {
            let node = &schema.nodes()[id];
            let span = document.span(&child_pointer(&node.pointer, "x-rust-type"));
            let cleared = values.iter().flat_map(|one| clearings(schema, shape, one));
            all.push(OwnTypeSamples {
                clearings: cleared.take(MAX_CLEARINGS).collect(),
                own_type: node.own_type().unwrap_or_default().to_owned(),
                written_at: span.file_and_line(),
                origin,
                shape,
                values: values.into_iter().collect(),
            });
        }
    }
    all
}

/// For each `clearable` field that is null in `value`: its key, `value`, and `value` without it.
fn clearings(schema: &Schema, id: ShapeId, value: &Json) -> Vec<Clearing> {
    let mut found = Vec::new();
    let mut add_inside = |id, part: &Json, with_part: &dyn Fn(Json) -> Json| {
        for inner in clearings(schema, id, part) {
            found.push(Clearing {
                cleared: value.clone(),
                left_out: with_part(inner.left_out),
                key: inner.key,
            });
        }
    };
    match (&schema.shape(schema.non_null(id)).kind, value) {
        (Kind::Union(union), _) => {
            if let Some(variant) = variant_of(schema, union, value) {
                add_inside(variant.shape, value, &|part| part);
            }
        }
        (Kind::List(item), Json::Array(items)) if !items.is_empty() => {
            add_inside(item.shape, &items[0], &|part| {
                [&[part], &items[1..]].concat().into()
            });
        }
        (Kind::Object(object), Json::Object(members)) => {
            let fields = || {
                members
                    .iter()
                    .filter_map(|(key, part)| Some((key, part, object.fields.get(key)?)))
            };
            for (key, part, field) in fields() {
                let with_part = |part| {
                    Json::object(Map::clone(members).into_iter().chain([(key.clone(), part)]))
                };
                add_inside(field.shape_ref.shape, part, &with_part);
            }
            for (key, ..) in
                fields().filter(|(_, part, field)| field.is_clearable && part.is_null())
            {
                let others = members.iter().filter(|(other, _)| *other != key);
                found.push(Clearing {
                    key: key.clone(),
                    cleared: value.clone(),
                    left_out: Json::object(others.map(|(key, part)| (key, part.clone()))),
                });
            }
        }
        _ => {}
    }
    found
}

/// The first variant that reads `value`.
fn variant_of<'a>(schema: &Schema, union: &'a Union, value: &Json) -> Option<&'a ShapeRef> {
    let mut variants = union.variants.iter();
    variants.find(|one| schema.reading(one.shape, value, true).is_some())
}

/// Finds the samples of one schema.
struct Sampler<'a> {
    schema: &'a Schema,
    /// The samples, by the subschema that names the type and by the shape of the place.
    found: IndexMap<(NodeId, ShapeId), IndexSet<Json>>,
}

impl Sampler<'_> {
    /// Keeps each part of `value` that a type of the user's own would get.
    fn collect(&mut self, shape_ref: &ShapeRef, value: &Json) {
        let schema = self.schema;
        let reading = schema.reading_with_defaults(shape_ref.shape, value);
        let Some(value) = reading.filter(|value| !value.is_null()) else {
            return;
        };
        if let Some(node) = shape_ref.own_type {
            let samples = self.found.entry((node, shape_ref.shape)).or_default();
            samples.insert(value);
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
                if let Some(variant) = variant_of(schema, union, &value) {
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
}
