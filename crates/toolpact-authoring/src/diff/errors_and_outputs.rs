//! Compares a contract's errors and outputs, which belong to no tool.

use toolpact_contract::Contract;
use toolpact_schema::{child_pointer, placeholder_names};

use super::{
    change::{Aspect, Change, Grade, reworded},
    schema,
};

fn change(list: &str, name: &str, grade: Grade, message: &str) -> Change {
    Change::new("", &child_pointer(list, name), grade, message)
}

pub(super) fn errors(old: &Contract, new: &Contract) -> Vec<Change> {
    let mut changes = Vec::new();
    for before in &old.errors {
        let change = |grade, message| change("/errors", &before.name, grade, message);
        let Some(after) = new.errors.iter().find(|after| after.name == before.name) else {
            changes.push(change(Grade::Behavioural, "error removed").about(Aspect::RustType));
            continue;
        };
        let Some(wording) = reworded(Some(&before.text), Some(&after.text)) else {
            continue;
        };
        let [old_names, new_names] = [before, after].map(|error| placeholder_names(&error.text));
        let change = if old_names.iter().eq(&new_names) {
            change(Grade::Behavioural, "error reworded")
        } else if old_names == new_names {
            let message =
                "the placeholders have another order, so a handler would give their values swapped";
            change(Grade::Breaking, message).about(Aspect::RustType)
        } else {
            change(Grade::Behavioural, "the error has other placeholders").about(Aspect::RustType)
        };
        changes.push(change.worded(Some(wording)));
    }
    for after in &new.errors {
        if old.errors.iter().all(|before| before.name != after.name) {
            let added = change("/errors", &after.name, Grade::Additive, "error added");
            changes.push(added.worded(reworded(None, Some(&after.text))));
        }
    }
    changes
}

/// A model writes an output as it does a tool's arguments, so the same changes break it.
pub(super) fn outputs(old: &Contract, new: &Contract) -> Vec<Change> {
    let mut changes = Vec::new();
    for before in &old.outputs {
        let Some(after) = new.outputs.iter().find(|after| after.name == before.name) else {
            let removed = change("/outputs", &before.name, Grade::Breaking, "output removed");
            changes.push(removed.about(Aspect::RustType));
            continue;
        };
        let path = child_pointer("/outputs", &before.name);
        changes.extend(schema::arguments(before, after, "", &path));
    }
    for after in &new.outputs {
        if old.outputs.iter().all(|before| before.name != after.name) {
            let added = change("/outputs", &after.name, Grade::Additive, "output added");
            changes.push(added);
        }
    }
    changes
}
