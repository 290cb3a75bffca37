//! How the changes between two contracts are graded.

mod grades;
mod soundness;

use toolpact_contract::{Contract, Source, load};

/// A contract whose one tool has these keys besides its name.
fn contract(keys: &str) -> Option<Contract> {
    let text = format!(
        "providers: [mcp]\nlints: {{missing-description: allow, enum-of-maps: allow, \
         inapplicable-keyword: allow, unknown-required: allow, unsatisfiable: allow}}\n\
         types: {{Size: {{enum: [s, m]}}}}\ntools: [{{name: t, description: Acts., {keys}}}]"
    );
    load(&Source::new("tools.yaml", text)).contract
}
