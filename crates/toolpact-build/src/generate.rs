//! A checked contract as the files that a crate includes.

use std::{panic::resume_unwind, thread};

use toolpact_contract::{Contract, Diagnostic, embed, own_type_samples};

use crate::{emit, layout::lay_out};

/// What would stop generation, without generating.
pub fn check(contract: &Contract) -> Vec<Diagnostic> {
    lay_out(contract).err().unwrap_or_default()
}

/// The text of each file, with the ending that follows its stem.
type FilesByEnding = Vec<(&'static str, String)>;

/// Each file's name and text. `stem` is what `include_tools!` is given.
pub fn generate(contract: &Contract, stem: &str) -> Result<Vec<(String, String)>, Vec<Diagnostic>> {
    // The two halves take about as long, and nothing else can be compiled until both are done.
    let (code, data) = thread::scope(|scope| {
        let data = scope.spawn(|| data_files(contract, stem));
        (code_files(contract, stem), data.join())
    });
    let data = data.unwrap_or_else(|panic| resume_unwind(panic));
    let files = code?.into_iter().chain(data?);
    Ok(files
        .map(|(ending, text)| (format!("{stem}.{ending}"), text))
        .collect())
}

fn code_files(contract: &Contract, stem: &str) -> Result<FilesByEnding, Vec<Diagnostic>> {
    emit::files(contract, &lay_out(contract)?, stem).map_err(|reason| {
        let error = Diagnostic::error(
            "generator-fault",
            format!("could not generate Rust: {reason}"),
            contract.span.clone(),
        );
        vec![error.help("this is a fault in toolpact; please report it with the contract")]
    })
}

fn data_files(contract: &Contract, stem: &str) -> Result<FilesByEnding, Vec<Diagnostic>> {
    let embedded = embed(contract, stem)?;
    let snapshots = serde_json::to_string(&embedded.snapshots).expect("they are text");
    let samples = serde_json::to_string(&own_type_samples(contract)).expect("its keys are text");
    Ok(vec![
        ("manifest.json", embedded.manifest),
        ("snapshots.json", snapshots),
        ("samples.json", samples),
    ])
}
