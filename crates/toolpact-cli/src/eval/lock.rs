//! Keeps runs that share a results file from changing it, or their journals, at the same time.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::{
    exit::Failure,
    files::{real_path, with_ending},
};

/// An exclusive lock on a results file, released on drop or when the process is killed.
pub struct ResultsLock {
    path: PathBuf,
    _file: Handle,
}

impl ResultsLock {
    /// Waits for the lock. It is a file of its own, because the results are replaced by renaming.
    pub fn acquire(results: &Path) -> Result<Self, Failure> {
        Self::wait_for(with_ending(&real_path(results), "lock"))
            .map_err(|cause| Failure::writing_file(results, &cause))
    }

    fn wait_for(path: PathBuf) -> io::Result<Self> {
        loop {
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)?;
            fs4::FileExt::lock(&file)?;
            let file = Handle::from_file(file)?;
            // The last holder has removed the file that it locked, which may be this one.
            if Handle::from_path(&path).is_ok_and(|current| current == file) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for ResultsLock {
    fn drop(&mut self) {
        // A file that stays behind locks nothing.
        let _ = fs::remove_file(&self.path);
    }
}
