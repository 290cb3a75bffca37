//! A contract's text, and positions in it.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use crate::files::{Disk, Files};

/// The text of one file, and the name that diagnostics give it. Clones share the text.
#[derive(Clone)]
pub struct Source(Arc<SourceFile>);

struct SourceFile {
    path: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    location: Option<Location>,
}

/// Where a file was read, and so where the files that it includes are.
#[derive(Clone)]
pub(crate) struct Location {
    pub(crate) files: Arc<dyn Files>,
    pub(crate) path: PathBuf,
}

/// A range of bytes in one file's decoded text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: Source,
    pub start: usize,
    pub end: usize,
}

/// A file that could not be read as text. Its message names the file and the cause.
#[derive(Debug)]
pub struct SourceError {
    path: String,
    cause: io::Error,
}

/// Bytes that are not text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecodeError;

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(DecodeError),
    }
}

impl Source {
    /// Takes text that is already in memory, and so can include no file. A leading byte order mark
    /// is dropped.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self::located(path.into(), text.into(), None)
    }

    fn located(path: String, mut text: String, location: Option<Location>) -> Self {
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Self(Arc::new(SourceFile {
            path,
            text,
            line_starts: OnceLock::new(),
            location,
        }))
    }

    pub(crate) fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    pub fn path(&self) -> &str {
        &self.0.path
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn span(&self, Range { start, end }: Range<usize>) -> Span {
        let source = self.clone();
        Span { source, start, end }
    }

    /// Reads a file of at most 16 MiB.
    pub fn read(path: &Path) -> Result<Self, SourceError> {
        Self::read_from(Arc::new(Disk), path)
    }

    /// Reads one of `files`, where the files that it includes are then looked for too.
    pub fn read_from(files: Arc<dyn Files>, path: &Path) -> Result<Self, SourceError> {
        let name = files.name(path);
        match files
            .read(path)
            .and_then(|bytes| decode(&bytes).map_err(io::Error::other))
        {
            Ok(text) => Ok(Self::located(
                name,
                text,
                Some(Location {
                    files,
                    path: path.to_owned(),
                }),
            )),
            Err(cause) => Err(SourceError { path: name, cause }),
        }
    }

    /// The line and the column of a byte offset. Both count from 1, the column in characters.
    pub fn line_column(&self, offset: usize) -> (usize, usize) {
        let offset = toolpact_schema::start_of(self.text(), offset).len();
        let (number, line) = self.line(offset);
        let before = self.text().get(line.start..offset).unwrap_or_default();
        (number, before.chars().count() + 1)
    }

    /// The number and the bytes, without its ending, of the line that holds `offset`.
    pub(crate) fn line(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.0.line_starts.get_or_init(|| {
            let text = self.text();
            let line_feeds = text.match_indices('\n');
            let returns = text.match_indices('\r');
            let ends = line_feeds.chain(returns.filter(|(at, _)| !text[*at..].starts_with("\r\n")));
            let mut starts: Vec<_> = ends.map(|(at, _)| at + 1).chain([0]).collect();
            starts.sort();
            starts
        });
        let number = starts.partition_point(|start| *start <= offset);
        let start = starts[number - 1];
        let end = starts.get(number).copied().unwrap_or(self.text().len());
        let line = self.text().get(start..end).unwrap_or_default();
        let length = line.trim_end_matches(['\n', '\r']).len();
        (number, start..start + length)
    }
}

impl Span {
    /// Such as `tools.yaml:12`.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.source.path(), self.source.line(self.start).0)
    }

    pub fn text(&self) -> &str {
        &self.source.text()[self.start..self.end]
    }

    /// The rest of the file.
    pub(crate) fn text_after(&self) -> &str {
        &self.source.text()[self.end..]
    }

    /// The whole line on which it starts.
    pub fn line_text(&self) -> &str {
        &self.source.text()[self.source.line(self.start).1]
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// Where it starts. Both numbers count from 1.
    pub fn line_column(&self) -> (usize, usize) {
        self.source.line_column(self.start)
    }
}

// Files are compared by their paths, since no contract reads one file twice.

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.path() == other.path()
    }
}

impl Eq for Source {}

impl Ord for Source {
    fn cmp(&self, other: &Self) -> Ordering {
        self.path().cmp(other.path())
    }
}

impl PartialOrd for Source {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path().hash(state);
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path())
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = crate::diagnostic::escape_for_terminal(&self.path);
        write!(f, "cannot read {path}: {}", self.cause)
    }
}

impl std::error::Error for SourceError {}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is not valid UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")
    }
}

impl std::error::Error for DecodeError {}
