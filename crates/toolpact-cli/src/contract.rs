//! The contract that a command works on.

use std::path::{Path, PathBuf};

use toolpact_contract::{Checked, Contract, Diagnostic, Source, manifest};
use toolpact_manifest::Manifest;

use crate::{exit::Failure, terminal};

#[derive(clap::Args)]
pub struct ContractFile {
    /// The contract
    #[arg(default_value = "tools.yaml")]
    pub file: PathBuf,
}

impl ContractFile {
    pub fn read(&self) -> Result<Source, Failure> {
        read(&self.file)
    }
}

pub fn read(path: &Path) -> Result<Source, Failure> {
    Source::read(path).map_err(Failure::new)
}

/// Shows the contract's diagnostics, and gives it if none is an error.
pub fn load(source: &Source) -> Option<Contract> {
    let checked = toolpact_contract::load(source);
    terminal::show(&checked.diagnostics);
    checked.contract
}

/// The same, for a command whose findings are about something else and that needs a sound contract.
pub fn require(source: &Source) -> Result<Contract, Failure> {
    load(source).ok_or_else(|| Failure::unsound(source))
}

/// All that a build would find, without generating anything.
pub fn check(source: &Source) -> Checked {
    with_rust_checks(toolpact_contract::load(source))
}

/// The same for the old side of a comparison.
pub fn check_earlier(source: &Source) -> Checked {
    with_rust_checks(toolpact_contract::load_earlier(source))
}

fn with_rust_checks(mut checked: Checked) -> Checked {
    if let Some(contract) = &checked.contract {
        let found = toolpact_build::__private::check(contract);
        checked.diagnostics.extend(found);
    }
    if checked.diagnostics.iter().any(Diagnostic::is_error) {
        checked.contract = None;
    }
    checked
}

/// Shows all that a build would find, and gives the contract and its manifest if it builds.
pub fn load_for_build(source: &Source) -> Option<(Contract, Manifest)> {
    let checked = check(source);
    terminal::show(&checked.diagnostics);
    let contract = checked.contract?;
    let manifest = manifest(&contract).inspect_err(|errors| terminal::show(errors));
    Some((contract, manifest.ok()?))
}
