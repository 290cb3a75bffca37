//! Each file in `diagnostics/` is a contract that Rust cannot hold, beside the text that it gives.

use std::{fs, path::Path};

use toolpact_build::__private::{check, generate};
use toolpact_contract::Source;

#[test]
fn each_case_renders_as_reviewed_and_is_in_the_reference() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("diagnostics");
    for code in [
        "invalid-rust-derive",
        "invalid-rust-name",
        "invalid-rust-type",
        "rust-name-clash",
        "too-deep-for-rust",
    ] {
        let file = format!("{code}.yaml");
        let source = Source::new(&file, fs::read_to_string(folder.join(&file)).unwrap());
        let contract = toolpact_contract::load(&source).contract.unwrap();
        let found = check(&contract);
        assert!(found.iter().all(|found| found.code == code), "{found:?}");
        assert_eq!(generate(&contract, "tools").unwrap_err(), found);
        let rendered = Vec::from_iter(found.iter().map(|found| found.render(false)));
        insta::with_settings!({snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(code, rendered.join("\n\n"));
        });
        assert!(include_str!("../../../../docs/diagnostics.md").contains(&format!("`{code}`")));
    }
}
