//! Runs the checker on the draft contract and fixes what it reports, until it reports nothing.

use std::collections::HashSet;

use toolpact_contract::{
    Contract, DEFAULT_PROVIDERS, Diagnostic, Source, codes::LINTS, is_contract_too_large, load,
    yaml::to_yaml,
};
use toolpact_schema::{Json, Provider};

use super::{
    GeneratorCheck, ImportError,
    changes::{ChangeLog, ImportChange},
    entries::Entries,
    fallback::{self, SpanIndex},
};

/// Each round fixes all that it sees, and fixing seldom uncovers more.
const MAX_ROUNDS: usize = 32;

/// The diagnostics that `portable: false` removes.
const PORTABILITY_CODES: &[&str] = &["invalid-name", "description-too-long"];

/// The diagnostics about values, which are reliable only once their schema compiles.
const VALUE_CODES: &[&str] = &["invalid-default", "invalid-example"];

/// The contract under construction.
struct Draft<'a> {
    providers: Vec<Provider>,
    is_portable: bool,
    allowed_lints: Vec<&'static str>,
    entries: Entries,
    changes: &'a mut Vec<ImportChange>,
}

/// Gives the YAML of a contract that loads without a diagnostic.
pub(super) fn fix_until_valid(
    entries: Entries,
    generator_check: GeneratorCheck<'_>,
    changes: &mut Vec<ImportChange>,
) -> Result<String, ImportError> {
    let mut draft = Draft {
        // Start with no provider, so that every diagnostic is about the tools themselves.
        providers: Vec::new(),
        is_portable: true,
        allowed_lints: Vec::new(),
        entries,
        changes,
    };
    let (contract, entries) = draft.fix_tools(generator_check)?;
    draft.choose_providers(&contract);
    note_unshown_results(&contract, draft.changes);
    Ok(draft.settings(&draft.allowed_lints, "allow") + &entries)
}

fn note_unshown_results(contract: &Contract, changes: &mut Vec<ImportChange>) {
    for tool in contract.tools.iter().filter(|tool| tool.returns.is_some()) {
        let shown = toolpact_contract::providers::declaration(tool, Provider::Mcp);
        if shown.is_ok_and(|shown| shown.get("outputSchema").is_none()) {
            let message = "kept, but not shown to `mcp`, whose results must be objects";
            ChangeLog::new(&tool.name, changes).note("/returns", message);
        }
    }
}

fn is_lint(found: &Diagnostic) -> bool {
    LINTS.contains(&found.code)
}

fn unfixable(found: &Diagnostic) -> ImportError {
    ImportError(format!("no contract can hold it: {}", found.message))
}

fn too_large(found: &Diagnostic) -> ImportError {
    ImportError(format!(
        "{}; import fewer tools at a time (`--tag` picks operations of an OpenAPI document), \
         or remove `$ref`s between its schemas",
        unfixable(found)
    ))
}

impl Draft<'_> {
    /// The YAML above the types and tools, with `lints` at one level.
    fn settings(&self, lints: &[&str], level: &str) -> String {
        let providers = self.providers.iter().map(|provider| provider.as_str());
        let levels = lints.iter().map(|lint| (*lint, level.into()));
        let members = [
            Some(("version", Json::Integer(1))),
            (self.providers != DEFAULT_PROVIDERS).then(|| ("providers", Json::array(providers))),
            (!self.is_portable).then(|| ("portable", false.into())),
            (!lints.is_empty()).then(|| ("lints", Json::object(levels))),
        ];
        to_yaml(&Json::object(members.into_iter().flatten()))
    }

    /// Gives the contract once it loads, and the YAML of its types and tools.
    fn fix_tools(
        &mut self,
        generator_check: GeneratorCheck<'_>,
    ) -> Result<(Contract, String), ImportError> {
        let mut rounds = 0;
        loop {
            let entries = self.entries.to_yaml();
            // As warnings, lints do not keep the contract from loading, and so cost no further round.
            let source = Source::new("tools.yaml", self.settings(LINTS, "warn") + &entries);
            let checked = load(&source);
            let mut found = checked.diagnostics;
            if let Some(excess) = found.iter().find(|found| is_contract_too_large(found)) {
                return Err(too_large(excess));
            }
            if let Some(contract) = checked.contract.filter(|_| found.iter().all(is_lint)) {
                found.iter().rev().for_each(|lint| self.allow(lint));
                found = generator_check(&contract);
                if found.is_empty() {
                    return Ok((contract, entries));
                }
            }
            rounds += 1;
            let changes_before = self.changes.len();
            self.fix_diagnostics(&found, &SpanIndex::of(&source));
            if rounds == MAX_ROUNDS || self.changes.len() == changes_before {
                let fault = found.iter().find(|found| !is_lint(found));
                return Err(unfixable(fault.unwrap_or(&found[0])));
            }
        }
    }

    fn fix_diagnostics(&mut self, diagnostics: &[Diagnostic], spans: &SpanIndex) {
        let was_portable = self.is_portable;
        let mut edited = HashSet::new();
        // Fixing a schema that does not compile also converts its defaults, so those can wait.
        let is_broken = diagnostics
            .iter()
            .any(|found| found.code == "invalid-schema");
        let can_wait = |found: &Diagnostic| is_broken && VALUE_CODES.contains(&found.code);
        // From the end, so that taking something out of a list moves nothing still to be fixed.
        for found in diagnostics.iter().rev().filter(|found| !can_wait(found)) {
            if is_lint(found) {
                self.allow(found);
            } else if was_portable && PORTABILITY_CODES.contains(&found.code) {
                self.give_up_portability(found);
            } else if let Some((index, pointer)) = spans.tool_at(&found.span)
                && edited.insert((index, pointer))
                && let Some(tool) = self.entries.get_mut(index)
            {
                let name = tool.get("name").cloned().unwrap_or_default();
                let mut log = ChangeLog::new(name.as_str().unwrap_or_default(), self.changes);
                fallback::disable(tool, pointer, found, &mut log);
            }
        }
    }

    fn allow(&mut self, found: &Diagnostic) {
        if !self.allowed_lints.contains(&found.code) {
            self.allowed_lints.push(found.code);
            self.allowed_lints.sort_unstable();
            let message = format!("set to `allow`, for cases such as: {}", found.message);
            let pointer = format!("/lints/{}", found.code);
            self.changes.push(ImportChange::general(&pointer, message));
        }
    }

    fn give_up_portability(&mut self, found: &Diagnostic) {
        if std::mem::take(&mut self.is_portable) {
            let message = format!("set to false, because {}", found.message);
            self.changes
                .push(ImportChange::general("/portable", message));
        }
    }

    /// Keeps those of the default providers that take the tools as they are.
    fn choose_providers(&mut self, contract: &Contract) {
        for &provider in DEFAULT_PROVIDERS {
            let found = toolpact_contract::providers::check_for(contract, provider);
            if let Some(found) = found.iter().find(|found| !is_lint(found)) {
                let message = format!("left out `{provider}`, because {}", found.message);
                self.changes
                    .push(ImportChange::general("/providers", message));
            } else {
                self.providers.push(provider);
                found.iter().for_each(|found| self.allow(found));
            }
        }
    }
}
