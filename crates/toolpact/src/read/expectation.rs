//! Says in a few words what a shape takes.

use indexmap::IndexSet;

use crate::{
    rules::{self, Rule},
    schema::Schema,
    shape::{Kind, ShapeId},
    text::{quoted, shortened},
};

/// A wider union is described by its types alone.
const MAX_VARIANTS: usize = 6;

pub(super) fn one_of<'a>(values: impl ExactSizeIterator<Item = &'a String>) -> String {
    rules::one_of(values.map(|value| quoted(value)))
}

pub(super) fn expectation(schema: &Schema, id: ShapeId) -> String {
    let shape = schema.shape(id);
    match (&shape.kind, shape.rules.first()) {
        (Kind::Choice(values), _) => one_of(values.iter()),
        (Kind::Tuple(items), _) => format!("an array of {} items", items.len()),
        (Kind::Nullable(inner), _) => expectation(schema, *inner) + " or null",
        (Kind::Union(union), _) => {
            let variants = union
                .variants
                .iter()
                .map(|variant| match schema.shape(variant.shape) {
                    nested if matches!(nested.kind, Kind::Union(_)) => nested.types.describe(),
                    _ => expectation(schema, variant.shape),
                });
            let variants: IndexSet<_> = variants.collect();
            if variants.len() > MAX_VARIANTS {
                return shape.types.describe();
            }
            Vec::from_iter(variants).join(" or ")
        }
        (_, Some(Rule::Values(values))) => rules::one_of(values.iter().map(shortened)),
        _ => match shape.typed_format() {
            Some(format) => format!("a string such as {}", quoted(format.example())),
            None => shape.types.describe(),
        },
    }
}
