//! The build script's side: files in, files out, and messages that Cargo shows.

use std::{
    collections::BTreeMap,
    env, fs,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    process,
    sync::{Mutex, PoisonError},
};

use toolpact_contract::{Source, load, normalized, with_large_stack};
use toolpact_manifest::snapshots::folder_name;
use toolpact_schema::escape_as_json;

use crate::{generate::generate, padding::padded};

/// The contracts that this build script has compiled, by stem.
static COMPILED: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());

/// Checks the contract at `path`, and generates what `toolpact::include_tools!` includes.
///
/// Call it from `build.rs`, once per contract. The path is relative to the crate's folder.
/// A pattern of `include` follows links and takes a file's name in any letter case, and a file that is reached twice counts once.
/// Warnings appear as Cargo's own. On an error it prints every diagnostic and ends the build.
pub fn compile(path: impl AsRef<Path>) {
    let path = path.as_ref();
    rebuild_on_change(path);
    if let Err(message) = with_large_stack(|| try_compile(path)) {
        eprintln!("{message}");
        process::exit(1);
    }
}

fn rebuild_on_change(path: &Path) {
    println!(
        "cargo::rerun-if-changed={}",
        escape_as_json(&path.to_string_lossy())
    );
}

fn try_compile(path: &Path) -> Result<(), String> {
    let folder =
        env::var_os("OUT_DIR").ok_or("error: call `toolpact_build::compile` from build.rs")?;
    let source = Source::read(path).map_err(|error| format!("error: {error}"))?;
    let stem = claim_stem(path)?;
    let checked = load(&source);
    for input in &checked.inputs {
        rebuild_on_change(input);
    }
    let mut diagnostics = checked.diagnostics;
    // A build script soon ends, and freeing a large contract takes time.
    let contract = ManuallyDrop::new(checked.contract);
    let generated = contract.as_ref().map(|contract| generate(contract, &stem));
    let files = generated.and_then(|files| files.map_err(|errors| diagnostics.extend(errors)).ok());
    let report: String = diagnostics
        .iter()
        .map(|diagnostic| diagnostic.render(false) + "\n\n")
        .collect();
    let mut files = files.ok_or_else(|| report.trim_end().to_owned())?;
    files.push((
        format!("{stem}.folder.txt"),
        snapshot_folder(path, folder.as_ref()),
    ));
    for line in report.trim_end().lines() {
        println!("cargo::warning={line}");
    }
    for (name, mut text) in files {
        if name.ends_with(".items.rs") {
            text = padded(&text);
        }
        let file = Path::new(&folder).join(name);
        if fs::read(&file).ok().as_deref() != Some(text.as_bytes()) {
            fs::write(&file, text)
                .map_err(|error| format!("error: cannot write {}: {error}", file.display()))?;
        }
    }
    Ok(())
}

/// A build script runs in the crate's folder. It may have written the contract itself, into `out_dir`.
fn snapshot_folder(path: &Path, out_dir: &Path) -> String {
    let crate_folder = env::current_dir().unwrap_or_default();
    let path = normalized(&crate_folder.join(path));
    let base = if path.starts_with(out_dir) {
        out_dir
    } else {
        &crate_folder
    };
    folder_name(&path, base)
}

/// Generated files are named after the stem, so a second contract with it would replace the first.
fn claim_stem(path: &Path) -> Result<String, String> {
    let stem = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    match compiled.insert(stem.to_lowercase(), path.to_owned()) {
        Some(other) if other != path => Err(format!(
            "error: {} and {} have the same file name, which `include_tools!` knows them by; rename one",
            other.display(),
            path.display()
        )),
        _ => Ok(stem),
    }
}
