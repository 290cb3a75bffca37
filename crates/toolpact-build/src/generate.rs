//! A checked contract as the files that a crate includes.

use toolpact_contract::{Contract, Diagnostic, embed, own_type_samples};

use crate::{emit, layout::lay_out};

/// What would stop generation, without generating.
pub fn check(contract: &Contract) -> Vec<Diagnostic> {
    lay_out(contract).err().unwrap_or_default()
}

/// Each file's name and text. `stem` is what `include_tools!` is given.
pub fn generate(contract: &Contract, stem: &str) -> Result<Vec<(String, String)>, Vec<Diagnostic>> {
    let layout = lay_out(contract)?;
    let our_fault = |reason| {
        let error = Diagnostic::error(
            "generator-fault",
            format!("could not generate Rust: {reason}"),
            contract.span.clone(),
        );
        vec![error.help("this is a fault in toolpact; please report it with the contract")]
    };
    let embedded = embed(contract, stem)?;
    let samples = serde_json::to_string(&own_type_samples(contract)).expect("its keys are text");
    let mut files = emit::files(contract, &layout, stem).map_err(our_fault)?;
    files.extend([
        ("manifest.json", embedded.manifest),
        ("snapshots.json", embedded.snapshots),
        ("samples.json", samples),
    ]);
    Ok(files
        .into_iter()
        .map(|(ending, text)| (format!("{stem}.{ending}"), text))
        .collect())
}
