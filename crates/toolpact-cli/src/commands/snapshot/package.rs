//! The crate that a contract belongs to, found without Cargo.

use std::{
    fs,
    path::{Path, PathBuf},
};

use same_file::is_same_file;
use semver::{Version, VersionReq};
use toml_edit::DocumentMut;

use crate::{exit::Failure, terminal};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const GENERATOR: &str = "toolpact-build";

/// The nearest folder with a Cargo.toml, or else the contract's own. `contract` is absolute.
pub fn crate_folder(contract: &Path) -> PathBuf {
    let folder = contract.with_file_name("");
    let found = within_repository(&folder).find(|folder| folder.join("Cargo.toml").is_file());
    found.unwrap_or(&folder).to_owned()
}

/// `folder` and those above it, up to the top of its repository or build cache.
fn within_repository(folder: &Path) -> impl Iterator<Item = &Path> {
    let is_top = |path: &Path| path.join(".git").exists() || path.join("CACHEDIR.TAG").exists();
    std::iter::successors(Some(folder), move |folder| {
        folder.parent().filter(|_| !is_top(folder))
    })
}

/// Warns if the crate builds with another toolpact than this one.
pub fn warn_of_other_version(folder: &Path) {
    let files =
        |name| within_repository(folder).filter_map(move |folder| read_toml(&folder.join(name)));
    let own = Version::parse(VERSION).expect("Cargo has read it");
    let required = files("Cargo.toml").find_map(|manifest| requirement(&manifest));
    let unmet =
        required.filter(|text| VersionReq::parse(text).is_ok_and(|wanted| !wanted.matches(&own)));
    let locked = files("Cargo.lock")
        .next()
        .and_then(|lock| other_locked_version(&lock));
    if let Some(version) = unmet.or(locked) {
        terminal::note(format_args!(
            "warning: this command is toolpact {VERSION}, and the crate builds with {version}, so \
             `cargo test` may expect other snapshots; install the command of the crate's version"
        ));
    }
}

fn read_toml(path: &Path) -> Option<DocumentMut> {
    fs::read_to_string(path).ok()?.parse().ok()
}

fn requirement(manifest: &DocumentMut) -> Option<String> {
    let shared = || manifest.get("workspace")?.get("dependencies");
    let tables = [manifest.get("build-dependencies"), shared()];
    let mut entries = tables.into_iter().filter_map(|table| table?.get(GENERATOR));
    entries.find_map(|entry| Some(entry.get("version").unwrap_or(entry).as_str()?.to_owned()))
}

fn other_locked_version(lock: &DocumentMut) -> Option<String> {
    let packages = lock.get("package")?.as_array_of_tables()?.iter();
    let generators = packages
        .filter(|package| package.get("name").and_then(|name| name.as_str()) == Some(GENERATOR));
    let mut versions = generators.filter_map(|package| package.get("version")?.as_str());
    versions
        .find(|version| *version != VERSION)
        .map(str::to_owned)
}

/// Refuses a file that the build script does not compile, such as an included one. Its snapshots
/// would be of no use, and could replace those of a contract with the same name.
pub fn check_is_compiled(folder: &Path, contract: &Path) -> Result<(), Failure> {
    let script = fs::read_to_string(folder.join("build.rs")).unwrap_or_default();
    let is_yaml = |text: &&str| text.ends_with(".yaml") || text.ends_with(".yml");
    let mut compiled = Vec::from_iter(script.split('"').filter(is_yaml));
    compiled.retain(|path| folder.join(path).is_file());
    let is_contract = |path: &&str| is_same_file(folder.join(path), contract).unwrap_or(false);
    if compiled.is_empty() || compiled.iter().any(is_contract) {
        return Ok(());
    }
    Err(Failure::new(format!(
        "build.rs compiles {}, and not this file; name the contract's main file, or give --snapshots",
        compiled.join(" and ")
    )))
}
