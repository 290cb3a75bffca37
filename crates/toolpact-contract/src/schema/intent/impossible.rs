//! Schemas that no value can meet.

use toolpact_schema::{Json, Keyword, Schema, Types};

use super::Subschema;
use crate::{diagnostic::Diagnostic, report::Report};

const CODE: &str = "unsatisfiable";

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

pub(super) fn bounds(subschema: &Subschema<'_>, report: &mut Report) {
    let is_own = |key| subschema.schema.get(key).is_some();
    let bound = |key| subschema.layers().find_map(|schema| schema.get(key));
    for [lower, upper] in RANGES.iter().map(|range| range.map(Keyword::name)) {
        let Some(own) = [lower, upper].into_iter().find(|key| is_own(*key)) else {
            continue;
        };
        let (Some(least), Some(most)) = (bound(lower), bound(upper)) else {
            continue;
        };
        let (Some(from), Some(to)) = (least.as_f64(), most.as_f64()) else {
            continue;
        };
        let [skips_from, skips_to] = [lower, upper].map(|key| key.starts_with("exclusive"));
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
        let is_integer = |types: Vec<_>| types.contains(&"integer") && !types.contains(&"number");
        let (what, help) = if from > to {
            ("value", "swap the two, or change one")
        } else if from.abs() >= MAX_EXACT {
            continue;
        } else if from == to && (skips_from || skips_to) {
            ("value", "widen the range")
        } else if first > last && subschema.types().is_some_and(is_integer) {
            ("integer", "widen the range, or write `type: number`")
        } else {
            continue;
        };
        let message = format!("no {what} meets both `{lower}: {least}` and `{upper}: {most}`");
        report.add(Diagnostic::error(CODE, message, subschema.span(own)).help(help));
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
        let fault = Diagnostic::error(CODE, message, subschema.span("maxProperties"));
        report.add(fault.help("raise it, or make fields optional"));
    }
}

pub(super) fn values(subschema: &Subschema<'_>, compiled: Option<&Schema>, report: &mut Report) {
    let listed = subschema.schema.get("enum").and_then(Json::as_array);
    if listed.is_some_and(<[_]>::is_empty) {
        let fault = Diagnostic::error(CODE, "this `enum` has no values", subschema.span("enum"));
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
        let fault = Diagnostic::error(CODE, message, subschema.span(key));
        report.add(fault.help("change the values or the keywords beside them"));
    }
}
