//! Compares the names by which a call can give a field. A result has no aliases.

use toolpact_schema::Field;

use super::{
    change::{Aspect, code},
    finding::{Effect, Finding, Probe, Step},
    graph::Comparer,
    renames::suggestion,
};

impl<'a> Comparer<'a, '_> {
    /// The new name of an old field, if a new field has the old name as an alias.
    pub(super) fn renamed_to(&self, key: &str) -> Option<&'a String> {
        let old = self.old.object(self.pair.old);
        let new = self.new.object(self.pair.new);
        let name = new
            .name_for_alias(key)
            .filter(|name| !old.fields.contains_key(*name));
        name.filter(|_| !self.mode.is_result && old.fields.contains_key(key))
    }

    pub(super) fn report_rename(&mut self, step: &Step, name: &str) {
        let message = format!("renamed to {}; the old name is still accepted", code(name));
        let effect = self.effect_of_new_key() | Effect::BEHAVIOURAL | Effect::NEW_REPAIR;
        self.add(Finding::new(effect, Aspect::Existence, message).at(step));
    }

    /// An open object took any value under a key that now belongs to a field.
    fn effect_of_new_key(&self) -> Effect {
        Effect::WIDENS | Effect::NARROWS.when(self.old.object(self.pair.old).extra.is_some())
    }

    /// `names` are the field's old and new name.
    pub(super) fn compare_aliases(&mut self, names: [&String; 2], before: &Field, after: &Field) {
        if self.mode.is_result {
            return;
        }
        let step = Step::Key(names[0].clone());
        let found = |effect, message| Finding::new(effect, Aspect::Other, message).at(&step);
        let was_known = |alias: &&String| *alias == names[0] || before.aliases.contains(alias);
        let is_known = |alias: &&String| *alias == names[1] || after.aliases.contains(alias);
        for alias in before.aliases.iter().filter(|alias| !is_known(alias)) {
            let finding = found(Effect::NARROWS, format!("alias {} removed", code(alias)));
            self.add(finding.shown_by(Probe::GivenAs(alias.clone())));
        }
        for alias in after.aliases.iter().filter(|alias| !was_known(alias)) {
            let message = format!("alias {} added", code(alias));
            self.add(found(self.effect_of_new_key(), message));
        }
    }

    /// The fix for a removed field that an added one looks like: by its description, or else as the
    /// only one of its type.
    pub(super) fn alias_suggestion(&self, key: &str, removed: &Field) -> Option<String> {
        let Self { old, new, pair, .. } = *self;
        if self.mode.is_result {
            return None;
        }
        let types = old.shape(removed.shape_ref.shape).types;
        let mut added = Vec::from_iter(&new.object(pair.new).fields);
        added.retain(|(name, field)| {
            !old.object(pair.old).fields.contains_key(*name)
                && new.shape(field.shape_ref.shape).types == types
        });
        let description = old.schema.annotation(&removed.shape_ref, "description");
        let same_description = added.iter().find(|(_, field)| {
            new.schema.annotation(&field.shape_ref, "description") == description
        });
        let (name, _) = same_description.or(added.first().filter(|_| added.len() == 1))?;
        Some(suggestion(key, name))
    }
}
