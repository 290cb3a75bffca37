//! Where Cargo is to get the toolpact crates, which are not on crates.io.
//!
//! The source is the first of the workspace's own entry, a flag, the source of the other toolpact crate or a
//! `[patch.crates-io]` entry, the record of `cargo install --git`, and the checkout that the command was built in.

use std::{
    env,
    path::{Path, PathBuf},
};

use toml_edit::{InlineTable, Item, Value};

use super::{
    package::{Package, read_toml},
    plan::Plan,
};
use crate::{exit::Failure, files::slashed};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
#[command(next_help_heading = "Where the crates come from (else, where this command came from)")]
pub struct OriginFlags {
    /// A git repository of toolpact
    #[arg(long, value_name = "URL", group = "source")]
    git: Option<String>,
    /// A commit or tag of that repository
    #[arg(long, requires = "git", conflicts_with_all = ["path", "by_version"])]
    rev: Option<String>,
    /// A checkout of toolpact
    #[arg(long, value_name = "DIR", group = "source")]
    path: Option<PathBuf>,
    /// A bare version, for your own registry or `[patch]`
    #[arg(long, group = "source")]
    by_version: bool,
}

pub enum Origin {
    /// The folder that holds the crates, as the manifest is to name it.
    Folder(PathBuf),
    /// Keys that are the same for each crate.
    Keys(InlineTable),
    Version,
}

impl Origin {
    pub fn choose(
        flags: &OriginFlags,
        package: &Package,
        plan: &mut Plan,
    ) -> Result<Self, Failure> {
        if let Some(url) = &flags.git {
            return Ok(Self::git(url, flags.rev.as_deref()));
        }
        if let Some(checkout) = &flags.path {
            return Self::checkout(checkout, package);
        }
        if flags.by_version {
            return Ok(Self::Version);
        }
        if let Some(origin) = Self::in_use(package) {
            return Ok(origin);
        }
        let origin = Self::installed().or_else(Self::built_from).ok_or_else(|| {
            Failure::new(
                "the toolpact crates are not on crates.io; pass `--git URL`, `--path CHECKOUT`, \
                 or `--by-version` if your own registry or `[patch]` has them",
            )
        })?;
        if let Self::Folder(folder) = &origin {
            plan.note(format!(
                "Cargo.toml now needs {}, which this command was built from; on other machines, \
                 a `git` dependency serves better",
                folder.with_file_name("").display()
            ));
        }
        Ok(origin)
    }

    pub fn requirement(&self, name: &str) -> Value {
        match self {
            Self::Folder(folder) => {
                InlineTable::from_iter([("path", slashed(&folder.join(name)))]).into()
            }
            Self::Keys(keys) => keys.clone().into(),
            Self::Version => VERSION.into(),
        }
    }

    fn git(url: &str, rev: Option<&str>) -> Self {
        let keys = [("git", url)].into_iter();
        Self::Keys(keys.chain(rev.map(|rev| ("rev", rev))).collect())
    }

    fn checkout(checkout: &Path, package: &Package) -> Result<Self, Failure> {
        let crates = crates_in(checkout).ok_or_else(|| {
            Failure::new(format!(
                "{} is not a checkout of toolpact: it has no crates/toolpact-build",
                checkout.display()
            ))
        })?;
        let relative = pathdiff::diff_paths(&crates, &package.folder);
        let relative = relative.filter(|_| checkout.is_relative());
        Ok(Self::Folder(relative.unwrap_or(crates)))
    }

    /// The source that the crate or its workspace already names for one of the crates.
    fn in_use(package: &Package) -> Option<Self> {
        let own = |table: &str, name: &str| package.manifest.get(table)?.get(name);
        let to_workspace = pathdiff::diff_paths(&package.workspace, &package.folder)?;
        let entries = [
            (own("dependencies", "toolpact"), Path::new("")),
            (own("build-dependencies", "toolpact-build"), Path::new("")),
            (package.shared("toolpact"), &to_workspace),
            (package.shared("toolpact-build"), &to_workspace),
        ];
        let named = entries
            .into_iter()
            .find_map(|(entry, base)| Self::of_entry(entry?, base));
        let patches = package.workspace_manifest.get("patch");
        let patch = patches.and_then(|patches| patches.get("crates-io")?.get("toolpact-build"));
        named.or(patch.map(|_| Self::Version))
    }

    fn of_entry(entry: &Item, base: &Path) -> Option<Self> {
        if let Some(version) = entry.as_str() {
            return Some(Self::Keys([("version", version)].into_iter().collect()));
        }
        if let Some(path) = entry.get("path") {
            return Some(Self::Folder(base.join(Path::new(path.as_str()?).parent()?)));
        }
        let keys = ["git", "branch", "tag", "rev", "version", "registry"].into_iter();
        let keys = keys.filter_map(|key| Some((key, entry.get(key)?.as_str()?)));
        Some(keys.collect())
            .filter(|keys: &InlineTable| !keys.is_empty())
            .map(Self::Keys)
    }

    /// The git source in the record that `cargo install` keeps beside its `bin` folder.
    fn installed() -> Option<Self> {
        let program = env::current_exe().ok()?;
        let record = read_toml(&program.ancestors().nth(2)?.join(".crates.toml")).ok()?;
        let start = format!("{} {VERSION} (git+", env!("CARGO_PKG_NAME"));
        let mut installed = record.get("v1")?.as_table()?.iter();
        let source = installed.find_map(|(key, _)| key.strip_prefix(&start)?.strip_suffix(')'))?;
        let (url, rev) = source.rsplit_once('#')?;
        let url = url.split('?').next()?;
        // A token in the address must not reach a file that gets committed.
        let has_secret = url.starts_with("http") && url.split('/').nth(2)?.contains('@');
        (!has_secret).then(|| Self::git(url, Some(rev)))
    }

    /// The checkout that this command was compiled in, unless it is gone or in Cargo's cache.
    fn built_from() -> Option<Self> {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)?;
        let manifest = read_toml(&checkout.join("Cargo.toml")).ok()?;
        let version = manifest.get("workspace")?.get("package")?.get("version")?;
        let is_usable = version.as_str() == Some(VERSION) && !checkout.join(".cargo-ok").exists();
        crates_in(checkout).filter(|_| is_usable).map(Self::Folder)
    }
}

fn crates_in(checkout: &Path) -> Option<PathBuf> {
    let crates = dunce::canonicalize(checkout.join("crates")).ok()?;
    (crates.join("toolpact-build/Cargo.toml").is_file()).then_some(crates)
}
