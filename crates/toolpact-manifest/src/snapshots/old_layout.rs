//! The snapshots of version 0.1: `tools.snap`, and `tools__NAME.snap` and `tools__NAME.PROVIDER.snap` for
//! each tool, all directly in `snapshots/`.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use super::{SnapshotFile, file_names};
use crate::{Manifest, Provider};

/// One contract's old files. Its page lists them, so no other file can be taken for one.
pub struct OldLayout {
    folder: PathBuf,
    stem: String,
    /// The contract's own page.
    pub page: SnapshotFile,
    /// In their order, and then any search tool.
    pub tools: Vec<String>,
    file_names: BTreeMap<String, String>,
}

impl OldLayout {
    /// `stem` is the contract's file name without its extension.
    pub fn find(snapshots: &Path, stem: &str, manifest: &Manifest) -> io::Result<Option<Self>> {
        let page = SnapshotFile::read(&snapshots.join(format!("{stem}.snap")))?;
        let Some(page) = page.filter(|page| page.text.starts_with("Toolset: ")) else {
            return Ok(None);
        };
        let section = |heading: &str| {
            let lines = page
                .text
                .lines()
                .skip_while(|line| *line != heading)
                .skip(1);
            Vec::from_iter(lines.map_while(|line| line.strip_prefix("  ")))
        };
        let search = section("Search:")
            .into_iter()
            .filter_map(|line| line.split(' ').next());
        let tools: Vec<_> = section("Tools:")
            .into_iter()
            .chain(search)
            .map(str::to_owned)
            .collect();
        // Two contracts of one file name wrote to the same place.
        let is_listed = |name: &String| tools.contains(name);
        let mut names = manifest
            .tools
            .iter()
            .flat_map(|spec| spec.aliases.iter().chain([&spec.name]));
        if !tools.is_empty() && !manifest.tools.is_empty() && !names.any(is_listed) {
            return Ok(None);
        }
        let names = file_names(tools.iter().map(String::as_str));
        Ok(Some(Self {
            folder: snapshots.to_owned(),
            stem: stem.to_owned(),
            file_names: names
                .into_iter()
                .map(|(tool, file)| (tool.to_owned(), file))
                .collect(),
            tools,
            page,
        }))
    }

    /// The file of a tool's page, or of its JSON for a provider.
    pub fn file(&self, tool: &str, provider: Option<Provider>) -> Option<PathBuf> {
        let provider = provider
            .map(|provider| format!(".{provider}"))
            .unwrap_or_default();
        Some(self.folder.join(format!(
            "{}__{}{provider}.snap",
            self.stem,
            self.file_names.get(tool)?
        )))
    }

    /// Deletes the files. The contract's page goes last, so that a second run can finish the job.
    pub fn remove(&self) -> io::Result<()> {
        let kinds = || Provider::ALL.iter().copied().map(Some).chain([None]);
        let of_tools = self
            .tools
            .iter()
            .flat_map(|tool| kinds().filter_map(|provider| self.file(tool, provider)));
        for file in of_tools.chain([self.folder.join(format!("{}.snap", self.stem))]) {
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
