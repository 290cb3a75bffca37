//! Makes each page of the manual a doc comment, so that its `rust` blocks run as doctests.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    // For the examples of `include_mock!`.
    toolpact_build::compile("../../tools.yaml");

    println!("cargo::rerun-if-changed=../../docs");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pages = vec![root.join("README.md")];
    for file in fs::read_dir(root.join("docs"))? {
        pages.push(file?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    let modules = pages.iter().map(|page| {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace('-', "_");
        format!("#[doc = include_str!({page:?})] mod {name} {{}}\n")
    });
    let file = Path::new(&env::var("OUT_DIR")?).join("pages.rs");
    Ok(fs::write(file, modules.collect::<String>())?)
}
