//! A checked contract as the files that a crate includes.

use toolpact_contract::{Contract, Diagnostic, embed};

use crate::{emit, layout::lay_out};

/// What would stop generation, without generating.
pub fn check(contract: &Contract) -> Vec<Diagnostic> {
    lay_out(contract).err().unwrap_or_default()
}

/// Each file's name and text. `stem` is what `include_tools!` is given.
pub fn generate(contract: &Contract, stem: &str) -> Result<Vec<(String, String)>, Vec<Diagnostic>> {
    let layout = lay_out(contract)?;
    let items_file = format!("{stem}.items.rs");
    let manifest_file = format!("{stem}.manifest.json");
    let our_fault = |reason| {
        let error = Diagnostic::error(
            "generator-fault",
            format!("could not generate Rust: {reason}"),
            contract.span.clone(),
        );
        vec![error.help("this is a fault in toolpact; please report it with the contract")]
    };
    let embedded = embed(contract, stem)?;
    Ok(vec![
        (
            format!("{stem}.rs"),
            emit::module(&items_file).map_err(our_fault)?,
        ),
        (
            items_file,
            emit::items(contract, &layout, &manifest_file).map_err(our_fault)?,
        ),
        (
            format!("{stem}.mock.rs"),
            emit::mock(contract, &layout).map_err(our_fault)?,
        ),
        (manifest_file, embedded.manifest),
        (format!("{stem}.snapshots.json"), embedded.snapshots),
    ])
}
