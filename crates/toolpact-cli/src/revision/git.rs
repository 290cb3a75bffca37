//! The git commands that find a revision and its files.

use std::{
    io,
    path::PathBuf,
    process::{Command, Output},
};

/// Makes git list each rename as a status, the old path and the new one.
const RENAMES: [&str; 4] = ["-M", "--diff-filter=R", "--name-status", "-z"];

/// One line of `git ls-tree`.
pub struct TreeEntry {
    /// From the repository's root.
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_link: bool,
    object: String,
}

pub struct Git {
    pub folder: PathBuf,
}

impl Git {
    fn run(&self, arguments: &[&str]) -> io::Result<Output> {
        let mut command = Command::new("git");
        command.args(["--literal-pathspecs", "-C"]);
        let output = command.arg(&self.folder).args(arguments).output();
        output.map_err(|cause| io::Error::other(format!("cannot run git: {cause}")))
    }

    pub fn text(&self, arguments: &[&str]) -> io::Result<String> {
        stdout(self.run(arguments)?).map(line)
    }

    /// The answer to a question, which git declines with status 1.
    fn answer(&self, arguments: &[&str], otherwise: &str) -> io::Result<String> {
        let output = self.run(arguments)?;
        if output.status.code() == Some(1) {
            let cause = format!("{otherwise}; in a shallow clone, fetch it first");
            return Err(io::Error::other(cause));
        }
        stdout(output).map(line)
    }

    pub fn commit(&self, revision: &str) -> io::Result<String> {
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

    /// The entry at `path`, which starts at the repository's root. With a final `/`, those inside it.
    pub fn entries(&self, commit: &str, path: &str) -> io::Result<Vec<TreeEntry>> {
        let path = if path == "/" { "." } else { path };
        let ls_tree = ["ls-tree", "-z", "--full-tree", "--end-of-options"];
        let listing = self.text(&[&ls_tree[..], &[commit, path]].concat())?;
        let entries = listing.split('\0').filter_map(|line| {
            let (details, path) = line.split_once('\t')?;
            Some(TreeEntry {
                path: path.into(),
                is_folder: details.starts_with("040000"),
                is_link: details.starts_with("120000"),
                object: details.rsplit(' ').next()?.to_owned(),
            })
        });
        Ok(entries.collect())
    }

    pub fn contents(&self, file: &TreeEntry) -> io::Result<Vec<u8>> {
        stdout(self.run(&["cat-file", "blob", &file.object])?)
    }

    /// The paths that a file may have had at `commit`, the likeliest first.
    pub fn former_paths(&self, commit: &str, path: &str) -> io::Result<Vec<String>> {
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
    let fields = Vec::from_iter(renames.split('\0').filter(|field| !field.is_empty()));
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

fn stdout(output: Output) -> io::Result<Vec<u8>> {
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(io::Error::other(line(output.stderr)))
    }
}

fn line(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes)
        .trim_end_matches('\n')
        .to_owned()
}
