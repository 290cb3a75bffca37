//! The crate, as Cargo sees it.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde::Deserialize;
use toml_edit::{DocumentMut, Item};
use walkdir::WalkDir;

use super::{plan, rust};
use crate::{exit::Failure, terminal};

pub struct Package {
    pub folder: PathBuf,
    pub workspace: PathBuf,
    pub manifest: DocumentMut,
    pub workspace_manifest: DocumentMut,
    /// The library's first file, or else the main program's.
    pub root: PathBuf,
    pub is_library: bool,
    pub build_script: Option<PathBuf>,
    /// The first files of all targets.
    targets: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Member>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    manifest_path: PathBuf,
    edition: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

pub fn read_toml(path: &Path) -> Result<DocumentMut, Failure> {
    (plan::read(path)?.parse()).map_err(|cause| Failure::reading(path.display(), cause))
}

impl Package {
    pub fn at(folder: &Path) -> Result<Self, Failure> {
        if !folder.join("Cargo.toml").is_file() {
            return Err(Failure::new(format!(
                "there is no Cargo.toml in `{}`; name a crate's folder, or run `cargo init` first",
                folder.display()
            )));
        }
        let folder = dunce::canonicalize(folder)
            .map_err(|cause| Failure::reading(folder.display(), cause))?;
        let manifest = folder.join("Cargo.toml");
        let metadata = metadata(&manifest)?;
        let mut members = metadata.packages.iter();
        let member = members.find(|member| member.manifest_path == manifest);
        let member = member.ok_or_else(|| {
            let first = metadata.packages.first().and_then(|member| {
                pathdiff::diff_paths(member.manifest_path.parent()?, env::current_dir().ok()?)
            });
            Failure::new(format!(
                "this is a workspace and not a crate; run `toolpact init` in a member's folder, such as `{}`",
                first.unwrap_or("MEMBER".into()).display()
            ))
        })?;
        if member.edition.as_str() < "2021" {
            return Err(Failure::new(format!(
                "this crate is of edition {}, and generated code needs `edition = \"2021\"` or later",
                member.edition
            )));
        }

        let of_kind = |wanted: fn(&str) -> bool| {
            let targets = member.targets.iter();
            targets.filter(move |target| target.kind.iter().any(|kind| wanted(kind)))
        };
        let library = of_kind(|kind| kind.ends_with("lib")).next();
        let program = of_kind(|kind| kind == "bin").min_by_key(|bin| bin.name != member.name);
        let root = library.or(program).ok_or_else(|| {
            Failure::new("this crate has neither a library nor a program to hold the tools")
        })?;
        if root.src_path.with_file_name("").ends_with("src/bin") {
            return Err(Failure::new(
                "Cargo would take new modules in src/bin for programs; add an empty src/lib.rs \
                 to hold the tools, and run this again",
            ));
        }
        let build_script = of_kind(|kind| kind == "custom-build").next();
        let path = |target: &Target| target.src_path.clone();
        Ok(Self {
            manifest: read_toml(&manifest)?,
            workspace_manifest: read_toml(&metadata.workspace_root.join("Cargo.toml"))?,
            root: path(root),
            is_library: library.is_some(),
            build_script: build_script.map(path),
            targets: member.targets.iter().map(path).collect(),
            workspace: metadata.workspace_root,
            folder,
        })
    }

    /// Whether `[package]` sets this key to `false`.
    pub fn manifest_says_false(&self, key: &str) -> bool {
        let value = (self.manifest.get("package")).and_then(|package| package.get(key));
        value.and_then(|value| value.as_bool()) == Some(false)
    }

    /// The workspace's own entry for a dependency.
    pub fn shared(&self, name: &str) -> Option<&Item> {
        let workspace = self.workspace_manifest.get("workspace")?;
        workspace.get("dependencies")?.get(name)
    }

    /// Whether any of the crate's own files calls this macro of ours for tools.yaml.
    pub fn calls_macro(&self, name: &str) -> bool {
        let is_foreign = |folder: &Path| {
            ["Cargo.toml", "CACHEDIR.TAG"].map(|file| folder.join(file).exists()) != [false; 2]
        };
        let entries = WalkDir::new(&self.folder).min_depth(1).into_iter();
        let entries = entries.filter_entry(|entry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            !(is_hidden || entry.file_type().is_dir() && is_foreign(entry.path()))
        });
        let files = entries.flatten().map(|entry| entry.into_path());
        (files.chain(self.targets.clone()))
            .filter(|file| file.extension().is_some_and(|ending| ending == "rs"))
            .filter_map(|file| fs::read_to_string(file).ok())
            .any(|text| rust::calls_macro(&text, name))
    }
}

fn metadata(manifest: &Path) -> Result<Metadata, Failure> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .args(["--color=never", "--manifest-path"])
        .arg(manifest)
        .output()
        .map_err(|cause| Failure::new(format!("cannot run cargo: {cause}")))?;
    if !output.status.success() {
        (String::from_utf8_lossy(&output.stderr).lines()).for_each(terminal::note);
        return Err(Failure::reading(manifest.display(), "Cargo refuses it"));
    }
    serde_json::from_slice(&output.stdout)
        .map_err(|cause| Failure::reading("Cargo's answer", cause))
}
