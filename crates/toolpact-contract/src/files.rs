//! Where the files that a contract includes come from.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;

/// A tree of files: the disk, or a revision in git.
pub trait Files: Send + Sync {
    /// A file's contents.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What a folder holds. One that does not exist holds nothing.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>>;

    /// The same for all paths that lead to one file or folder. A pipe or a device is an error.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    /// What diagnostics call the file.
    fn name(&self, path: &Path) -> String;
}

pub struct FolderEntry {
    pub name: String,
    /// A link counts as what it leads to, which is an error if that is not there.
    pub is_folder: io::Result<bool>,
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
        let entries = match fs::read_dir(folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let entries = entries.map(|entry| {
            let entry = entry?;
            Ok(FolderEntry {
                name: entry.file_name().to_string_lossy().into_owned(),
                is_folder: fs::metadata(entry.path()).map(|found| found.is_dir()),
            })
        });
        entries.collect()
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let path = Path::new(".").join(path);
        let found = fs::metadata(&path)?;
        if !found.is_file() && !found.is_dir() {
            return Err(io::Error::other("it is a pipe or a device, and not a file"));
        }
        path.canonicalize()
    }

    fn name(&self, path: &Path) -> String {
        path.display()
            .to_string()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// `path` in its shortest spelling. After a link, `..` is the parent of the link's target, so it stays.
pub(crate) fn shortest(files: &dyn Files, path: &Path) -> PathBuf {
    let short = normalized(path);
    let goes_up = path.components().any(|step| step == Component::ParentDir);
    if goes_up && files.canonical(path).ok() != files.canonical(&short).ok() {
        return path.to_owned();
    }
    short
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
