//! A required value that nothing can meet, once `allOf`, references and unions are merged.

use std::collections::HashSet;

use toolpact_schema::{Json, Keyword, Kind, Limit, Schema, Shape, ShapeId, ShapeRef, shortened};

use super::impossible::empty_ranges;
use crate::{
    codes::Lint,
    model::LinkedSchema,
    providers::{
        prose,
        sharing::{inside, required_inside},
    },
    report::Report,
};

/// Reports the innermost places that make a value of a tool's schema impossible.
pub(crate) fn required_values(document: &LinkedSchema<'_>, schema: &Schema, report: &mut Report) {
    let is_possible = possible_shapes(schema);
    if !is_possible.contains(&false) {
        return;
    }
    let mut refuse = |shape_ref: &ShapeRef, what: String, Cause { label, help }| {
        let span = document.span(schema.pointer_of(shape_ref));
        let fault = Lint::Unsatisfiable.at(span, format!("no value can meet {what}"));
        report.add(fault.label(label).help(help));
    };
    let root = schema.root();
    if is_contradictory(schema.shape(root.shape)) {
        refuse(root, "this schema".into(), KEYWORDS);
    }
    // Each shape, and whether it is inside a variant that is only one of several.
    let mut pending = vec![(root.shape, false)];
    let mut seen: HashSet<_> = pending.iter().copied().collect();
    while let Some((id, is_avoidable)) = pending.pop() {
        let id = schema.non_null(id);
        let is_union = matches!(schema.shape(id).kind, Kind::Union(_));
        let needed = required_inside(schema, id).into_iter();
        for (key, place) in needed.filter(|_| !is_union) {
            let cause = if is_contradictory(schema.shape(place.shape)) {
                KEYWORDS
            } else if !is_possible[place.shape] && needs_itself(schema, &is_possible, place.shape) {
                RECURSION
            } else {
                continue;
            };
            // Two unions side by side give combinations that nobody wrote.
            if !is_avoidable || is_written_in_one_place(schema, place) {
                let what = match key {
                    "" => "the items that this list needs".to_owned(),
                    key => format!("the required field `{}`", shortened(key)),
                };
                refuse(place, what, cause);
            }
        }
        let has_choice = is_union && is_possible[id];
        let is_avoidable = has_choice || (is_avoidable && !is_possible[id]);
        for (_, place) in inside(schema, id) {
            let next = (place.shape, is_avoidable);
            pending.extend(seen.insert(next).then_some(next));
        }
    }
}

/// Why no value can meet a place.
struct Cause {
    label: &'static str,
    help: &'static str,
}

const KEYWORDS: Cause = Cause {
    label: "what is said of it, here and elsewhere, rules out every value",
    help: "change the keywords that contradict each other; in an `allOf`, a part with \
           `additionalProperties: false` refuses the keys of the other parts",
};

const RECURSION: Cause = Cause {
    label: "it would have to hold itself without end",
    help: "make one field of the cycle optional, or an array that may be empty",
};

/// For each shape, whether some value meets it. It spreads from the shapes that need no others.
fn possible_shapes(schema: &Schema) -> Vec<bool> {
    let count = schema.shapes().len();
    let mut users = vec![Vec::new(); count];
    let mut missing = vec![0_usize; count];
    for (id, shape) in schema.shapes().iter().enumerate() {
        if is_contradictory(shape) {
            missing[id] = usize::MAX;
            continue;
        }
        let places = required_inside(schema, id);
        missing[id] = match shape.kind {
            Kind::Union(_) => 1,
            _ => places.len(),
        };
        for (_, place) in places {
            users[place.shape].push(id);
        }
    }
    let mut pending: Vec<_> = (0..count).filter(|id| missing[*id] == 0).collect();
    while let Some(id) = pending.pop() {
        for &user in &users[id] {
            pending.extend((missing[user] == 1).then_some(user));
            missing[user] = missing[user].saturating_sub(1);
        }
    }
    missing.iter().map(|missing| *missing == 0).collect()
}

/// Whether a shape's own keywords leave no value.
fn is_contradictory(shape: &Shape) -> bool {
    if matches!(shape.kind, Kind::Never) {
        return true;
    }
    let limits = shape.all_limits();
    if limits.clone().next().is_none() && shape.rules.is_empty() || matches!(shape.kind, Kind::Any)
    {
        return false;
    }
    let fits = |value: &Json| limits.clone().all(|limit| limit.allows(value));
    let tightest = |keyword: Keyword| {
        let bounds = limits.clone().filter(|limit| limit.keyword() == keyword);
        let is_lower = keyword.name().to_lowercase().contains("min");
        bounds.map(Limit::value).reduce(|one, other| {
            if (one.as_f64() < other.as_f64()) == is_lower {
                other
            } else {
                one
            }
        })
    };
    let is_integer = || matches!(shape.kind, Kind::Integer);
    prose::values(shape).is_some_and(|values| !values.iter().any(fits))
        || (limits.clone().nth(1).is_some() && empty_ranges(tightest, is_integer).next().is_some())
}

/// Whether following impossible places leads from `start` back to it.
fn needs_itself(schema: &Schema, is_possible: &[bool], start: ShapeId) -> bool {
    let mut pending = vec![start];
    let mut seen = HashSet::new();
    while let Some(id) = pending.pop() {
        for (_, place) in required_inside(schema, id) {
            if !is_possible[place.shape] && seen.insert(place.shape) {
                pending.push(place.shape);
            }
        }
    }
    seen.contains(&start)
}

fn is_written_in_one_place(schema: &Schema, place: &ShapeRef) -> bool {
    let first = schema.pointer_of(place);
    let mut nodes = place.nodes.iter().map(|id| &schema.nodes()[*id]);
    nodes.all(|node| node.is_referenced || node.pointer.starts_with(first))
}
