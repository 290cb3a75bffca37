//! Compares two forms, and the members or items inside them.

use toolpact_schema::{ShapeRef, Field, Json, Kind, Types};

use super::{
    Aspect,
    checks::Reread,
    finding::{Effect, Finding, Probe, Step},
    graph::{Look, Pair},
    notes,
    side::Side,
};

impl Look<'_, '_> {
    pub(super) fn form(&mut self) {
        let (old, new) = (self.old.shape(self.pair.old), self.new.shape(self.pair.new));
        let types = (old.types & new.types).without(Types::NULL);
        let is_any = |kind: &Kind| matches!(kind, Kind::Any);
        let has_parts = !(is_any(&old.kind) && is_any(&new.kind));
        let mut rereads = Vec::new();
        if has_parts && types.overlaps(Types::OBJECT) {
            self.members(&mut rereads);
        }
        if has_parts && types.overlaps(Types::ARRAY) {
            self.items(&mut rereads);
        }
        if !self.values(types) {
            self.checks(types, &rereads);
        }
    }

    fn items(&mut self, rereads: &mut Vec<Reread>) {
        let (old, new, pair) = (self.old, self.new, self.pair);
        let length = |side: Side<'_>, id| match &side.shape(id).kind {
            Kind::Tuple(items) => Some(items.len()),
            _ => None,
        };
        let lengths = [length(old, pair.old), length(new, pair.new)];
        let steps = match lengths.into_iter().flatten().min() {
            Some(count) => (0..count).map(Step::Index).collect(),
            None => vec![Step::Item],
        };
        for (index, step) in steps.into_iter().enumerate() {
            let edges = (old.item(pair.old, index), new.item(pair.new, index));
            self.part(step, edges, (false, false), rereads);
        }
    }

    fn members(&mut self, rereads: &mut Vec<Reread>) {
        let (old, new) = (
            self.old.object(self.pair.old),
            self.new.object(self.pair.new),
        );
        let added = new
            .fields
            .keys()
            .filter(|key| !old.fields.contains_key(*key));
        for key in old.fields.keys().chain(added) {
            let (before, after) = (old.fields.get(key), new.fields.get(key));
            let step = Step::Key(key.clone());
            self.field(&step, before, after);
            let edges =
                (self.old.member(self.pair.old, key)).zip(self.new.member(self.pair.new, key));
            let drops = |side: Side<'_>, field: Option<&Field>| {
                field.is_some_and(|field| side.schema.drops_null(field))
            };
            let drops = (drops(self.old, before), drops(self.new, after));
            match edges {
                Some(edges) => self.part(step, edges, drops, rereads),
                None if !drops.1 && self.is_of_another_variant(key) => {
                    self.affect(Effect::KEEPS);
                    rereads.push(Reread::presence(step));
                }
                None => {}
            }
        }
        let found =
            |effect, message| Finding::new(effect, Aspect::Existence, message).at(&Step::OtherKey);
        match (&old.extra, &new.extra) {
            (Some(before), Some(after)) => {
                self.part(Step::OtherKey, (before, after), (false, false), rereads)
            }
            (Some(_), None) => self.add(
                found(Effect::NARROWS, "other keys are no longer allowed").shown_by(Probe::Given),
            ),
            (None, Some(_)) => {
                let effect = Effect::WIDENS.when(!self.mode.is_result);
                self.add(found(effect, "other keys are now allowed"));
                if self.old.schema.root_variants().len() > 1 && self.is_root_variant() {
                    rereads.push(Reread::presence(Step::OtherKey));
                }
            }
            (None, None) => {}
        }
    }

    fn is_root_variant(&self) -> bool {
        let variants = self.old.schema.root_variants();
        variants.iter().any(|(edge, _)| edge.shape == self.pair.old)
    }

    /// At the root, null for the key of another variant is dropped.
    fn is_of_another_variant(&self, key: &str) -> bool {
        let variants = self.old.schema.root_variants();
        let mut others = variants
            .iter()
            .filter(|(edge, _)| edge.shape != self.pair.old);
        others.any(|(_, other)| other.fields.contains_key(key)) && self.is_root_variant()
    }

    fn field(&mut self, step: &Step, before: Option<&Field>, after: Option<&Field>) {
        let is_result = self.mode.is_result;
        let is_closed = self.new.object(self.pair.new).extra.is_none();
        let (effect, aspect, message) = match (
            before.map(|one| one.required),
            after.map(|one| one.required),
        ) {
            (Some(false), Some(true)) => (Effect::NARROWS, Aspect::Presence, "now required"),
            (Some(true), Some(false)) => (Effect::WIDENS, Aspect::Presence, "no longer required"),
            (None, Some(true)) => (
                Effect::NARROWS | Effect::WIDENS.when(!is_result),
                Aspect::Existence,
                "required field added",
            ),
            (None, Some(false)) => (
                Effect::WIDENS.when(!is_result),
                Aspect::Existence,
                "optional field added",
            ),
            (Some(required), None) => {
                let effect =
                    Effect::NARROWS.when(is_closed) | Effect::WIDENS.when(required || is_result);
                (effect | Effect::BEHAVES, Aspect::Existence, "field removed")
            }
            _ => return,
        };
        let probe = if after.is_some() {
            Probe::Missing
        } else {
            Probe::Given
        };
        self.add(
            Finding::new(effect, aspect, message)
                .at(step)
                .shown_by(probe),
        );
    }

    /// `drops` says for each side whether null stands for "absent".
    fn part(
        &mut self,
        step: Step,
        (before, after): (&ShapeRef, &ShapeRef),
        drops: (bool, bool),
        rereads: &mut Vec<Reread>,
    ) {
        let (old, new) = (self.old, self.new);
        let is_listed = |side: Side<'_>, id| match &step {
            Step::Key(key) => side.object(id).fields.contains_key(key),
            _ => true,
        };
        if is_listed(old, self.pair.old) && is_listed(new, self.pair.new) {
            for finding in notes::compare((old, before), (new, after)) {
                self.add(finding.at(&step));
            }
        }
        let takes = (
            old.takes(before.shape, Types::NULL),
            new.takes(after.shape, Types::NULL),
        );
        let found = |effect, message| Some(Finding::new(effect, Aspect::Presence, message));
        let finding = match (takes, drops) {
            _ if self.mode.is_result => null(takes.0, takes.1),
            ((true, _), (_, true)) => {
                found(Effect::ALTERS | Effect::BEHAVES, "null now means left out")
            }
            ((_, true), (true, _)) => {
                let default = old.schema.annotation(before, "default");
                let behaves =
                    Effect::BEHAVES.when(default.is_some_and(|value| *value != Json::Null));
                found(
                    Effect::KEEPS | behaves,
                    "null is now a value; it meant left out",
                )
            }
            // That a field became required or optional has been said.
            ((false, false), _) if is_listed(new, self.pair.new) => None,
            _ => null(takes.0 || drops.0, takes.1 || drops.1),
        };
        if let Some(finding) = finding {
            if finding.effect.has(Effect::REREADS) {
                rereads.push(Reread::presence(step.clone()));
            }
            self.add(finding.at(&step).shown_by(Probe::Null));
        }
        let pair = Pair {
            old: before.shape,
            new: after.shape,
            is_form: false,
        };
        let effect = self.link(step.clone(), pair, None);
        if effect.has(Effect::REREADS) {
            rereads.push(Reread {
                step,
                is_presence: false,
                alters: effect.has(Effect::ALTERS),
            });
        }
    }
}

pub(super) fn null(was_taken: bool, is_taken: bool) -> Option<Finding> {
    let (effect, message) = match (was_taken, is_taken) {
        (true, false) => (Effect::NARROWS, "can no longer be null"),
        (false, true) => (Effect::WIDENS, "can now be null"),
        _ => return None,
    };
    Some(Finding::new(effect, Aspect::Presence, message))
}
