//! A contract's text, and positions in it.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
    sync::OnceLock,
};

use crate::{limits::MAX_FILE_BYTES, model::Span};

/// The text of a contract, and the name that diagnostics give it.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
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
    /// Takes text that is already in memory. A leading byte order mark is dropped.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Self {
            path: path.into(),
            text,
            line_starts: OnceLock::new(),
        }
    }

    /// Reads a file of at most 16 MiB.
    pub fn read(path: &Path) -> Result<Self, SourceError> {
        let name = path.display().to_string();
        match read_text(path) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(cause) => Err(SourceError { path: name, cause }),
        }
    }

    /// The line and the column of a byte offset. Both count from 1, the column in characters.
    pub fn line_column(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let (number, line) = self.line(offset);
        let before = self.text.get(line.start..offset).unwrap_or_default();
        (number, before.chars().count() + 1)
    }

    /// The number and the bytes, without its ending, of the line that holds `offset`.
    pub(crate) fn line(&self, offset: usize) -> (usize, Span) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices(['\n', '\r']);
            let ends = breaks.filter(|(at, _)| !self.text[*at..].starts_with("\r\n"));
            [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect()
        });
        let number = starts.partition_point(|start| *start <= offset);
        let start = starts[number - 1];
        let end = starts.get(number).copied().unwrap_or(self.text.len());
        let line = self.text.get(start..end).unwrap_or_default();
        let length = line.trim_end_matches(['\n', '\r']).len();
        (number, start..start + length)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    let mut limited = File::open(path)?.take(MAX_FILE_BYTES as u64 + 1);
    if limited.read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than the limit of 16 MiB"));
    }
    decode(&bytes).map_err(io::Error::other)
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = crate::diagnostic::printable(&self.path);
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
