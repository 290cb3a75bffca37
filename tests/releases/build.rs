use std::{env, fs, io, path::PathBuf};

/// Both stored contracts are called `tools.yaml`, so each is compiled from a copy with a name of its own.
fn main() -> io::Result<()> {
    let copies = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("contracts");
    fs::create_dir_all(copies.join("tools"))?;
    for (stored, copy) in [
        ("16a3903/tools.yaml", "library.yaml"),
        ("359d937/tools.yaml", "nursery.yaml"),
        ("359d937/tools/planting.yaml", "tools/planting.yaml"),
    ] {
        // A copy that is newer than this run would make Cargo run it again.
        let text = fs::read(format!("stored/{stored}"))?;
        if fs::read(copies.join(copy)).ok().as_ref() != Some(&text) {
            fs::write(copies.join(copy), text)?;
        }
    }
    toolpact_build::compile(copies.join("library.yaml"));
    toolpact_build::compile(copies.join("nursery.yaml"));
    Ok(())
}
