//! Compares the names and aliases of a tool and of its fields. A result has no aliases.

use std::collections::HashMap;

use toolpact_contract::{Tool, subschemas::member_names};
use toolpact_schema::Field;

use super::{
    change::{Aspect, Change, Grade, code},
    finding::{Effect, Finding, Probe, Step},
    graph::Comparer,
    tool,
};

/// `new_tools` are all those of the new contract, by their names and aliases.
pub(super) fn of_tool(old: &Tool, new: &Tool, new_tools: &HashMap<&str, &Tool>) -> Vec<Change> {
    let mut changes = Vec::new();
    if old.name != new.name {
        let message = renamed(&new.name);
        changes.push(Change::new(&old.name, "/name", Grade::Behavioural, message));
    }
    let is_accepted =
        |tool: &Tool, name: &String| tool.name == *name || tool.aliases.contains(name);
    for alias in old.aliases.iter().filter(|alias| !is_accepted(new, alias)) {
        if let Some(other) = new_tools.get(alias.as_str()) {
            let message = format!("its alias {} now calls {}", code(alias), code(&other.name));
            let differences = tool::changed(old, other);
            changes.push(Change {
                weakens_safeguard: differences.iter().any(|change| change.weakens_safeguard),
                ..Change::new(&old.name, "/aliases", Grade::Breaking, message)
            });
            continue;
        }
        // It stands under the alias, since that is the name which its witness calls.
        let message = format!("no longer an alias of {}", code(&old.name));
        changes.push(Change {
            witness: tool::removed(old).witness,
            ..Change::new(alias, "/aliases", Grade::Breaking, message)
        });
    }
    for alias in new.aliases.iter().filter(|alias| !is_accepted(old, alias)) {
        let message = format!("alias {} added", code(alias));
        changes.push(Change::new(&old.name, "/aliases", Grade::Additive, message));
    }
    changes
}

/// A tool's removal. If one of the `added` tools looks like it under another name, this has the fix, and
/// any safeguard that was lost on the way.
pub(super) fn of_removed(old: &Tool, added: &[&Tool]) -> Vec<Change> {
    let mut changes = vec![tool::removed(old)];
    let arguments = &old.arguments.shown;
    let has_arguments = member_names(arguments, "properties").next().is_some();
    let same_description = added
        .iter()
        .find(|new| new.description.trim() == old.description.trim());
    let same_arguments = added
        .iter()
        .find(|new| has_arguments && new.arguments.shown == *arguments);
    if let Some(new) = same_description.or(same_arguments) {
        changes[0].message += &suggestion(&old.name, &new.name);
        let others = tool::changed(old, new).into_iter();
        for mut change in others.filter(|change| change.weakens_safeguard) {
            change.message += &format!(", if {} is this tool", code(&new.name));
            changes.push(change);
        }
    }
    changes
}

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
        let effect = self.effect_of_new_key() | Effect::BEHAVIOURAL | Effect::NEW_REPAIR;
        self.add(Finding::new(effect, Aspect::Existence, renamed(name)).at(step));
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

/// The message about a tool or a field that has its old name as an alias.
fn renamed(name: &str) -> String {
    format!("renamed to {}; the old name is still accepted", code(name))
}

/// The end of a message about a removed tool or field.
fn suggestion(old: &str, new: &str) -> String {
    let aliases = code(format!("aliases: [{old}]"));
    format!("; if it was renamed to {}, add {aliases} there", code(new))
}
