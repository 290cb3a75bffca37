//! insta's file format: a header between two lines of `---`, and then the text.

/// One file of `snapshots/`.
pub struct SnapshotFile {
    pub header: String,
    pub text: String,
}

impl SnapshotFile {
    /// `test` is the path of the test that checks it.
    pub fn header_for(test: &str) -> String {
        format!("source: {test}")
    }

    /// Like insta, it ignores the kind of line ending, and white space at the end.
    pub fn parse(contents: &str) -> Option<Self> {
        let contents = contents.replace("\r\n", "\n");
        let (header, text) = contents.strip_prefix("---\n")?.split_once("\n---\n")?;
        Some(Self {
            header: header.to_owned(),
            text: text.trim_end().to_owned(),
        })
    }

    pub fn contents(&self) -> String {
        format!("---\n{}\n---\n{}\n", self.header, self.text.trim_end())
    }
}
