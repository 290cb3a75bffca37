//! Reading and checking contracts.

mod advice;
mod diagnostics;
mod expansion;
mod intent;
mod limits;
mod manual;
mod merged_fields;
mod private_text;
mod safeguards;
mod scopes;
mod stale_prose;
mod text;
mod wrong_values;

use toolpact_contract::{
    Contract, Source,
    codes::{ERRORS, Lint},
    load,
};

/// A contract that must have no diagnostics at all.
#[track_caller]
fn clean(text: &str) -> Contract {
    let source = Source::new("tools.yaml", text);
    let checked = load(&source);
    let found: Vec<_> = checked
        .diagnostics
        .iter()
        .map(|found| found.render(false))
        .collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
    checked.contract.unwrap()
}

fn codes(text: &str) -> Vec<&'static str> {
    let checked = load(&Source::new("tools.yaml", text));
    checked.diagnostics.iter().map(|found| found.code).collect()
}

fn all_codes() -> impl Iterator<Item = &'static str> {
    let lints = Lint::ALL.iter().map(|lint| lint.code());
    ERRORS.iter().copied().chain(lints)
}
