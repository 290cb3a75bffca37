//! The files to write. Nothing is written until every step has been worked out.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use crate::{
    exit::Failure,
    files::{self, slashed, write_whole},
    terminal,
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Default)]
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
            ..Self::default()
        }
    }

    /// Whether the name was taken before this run.
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        files::exists(&self.folder.join(path))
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
        // A file that cannot be changed stops the run while the crate is still as it was.
        for (path, _) in &self.edited {
            let opened = File::options().write(true).open(path);
            opened.map_err(|cause| Failure::writing_file(path, &cause))?;
        }
        files::create_all(&self.created)?;
        for (path, text) in &self.edited {
            replace(path, text).map_err(|cause| Failure::writing_file(path, &cause))?;
        }

        for note in &self.notes {
            terminal::note(format_args!("note: {note}"));
        }
        let mut lines = Vec::new();
        for (verb, files) in [("created", &self.created), (" edited", &self.edited)] {
            for (path, _) in files {
                let path = path.strip_prefix(&self.folder).unwrap_or(path);
                lines.push(format!("{verb} {}", slashed(path)));
            }
        }
        terminal::print(
            terminal::lines(lines) + "\nNext: run `cargo test`, then edit tools.yaml.\n",
        )
    }
}

/// A failed write leaves the old file whole. Links, permissions and a byte order mark are kept.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let has_mark = fs::read_to_string(&path)?.starts_with(BYTE_ORDER_MARK);
    let mark = if has_mark { BYTE_ORDER_MARK } else { "" };
    write_whole(&path, &format!("{mark}{text}"))
}
