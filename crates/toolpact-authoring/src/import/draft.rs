//! Runs the checker on the draft contract and fixes what it reports, until it reports only lints.

use std::collections::HashSet;

use toolpact_contract::{Contract, Diagnostic, Source, codes::Lint, is_contract_too_large, load};
use toolpact_schema::{Json, Map};

use super::{
    changes::{ChangeKind, ChangeLog, ImportChange, record},
    entries::{Entries, name_of},
    fallback::{self, SpanIndex},
    yaml::to_yaml,
};

/// Each round fixes all that it sees, and fixing seldom uncovers more.
const MAX_ROUNDS: usize = 32;

/// The diagnostics that `portable: false` removes.
const PORTABILITY_CODES: &[&str] = &["invalid-name", "description-too-long"];

/// The diagnostics about values, which are reliable only once their schema compiles.
const VALUE_CODES: &[&str] = &["invalid-default", "invalid-example"];

/// What the code generator finds in a contract that loads.
pub type GeneratorCheck<'a> = &'a dyn Fn(&Contract) -> Vec<Diagnostic>;

/// Entries in which the checker finds only lints.
pub(super) struct Draft {
    pub(super) entries: Entries,
    pub(super) is_portable: bool,
    pub(super) source: Source,
    pub(super) contract: Contract,
    pub(super) lints: Vec<Diagnostic>,
}

/// The errors in a text that the checker refuses.
pub(super) struct Refusal {
    source: Source,
    errors: Vec<Diagnostic>,
}

impl Draft {
    pub(super) fn check(
        entries: &Entries,
        is_portable: bool,
        generator_check: GeneratorCheck<'_>,
    ) -> Result<Self, Refusal> {
        // With no provider, every diagnostic is about the tools themselves. As warnings, lints do not keep them from loading.
        let warnings = Lint::ALL.iter().map(|lint| (lint.code(), "warn".into()));
        let mut members = Map::from_iter([
            ("providers".to_owned(), Vec::new().into()),
            ("portable".to_owned(), is_portable.into()),
            ("lints".to_owned(), Json::object(warnings)),
        ]);
        members.extend(entries.members());
        let source = Source::new("tools.yaml", to_yaml(&members));
        let checked = load(&source);
        let (lints, mut errors): (Vec<_>, Vec<_>) = checked
            .diagnostics
            .into_iter()
            .partition(|found| Lint::of(found).is_some());
        if let Some(contract) = checked.contract.filter(|_| errors.is_empty()) {
            errors = generator_check(&contract);
            if errors.is_empty() {
                return Ok(Self {
                    entries: entries.clone(),
                    is_portable,
                    source,
                    contract,
                    lints,
                });
            }
        }
        Err(Refusal { source, errors })
    }
}

pub(super) fn fix_until_valid(
    mut entries: Entries,
    generator_check: GeneratorCheck<'_>,
    changes: &mut Vec<ImportChange>,
) -> Result<Draft, String> {
    let mut is_portable = true;
    let mut rounds = 0;
    loop {
        let refusal = match Draft::check(&entries, is_portable, generator_check) {
            Ok(draft) => return Ok(draft),
            Err(refusal) => refusal,
        };
        let mut errors = refusal.errors.iter();
        if let Some(excess) = errors.find(|found| is_contract_too_large(found)) {
            return Err(format!(
                "no contract can hold it: {}; import fewer tools at a time (`--tag`, `--path` and `--operation` pick \
                 operations of an OpenAPI document), or remove `$ref`s between its schemas",
                excess.message
            ));
        }
        rounds += 1;
        let changes_before = changes.len();
        fix_errors(&mut entries, &mut is_portable, &refusal, changes);
        if rounds == MAX_ROUNDS || changes.len() == changes_before {
            let cause = refusal.errors.first().map_or("", |found| &found.message);
            return Err(format!("no contract can hold it: {cause}"));
        }
    }
}

fn fix_errors(
    entries: &mut Entries,
    is_portable: &mut bool,
    refusal: &Refusal,
    changes: &mut Vec<ImportChange>,
) {
    let spans = SpanIndex::of(&refusal.source);
    let was_portable = *is_portable;
    let mut edited = HashSet::new();
    let errors = &refusal.errors;
    // Fixing a schema that does not compile also converts its defaults, so those can wait.
    let is_broken = errors.iter().any(|found| found.code == "invalid-schema");
    let can_wait = |found: &Diagnostic| is_broken && VALUE_CODES.contains(&found.code);
    // From the end, so that taking something out of a list moves nothing still to be fixed.
    for found in errors.iter().rev().filter(|found| !can_wait(found)) {
        if was_portable && PORTABILITY_CODES.contains(&found.code) {
            if std::mem::take(is_portable) {
                let message = format!("set to false, because {}", found.message);
                record(changes, ChangeKind::Setting, "/portable", &message);
            }
        } else if let Some((index, pointer)) = spans.tool_at(&found.span)
            && edited.insert((index, pointer))
            && let Some(tool) = entries.get_mut(index)
        {
            let name = name_of(tool).to_owned();
            fallback::disable(tool, pointer, found, &mut ChangeLog::new(&name, changes));
        }
    }
}
