//! insta's file format: a header between two lines of `---`, and then the text.

use std::{fs, io, path::Path};

/// One snapshot.
#[allow(missing_docs)]
pub struct SnapshotFile {
    pub header: String,
    pub text: String,
}

impl SnapshotFile {
    /// `test` is the path of the test that checks it.
    pub fn header_for(test: &str) -> String {
        format!("source: {test}")
    }

    /// `None` if there is no such file. Like insta, it ignores the kind of line ending and white space at
    /// the end, and takes a damaged file for an empty one.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes?,
        };
        let contents = str::from_utf8(&bytes).unwrap_or_default();
        let contents = contents.replace("\r\n", "\n");
        let rest = contents.strip_prefix("---\n").unwrap_or_default();
        let (header, text) = rest.split_once("\n---\n").unwrap_or_default();
        Ok(Some(Self {
            header: header.to_owned(),
            text: text.trim_end().to_owned(),
        }))
    }

    /// insta records an expression for the user's own tests, and none for ours.
    pub(super) fn is_of_another_test(&self) -> bool {
        self.header
            .lines()
            .any(|line| line.starts_with("expression: "))
    }

    /// The whole file.
    pub fn contents(&self) -> String {
        format!("---\n{}\n---\n{}\n", self.header, self.text.trim_end())
    }
}
