//! Any text, as a contract and as a tool list to import: diagnostics or generated code, never a panic.
#![no_main]

use libfuzzer_sys::fuzz_target;
use toolpact_authoring::{diff, import::import};
use toolpact_build::__private::{check, generate};
use toolpact_contract::{Contract, Diagnostic, Source, load, providers};
use toolpact_schema::{Json, is_unprintable};

fuzz_target!(|text: &str| {
    read(text);
    if let Ok(imported) = import(text, &Default::default(), &check) {
        assert!(read(&imported.yaml()), "the import has errors");
    }
});

/// Whether the text is a contract that generates.
fn read(text: &str) -> bool {
    let source = Source::new("tools.yaml", text);
    let checked = load(&source);
    assert_printable(&checked.diagnostics);
    let Some(mut contract) = checked.contract else {
        assert!(checked.diagnostics.iter().any(Diagnostic::is_error));
        return false;
    };
    let changes = diff::compare(&contract, &contract);
    assert!(changes.is_empty(), "differs from itself: {changes:?}");
    match generate(&contract, "tools") {
        Ok(files) => {
            for (_, json) in files.iter().filter(|(name, _)| name.ends_with(".json")) {
                Json::parse(json).expect("generated JSON");
            }
            bind_empty_values(&mut contract);
            true
        }
        Err(errors) => {
            assert_printable(&errors);
            assert_eq!(errors, check(&contract), "only the build reports these");
            false
        }
    }
}

/// Empty lists withdraw parts of a schema, which the contract's examples never do.
fn bind_empty_values(contract: &mut Contract) {
    for tool in &mut contract.tools {
        for value in tool.variables.values_mut() {
            *value = match value {
                Json::Array(_) => Vec::new().into(),
                _ => "".into(),
            };
        }
        for &provider in &contract.providers {
            providers::declaration(tool, provider).expect("it has only shrunk");
        }
    }
}

fn assert_printable(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let shown = diagnostic.render(false);
        let steers = |character| is_unprintable(character) && !"\n\t".contains(character);
        assert!(!shown.contains(steers), "{shown:?}");
    }
}
