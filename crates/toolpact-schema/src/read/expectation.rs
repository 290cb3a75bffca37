//! Says what a shape takes, so that a model can correct its call without the schema at hand.

use indexmap::IndexSet;

use super::sketch::{notable_limits, sketch};
use crate::{
    rules::{self, Limit, Rule},
    schema::Schema,
    shape::{Kind, ShapeId, Union},
    text::{escape_as_json, quoted, shortened},
    types::Types,
};

/// A wider union is described by its types alone.
const MAX_VARIANTS: usize = 6;

pub(super) fn one_of<'a>(values: impl ExactSizeIterator<Item = &'a String>) -> String {
    rules::one_of(values.map(|value| quoted(value)))
}

pub(super) fn expectation(schema: &Schema, id: ShapeId) -> String {
    let shape = schema.shape(id);
    let like = || sketch(schema, &[id]);
    match (&shape.kind, shape.rules.first()) {
        (Kind::Enum(values), _) => one_of(values.iter()),
        (Kind::Tuple(items), _) => format!("an array of {} items like {}", items.len(), like()),
        (Kind::Nullable(inner), _) => expectation(schema, *inner) + " or null",
        (Kind::Union(union), _) => of_union(schema, union),
        (_, Some(Rule::Values(values))) => rules::one_of(values.iter().map(shortened)),
        (Kind::List(_) | Kind::Object(_), _) => shape.types.describe() + " like " + &like(),
        _ => match shape.typed_format() {
            Some(format) => format!("a string such as {}", quoted(format.example())),
            None => shape.types.describe(),
        },
    }
}

fn of_union(schema: &Schema, union: &Union) -> String {
    let types = |ids: &[ShapeId]| {
        let each = ids.iter().map(|id| schema.shape(*id).types);
        each.fold(Types::NONE, |all, types| all | types).describe()
    };
    let variants = union.variants.iter().map(|variant| variant.shape);
    let (with_parts, scalars): (Vec<_>, Vec<_>) =
        variants.partition(|id| schema.takes(*id, Types::ARRAY | Types::OBJECT));
    let mut phrases = IndexSet::new();
    for &id in &scalars {
        phrases.insert(match schema.shape(id).kind {
            Kind::Union(_) => types(&[id]),
            _ => expectation(schema, id),
        });
    }
    if phrases.len() > MAX_VARIANTS {
        phrases = [types(&scalars)].into();
    }
    if !with_parts.is_empty() {
        phrases.insert(types(&with_parts) + " like " + &sketch(schema, &with_parts));
    }
    Vec::from_iter(phrases).join(" or ")
}

/// The limits of a string or a number that [`expectation`] does not give.
pub(super) fn further_requirements(schema: &Schema, id: ShapeId) -> Option<String> {
    let shape = schema.shape(id);
    match shape.kind {
        Kind::Nullable(inner) => further_requirements(schema, inner),
        Kind::String if matches!(shape.limits[..], [Limit::Format(format)] if format.has_own_type()) => {
            None
        }
        Kind::String | Kind::Integer | Kind::Number => {
            let limits = notable_limits(shape);
            (!limits.is_empty())
                .then(|| format!("it must be {}", escape_as_json(&limits.join(" and "))))
        }
        _ => None,
    }
}
