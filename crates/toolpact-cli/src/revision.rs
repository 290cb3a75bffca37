//! A contract as it was at a git revision.

use std::{
    path::{Path, PathBuf},
    process::{Command, Output},
};

use toolpact_contract::{Source, decode};

use crate::exit::Failure;

/// Makes git list each rename as a status, the old path and the new one.
const RENAMES: [&str; 4] = ["-M", "--diff-filter=R", "--name-status", "-z"];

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
    let failure = |cause: String| Failure::reading(name(file), cause);
    // Git keeps a link as its target's name, so the link is followed here.
    let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let file_name = real
        .file_name()
        .ok_or_else(|| failure("it is not a file".into()))?;
    let git = Git {
        folder: Path::new(".").join(real.with_file_name("")),
    };
    let find = || {
        let commit = git.commit(revision)?;
        let prefix = git.text(&["rev-parse", "--show-prefix"])?;
        let path = prefix + &file_name.to_string_lossy();
        if let Some(text) = git.file(&commit, &path)? {
            return Ok(Some(Earlier {
                source: Source::new(name(file), text),
                renamed_from: None,
            }));
        }
        for former in git.former_paths(&commit, &path)? {
            if let Some(text) = git.file(&commit, &former)? {
                return Ok(Some(Earlier {
                    source: Source::new(name(Path::new(&former)), text),
                    renamed_from: Some(former),
                }));
            }
        }
        Ok(None)
    };
    find().map_err(failure)
}

struct Git {
    folder: PathBuf,
}

impl Git {
    fn run(&self, arguments: &[&str]) -> Result<Output, String> {
        let mut command = Command::new("git");
        command
            .arg("--literal-pathspecs")
            .arg("-C")
            .arg(&self.folder);
        let output = command.args(arguments).output();
        output.map_err(|cause| format!("cannot run git: {cause}"))
    }

    fn text(&self, arguments: &[&str]) -> Result<String, String> {
        stdout(self.run(arguments)?).map(line)
    }

    /// The answer to a question, which git declines with status 1.
    fn answer(&self, arguments: &[&str], otherwise: &str) -> Result<String, String> {
        let output = self.run(arguments)?;
        match output.status.code() {
            Some(1) => Err(format!("{otherwise}; in a shallow clone, fetch it first")),
            _ => stdout(output).map(line),
        }
    }

    fn commit(&self, revision: &str) -> Result<String, String> {
        let resolve = |name: &str| {
            let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", name];
            self.answer(&verify, "git knows no such revision")
        };
        let Some((left, right)) = revision.split_once("...") else {
            return resolve(revision);
        };
        let side = |name: &str| resolve(if name.is_empty() { "HEAD" } else { name });
        let question = ["merge-base", &side(left)?, &side(right)?];
        self.answer(&question, "git knows no merge base of the two")
    }

    /// `path` starts at the repository's root.
    fn file(&self, commit: &str, path: &str) -> Result<Option<String>, String> {
        let entry = self.text(&["ls-tree", "--full-tree", "--end-of-options", commit, path])?;
        let Some(blob) = entry.split_whitespace().nth(2) else {
            return Ok(None);
        };
        let bytes = stdout(self.run(&["cat-file", "blob", blob])?)?;
        decode(&bytes).map(Some).map_err(|cause| cause.to_string())
    }

    /// The paths that a file may have had at `commit`, the likeliest first.
    fn former_paths(&self, commit: &str, path: &str) -> Result<Vec<String>, String> {
        let renames = |command: &[&str], revision: &str| {
            self.text(&[command, &RENAMES[..], &[revision, "--"]].concat())
        };
        // Step by step, git also follows a file that was rewritten before or after it moved.
        let log = [
            "log",
            "--topo-order",
            "--format=",
            "--no-relative",
            "--no-show-signature",
        ];
        let steps = renames(&["diff-index", "--cached"], "HEAD")?
            + &renames(&log, &format!("{commit}..HEAD"))?;
        let mut paths = traced(&steps, path);
        paths.extend(traced(&renames(&["diff-index"], commit)?, path));
        Ok(paths)
    }
}

/// The earlier names of `path` in a list of renames, which has the latest first.
fn traced<'a>(renames: &'a str, mut path: &'a str) -> Vec<String> {
    let fields: Vec<_> = renames
        .split('\0')
        .filter(|field| !field.is_empty())
        .collect();
    let mut paths = Vec::new();
    for rename in fields.chunks(3) {
        if let [_, old, new] = *rename
            && new == path
        {
            path = old;
            paths.push(old.to_owned());
        }
    }
    paths
}

fn stdout(output: Output) -> Result<Vec<u8>, String> {
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(line(output.stderr)),
    }
}

fn line(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes)
        .trim_end_matches('\n')
        .to_owned()
}
