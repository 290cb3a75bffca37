//! Makes each page of the manual a doc comment, so that its `rust` blocks run as doctests.

use std::{
    env,
    error::Error,
    fs, io,
    path::{Path, PathBuf},
};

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
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    for page in &pages {
        compile_named_contracts(&fs::read_to_string(page)?, &out_dir)?;
    }
    let modules = pages.iter().map(|page| {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace('-', "_");
        format!("#[doc = include_str!({page:?})] mod {name} {{}}\n")
    });
    Ok(fs::write(
        out_dir.join("pages.rs"),
        modules.collect::<String>(),
    )?)
}

/// A `yaml` block that starts with a comment such as `# issues.yaml` can be included by that name.
fn compile_named_contracts(page: &str, folder: &Path) -> io::Result<()> {
    for rest in page.split("```yaml\n# ").skip(1) {
        let block = rest.split("```").next().unwrap_or_default();
        let (name, contract) = block.split_once('\n').unwrap_or_default();
        let file = folder.join(name);
        // Cargo watches the file, so writing it every time would rerun this script every time.
        if fs::read_to_string(&file).ok().as_deref() != Some(contract) {
            fs::write(&file, contract)?;
        }
        toolpact_build::compile(file);
    }
    Ok(())
}
