//! Compares the names and aliases of a tool.

use toolpact_contract::{Tool, subschemas::member_names};

use super::{
    change::{Change, Grade, code},
    tool,
};

pub(super) fn of_tool(old: &Tool, new: &Tool) -> Vec<Change> {
    let mut changes = Vec::new();
    if old.name != new.name {
        let message = format!(
            "renamed to {}; the old name is still accepted",
            code(&new.name)
        );
        changes.push(Change::new(&old.name, "/name", Grade::Behavioural, message));
    }
    let is_accepted =
        |tool: &Tool, name: &String| tool.name == *name || tool.aliases.contains(name);
    for alias in old.aliases.iter().filter(|alias| !is_accepted(new, alias)) {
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

/// The end of a message about a removed tool or field.
pub(super) fn suggestion(old: &str, new: &str) -> String {
    format!(
        "; if it was renamed to {}, add {} there",
        code(new),
        code(format!("aliases: [{old}]"))
    )
}
