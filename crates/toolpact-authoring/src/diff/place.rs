//! Compares two places: their types, and which new form takes over from each old one.

use std::collections::HashSet;

use toolpact_schema::{Kind, Types, listed, shortened};

use super::{
    Aspect, code,
    finding::{Effect, Finding, Probe, Step},
    graph::{Look, Pair},
    notes,
    side::{Form, Side},
};

/// Null is the business of whatever holds the place, since a field can read it as absent.
const SOLID: [Types; 6] = [
    Types::BOOLEAN,
    Types::INTEGER,
    Types::FRACTION,
    Types::STRING,
    Types::ARRAY,
    Types::OBJECT,
];

/// An old form and its heir, by their positions.
pub(super) struct Match {
    pub(super) old: usize,
    pub(super) new: usize,
    pub(super) effect: Effect,
}

impl Look<'_, '_> {
    pub(super) fn place(&mut self) {
        let (old, new, pair) = (self.old, self.new, self.pair);
        let before = old.shape(pair.old).types.without(Types::NULL);
        let after = new.shape(pair.new).types.without(Types::NULL);
        if before != after {
            self.types(before, after);
        }
        let (old_forms, new_forms) = (old.forms(pair.old), new.forms(pair.new));
        let mut linked = HashSet::new();
        for types in SOLID
            .into_iter()
            .filter(|one| (before & after).overlaps(*one))
        {
            let of_type = |side: Side<'_>, forms: &[Form]| -> Vec<Form> {
                let forms = forms
                    .iter()
                    .filter(|form| side.takes(form.edge.shape, types));
                forms.cloned().collect()
            };
            let (olds, news) = (of_type(old, &old_forms), of_type(new, &new_forms));
            let matches = self.matches(&olds, &news);
            for found in &matches {
                let (from, to) = (&olds[found.old], &news[found.new]);
                if linked.insert(forms(from, to)) {
                    self.inherit(from, to, olds.len() > 1);
                }
            }
            self.unmatched(&olds, &news, &matches);
            self.rivals(&olds, &news, &matches);
        }
        self.repairs(&new_forms);
    }

    fn types(&mut self, before: Types, after: Types) {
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

    fn inherit(&mut self, from: &Form, to: &Form, is_one_of_several: bool) {
        let label = is_one_of_several.then(|| label(self.old, from));
        let is_variant = |form: &Form| !form.edge.nodes.is_empty();
        if is_variant(from) || is_variant(to) {
            for finding in notes::compare((self.old, &from.edge), (self.new, &to.edge)) {
                let message = format!("{} (in {})", finding.message, self::label(self.new, to));
                self.add(Finding { message, ..finding });
            }
        }
        self.link(Step::Here, forms(from, to), label);
    }

    fn matches(&mut self, olds: &[Form], news: &[Form]) -> Vec<Match> {
        let mut matches: Vec<Match> = Vec::new();
        let mut taken = HashSet::new();
        // Unchanged forms pair off first, so that no changed one takes their heir.
        for wants_same in [true, false] {
            let done: HashSet<_> = matches.iter().map(|found| found.old).collect();
            for (old, from) in olds.iter().enumerate().filter(|(at, _)| !done.contains(at)) {
                let tag = self.old.tag(from.edge.shape);
                let tagged =
                    |new: &usize| tag.is_some() && self.new.tag(news[*new].edge.shape) == tag;
                let mut candidates: Vec<_> = (0..news.len()).filter(tagged).collect();
                let is_named = !candidates.is_empty() || (olds.len(), news.len()) == (1, 1);
                if candidates.is_empty() {
                    candidates.extend(0..news.len());
                }
                candidates.sort_by_key(|new| new.abs_diff(old));
                let mut best = None;
                for new in candidates {
                    let (to, is_taken) = (&news[new], taken.contains(&new));
                    let effect = self.effect_of(forms(from, to));
                    let (differs, narrows) =
                        (effect.has(Effect::DIFFERS), effect.has(Effect::NARROWS));
                    let is_same = !differs && !is_taken;
                    let is_heir = !narrows || is_named || (!is_taken && self.resemble(from, to));
                    let rank = (!is_same, narrows, is_taken, effect.has(Effect::NOTED));
                    if (is_same || (is_heir && !wants_same))
                        && best.as_ref().is_none_or(|(least, _)| rank < *least)
                    {
                        best = Some((rank, Match { old, new, effect }));
                    }
                    if is_same && !effect.has(Effect::NOTED) {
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

    /// Whether one form looks like an edit of the other. This only shapes the report.
    fn resemble(&self, from: &Form, to: &Form) -> bool {
        let (old, new) = (from.edge.shape, to.edge.shape);
        let (before, after) = (&self.old.object(old).fields, &self.new.object(new).fields);
        let shared = before.keys().filter(|key| after.contains_key(*key)).count();
        self.old.tag(old).is_none() && 2 * shared >= before.len().max(after.len())
    }

    fn unmatched(&mut self, olds: &[Form], news: &[Form], matches: &[Match]) {
        let (heirless, heirs): (HashSet<_>, HashSet<_>) =
            matches.iter().map(|found| (found.old, found.new)).unzip();
        for (_, form) in olds
            .iter()
            .enumerate()
            .filter(|(at, _)| !heirless.contains(at))
        {
            let message = format!("can no longer be {}", label(self.old, form));
            let finding = Finding::new(Effect::NARROWS, Aspect::Type, message);
            self.add(finding.shown_by(Probe::Form(form.edge.shape)));
        }
        for (_, form) in news
            .iter()
            .enumerate()
            .filter(|(at, _)| !heirs.contains(at))
        {
            let message = format!("can now be {}", label(self.new, form));
            self.add(Finding::new(Effect::WIDENS, Aspect::Type, message));
        }
    }

    /// `5` is read as `[5]` only where no single value of its type fits.
    fn single_items(&mut self, new_forms: &[Form]) {
        let (old, new, pair) = (self.old, self.new, self.pair);
        let scalars = Types::STRING | Types::NUMBER | Types::BOOLEAN;
        let gained = (new.shape(pair.new).types & scalars).without(old.shape(pair.old).types);
        if !self.mode.repairs || gained == Types::NONE {
            return;
        }
        let takes_every = |types: Types| {
            new_forms
                .iter()
                .map(|form| new.shape(form.edge.shape))
                .any(|shape| {
                    let is_limited = shape.all_limits().next().is_some() || !shape.rules.is_empty();
                    types.without(shape.types) == Types::NONE
                        && !is_limited
                        && !matches!(shape.kind, Kind::Enum(_))
                })
        };
        let lists = old.forms(pair.old).into_iter().map(|form| form.edge.shape);
        for list in lists.filter(|id| old.takes(*id, Types::ARRAY)) {
            let item = old.item(list, 0).shape;
            let is_lost = |(_, types): (&str, Types)| match old.values(item, types) {
                _ if takes_every(types) => false,
                Some(values) => values.iter().any(|value| !new.fits(pair.new, value)),
                None => old.takes(item, types) || (types == Types::STRING && old.unquotes(item)),
            };
            self.affect(Effect::KEEPS);
            if gained.members().any(is_lost) {
                let message =
                    "a single value was read as a list of one, and now has rules of its own";
                let finding = Finding::new(Effect::NARROWS, Aspect::Other, message);
                self.add(finding.shown_by(Probe::OnlyItem(item)));
            }
        }
    }

    /// `"5"` is read as 5 only where no free text fits.
    fn repairs(&mut self, new_forms: &[Form]) {
        let (new, pair) = (self.new, self.pair);
        self.single_items(new_forms);
        if !self.old.unquotes(pair.old) {
            self.affect(Effect::WIDENS.when(self.mode.repairs && new.unquotes(pair.new)));
            return;
        }
        let texts = new_forms.iter().map(|form| form.edge.shape);
        let texts: Vec<_> = texts.filter(|id| new.takes(*id, Types::STRING)).collect();
        let takes_all_text = matches!(texts[..], [only] if new.is_unconstrained(only));
        let takes_free_text =
            (texts.iter()).any(|id| !matches!(new.shape(*id).kind, Kind::Enum(_)));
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
        self.affect(Effect::KEEPS.when(keeps));
    }
}

fn forms(from: &Form, to: &Form) -> Pair {
    Pair {
        old: from.edge.shape,
        new: to.edge.shape,
        is_form: true,
    }
}

pub(super) fn label(side: Side<'_>, form: &Form) -> String {
    let id = form.edge.shape;
    let fields = &side.object(id).fields;
    match side.tag(id) {
        Some((_, value)) => format!("the {} form", code(shortened(value))),
        None if fields.is_empty() => {
            let shape = side.shape(id);
            let limits = shape
                .limits
                .iter()
                .map(|limit| format!(" {}", code(limit.describe())));
            format!(
                "the form that is {}{}",
                shape.types.describe(),
                String::from_iter(limits)
            )
        }
        None => format!(
            "the form with {}",
            listed(fields.keys().map(|key| code(shortened(key))))
        ),
    }
}
