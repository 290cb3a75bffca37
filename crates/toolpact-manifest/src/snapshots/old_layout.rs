//! The snapshots of version 0.1: `tools.snap`, and `tools__NAME.snap` and `tools__NAME.PROVIDER.snap` for
//! each tool, all directly in `snapshots/`.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{SnapshotFile, file_names};
use crate::{Manifest, Provider, Spec};

/// One contract's old files. Its page lists them, so no other file can be taken for one.
pub struct OldLayout {
    folder: PathBuf,
    stem: String,
    /// The contract's own page.
    pub page: SnapshotFile,
    /// In their order, and then any search tool.
    pub tools: Vec<String>,
    /// One for each of `tools`.
    file_names: Vec<String>,
}

impl OldLayout {
    /// `stem` is the contract's file name without its extension.
    pub fn find(snapshots: &Path, stem: &str, manifest: &Manifest) -> io::Result<Option<Self>> {
        let page = SnapshotFile::read(&snapshots.join(format!("{stem}.snap")))?;
        let Some(page) = page.filter(|page| page.text.starts_with("Toolset: ")) else {
            return Ok(None);
        };
        let section = |heading: &'static str| {
            let lines = page.text.lines().skip_while(move |line| *line != heading);
            lines.skip(1).map_while(|line| line.strip_prefix("  "))
        };
        let search = section("Search:").filter_map(|line| line.split(' ').next());
        let tools: Vec<_> = section("Tools:").chain(search).map(str::to_owned).collect();
        // Two contracts of one file name wrote to the same place.
        let is_listed = |name: &String| tools.contains(name);
        let is_ours =
            |spec: &Arc<Spec>| is_listed(&spec.name) || spec.aliases.iter().any(is_listed);
        if !tools.is_empty() && !manifest.tools.is_empty() && !manifest.tools.iter().any(is_ours) {
            return Ok(None);
        }
        let names = file_names(tools.iter().map(String::as_str));
        Ok(Some(Self {
            folder: snapshots.to_owned(),
            stem: stem.to_owned(),
            file_names: tools.iter().map(|tool| names[&**tool].clone()).collect(),
            tools,
            page,
        }))
    }

    /// The file of a tool's page, or of its JSON for a provider.
    pub fn file(&self, tool: &str, provider: Option<Provider>) -> Option<PathBuf> {
        let name = &self.file_names[self.tools.iter().position(|own| own == tool)?];
        let provider = provider.map_or(String::new(), |provider| format!(".{provider}"));
        let file = format!("{}__{name}{provider}.snap", self.stem);
        Some(self.folder.join(file))
    }

    /// Deletes the files. The contract's page goes last, so that a second run can finish the job.
    pub fn remove(&self) -> io::Result<()> {
        let mut files = Vec::new();
        for tool in &self.tools {
            for provider in Provider::ALL.iter().copied().map(Some).chain([None]) {
                files.extend(self.file(tool, provider));
            }
        }
        files.push(self.folder.join(format!("{}.snap", self.stem)));
        for file in files {
            for path in [file.with_extension("snap.new"), file] {
                match fs::remove_file(path) {
                    Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
