//! The levels that a contract gives its lints.

use std::collections::HashMap;

use crate::{
    codes::LINTS,
    diagnostic::{Diagnostic, Severity},
    report::Report,
    yaml::Node,
};

/// The severity of each lint that the contract names, or `None` where it is allowed.
#[derive(Default)]
pub(super) struct Levels(HashMap<String, Option<Severity>>);

impl Levels {
    pub(super) fn read(node: Option<&Node>, report: &mut Report) -> Self {
        let mut levels = HashMap::new();
        for entry in node
            .map(|node| report.map("`lints`", node))
            .unwrap_or_default()
        {
            if !LINTS.contains(&entry.key.as_str()) {
                report.unknown_key(entry, "`lints`", LINTS);
                continue;
            }
            let level = match report.text(&entry.key, &entry.value) {
                Some("deny") => Some(Severity::Error),
                Some("warn") => Some(Severity::Warning),
                Some("allow") => None,
                Some(word) => {
                    report.unknown_value(
                        "lint level",
                        word,
                        &entry.value,
                        &["deny", "warn", "allow"],
                    );
                    continue;
                }
                None => continue,
            };
            levels.insert(entry.key.clone(), level);
        }
        Self(levels)
    }

    pub(super) fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|found| {
            let level = self
                .0
                .get(found.code)
                .copied()
                .unwrap_or(Some(found.severity));
            found.severity = level.unwrap_or(found.severity);
            level.is_some()
        });
    }
}
