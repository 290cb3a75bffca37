//! Reading and checking contracts.

mod advice;
mod diagnostics;
mod expansion;
mod intent;
mod limits;
mod manual;
mod text;

use toolpact_contract::{Contract, Source, load};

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
