//! Compares two shapes: their types, and which new variant corresponds to each old one.

use std::collections::HashSet;

use toolpact_contract::view::{SchemaView, Variant};
use toolpact_schema::{Kind, Types, listed, shortened};

use super::{
    annotations,
    change::{Aspect, code},
    finding::{Effect, Finding, Probe, Step},
    graph::{Comparer, ShapePair},
};

/// Null is compared by the parent shape, since a field can read it as absent.
const NON_NULL_TYPES: [Types; 6] = [
    Types::BOOLEAN,
    Types::INTEGER,
    Types::FRACTION,
    Types::STRING,
    Types::ARRAY,
    Types::OBJECT,
];

/// An old variant and the new one that replaces it, by index.
pub(super) struct VariantMatch {
    pub(super) old: usize,
    pub(super) new: usize,
    pub(super) effect: Effect,
}

impl Comparer<'_, '_> {
    pub(super) fn compare_shapes(&mut self) {
        let Self { old, new, pair, .. } = *self;
        let before = old.shape(pair.old).types.without(Types::NULL);
        let after = new.shape(pair.new).types.without(Types::NULL);
        if before != after {
            self.report_type_change(before, after);
        }
        let old_variants = old.variants(pair.old);
        let new_variants = new.variants(pair.new);
        let mut linked = HashSet::new();
        let is_shared = |one: &Types| (before & after).overlaps(*one);
        for types in NON_NULL_TYPES.into_iter().filter(is_shared) {
            let of_type = |side: SchemaView<'_>, variants: &[Variant]| -> Vec<Variant> {
                let has_type = |variant: &&Variant| side.takes(variant.shape(), types);
                variants.iter().filter(has_type).cloned().collect()
            };
            let olds = of_type(old, &old_variants);
            let news = of_type(new, &new_variants);
            let matches = self.match_variants(&olds, &news);
            for found in &matches {
                let from = &olds[found.old];
                let to = &news[found.new];
                if linked.insert(variant_pair(from, to)) {
                    self.link_variants(from, to, olds.len() > 1);
                }
            }
            self.report_unmatched(&olds, &news, &matches);
            self.check_overlaps(&olds, &news, &matches);
        }
        self.compare_list_wrapping(&new_variants);
        self.compare_unquoting(&new_variants);
    }

    fn report_type_change(&mut self, before: Types, after: Types) {
        let lost = before.without(after);
        let effect = Effect::NARROWS.when(lost != Types::NONE)
            | Effect::WIDENS.when(after.without(before) != Types::NONE);
        let words = |types: Types| match types | Types::NULL {
            Types::ALL => "any value".to_owned(),
            _ => types.describe(),
        };
        let mut message = format!("type changed from {} to {}", words(before), words(after));
        let becomes_float =
            before & Types::NUMBER == Types::INTEGER && after.overlaps(Types::FRACTION);
        if becomes_float && !self.mode.is_result {
            message += "; a number takes integers beyond 2^53 only where a float holds them";
        }
        let stops_unquoting = self.old.unquotes(self.pair.old) && !self.new.unquotes(self.pair.new);
        if stops_unquoting && self.mode.repairs && lost == Types::NONE {
            message += "; a value sent in quotes was repaired, and now stays text";
        }
        self.add(Finding::new(effect, Aspect::Type, message).shown_by(Probe::OfType(lost)));
    }

    fn link_variants(&mut self, from: &Variant, to: &Variant, is_one_of_several: bool) {
        let label = is_one_of_several.then(|| label(self.old, from));
        let is_annotated = |variant: &Variant| !variant.shape_ref.nodes.is_empty();
        if is_annotated(from) || is_annotated(to) {
            for finding in
                annotations::compare((self.old, &from.shape_ref), (self.new, &to.shape_ref))
            {
                let message = format!("{} (in {})", finding.message, self::label(self.new, to));
                self.add(Finding { message, ..finding });
            }
        }
        self.link(Step::Here, variant_pair(from, to), label);
    }

    fn match_variants(&mut self, olds: &[Variant], news: &[Variant]) -> Vec<VariantMatch> {
        let mut matches: Vec<VariantMatch> = Vec::new();
        let mut taken = HashSet::new();
        // Unchanged variants are matched first, so that a changed one cannot take their match.
        for wants_same in [true, false] {
            let done: HashSet<_> = matches.iter().map(|found| found.old).collect();
            for (old, from) in olds.iter().enumerate().filter(|(at, _)| !done.contains(at)) {
                let tag = self.old.tag(from.shape());
                let tagged = |new: &usize| tag.is_some() && self.new.tag(news[*new].shape()) == tag;
                let mut candidates: Vec<_> = (0..news.len()).filter(tagged).collect();
                let is_named = !candidates.is_empty() || (olds.len(), news.len()) == (1, 1);
                if candidates.is_empty() {
                    candidates.extend(0..news.len());
                }
                candidates.sort_by_key(|new| new.abs_diff(old));
                let mut best = None;
                for new in candidates {
                    let to = &news[new];
                    let is_taken = taken.contains(&new);
                    let effect = self.effect_of(variant_pair(from, to));
                    let differs = effect.has(Effect::DIFFERS);
                    let narrows = effect.has(Effect::NARROWS);
                    let is_same = !differs && !is_taken;
                    let is_successor =
                        !narrows || is_named || (!is_taken && self.resemble(from, to));
                    let rank = (!is_same, narrows, is_taken, effect.has(Effect::REPORTED));
                    if (is_same || (is_successor && !wants_same))
                        && best.as_ref().is_none_or(|(least, _)| rank < *least)
                    {
                        best = Some((rank, VariantMatch { old, new, effect }));
                    }
                    if is_same && !effect.has(Effect::REPORTED) {
                        break;
                    }
                }
                if let Some((_, found)) = best {
                    taken.insert(found.new);
                    matches.push(found);
                }
            }
        }
        matches.sort_by_key(|found| found.old);
        matches
    }

    /// Whether one variant looks like an edit of the other. This affects only the wording.
    fn resemble(&self, from: &Variant, to: &Variant) -> bool {
        let before = &self.old.object(from.shape()).fields;
        let after = &self.new.object(to.shape()).fields;
        let shared = before.keys().filter(|key| after.contains_key(*key)).count();
        self.old.tag(from.shape()).is_none() && 2 * shared >= before.len().max(after.len())
    }

    fn report_unmatched(&mut self, olds: &[Variant], news: &[Variant], matches: &[VariantMatch]) {
        let (matched_old, matched_new): (HashSet<_>, HashSet<_>) =
            matches.iter().map(|found| (found.old, found.new)).unzip();
        for at in (0..olds.len()).filter(|at| !matched_old.contains(at)) {
            let message = format!("can no longer be {}", label(self.old, &olds[at]));
            let finding = Finding::new(Effect::NARROWS, Aspect::Type, message);
            self.add(finding.shown_by(Probe::Variant(olds[at].shape())));
        }
        for at in (0..news.len()).filter(|at| !matched_new.contains(at)) {
            let message = format!("can now be {}", label(self.new, &news[at]));
            self.add(Finding::new(Effect::WIDENS, Aspect::Type, message));
        }
    }

    /// `5` is read as `[5]` only where no single value of its type fits.
    fn compare_list_wrapping(&mut self, new_variants: &[Variant]) {
        let Self { old, new, pair, .. } = *self;
        let scalars = Types::STRING | Types::NUMBER | Types::BOOLEAN;
        let gained = (new.shape(pair.new).types & scalars).without(old.shape(pair.old).types);
        if !self.mode.repairs || gained == Types::NONE {
            return;
        }
        let takes_every = |types: Types| {
            new_variants.iter().any(|variant| {
                let shape = new.shape(variant.shape());
                let is_limited = shape.all_limits().next().is_some() || !shape.rules.is_empty();
                types.without(shape.types) == Types::NONE
                    && !is_limited
                    && !matches!(shape.kind, Kind::Enum(_))
            })
        };
        let old_variants = old.variants(pair.old);
        let lists = old_variants.iter().map(Variant::shape);
        for list in lists.filter(|id| old.takes(*id, Types::ARRAY)) {
            let item = old.item(list, 0).shape;
            let is_lost = |(_, types): (&str, Types)| match old.values(item, types) {
                _ if takes_every(types) => false,
                Some(values) => values.iter().any(|value| !new.fits(pair.new, value)),
                None => old.takes(item, types) || (types == Types::STRING && old.unquotes(item)),
            };
            self.add_effect(Effect::STOPS_REPAIR);
            if gained.members().any(is_lost) {
                let message =
                    "a single value was read as a list of one, and now has rules of its own";
                let finding = Finding::new(Effect::NARROWS, Aspect::Other, message);
                self.add(finding.shown_by(Probe::OnlyItem(item)));
            }
        }
    }

    /// `"5"` is read as 5 only where no free text fits.
    fn compare_unquoting(&mut self, new_variants: &[Variant]) {
        let Self { new, pair, .. } = *self;
        if !self.old.unquotes(pair.old) {
            self.add_effect(Effect::WIDENS.when(self.mode.repairs && new.unquotes(pair.new)));
            return;
        }
        let texts = new_variants.iter().map(Variant::shape);
        let texts: Vec<_> = texts.filter(|id| new.takes(*id, Types::STRING)).collect();
        let takes_all_text = matches!(texts[..], [only] if new.is_unconstrained(only));
        let takes_free_text = texts
            .iter()
            .any(|id| !matches!(new.shape(*id).kind, Kind::Enum(_)));
        let found =
            |effect, message| Finding::new(effect, Aspect::Other, message).shown_by(Probe::Quoted);
        if self.mode.repairs && takes_free_text && !takes_all_text {
            let message = "a quoted value was repaired, and is now held to the rules for text";
            self.add(found(Effect::NARROWS, message));
        }
        let quotable = |id: &usize| match &new.shape(*id).kind {
            Kind::Enum(values) => values.iter().any(|value| {
                let is_new = !self.old.fits(pair.old, &value.as_str().into());
                is_new && toolpact_schema::Json::parse(&value.to_lowercase()).is_ok()
            }),
            _ => true,
        };
        let keeps = self.mode.repairs && texts.iter().any(quotable);
        self.add_effect(Effect::STOPS_REPAIR.when(keeps));
    }
}

fn variant_pair(from: &Variant, to: &Variant) -> ShapePair {
    ShapePair {
        old: from.shape(),
        new: to.shape(),
        is_variant: true,
    }
}

pub(super) fn label(side: SchemaView<'_>, variant: &Variant) -> String {
    let id = variant.shape();
    let fields = &side.object(id).fields;
    match side.tag(id) {
        Some((_, value)) => format!("the {} form", code(shortened(value))),
        None if fields.is_empty() => {
            let shape = side.shape(id);
            let limits = shape.limits.iter().map(|limit| code(limit.describe()));
            let limits = String::from_iter(limits.map(|limit| format!(" {limit}")));
            format!("the form that is {}{limits}", shape.types.describe())
        }
        None => format!(
            "the form with {}",
            listed(fields.keys().map(|key| code(shortened(key))))
        ),
    }
}
