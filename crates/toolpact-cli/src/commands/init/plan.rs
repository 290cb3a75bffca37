//! The files to write. Nothing is written until every step has been worked out.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use toolpact_contract::escape_for_terminal;

use crate::{exit::Failure, terminal};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Plan {
    folder: PathBuf,
    created: Vec<(PathBuf, String)>,
    edited: Vec<(PathBuf, String)>,
    notes: Vec<String>,
}

/// A file as Cargo and rustc read it: UTF-8, here without its byte order mark.
pub fn read(path: &Path) -> Result<String, Failure> {
    let text = fs::read_to_string(path).map_err(|cause| Failure::reading(path.display(), cause))?;
    Ok(text.trim_start_matches(BYTE_ORDER_MARK).to_owned())
}

/// `added` with the line endings that `file` starts with.
pub fn with_endings_of(file: &str, added: &str) -> String {
    match file.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => {
            added.replace("\r\n", "\n").replace('\n', "\r\n")
        }
        _ => added.to_owned(),
    }
}

impl Plan {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            created: Vec::new(),
            edited: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether the name was taken before this run, if only by a link that leads nowhere.
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.folder.join(path).symlink_metadata().is_ok()
    }

    pub fn create(&mut self, path: impl AsRef<Path>, text: impl Into<String>) {
        self.created.push((self.folder.join(path), text.into()));
    }

    pub fn edit(&mut self, path: &Path, old: &str, new: String) {
        if new != old {
            self.edited.push((path.to_owned(), new));
        }
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn carry_out(self) -> Result<(), Failure> {
        if self.created.is_empty() && self.edited.is_empty() {
            return terminal::print("Nothing to add: this crate is set up.\n");
        }
        let failure = |path: &Path, cause: io::Error| {
            Failure::new(format!("cannot write {}: {cause}", path.display()))
        };
        // A file that cannot be changed stops the run while the crate is still as it was.
        for (path, _) in &self.edited {
            let opened = File::options().write(true).open(path);
            opened.map_err(|cause| failure(path, cause))?;
        }
        for (done, (path, text)) in self.created.iter().enumerate() {
            create(path, text).map_err(|cause| {
                for (path, _) in &self.created[..done] {
                    fs::remove_file(path).ok();
                }
                failure(path, cause)
            })?;
        }
        for (path, text) in &self.edited {
            replace(path, text).map_err(|cause| failure(path, cause))?;
        }

        for note in &self.notes {
            terminal::note(format_args!("note: {note}"));
        }
        let mut report = String::new();
        for (verb, files) in [("created", &self.created), (" edited", &self.edited)] {
            for (path, _) in files {
                let path = path.strip_prefix(&self.folder).unwrap_or(path);
                report += &format!("{verb} {}\n", escape_for_terminal(&super::slashed(path)));
            }
        }
        terminal::print(report + "\nNext: run `cargo test`, then edit tools.yaml.\n")
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    File::create_new(path)?.write_all(text.as_bytes())
}

/// A failed write leaves the old file whole. Links, permissions and a byte order mark are kept.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let mut new = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    if fs::read_to_string(&path)?.starts_with(BYTE_ORDER_MARK) {
        new.write_all(BYTE_ORDER_MARK.as_bytes())?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file()
        .set_permissions(path.metadata()?.permissions())?;
    new.persist(path)?;
    Ok(())
}
