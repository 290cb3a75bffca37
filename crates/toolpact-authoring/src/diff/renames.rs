//! Compares the names and aliases of a tool.

use toolpact_contract::Tool;

use super::{Change, Grade, code, tool};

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
        changes.push(Change::new(
            &old.name,
            "/aliases",
            Grade::Additive,
            format!("alias {} added", code(alias)),
        ));
    }
    changes
}

/// Adds the fix to a tool's `removal`, if one of the `added` tools looks like it under another name.
pub(super) fn with_suggestion(mut removal: Change, old: &Tool, added: &[&Tool]) -> Change {
    let has_arguments = old
        .arguments
        .shown
        .get("properties")
        .and_then(|all| all.as_object())
        .is_some_and(|all| !all.is_empty());
    let same_description = added
        .iter()
        .find(|new| new.description.trim() == old.description.trim());
    let same_arguments = || {
        added
            .iter()
            .find(|new| has_arguments && new.arguments.shown == old.arguments.shown)
    };
    if let Some(new) = same_description.or_else(same_arguments) {
        removal.message += &suggestion(&old.name, &new.name);
    }
    removal
}

/// The end of a message about a removed tool or field.
pub(super) fn suggestion(old: &str, new: &str) -> String {
    format!(
        "; if it was renamed to {}, add {} there",
        code(new),
        code(format!("aliases: [{old}]"))
    )
}
