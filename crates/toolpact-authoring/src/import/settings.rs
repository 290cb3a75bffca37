//! Chooses the providers that take the tools, and allows each lint where it is broken.

use toolpact_contract::{Contract, DEFAULT_PROVIDERS, check_for_provider, codes::Lint};
use toolpact_manifest::Provider;
use toolpact_schema::{Json, Map};

use super::{
    changes::{ChangeKind, ChangeLog, ImportChange, record},
    draft::Draft,
    edit::members_at,
    entries::{Entries, TYPE_SCHEMA, name_of},
    fallback::SpanIndex,
};

/// These count over all tools, so no one tool breaks them.
const CONTRACT_LINTS: [Lint; 2] = [Lint::ToolCount, Lint::StrictBudget];

/// The contract's top-level settings, and its entries with their `lints`.
pub(super) fn choose(mut draft: Draft, changes: &mut Vec<ImportChange>) -> (Map, Entries) {
    let mut providers = Vec::new();
    for &provider in DEFAULT_PROVIDERS {
        let found = check_for_provider(&draft.contract, provider);
        if let Some(error) = found.iter().find(|found| Lint::of(found).is_none()) {
            let message = format!("left out `{provider}`, because {}", error.message);
            record(changes, ChangeKind::Setting, "/providers", &message);
        } else {
            providers.push(provider);
            draft.lints.extend(found);
        }
    }
    note_unshown_results(&draft.contract, changes);

    let mut settings = Map::from_iter([("version".to_owned(), Json::Integer(1))]);
    if providers != DEFAULT_PROVIDERS {
        let names = providers.iter().map(|provider| provider.as_str());
        settings.insert("providers".into(), Json::array(names));
    }
    if !draft.is_portable {
        settings.insert("portable".into(), false.into());
    }
    let spans = SpanIndex::of(&draft.source);
    for found in &draft.lints {
        let is_general = Lint::of(found).is_some_and(|lint| CONTRACT_LINTS.contains(&lint));
        let place = spans.tool_at(&found.span).filter(|_| !is_general);
        let (tool, holder) = match place.and_then(|(index, _)| holder_at(&mut draft.entries, index))
        {
            Some((name, holder)) => (Some(name), holder),
            None => (None, &mut settings),
        };
        if allow(holder, found.code) {
            changes.push(ImportChange {
                kind: ChangeKind::Lint,
                tool,
                pointer: format!("/lints/{}", found.code),
                message: format!("set to `allow`, because {}", found.message),
            });
        }
    }
    (settings, draft.entries)
}

/// The name of a tool or a type, and the map that takes its `lints`.
fn holder_at(entries: &mut Entries, index: usize) -> Option<(String, &mut Map)> {
    let is_tool = index < entries.tools.len();
    let pointer = if is_tool { "" } else { TYPE_SCHEMA };
    let entry = entries.get_mut(index)?;
    Some((name_of(entry).to_owned(), members_at(entry, pointer)?))
}

/// `false` if it was allowed already.
fn allow(holder: &mut Map, code: &str) -> bool {
    let lints = holder.entry("lints".into()).or_insert(Map::new().into());
    let insert = |lints: &mut Map| lints.insert_sorted(code.to_owned(), "allow".into());
    matches!(lints.as_object_mut().map(insert), Some((_, None)))
}

fn note_unshown_results(contract: &Contract, changes: &mut Vec<ImportChange>) {
    for tool in contract.tools.iter().filter(|tool| tool.returns.is_some()) {
        let shown = toolpact_contract::providers::declaration(tool, Provider::Mcp);
        if shown.is_ok_and(|shown| shown.get("outputSchema").is_none()) {
            let message = "kept, but not shown to `mcp`, whose results must be objects";
            ChangeLog::new(&tool.name, changes).record(ChangeKind::Setting, "/returns", message);
        }
    }
}
