//! The names of a contract's snapshot files. The build, the test and the command share these rules.

use std::{fs, path::Path};

/// Leaves room in a file name for the stem, the provider and insta's endings.
const MAX_NAME_LENGTH: usize = 100;

/// A tool's name as it stands in a file name.
pub fn snapshot_name(tool: &str) -> String {
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' {
            c
        } else {
            '-'
        }
    };
    tool.chars().map(safe).take(MAX_NAME_LENGTH).collect()
}

/// The files in `folder` that hold a snapshot of a tool of the contract `stem`, or insta's proposal
/// for one, in the order of their names.
pub fn snapshot_files(folder: &Path, stem: &str) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    files.retain(|file| {
        let name = file
            .strip_prefix(stem)
            .and_then(|rest| rest.strip_prefix("__"));
        let name = name.and_then(|name| name.trim_end_matches(".new").strip_suffix(".snap"));
        name.is_some_and(|name| {
            !is_foreign(
                name,
                &fs::read_to_string(folder.join(file)).unwrap_or_default(),
            )
        })
    });
    files.sort();
    files
}

/// Whether a file that is named like one of ours, with `name` after the stem, shows that it is not.
fn is_foreign(name: &str, text: &str) -> bool {
    let name = name.split(['.', '~']).next().unwrap_or_default();
    let tool = text.lines().find_map(|line| {
        let declared = || {
            line.trim()
                .strip_prefix("\"name\": \"")?
                .strip_suffix("\",")
        };
        line.strip_prefix("Tool: ").or_else(declared)
    });
    // The contract `tools__admin` has the file `tools__admin__ban`, which holds the tool `ban`.
    let is_of_a_longer_stem =
        tool.is_some_and(|tool| name.ends_with(&format!("__{}", snapshot_name(tool))));
    // insta records an expression for the user's own tests, and none for ours.
    is_of_a_longer_stem
        || text
            .lines()
            .any(|line| line.starts_with("expression: ") || line.starts_with("Toolset: "))
}
