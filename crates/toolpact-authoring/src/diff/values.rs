//! Compares scalars of which at least one side lists its values.

use std::collections::HashMap;

use toolpact_schema::{Json, Kind, Limit, Types, listed, lowercase, shortened};

use super::{
    change::{Aspect, code},
    finding::{Effect, Finding, Probe},
    graph::Comparer,
    limits,
};

const MAX_SPELLINGS: usize = 64;

impl Comparer<'_, '_> {
    /// `false` if neither side lists any.
    pub(super) fn compare_values(&mut self, types: Types) -> bool {
        let Self { old, new, pair, .. } = *self;
        let before = old.values(pair.old, types);
        let after = new.values(pair.new, types);
        if before.is_none() && after.is_none() {
            return false;
        }
        let before = before.or_else(|| limits::small_range(old, pair.old));
        let after = after.or_else(|| limits::small_range(new, pair.new));
        let is_result = self.mode.is_result;
        let found = |effect, message| Finding::new(effect, Aspect::Type, message);
        match &after {
            Some(values) => {
                let is_new =
                    |value: &&Json| old.read(pair.old, value, true).as_ref() != Some(value);
                let added: Vec<_> = values.iter().filter(is_new).collect();
                let respells = added.iter().any(|value| old.fits(pair.old, value));
                if !added.is_empty() {
                    let effect = Effect::WIDENS | Effect::STOPS_REPAIR.when(respells);
                    self.add(found(effect, format!("can now be {}", list(added))));
                }
            }
            None => {
                let is_text = types.overlaps(Types::STRING);
                let mut message = "no longer limited to a list of values".to_owned();
                if is_text && !is_result {
                    message += "; a value in another letter case now stays as sent";
                }
                let effect = Effect::WIDENS | Effect::STOPS_REPAIR.when(is_text);
                self.add(found(effect, message));
            }
        }
        let Some(values) = before else {
            let message = format!("now limited to {}", list(after.iter().flatten()));
            self.add(found(Effect::NARROWS, message));
            return true;
        };
        let mut removed = Vec::new();
        let mut kept = Vec::new();
        for value in values {
            match new.read(pair.new, &value, true) {
                Some(read) if read == value => kept.push(value),
                Some(read) if !is_result => {
                    let message = format!("{} is now read as {}", list([&value]), list([&read]));
                    self.add(found(Effect::NEW_REPAIR | Effect::BEHAVIOURAL, message));
                    kept.push(value);
                }
                _ => removed.push(value),
            }
        }
        if !removed.is_empty() {
            let message = format!("can no longer be {}", list(&removed));
            self.add(found(Effect::NARROWS, message).shown_by(Probe::Values(removed)));
        }
        if !is_result {
            self.compare_letter_cases(&kept);
        }
        true
    }

    /// An enum also takes a value in another letter case, as long as only one value matches.
    fn compare_letter_cases(&mut self, kept: &[Json]) {
        let Self { old, new, pair, .. } = *self;
        let counts = |kind: &Kind| {
            let mut counts = HashMap::<_, usize>::new();
            if let Kind::Enum(values) = kind {
                for value in values {
                    *counts.entry(lowercase(value)).or_default() += 1;
                }
            }
            counts
        };
        let shape = new.shape(pair.new);
        let before = counts(&old.shape(pair.old).kind);
        let after = counts(&shape.kind);
        let is_length = |limit: &Limit| matches!(limit, Limit::MinLength(_) | Limit::MaxLength(_));
        let counts_only = shape.rules.is_empty() && shape.limits.iter().all(is_length);
        let mut lost = Vec::new();
        let mut shown = Vec::new();
        for value in kept {
            let Some(text) = value.as_str() else { continue };
            let is_safe = match after.get(&lowercase(text)) {
                Some(count) => *count == 1,
                None => counts_only && (text.is_ascii() || shape.limits.is_empty()),
            };
            if before.get(&lowercase(text)) != Some(&1) {
                self.add_effect(Effect::WIDENS.when(is_safe));
            } else if !is_safe {
                let (mut refused, is_complete) = spellings(text);
                refused.retain(|spelling| !new.fits(pair.new, spelling));
                if !refused.is_empty() || !is_complete {
                    lost.push(value);
                    shown.extend(refused);
                }
            }
        }
        if !lost.is_empty() {
            let message = format!("no longer takes {} in every letter case", list(lost));
            let finding = Finding::new(Effect::NARROWS, Aspect::Other, message);
            self.add(finding.shown_by(Probe::Values(shown)));
        }
    }
}

/// `text` in other letter cases, and whether these are all of them.
fn spellings(text: &str) -> (Vec<Json>, bool) {
    let mut all = vec![String::new()];
    let mut is_complete = text.is_ascii();
    for letter in text.chars() {
        let mut cases = vec![letter.to_ascii_uppercase(), letter.to_ascii_lowercase()];
        cases.dedup();
        // The Kelvin sign is a capital K too.
        cases.extend(letter.eq_ignore_ascii_case(&'k').then_some('\u{212a}'));
        let extended = |start| cases.iter().map(move |case| format!("{start}{case}"));
        all = all.iter().flat_map(extended).collect();
        is_complete &= all.len() <= MAX_SPELLINGS;
        all.truncate(MAX_SPELLINGS);
    }
    all.extend([text.to_uppercase(), text.to_lowercase()]);
    all.retain(|spelling| lowercase(spelling) == lowercase(text));
    (all.into_iter().map(Json::from).collect(), is_complete)
}

fn list<'a>(values: impl IntoIterator<Item = &'a Json>) -> String {
    listed(values.into_iter().map(|value| code(shortened(value))))
}
