//! Writes files so that a full disk or a crash leaves no cut one.

use std::{
    fs,
    io::{self, Write},
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use crate::exit::Failure;

/// Writes files that do not exist yet: all of them, or none.
pub fn create_all(files: &[(PathBuf, String)]) -> Result<(), Failure> {
    for (done, (path, text)) in files.iter().enumerate() {
        if let Err(cause) = create(path, text) {
            for (written, _) in &files[..done] {
                fs::remove_file(written).ok();
            }
            return Err(Failure::writing_file(path, &cause));
        }
    }
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    if exists(path) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    write_whole(path, text)
}

/// Whether the name is taken, if only by a link that leads nowhere.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Empty if there is no such file.
pub fn read_if_any(path: &Path) -> Result<Vec<u8>, Failure> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        bytes => bytes.map_err(|cause| Failure::reading(path.display(), cause)),
    }
}

/// `path` with its links followed, or as it is if there is no such file.
///
/// On Windows it starts with `\\?\` only if it must, since git may refuse such a folder.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A path as files that are shared between systems write it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Replaces the file at once. It keeps its permissions, and a new one gets the usual ones.
pub fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let mut file = builder.tempfile_in(folder.unwrap_or(Path::new(".")))?;
    file.write_all(text.as_bytes())?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    // Otherwise a power cut could leave the new name on an empty file.
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// `results.json` and `lock` give `results.json.lock`.
pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{ending}"));
    name.into()
}
