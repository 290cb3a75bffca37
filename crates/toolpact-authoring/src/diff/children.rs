//! Compares two variants, and the members or items inside them.

use std::collections::HashSet;

use toolpact_contract::view::SchemaView;
use toolpact_schema::{Field, Json, Kind, Limit, ShapeRef, Types};

use super::{
    annotations,
    change::Aspect,
    finding::{Effect, Finding, Probe, ReadChange, Step},
    graph::{Comparer, ShapePair},
};

impl Comparer<'_, '_> {
    pub(super) fn compare_variants(&mut self) {
        let old = self.old.shape(self.pair.old);
        let new = self.new.shape(self.pair.new);
        let types = (old.types & new.types).without(Types::NULL);
        let is_any = |kind: &Kind| matches!(kind, Kind::Any);
        let has_children = !(is_any(&old.kind) && is_any(&new.kind));
        if has_children && types.overlaps(Types::OBJECT) {
            self.compare_members();
        }
        if has_children && types.overlaps(Types::ARRAY) {
            self.compare_items();
        }
        // That the values fit a variable's example says nothing about its other values.
        let mut limits = old.limits.iter().chain(&new.limits);
        let has_variable = limits.any(|limit| matches!(limit, Limit::EnumFrom(_)));
        if !self.compare_values(types) || has_variable {
            self.compare_rules(types);
        }
    }

    fn compare_items(&mut self) {
        let Self { old, new, pair, .. } = *self;
        let length = |side: SchemaView<'_>, id| match &side.shape(id).kind {
            Kind::Tuple(items) => Some(items.len()),
            _ => None,
        };
        let lengths = [length(old, pair.old), length(new, pair.new)];
        let steps = match lengths.into_iter().flatten().min() {
            Some(count) => (0..count).map(Step::Index).collect(),
            None => vec![Step::Item],
        };
        for (index, step) in steps.into_iter().enumerate() {
            let shape_refs = (old.item(pair.old, index), new.item(pair.new, index));
            self.compare_child(step, shape_refs, (false, false));
        }
    }

    fn compare_members(&mut self) {
        let old = self.old.object(self.pair.old);
        let new = self.new.object(self.pair.new);
        // Of two fields that became one, only the first was renamed.
        let mut taken = HashSet::new();
        let mut names = Vec::new();
        for key in old.fields.keys() {
            let renamed = self.renamed_to(key).filter(|name| taken.insert(*name));
            names.push([key, renamed.unwrap_or(key)]);
        }
        let is_new = |key: &&String| !old.fields.contains_key(*key) && !taken.contains(key);
        names.extend(new.fields.keys().filter(is_new).map(|key| [key, key]));
        for [key, name] in names {
            let before = old.fields.get(key);
            let after = new.fields.get(name);
            let step = Step::Key(key.clone());
            if name != key {
                self.report_rename(&step, name);
                self.changes_presence(step.clone());
                self.changes_presence(Step::Key(name.clone()));
            }
            if let Some((before, after)) = before.zip(after) {
                self.compare_aliases([key, name], before, after);
            }
            self.compare_presence(key, before, after);
            let old_member = self.old.member(self.pair.old, key);
            let shape_refs = old_member.zip(self.new.member(self.pair.new, name));
            let drops = |side: SchemaView<'_>, field: Option<&Field>| {
                field.is_some_and(|field| side.schema.drops_null(field))
            };
            let drops = (drops(self.old, before), drops(self.new, after));
            match shape_refs {
                Some(shape_refs) => self.compare_child(step, shape_refs, drops),
                None if !drops.1 && self.is_of_another_variant(key) => {
                    self.add_effect(Effect::STOPS_REPAIR);
                    self.changes_presence(step);
                }
                None => {}
            }
        }
        let found =
            |effect, message| Finding::new(effect, Aspect::Existence, message).at(&Step::OtherKey);
        match (&old.extra, &new.extra) {
            (Some(before), Some(after)) => {
                self.compare_child(Step::OtherKey, (before, after), (false, false))
            }
            (Some(_), None) => self.add(
                found(Effect::NARROWS, "other keys are no longer allowed").shown_by(Probe::Given),
            ),
            (None, Some(_)) => {
                let effect = Effect::WIDENS.when(!self.mode.is_result);
                self.add(found(effect, "other keys are now allowed"));
                if self.old.schema.root_variants().len() > 1 && self.is_root_variant() {
                    self.changes_presence(Step::OtherKey);
                }
            }
            (None, None) => {}
        }
    }

    fn changes_presence(&mut self, step: Step) {
        self.read_changes.push(ReadChange {
            step,
            is_presence: true,
            alters: true,
        });
    }

    fn is_root_variant(&self) -> bool {
        let variants = self.old.schema.root_variants();
        variants.iter().any(|(at, _)| at.shape == self.pair.old)
    }

    /// At the root, null for the key of another variant is dropped.
    fn is_of_another_variant(&self, key: &str) -> bool {
        let variants = self.old.schema.root_variants();
        let mut others = variants.iter().filter(|(at, _)| at.shape != self.pair.old);
        others.any(|(_, other)| other.fields.contains_key(key)) && self.is_root_variant()
    }

    fn compare_presence(&mut self, key: &str, before: Option<&Field>, after: Option<&Field>) {
        let is_result = self.mode.is_result;
        let is_closed = self.new.object(self.pair.new).extra.is_none();
        let required = |field: Option<&Field>| field.map(|field| field.required);
        let presence = |effect, message| Finding::new(effect, Aspect::Presence, message);
        let existence = |effect, message| Finding::new(effect, Aspect::Existence, message);
        let new_key = Effect::WIDENS.when(!is_result);
        let mut finding = match (required(before), required(after)) {
            (Some(false), Some(true)) => presence(Effect::NARROWS, "now required"),
            (Some(true), Some(false)) => presence(Effect::WIDENS, "no longer required"),
            (None, Some(true)) => existence(Effect::NARROWS | new_key, "required field added"),
            (None, Some(false)) => existence(new_key, "optional field added"),
            (Some(required), None) => {
                let effect =
                    Effect::NARROWS.when(is_closed) | Effect::WIDENS.when(required || is_result);
                existence(effect | Effect::BEHAVIOURAL, "field removed")
            }
            _ => return,
        };
        let probe = after.map_or(Probe::Given, |_| Probe::Missing);
        if let (Some(removed), None) = (before, after) {
            finding.message.extend(self.alias_suggestion(key, removed));
        }
        self.add(finding.at(&Step::Key(key.to_owned())).shown_by(probe));
    }

    /// `drops` says for each side whether null stands for "absent".
    fn compare_child(
        &mut self,
        step: Step,
        (before, after): (&ShapeRef, &ShapeRef),
        drops: (bool, bool),
    ) {
        let Self { old, new, .. } = *self;
        let is_renamed = matches!(&step, Step::Key(key) if self.renamed_to(key).is_some());
        let is_listed = |side: SchemaView<'_>, id| match &step {
            Step::Key(key) => is_renamed || side.object(id).fields.contains_key(key),
            _ => true,
        };
        if is_listed(old, self.pair.old) && is_listed(new, self.pair.new) {
            for finding in annotations::compare((old, before), (new, after)) {
                self.add(finding.at(&step));
            }
        } else if old.schema.is_secret(before)
            && let Some(finding) = annotations::secrecy(true, new.schema.is_secret(after))
        {
            self.add(finding.at(&step));
        }
        let took_null = old.takes(before.shape, Types::NULL);
        let takes_null = new.takes(after.shape, Types::NULL);
        let found = |effect, message| Some(Finding::new(effect, Aspect::Presence, message));
        let finding = match ((took_null, takes_null), drops) {
            _ if self.mode.is_result => nullability(took_null, takes_null),
            ((true, _), (_, true)) => {
                let effect = Effect::NEW_REPAIR | Effect::BEHAVIOURAL;
                found(effect, "null now means left out")
            }
            ((_, true), (true, _)) => {
                let default = old.schema.annotation(before, "default");
                let behaves =
                    Effect::BEHAVIOURAL.when(default.is_some_and(|value| *value != Json::Null));
                let effect = Effect::STOPS_REPAIR | behaves;
                found(effect, "null is now a value; it meant left out")
            }
            // `compare_presence` has reported that the field became required or optional.
            ((false, false), _) if is_listed(new, self.pair.new) => None,
            _ => nullability(took_null || drops.0, takes_null || drops.1),
        };
        if let Some(finding) = finding {
            if finding.effect.has(Effect::READ_CHANGED) {
                self.changes_presence(step.clone());
            }
            self.add(finding.at(&step).shown_by(Probe::Null));
        }
        let effect = self.link(step.clone(), ShapePair::of(before, after), None);
        if effect.has(Effect::READ_CHANGED) {
            self.read_changes.push(ReadChange {
                step,
                is_presence: false,
                alters: effect.has(Effect::NEW_REPAIR),
            });
        }
    }
}

pub(super) fn nullability(was_taken: bool, is_taken: bool) -> Option<Finding> {
    let (effect, message) = match (was_taken, is_taken) {
        (true, false) => (Effect::NARROWS, "can no longer be null"),
        (false, true) => (Effect::WIDENS, "can now be null"),
        _ => return None,
    };
    Some(Finding::new(effect, Aspect::Presence, message))
}
