//! A contract as it was at a git revision.

mod git;
mod tree;

use std::{io, path::Path, sync::Arc};

use toolpact_contract::Source;

use self::{git::Git, tree::Tree};
use crate::{exit::Failure, files::real_path};

/// A file at a revision.
pub struct Earlier {
    /// Diagnostics name it `revision:file`.
    pub source: Source,
    /// Its path from the repository's root, if it has another one now.
    pub renamed_from: Option<String>,
}

/// `file` at `revision`, or `None` if that commit has it under no name.
///
/// As in `git diff`, `A...B` is the merge base of the two, and a side left out is `HEAD`.
pub fn read(revision: &str, file: &Path) -> Result<Option<Earlier>, Failure> {
    // With a folder in front, the default name of the toolset stays that of the file.
    let name = |file: &Path| format!("{revision}:{}", Path::new(".").join(file).display());
    let failure = |cause: io::Error| Failure::reading(name(file), cause);
    // Git keeps a link as its target's name, so the link is followed here.
    let real = real_path(file);
    let no_file = || Failure::reading(name(file), "it is not a file");
    let file_name = real.file_name().ok_or_else(no_file)?;
    let git = Git {
        folder: Path::new(".").join(real.with_file_name("")),
    };
    let commit = git.commit(revision).map_err(failure)?;
    let path =
        git.text(&["rev-parse", "--show-prefix"]).map_err(failure)? + &file_name.to_string_lossy();
    let Some(path_then) = path_at(&git, &commit, &path).map_err(failure)? else {
        return Ok(None);
    };
    let renamed_from = (path_then != path).then(|| path_then.clone());
    let main_name = name(renamed_from.as_ref().map_or(file, Path::new));
    let tree = Tree {
        git,
        commit,
        revision: revision.to_owned(),
        main: (path_then.clone().into(), main_name),
    };
    let source = Source::read_from(Arc::new(tree), Path::new(&path_then)).map_err(Failure::new)?;
    Ok(Some(Earlier {
        source,
        renamed_from,
    }))
}

/// The path that the file had at `commit`, if it was there.
fn path_at(git: &Git, commit: &str, path: &str) -> io::Result<Option<String>> {
    if !git.entries(commit, path)?.is_empty() {
        return Ok(Some(path.to_owned()));
    }
    for former in git.former_paths(commit, path)? {
        if !git.entries(commit, &former)?.is_empty() {
            return Ok(Some(former));
        }
    }
    Ok(None)
}
