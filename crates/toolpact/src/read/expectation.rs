//! Says in a few words what a shape takes.

use indexmap::IndexSet;

use crate::{
    rules::Rule,
    schema::Schema,
    shape::{Kind, ShapeId},
    text::{listed, quoted, shortened},
};

pub(super) fn one_of<'a>(values: impl ExactSizeIterator<Item = &'a String>) -> String {
    let lead = if values.len() == 1 { "" } else { "one of " };
    format!("{lead}{}", listed(values.map(|value| quoted(value))))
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
            Vec::from_iter(variants.collect::<IndexSet<_>>()).join(" or ")
        }
        (_, Some(Rule::Values(values))) => {
            format!("one of {}", listed(values.iter().map(shortened)))
        }
        _ => match shape.typed_format() {
            Some(format) => format!("a string such as {}", quoted(format.example())),
            None => shape.types.describe(),
        },
    }
}
