//! Where the files that a contract includes come from.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use crate::limits::MAX_FILE_BYTES;

/// A tree of files: the disk, or a revision in git.
pub trait Files: Send + Sync {
    /// A file's contents.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What a folder holds. One that does not exist holds nothing.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>>;

    /// The same for all paths that lead to one file.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    /// What diagnostics call the file.
    fn name(&self, path: &Path) -> String;
}

pub struct FolderEntry {
    pub name: String,
    /// A link to a folder does not count, so that `**` cannot go round in circles.
    pub is_folder: bool,
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut limited = File::open(path)?.take(MAX_FILE_BYTES as u64 + 1);
        if limited.read_to_end(&mut bytes)? > MAX_FILE_BYTES {
            return Err(io::Error::other("it is larger than the limit of 16 MiB"));
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let folder = Path::new(".").join(folder);
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(folder)?.map(|entry| {
            let entry = entry?;
            Ok(FolderEntry {
                name: entry.file_name().to_string_lossy().into_owned(),
                is_folder: entry.file_type()?.is_dir(),
            })
        });
        entries.collect()
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }
}

/// `path` without `.`, and without each `..` that follows a name.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}
