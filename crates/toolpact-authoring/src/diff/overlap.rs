//! Finds variants of a union that accept the same value, which `oneOf` then refuses.

use std::collections::HashSet;

use toolpact_contract::view::{SchemaView, Variant};
use toolpact_schema::{Json, Kind, Limit, ShapeId, Types, lowercase};

use super::{
    change::Aspect,
    finding::{Effect, Finding, Probe},
    graph::Comparer,
    limits,
    variants::{VariantMatch, label},
};

/// How many levels of nesting are searched for proof that two variants are disjoint.
const MAX_LEVELS: usize = 3;

/// A shape with the schema that it belongs to.
type ShapeIn<'a> = (SchemaView<'a>, ShapeId);

impl Comparer<'_, '_> {
    pub(super) fn check_overlaps(
        &mut self,
        olds: &[Variant],
        news: &[Variant],
        matches: &[VariantMatch],
    ) {
        let Self { old, new, .. } = *self;
        let repairs = self.mode.repairs;
        let mut previous_matches = vec![None; news.len()];
        for found in matches {
            previous_matches[found.new].get_or_insert(found);
        }
        for own in matches {
            let from = &olds[own.old];
            let to = &news[own.new];
            for (at, sibling) in news.iter().enumerate().filter(|(at, _)| *at != own.new) {
                let previous = previous_matches[at].filter(|other| other.old != own.old);
                let was_exclusive =
                    previous.is_some_and(|other| is_exclusive(old, from, &olds[other.old]));
                let exclusive = is_exclusive(new, to, sibling);
                let is_as_before = !own.effect.has(Effect::READ_CHANGED)
                    && previous.is_some_and(|other| {
                        !other.effect.has(Effect::WIDENS | Effect::READ_CHANGED)
                    });
                let keeps_order =
                    previous.is_some_and(|other| (other.old < own.old) == (at < own.new));
                if is_as_before && was_exclusive == exclusive && (exclusive || keeps_order) {
                    continue;
                }
                let other = (new, sibling.shape());
                let overlaps = |repairs| {
                    let mut owners = [(new, to.shape()), (old, from.shape())].into_iter();
                    !owners.any(|owner| are_disjoint(owner, other, repairs, MAX_LEVELS))
                };
                if !overlaps(repairs) {
                    continue;
                }
                // Of the variants that fit a value as it was sent, the first gets it.
                let is_newly_ahead = at < own.new
                    && (!keeps_order
                        || previous.is_some_and(|other| other.effect.has(Effect::WIDENS)));
                let both = format!("{} and {}", label(new, to), label(new, sibling));
                let (effect, message) = if exclusive && !self.mode.is_result {
                    let message = format!("a value can fit both {both}, and is then refused");
                    (Effect::NARROWS, message)
                } else if was_exclusive && !exclusive {
                    let message = "a value may now fit several forms";
                    (Effect::WIDENS, message.to_owned())
                } else if is_as_before && !keeps_order {
                    let message = "forms that can take the same value changed their order";
                    (Effect::BEHAVIOURAL | Effect::NEW_REPAIR, message.to_owned())
                } else if is_newly_ahead && !self.mode.is_result && overlaps(false) {
                    let first = label(new, sibling);
                    let second = label(new, to);
                    let message = format!("{first} comes first, and can take values from {second}");
                    (Effect::BEHAVIOURAL | Effect::NEW_REPAIR, message)
                } else {
                    self.add_effect(Effect::NEW_REPAIR);
                    continue;
                };
                let finding = Finding::new(effect, Aspect::Other, message);
                self.add(finding.shown_by(Probe::Variant(from.shape())));
                if effect.has(Effect::NARROWS) {
                    return;
                }
            }
        }
    }
}

/// Whether the union in which two variants diverge can refuse a value that fits both.
fn is_exclusive(side: SchemaView<'_>, one: &Variant, other: &Variant) -> bool {
    let mut steps = one.route.iter().zip(&other.route);
    let fork = steps.find(|(left, right)| left != right);
    let Some(Kind::Union(union)) = fork.map(|((id, _), _)| &side.shape(*id).kind) else {
        return false;
    };
    // A tag in another letter case must point to one variant alone.
    union.exclusive
        || union.tag.as_ref().is_some_and(|tag| {
            let spellings = |variant: &Variant| {
                let shape_ref = side.member(variant.shape(), &tag.key);
                shape_ref
                    .and_then(|shape_ref| enum_values((side, shape_ref.shape)))
                    .unwrap_or_default()
            };
            !spellings(one).is_disjoint(&spellings(other))
        })
}

fn enum_values((side, id): ShapeIn<'_>) -> Option<HashSet<String>> {
    match &side.shape(id).kind {
        Kind::Enum(values) => Some(values.iter().map(|value| lowercase(value)).collect()),
        _ => None,
    }
}

/// Whether no value fits both variants, however it is repaired.
fn are_disjoint(one: ShapeIn<'_>, other: ShapeIn<'_>, repairs: bool, levels: usize) -> bool {
    let left = one.0.shape(one.1);
    let right = other.0.shape(other.1);
    let shared = (left.types & right.types).without(Types::NULL);
    if shared == Types::NONE {
        return true;
    }
    if let Some((left, right)) = enum_values(one).zip(enum_values(other)) {
        return left.is_disjoint(&right);
    }
    if limits::are_disjoint(&left.limits, &right.limits, shared) {
        return true;
    }
    let Some(levels) = levels.checked_sub(1) else {
        return false;
    };
    let one_way = |(side, id): ShapeIn<'_>, (other_side, other_id): ShapeIn<'_>| match shared {
        Types::OBJECT => side.object(id).fields.iter().any(|(key, field)| {
            let own = field.shape_ref.shape;
            field.required
                && !side.takes(own, Types::NULL)
                && other_side.member(other_id, key).is_none_or(|shape_ref| {
                    shapes_are_disjoint((side, own), (other_side, shape_ref.shape), repairs, levels)
                })
        }),
        Types::ARRAY => {
            let items = [side.item(id, 0).shape, other_side.item(other_id, 0).shape];
            let mut limits = side.shape(id).limits.iter();
            limits.any(|limit| matches!(limit, Limit::MinItems(1..)))
                && !side.takes(items[0], Types::NULL)
                && shapes_are_disjoint((side, items[0]), (other_side, items[1]), repairs, levels)
        }
        _ if shared.overlaps(Types::STRING) => false,
        _ => side
            .values(id, shared)
            .is_some_and(|values| !values.iter().any(|value| other_side.fits(other_id, value))),
    };
    one_way(one, other) || one_way(other, one)
}

fn shapes_are_disjoint(one: ShapeIn<'_>, other: ShapeIn<'_>, repairs: bool, levels: usize) -> bool {
    let variants =
        |(side, id): ShapeIn<'_>| side.variants(id).into_iter().map(|variant| variant.shape());
    let takes_quoted = |at: ShapeIn<'_>| {
        variants(at)
            .filter(|id| at.0.takes(*id, Types::STRING))
            .any(|id| {
                enum_values((at.0, id))
                    .is_none_or(|values| values.iter().any(|value| Json::parse(value).is_ok()))
            })
    };
    let share_quoted =
        |from: ShapeIn<'_>, to: ShapeIn<'_>| from.0.unquotes(from.1) && takes_quoted(to);
    if repairs && (share_quoted(one, other) || share_quoted(other, one)) {
        return false;
    }
    variants(one).all(|left| {
        variants(other).all(|right| are_disjoint((one.0, left), (other.0, right), repairs, levels))
    })
}
