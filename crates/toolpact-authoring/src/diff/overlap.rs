//! What a union's other forms do to a value: under `oneOf`, a second fit refuses it.

use std::collections::HashSet;

use toolpact_schema::{Json, Kind, Limit, ShapeId, Types};

use super::{
    Aspect,
    finding::{Effect, Finding, Probe},
    graph::Look,
    limits,
    place::{Match, label},
    side::{Form, Side, folded},
};

/// How far into two forms to look for what keeps them apart.
const MAX_LEVELS: usize = 3;

type At<'a> = (Side<'a>, ShapeId);

impl Look<'_, '_> {
    pub(super) fn rivals(&mut self, olds: &[Form], news: &[Form], matches: &[Match]) {
        let (old, new, repairs) = (self.old, self.new, self.mode.repairs);
        let mut forebears = vec![None; news.len()];
        for found in matches {
            forebears[found.new].get_or_insert(found);
        }
        for own in matches {
            let (from, to) = (&olds[own.old], &news[own.new]);
            for (at, rival) in news.iter().enumerate().filter(|(at, _)| *at != own.new) {
                let forebear = forebears[at].filter(|other| other.old != own.old);
                let was_picky = forebear.is_some_and(|other| is_picky(old, from, &olds[other.old]));
                let picky = is_picky(new, to, rival);
                let is_as_before = !own.effect.has(Effect::REREADS)
                    && forebear
                        .is_some_and(|other| !other.effect.has(Effect::WIDENS | Effect::REREADS));
                let keeps_order =
                    forebear.is_some_and(|other| (other.old < own.old) == (at < own.new));
                if is_as_before && was_picky == picky && (picky || keeps_order) {
                    continue;
                }
                let other = (new, rival.edge.shape);
                let overlaps = |repairs| {
                    let mut owners = [(new, to.edge.shape), (old, from.edge.shape)].into_iter();
                    !owners.any(|owner| are_apart(owner, other, repairs, MAX_LEVELS))
                };
                if !overlaps(repairs) {
                    continue;
                }
                // Of the forms that fit a value as it was sent, the first gets it.
                let is_newly_ahead = at < own.new
                    && (!keeps_order
                        || forebear.is_some_and(|other| other.effect.has(Effect::WIDENS)));
                let both = format!("{} and {}", label(new, to), label(new, rival));
                let (effect, message) = if picky && !self.mode.is_result {
                    (
                        Effect::NARROWS,
                        format!("a value can fit both {both}, and is then refused"),
                    )
                } else if was_picky && !picky {
                    (
                        Effect::WIDENS,
                        "a value may now fit several forms".to_owned(),
                    )
                } else if is_as_before && !keeps_order {
                    let message = "forms that can take the same value changed their order";
                    (Effect::BEHAVES | Effect::ALTERS, message.to_owned())
                } else if is_newly_ahead && !self.mode.is_result && overlaps(false) {
                    let (first, second) = (label(new, rival), label(new, to));
                    let message = format!("{first} comes first, and can take values from {second}");
                    (Effect::BEHAVES | Effect::ALTERS, message)
                } else {
                    self.affect(Effect::ALTERS);
                    continue;
                };
                let finding = Finding::new(effect, Aspect::Other, message);
                self.add(finding.shown_by(Probe::Form(from.edge.shape)));
                if effect.has(Effect::NARROWS) {
                    return;
                }
            }
        }
    }
}

/// Whether the union that parts two forms can refuse a value which fits both.
fn is_picky(side: Side<'_>, one: &Form, other: &Form) -> bool {
    let fork = (one.route.iter().zip(&other.route)).find(|(left, right)| left != right);
    let Some(Kind::Union(union)) = fork.map(|((id, _), _)| &side.shape(*id).kind) else {
        return false;
    };
    // A tag in another letter case must point to one form alone.
    union.exclusive
        || union.tag.as_ref().is_some_and(|tag| {
            let spellings = |form: &Form| {
                let edge = side.member(form.edge.shape, &tag.key);
                edge.and_then(|edge| words((side, edge.shape)))
                    .unwrap_or_default()
            };
            !spellings(one).is_disjoint(&spellings(other))
        })
}

fn words((side, id): At<'_>) -> Option<HashSet<String>> {
    match &side.shape(id).kind {
        Kind::Enum(values) => Some(values.iter().map(|value| folded(value)).collect()),
        _ => None,
    }
}

/// Whether no value fits both forms, however it is repaired.
fn are_apart(one: At<'_>, other: At<'_>, repairs: bool, levels: usize) -> bool {
    let (left, right) = (one.0.shape(one.1), other.0.shape(other.1));
    let shared = (left.types & right.types).without(Types::NULL);
    if shared == Types::NONE {
        return true;
    }
    if let Some((left, right)) = words(one).zip(words(other)) {
        return left.is_disjoint(&right);
    }
    if limits::are_apart(&left.limits, &right.limits, shared) {
        return true;
    }
    let Some(levels) = levels.checked_sub(1) else {
        return false;
    };
    let one_way = |(side, id): At<'_>, (far, far_id): At<'_>| match shared {
        Types::OBJECT => side.object(id).fields.iter().any(|(key, field)| {
            let own = field.edge.shape;
            field.required
                && !side.takes(own, Types::NULL)
                && (far.member(far_id, key)).is_none_or(|edge| {
                    places_are_apart((side, own), (far, edge.shape), repairs, levels)
                })
        }),
        Types::ARRAY => {
            let items = [side.item(id, 0).shape, far.item(far_id, 0).shape];
            (side.shape(id).limits.iter()).any(|limit| matches!(limit, Limit::MinItems(1..)))
                && !side.takes(items[0], Types::NULL)
                && places_are_apart((side, items[0]), (far, items[1]), repairs, levels)
        }
        _ if shared.overlaps(Types::STRING) => false,
        _ => side
            .values(id, shared)
            .is_some_and(|values| !values.iter().any(|value| far.fits(far_id, value))),
    };
    one_way(one, other) || one_way(other, one)
}

fn places_are_apart(one: At<'_>, other: At<'_>, repairs: bool, levels: usize) -> bool {
    let forms = |(side, id): At<'_>| side.forms(id).into_iter().map(|form| form.edge.shape);
    let takes_quoted = |at: At<'_>| {
        forms(at)
            .filter(|id| at.0.takes(*id, Types::STRING))
            .any(|id| {
                words((at.0, id))
                    .is_none_or(|words| words.iter().any(|word| Json::parse(word).is_ok()))
            })
    };
    let share_quoted = |from: At<'_>, to: At<'_>| from.0.unquotes(from.1) && takes_quoted(to);
    if repairs && (share_quoted(one, other) || share_quoted(other, one)) {
        return false;
    }
    forms(one).all(|left| {
        forms(other).all(|right| are_apart((one.0, left), (other.0, right), repairs, levels))
    })
}
