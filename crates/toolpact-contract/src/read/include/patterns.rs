//! Finds the files that one entry of `include` names.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use glob::{MatchOptions, Pattern};

use crate::files::{Files, shortest};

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
pub(super) fn fixed_folder(files: &dyn Files, base: &Path, pattern: &str) -> PathBuf {
    let fixed = pattern.split('/').take_while(|step| !is_pattern(step));
    Path::new(".").join(shortest(files, &base.join(PathBuf::from_iter(fixed))))
}

/// The files below `base` that `pattern` matches, in the order of their paths. Hidden ones are left out.
pub(super) fn matches(
    files: &dyn Files,
    base: &Path,
    pattern: &str,
) -> Result<Vec<PathBuf>, String> {
    let steps: Vec<_> = pattern.split('/').collect();
    let mut paths = vec![shortest(files, base)];
    for (index, step) in steps.iter().enumerate() {
        let is_last = index + 1 == steps.len();
        if *step == "**" {
            paths = with_subfolders(files, paths)?;
        } else if is_pattern(step) || is_last {
            let mut inner = Vec::new();
            for folder in &paths {
                inner.extend(entries(files, folder, step, !is_last)?);
            }
            paths = inner;
        } else {
            for folder in &mut paths {
                *folder = shortest(files, &folder.join(step));
            }
        }
        paths.sort();
        paths.dedup();
    }
    Ok(paths)
}

/// Words an error that was met at `path`.
pub(super) fn unreadable(files: &dyn Files, path: &Path) -> impl Fn(io::Error) -> String {
    move |cause| format!("cannot read {}: {cause}", files.name(path))
}

/// The folders, or else the files, in `folder` whose names match `step`.
fn entries(
    files: &dyn Files,
    folder: &Path,
    step: &str,
    wants_folders: bool,
) -> Result<Vec<PathBuf>, String> {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..MatchOptions::new()
    };
    let step = Pattern::new(step).map_err(|error| error.msg)?;
    let mut found = Vec::new();
    for entry in files.list(folder).map_err(unreadable(files, folder))? {
        if step.matches_with(&entry.name, options) {
            let path = folder.join(entry.name);
            let is_folder = entry.is_folder.map_err(unreadable(files, &path))?;
            found.extend((is_folder == wants_folders).then_some(path));
        }
    }
    found.sort();
    Ok(found)
}

/// Each folder counts once, so that links cannot lead round in circles.
fn with_subfolders(files: &dyn Files, mut folders: Vec<PathBuf>) -> Result<Vec<PathBuf>, String> {
    let mut seen: HashSet<_> = folders
        .iter()
        .filter_map(|folder| files.canonical(folder).ok())
        .collect();
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned() {
        for inner in entries(files, &folder, "*", true)? {
            let canonical = files.canonical(&inner).map_err(unreadable(files, &inner))?;
            folders.extend(seen.insert(canonical).then_some(inner));
        }
        next += 1;
    }
    Ok(folders)
}
