//! The files of one commit, as a contract includes them.

use std::{
    io,
    path::{Component, MAIN_SEPARATOR, Path, PathBuf},
};

use toolpact_contract::{Files, FolderEntry};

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
        let path = path.replace(MAIN_SEPARATOR, "/");
        self.git.entries(&self.commit, &path)
    }

    fn entry(&self, path: &Path) -> io::Result<Option<TreeEntry>> {
        Ok(self.entries(&path.to_string_lossy())?.pop())
    }

    /// `path` without links and `..`, which are followed step by step as a file system would.
    fn resolved(&self, path: &Path, links_left: &mut usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for step in path.components() {
            match step {
                Component::CurDir => {}
                Component::ParentDir if real.pop() => {}
                Component::Normal(name) => {
                    let entry = self.entry(&real.join(name))?.ok_or_else(not_found)?;
                    if entry.is_link {
                        let circle = || io::Error::other("its links go round in a circle");
                        *links_left = links_left.checked_sub(1).ok_or_else(circle)?;
                        let target = self.git.contents(&entry)?;
                        let target = real.join(&*String::from_utf8_lossy(&target));
                        real = self.resolved(&target, links_left)?;
                    } else {
                        real.push(name);
                    }
                }
                _ => return Err(io::Error::other("it is outside the repository")),
            }
        }
        Ok(real)
    }

    fn is_folder(&self, entry: &TreeEntry) -> io::Result<bool> {
        if !entry.is_link {
            return Ok(entry.is_folder);
        }
        let target = self.canonical(&entry.path)?;
        Ok(target.as_os_str().is_empty()
            || self.entry(&target)?.is_some_and(|entry| entry.is_folder))
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "that revision has no such file")
}

impl Files for Tree {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.entry(&self.canonical(path)?)?.ok_or_else(not_found)?;
        self.git.contents(&file)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let folder = match self.canonical(folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            folder => folder?,
        };
        let mut listed = Vec::new();
        for entry in self.entries(&format!("{}/", folder.display()))? {
            let name = entry.path.file_name().unwrap_or_default();
            let name = name.to_string_lossy().into_owned();
            let is_folder = self.is_folder(&entry);
            listed.push(FolderEntry { name, is_folder });
        }
        Ok(listed)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        // Most paths have no link in them, and need only one question to git.
        let is_direct = path
            .components()
            .all(|step| matches!(step, Component::Normal(_)));
        if is_direct
            && path.file_name().is_some()
            && let Some(entry) = self.entry(path)?.filter(|entry| !entry.is_link)
        {
            return Ok(entry.path);
        }
        let mut links_left = MAX_LINKS;
        self.resolved(path, &mut links_left)
    }

    fn name(&self, path: &Path) -> String {
        match &self.main {
            (main, name) if main == path => name.clone(),
            _ => format!("{}:{}", self.revision, path.display()),
        }
    }
}
