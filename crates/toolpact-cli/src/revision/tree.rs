//! The files of one commit, as a contract includes them.

use std::{
    io,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use toolpact_contract::{Files, FolderEntry, normalized};

use super::git::{Git, TreeEntry};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Its paths start at the repository's root.
pub struct Tree {
    pub git: Git,
    pub commit: String,
    /// As the user wrote it.
    pub revision: String,
    /// The contract's main file, and what diagnostics call it.
    pub main: (PathBuf, String),
}

impl Tree {
    fn entries(&self, path: &str) -> io::Result<Vec<TreeEntry>> {
        self.git
            .entries(&self.commit, &path.replace(MAIN_SEPARATOR, "/"))
            .map_err(io::Error::other)
    }

    /// The file at `path`, or the one that a link there leads to.
    fn file(&self, path: &Path) -> io::Result<TreeEntry> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let entry = self
                .entries(&path.to_string_lossy())?
                .pop()
                .ok_or_else(|| {
                    io::Error::new(io::ErrorKind::NotFound, "that revision has no such file")
                })?;
            if !entry.is_link {
                return Ok(entry);
            }
            let target = self.git.contents(&entry).map_err(io::Error::other)?;
            path = normalized(&path.with_file_name(&*String::from_utf8_lossy(&target)));
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

impl Files for Tree {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.git
            .contents(&self.file(path)?)
            .map_err(io::Error::other)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let entries = self.entries(&format!("{}/", folder.display()))?.into_iter();
        let entries = entries.map(|entry| FolderEntry {
            name: entry
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            is_folder: entry.is_folder,
        });
        Ok(entries.collect())
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.file(path)?.path)
    }

    fn name(&self, path: &Path) -> String {
        match &self.main {
            (main, name) if main == path => name.clone(),
            _ => format!("{}:{}", self.revision, path.display()),
        }
    }
}
