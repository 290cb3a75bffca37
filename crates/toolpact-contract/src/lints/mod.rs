//! The lints: checks whose level a contract can set. [`Lint`](crate::codes::Lint) is their table.

mod levels;
mod providers;
pub(crate) mod schema;
pub(crate) mod variables;
pub(crate) mod wording;
pub(crate) mod yaml;

use toolpact_manifest::Provider;

pub(crate) use self::levels::{Level, Levels};
use crate::{
    diagnostic::Diagnostic,
    model::Contract,
    providers::{findings, with_provider_names},
};

/// The errors and lints for each of `listed`, with their names in front.
pub(crate) fn check_providers(contract: &Contract, listed: &[Provider]) -> Vec<Diagnostic> {
    with_provider_names(listed.iter().flat_map(|&provider| {
        let mut found = findings(contract, provider);
        found.extend(providers::check(contract, provider));
        found.into_iter().map(move |found| (provider, found))
    }))
}

/// The errors and lints for one provider, listed or not, each at its default level.
pub fn check_for_provider(contract: &Contract, provider: Provider) -> Vec<Diagnostic> {
    check_providers(contract, &[provider])
}
