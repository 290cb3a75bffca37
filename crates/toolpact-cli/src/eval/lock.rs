//! Keeps runs that share a results file from changing it, or their journals, at the same time.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use same_file::Handle;

use crate::{
    exit::Failure,
    files::{real_path, with_ending},
};

/// How long a removed lock file may keep its name, before the folder is taken to be read-only.
const MAX_REMOVAL_TIME: Duration = Duration::from_secs(2);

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
            let file = open(&path)?;
            fs4::FileExt::lock(&file)?;
            let file = Handle::from_file(file)?;
            // The last holder has removed the file that it locked, which may be this one.
            if Handle::from_path(&path).is_ok_and(|current| current == file) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

/// Windows may deny access to a removed file's name until every run that waited for it has closed it.
fn open(path: &Path) -> io::Result<File> {
    let deadline = Instant::now() + MAX_REMOVAL_TIME;
    let mut options = File::options();
    options.create(true).append(true).read(true);
    loop {
        let file = options.open(path);
        let is_denied = matches!(&file, Err(cause) if cause.kind() == ErrorKind::PermissionDenied);
        if !cfg!(windows) || !is_denied || Instant::now() > deadline {
            return file;
        }
        thread::sleep(Duration::from_millis(10));
    }
}

impl Drop for ResultsLock {
    fn drop(&mut self) {
        // A file that stays behind locks nothing.
        let _ = fs::remove_file(&self.path);
    }
}
