//! Makes up texts, numbers and flags.

use toolpact_schema::{Json, Kind, Limit, Map, ShapeId, Types};

use super::{MAX_LENGTH, formats};
use crate::{
    patterns,
    providers::prose,
    view::{ANYTHING, SchemaView},
};

/// Every kind of value that a limit could turn away.
pub(super) fn varied(side: SchemaView<'_>, id: ShapeId) -> Vec<Json> {
    if let Some(values) = side.values(id, Types::ALL) {
        return values;
    }
    let limits = Vec::from_iter(side.shape(id).all_limits());
    let mut values: Vec<Json> = vec!["a".into(), 1.into(), Json::Float(0.5), true.into()];
    let is_pattern = |limit: &Limit| matches!(limit, Limit::Pattern(_));
    if limits.iter().copied().any(is_pattern) {
        values.extend(patterns::example(&limits, None).map(Json::from));
    }
    values.extend(limits.iter().copied().flat_map(boundary_values));
    values.extend(formats::texts(&limits));
    values.extend([Vec::new().into(), Map::new().into(), false.into()]);
    values.extend([0, -1].map(Json::Integer));
    values.extend(["b", "", "some text"].map(Json::from));
    values.extend([2.into(), Json::array([1_usize])]);
    values.retain(|value| id == ANYTHING.shape || side.takes(id, Types::of(value)));
    values
}

/// Numbers and texts at a limit, and on both sides of it.
pub fn boundary_values(limit: &Limit) -> Vec<Json> {
    let bound = limit.value();
    match limit {
        Limit::Format(format) => vec![format.example().into()],
        Limit::EnumFrom(list) => {
            let values = list.values.iter().flatten();
            values.map(|value| value.as_str().into()).collect()
        }
        Limit::MinLength(count @ ..MAX_LENGTH) | Limit::MaxLength(count @ ..MAX_LENGTH) => {
            [*count, count.saturating_sub(1), count + 1]
                .map(|count| "a".repeat(count).into())
                .into()
        }
        _ if limit.applies_to() == Types::NUMBER => {
            let near = |step: f64| match (&bound, bound.as_f64().unwrap_or(0.0) + step) {
                (Json::Integer(bound), _) if step.fract() == 0.0 => {
                    Json::Integer(bound.saturating_add(step as i128))
                }
                (_, near) => Json::Float(near),
            };
            [0.0, 1.0, -1.0, 0.5, -0.5, 0.001, -0.001].map(near).into()
        }
        _ => Vec::new(),
    }
}

/// As a person would write them: one text, and the numbers at and just inside each bound.
pub(super) fn plain(side: SchemaView<'_>, id: ShapeId) -> Vec<Json> {
    let shape = side.shape(id);
    if let Some(values) = prose::values(shape) {
        return values;
    }
    let mut values = varied(side, id);
    values.retain(|value| side.fits(id, value));
    let is_list = |limit: &Limit| matches!(limit, Limit::EnumFrom(_));
    match shape.kind {
        Kind::Any => Vec::new(),
        Kind::String if !shape.limits.iter().any(is_list) => values.into_iter().take(1).collect(),
        _ => values,
    }
}
