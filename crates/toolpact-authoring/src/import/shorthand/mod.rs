//! Says what a draft says in the manual's shorthand, and checks that it means the same.

mod fields;
mod references;
mod repeats;

use std::collections::HashSet;

use toolpact_schema::Json;

use super::{
    changes::{ChangeKind, ChangeLog, ImportChange, record},
    draft::{Draft, GeneratorCheck},
    entries::{Entries, name_of, used_types},
    names::TypeNames,
};
use crate::diff::compare;

/// A tool whose shorthand would mean something else stays as it was published.
pub(super) fn shorten(
    exact: Draft,
    generator_check: GeneratorCheck<'_>,
    changes: &mut Vec<ImportChange>,
) -> Draft {
    let message = "kept as published, because the shorthand cannot say the same";
    let mut kept = HashSet::new();
    loop {
        let entries = shortened(&exact.entries, &kept);
        let Ok(short) = Draft::check(&entries, exact.is_portable, generator_check) else {
            break;
        };
        let differences = compare(&exact.contract, &short.contract);
        if differences.is_empty() {
            changes.retain(|change| {
                change.kind != ChangeKind::Copied
                    || change.tool.as_ref().is_some_and(|tool| kept.contains(tool))
            });
            let tools = exact.entries.tools.iter().map(name_of);
            for tool in tools.filter(|tool| kept.contains(*tool)) {
                ChangeLog::new(tool, changes).record(ChangeKind::Setting, "/parameters", message);
            }
            return short;
        }
        let kept_before = kept.len();
        kept.extend(differences.into_iter().map(|difference| difference.tool));
        if kept.len() == kept_before {
            break;
        }
    }
    record(changes, ChangeKind::Setting, "/tools", message);
    exact
}

/// `entries` in shorthand, except for the `kept` tools and the types that they use.
fn shortened(entries: &Entries, kept: &HashSet<String>) -> Entries {
    let types = entries.types_by_name();
    let mut names = TypeNames::beside(entries.tools.iter().map(name_of));
    for name in types.keys() {
        names.claim(name);
    }
    let mut short = entries.clone();
    let is_kept = |tool: &mut Json| kept.contains(name_of(tool));
    let kept_tools = Vec::from_iter(short.tools.extract_if(.., is_kept));
    let used = used_types(&kept_tools, &types);
    let is_used = |entry: &mut Json| used.contains(name_of(entry));
    let kept_types = Vec::from_iter(short.types.extract_if(.., is_used));

    references::name_targets(&mut short, &mut names);
    repeats::name_repeated_fields(&mut short, &mut names);
    short.remove_unused_types();
    let mut all_types = types.clone();
    all_types.extend(short.types_by_name());
    fields::write_shorthand(&mut short, &all_types);

    for (index, tool) in entries.tools.iter().enumerate() {
        if kept.contains(name_of(tool)) {
            short.tools.insert(index, tool.clone());
        }
    }
    short.types.extend(kept_types);
    short
}
