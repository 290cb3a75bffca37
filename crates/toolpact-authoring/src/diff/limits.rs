//! What follows from bounds on numbers, lengths and counts.

use toolpact_contract::{patterns, view::SchemaView};
use toolpact_schema::{Json, Kind, Limit, ShapeId, Types};

/// A range of integers up to this long is compared value by value.
const MAX_RANGE: i128 = 256;

/// Whether every value of `types` that is within `facts` is within `goal`.
pub(super) fn follows(facts: &[&Limit], types: Types, goal: &Limit) -> bool {
    use Limit::*;

    let is_integer = !types.overlaps(Types::FRACTION);
    let bound_passes = |fact: &Limit, bound: &Json| match integer_bound(fact).filter(|_| is_integer)
    {
        Some(integer) => goal.allows(&Json::Integer(integer)),
        None => goal.allows(bound) || is_same(fact, goal),
    };
    let is_given = |fact: &&Limit| match (*fact, goal) {
        (Minimum(bound) | ExclusiveMinimum(bound), Minimum(_) | ExclusiveMinimum(_))
        | (Maximum(bound) | ExclusiveMaximum(bound), Maximum(_) | ExclusiveMaximum(_)) => {
            bound_passes(fact, bound)
        }
        (MultipleOf(step), MultipleOf(_)) => goal.allows(step),
        (MinLength(own), MinLength(other))
        | (MinItems(own), MinItems(other))
        | (MinProperties(own), MinProperties(other)) => own >= other,
        (MaxLength(own), MaxLength(other))
        | (MaxItems(own), MaxItems(other))
        | (MaxProperties(own), MaxProperties(other)) => own <= other,
        (Format(_), MinLength(1)) => true,
        _ => is_same(fact, goal),
    };
    match goal {
        MinLength(0) | MinItems(0) | MinProperties(0) => true,
        MultipleOf(_) if is_integer && goal.allows(&Json::Integer(1)) => true,
        _ => facts.iter().any(is_given) || patterns::follows(facts, goal),
    }
}

fn is_same(one: &Limit, other: &Limit) -> bool {
    one.keyword() == other.keyword() && one.value() == other.value()
}

/// The last integer within a bound.
fn integer_bound(limit: &Limit) -> Option<i128> {
    let (bound, inwards) = match limit {
        Limit::Minimum(bound) | Limit::ExclusiveMinimum(bound) => (bound, 1),
        Limit::Maximum(bound) | Limit::ExclusiveMaximum(bound) => (bound, -1),
        _ => return None,
    };
    let near = match bound {
        Json::Integer(bound) => *bound,
        _ => bound.as_f64().filter(|bound| bound.abs() < 1e30)? as i128,
    };
    let mut candidates = [near].into_iter().chain(near.checked_add(inwards));
    candidates.find(|integer| limit.allows(&Json::Integer(*integer)))
}

/// Every value of an integer shape whose bounds are close together.
pub(super) fn small_range(side: SchemaView<'_>, id: ShapeId) -> Option<Vec<Json>> {
    let shape = side.shape(id);
    let is_lower = |limit: &&Limit| matches!(limit, Limit::Minimum(_) | Limit::ExclusiveMinimum(_));
    let (lower, upper): (Vec<_>, Vec<_>) = shape.all_limits().partition(is_lower);
    let least = lower.into_iter().filter_map(integer_bound).max()?;
    let most = upper.into_iter().filter_map(integer_bound).min()?;
    (matches!(shape.kind, Kind::Integer) && most.checked_sub(least)? < MAX_RANGE).then(|| {
        let values = (least..=most).map(Json::Integer);
        values.filter(|value| side.fits(id, value)).collect()
    })
}

/// Whether no value of `types` is within both.
pub(super) fn are_disjoint(one: &[Limit], other: &[Limit], types: Types) -> bool {
    let contradicts = |facts: &[Limit], limits: &[Limit]| {
        let applying = limits
            .iter()
            .filter(|limit| types.without(limit.applies_to()) == Types::NONE);
        applying
            .filter_map(opposite)
            .any(|goal| follows(&Vec::from_iter(facts), types, &goal))
    };
    contradicts(one, other) || contradicts(other, one)
}

fn opposite(limit: &Limit) -> Option<Limit> {
    Some(match limit.clone() {
        Limit::Minimum(bound) => Limit::ExclusiveMaximum(bound),
        Limit::ExclusiveMinimum(bound) => Limit::Maximum(bound),
        Limit::MinLength(count) => Limit::MaxLength(count.checked_sub(1)?),
        Limit::MinItems(count) => Limit::MaxItems(count.checked_sub(1)?),
        _ => return None,
    })
}
