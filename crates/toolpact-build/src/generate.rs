//! A checked contract as the files that a crate includes.

use toolpact_contract::{Contract, Diagnostic, join, manifest, own_type_samples, review};

use crate::{emit, layout::lay_out};

/// What would stop generation, without generating.
pub fn check(contract: &Contract) -> Vec<Diagnostic> {
    lay_out(contract).err().unwrap_or_default()
}

/// The `impl` blocks of a handler whose tools are not written yet, for a contract that generates.
pub fn handler_stubs(contract: &Contract) -> Option<String> {
    emit::handler_stubs(contract, &lay_out(contract).ok()?).ok()
}

/// The text of each file, with the ending that follows its stem.
type FilesByEnding = Vec<(&'static str, String)>;

/// Each file's name and text. `stem` is what `include_tools!` is given.
pub fn generate(contract: &Contract, stem: &str) -> Result<Vec<(String, String)>, Vec<Diagnostic>> {
    let (code, data) = join(|| code_files(contract, stem), || data_files(contract));
    let files = code?.into_iter().chain(data?);
    Ok(files
        .map(|(ending, text)| (format!("{stem}.{ending}"), text))
        .collect())
}

fn code_files(contract: &Contract, stem: &str) -> Result<FilesByEnding, Vec<Diagnostic>> {
    let mut layout = lay_out(contract)?;
    let generator_fault = |reason| {
        let error = Diagnostic::error(
            "generator-fault",
            format!("could not generate Rust: {reason}"),
            contract.span.clone(),
        );
        vec![error.help("this is a fault in toolpact; please report it with the contract")]
    };
    layout.settle_member_types().map_err(generator_fault)?;
    emit::files(contract, &layout, stem).map_err(generator_fault)
}

fn data_files(contract: &Contract) -> Result<FilesByEnding, Vec<Diagnostic>> {
    let manifest = serde_json::to_string(&manifest(contract)?).expect("its keys are text");
    let pages = serde_json::to_string(&review::pages(contract)).expect("its keys are text");
    let samples = serde_json::to_string(&own_type_samples(contract)).expect("its keys are text");
    Ok(vec![
        ("manifest.json", manifest),
        ("pages.json", pages),
        ("samples.json", samples),
    ])
}

#[cfg(test)]
mod tests {
    use toolpact_contract::{Source, load, with_large_stack};

    use super::*;

    #[test]
    fn a_deep_result_around_a_deep_own_type_fits_on_the_stack() {
        let own_type = format!("{}String{}", "Box<".repeat(48), ">".repeat(48));
        let mut schema = format!("{{type: string, x-rust-type: '{own_type}'}}");
        for _ in 0..26 {
            schema = format!("{{type: [array, null], items: {schema}}}");
        }
        let text = format!("tools: [{{name: a, description: Gives lists., returns: {schema}}}]");
        let contract = load(&Source::new("tools.yaml", text)).contract.unwrap();

        // A test's own thread has a smaller stack than a build script's.
        let files = with_large_stack(|| generate(&contract, "tools")).unwrap();
        assert!(files.iter().any(|(name, _)| name == "tools.mock.rs"));
    }
}
