//! Finds the files that one entry of `include` names.

use std::{
    io,
    path::{Path, PathBuf},
};

use glob::{MatchOptions, Pattern};

use crate::files::{Files, normalized};

pub(super) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

pub(super) fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("yaml") || ending.eq_ignore_ascii_case("yml")
    })
}

/// Why `text` cannot be included, whatever files there are.
pub(super) fn refusal(text: &str) -> Option<&'static str> {
    let has_drive = text.get(1..2) == Some(":");
    if text.contains("://") {
        Some("it is a URL, and toolpact fetches nothing")
    } else if text.starts_with(['/', '\\', '~']) || has_drive {
        Some("it is an absolute path")
    } else if text.contains('\\') {
        Some("it has a `\\`, and folders are separated by `/` on every system")
    } else if !is_yaml(Path::new(text)) {
        Some("it does not end in `.yaml` or `.yml`")
    } else {
        None
    }
}

/// The folder in which a file that is added or removed can change what `pattern` matches.
pub(super) fn fixed_folder(base: &Path, pattern: &str) -> PathBuf {
    let fixed = pattern.split('/').take_while(|step| !is_pattern(step));
    Path::new(".").join(normalized(&base.join(PathBuf::from_iter(fixed))))
}

/// The files below `base` that `pattern` matches, in the order of their paths. Hidden ones are left out.
pub(super) fn matches(files: &dyn Files, base: &Path, pattern: &str) -> io::Result<Vec<PathBuf>> {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let steps: Vec<_> = pattern.split('/').collect();
    let mut paths = vec![base.to_owned()];
    for (index, step) in steps.iter().enumerate() {
        let is_last = index + 1 == steps.len();
        if *step == "**" {
            paths = with_subfolders(files, paths)?;
        } else if is_pattern(step) || is_last {
            let step = Pattern::new(step).map_err(|error| io::Error::other(error.msg))?;
            let mut inner = Vec::new();
            for folder in &paths {
                let entries = files.list(folder)?.into_iter();
                let found = entries.filter(|entry| {
                    entry.is_folder != is_last && step.matches_with(&entry.name, options)
                });
                inner.extend(found.map(|entry| folder.join(entry.name)));
            }
            paths = inner;
        } else {
            paths = paths
                .iter()
                .map(|folder| normalized(&folder.join(step)))
                .collect();
        }
        paths.sort();
        paths.dedup();
    }
    Ok(paths)
}

fn with_subfolders(files: &dyn Files, mut folders: Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        let inner = files
            .list(&folder)?
            .into_iter()
            .filter(|entry| entry.is_folder && !entry.name.starts_with('.'));
        folders.extend(inner.map(|entry| folder.join(entry.name)));
        next += 1;
    }
    Ok(folders)
}
