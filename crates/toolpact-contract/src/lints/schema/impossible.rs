//! Schemas that no value can meet.

use toolpact_schema::{Json, Keyword, Schema, Types};

use super::Subschema;
use crate::{codes::Lint, report::Report};

/// Each lower bound with an upper one that it must not pass.
const RANGES: &[[Keyword; 2]] = &[
    [Keyword::Minimum, Keyword::Maximum],
    [Keyword::Minimum, Keyword::ExclusiveMaximum],
    [Keyword::ExclusiveMinimum, Keyword::Maximum],
    [Keyword::ExclusiveMinimum, Keyword::ExclusiveMaximum],
    [Keyword::MinLength, Keyword::MaxLength],
    [Keyword::MinItems, Keyword::MaxItems],
    [Keyword::MinContains, Keyword::MaxContains],
    [Keyword::MinContains, Keyword::MaxItems],
    [Keyword::MinProperties, Keyword::MaxProperties],
];

/// Trying each value of an enum against that enum is quadratic.
const MAX_TRIED_VALUES: usize = 100;

/// From here on, an `f64` does not tell neighbouring integers apart.
const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Bounds with no value between them.
pub(super) struct EmptyRange {
    pub(super) keys: [&'static str; 2],
    pub(super) message: String,
    pub(super) help: &'static str,
}

/// The empty ranges among the keywords that `bound` gives.
pub(super) fn empty_ranges(
    bound: impl Fn(Keyword) -> Option<Json>,
    is_integer: impl Fn() -> bool,
) -> impl Iterator<Item = EmptyRange> {
    RANGES.iter().filter_map(move |range| {
        let least = bound(range[0])?;
        let most = bound(range[1])?;
        let from = least.as_f64()?;
        let to = most.as_f64()?;
        let keys @ [lower, upper] = range.map(Keyword::name);
        let [skips_from, skips_to] = keys.map(|key| key.starts_with("exclusive"));
        let first = if skips_from {
            from.floor() + 1.0
        } else {
            from.ceil()
        };
        let last = if skips_to {
            to.ceil() - 1.0
        } else {
            to.floor()
        };
        let (what, help) = if from > to {
            ("value", "swap the two, or change one")
        } else if from.abs() >= MAX_EXACT {
            return None;
        } else if from == to && (skips_from || skips_to) {
            ("value", "widen the range")
        } else if first > last && is_integer() {
            ("integer", "widen the range, or write `type: number`")
        } else {
            return None;
        };
        let message = format!("no {what} meets both `{lower}: {least}` and `{upper}: {most}`");
        Some(EmptyRange {
            keys,
            message,
            help,
        })
    })
}

pub(super) fn bounds(subschema: &Subschema<'_>, report: &mut Report) {
    let is_own = |key: &str| subschema.schema.get(key).is_some();
    let mut keywords = RANGES.as_flattened().iter();
    if !keywords.any(|keyword| is_own(keyword.name())) {
        return;
    }
    let bound = |keyword: Keyword| {
        let mut layers = subschema.layers();
        layers.find_map(|layer| layer.get(keyword.name())).cloned()
    };
    let is_integer = || {
        let types = subschema.types().unwrap_or_default();
        types.contains(&"integer") && !types.contains(&"number")
    };
    for range in empty_ranges(bound, is_integer) {
        if let Some(own) = range.keys.into_iter().find(|key| is_own(key)) {
            let span = subschema.span(own);
            report.lint(Lint::Unsatisfiable, &span, &range.message, range.help);
        }
    }

    let count = |key| subschema.schema.get(key).and_then(Json::as_f64);
    let required = subschema.schema.get("required").and_then(Json::as_array);
    if let (Some(required), Some(most)) = (required, count("maxProperties"))
        && required.len() as f64 > most
    {
        let message = format!(
            "no object has its {} required fields within `maxProperties: {most}`",
            required.len()
        );
        let fault = Lint::Unsatisfiable.at(subschema.span("maxProperties"), message);
        report.add(fault.help("raise it, or make fields optional"));
    }
}

pub(super) fn values(subschema: &Subschema<'_>, compiled: Option<&Schema>, report: &mut Report) {
    let listed = subschema.schema.get("enum").and_then(Json::as_array);
    if listed.is_some_and(<[_]>::is_empty) {
        let fault = Lint::Unsatisfiable.at(subschema.span("enum"), "this `enum` has no values");
        return report.add(fault.help("list the values, or remove `enum` to allow any"));
    }
    let (key, values) = match (subschema.schema.get("const"), listed) {
        (Some(value), _) => ("const", std::slice::from_ref(value)),
        (None, Some(values)) if values.len() <= MAX_TRIED_VALUES => ("enum", values),
        _ => return,
    };
    let can_narrow = |keyword: &&Keyword| {
        **keyword == Keyword::Ref || matches!(keyword.applies_to(), Types::NUMBER | Types::STRING)
    };
    let mut narrowing = Keyword::ALL.iter().filter(can_narrow);
    let is_narrowed = narrowing.any(|keyword| subschema.schema.get(keyword.name()).is_some());
    let Some(compiled) = compiled.filter(|_| is_narrowed) else {
        return;
    };
    let refusal = |value| compiled.check_at(&subschema.pointer, value).err();
    if let Some(reasons) = values.iter().map(refusal).collect::<Option<Vec<_>>>() {
        let message = format!("no value of this `{key}` meets its schema: {}", reasons[0]);
        let fault = Lint::Unsatisfiable.at(subschema.span(key), message);
        report.add(fault.help("change the values or the keywords beside them"));
    }
}
