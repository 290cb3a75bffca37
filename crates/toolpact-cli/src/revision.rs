//! A contract as it was at a git revision.

use std::{
    path::Path,
    process::{Command, Output},
};

use toolpact_contract::{Source, decode};

use crate::exit::Failure;

/// The text of `file` at `revision`, or `None` if that commit has no such file.
///
/// Diagnostics name it `revision:./file`.
pub fn read(revision: &str, file: &Path) -> Result<Option<Source>, Failure> {
    // With a folder in front, the default name of the toolset stays that of the file.
    let name = format!("{revision}:{}", Path::new(".").join(file).display());
    let failure = |cause: &str| Failure::reading(&name, cause);
    // Git keeps a link as its target's name, so the link is followed here.
    let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let file_name = real
        .file_name()
        .ok_or_else(|| failure("it is not a file"))?;
    let folder = Path::new(".").join(real.with_file_name(""));
    let git = |arguments: &[&str], path: Option<&Path>| {
        let mut command = Command::new("git");
        command.arg("--literal-pathspecs").arg("-C").arg(&folder);
        let output = command.args(arguments).args(path).output();
        output.map_err(|cause| failure(&format!("cannot run git: {cause}")))
    };
    let stdout = |output: Output| match output.status.success() {
        true => Ok(output.stdout),
        false => Err(failure(String::from_utf8_lossy(&output.stderr).trim())),
    };

    let verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
    let found = git(&[&verify[..], &[revision]].concat(), None)?;
    if found.status.code() == Some(1) {
        return Err(failure(
            "git knows no such revision; in a shallow clone, fetch it first",
        ));
    }
    let commit = String::from_utf8_lossy(&stdout(found)?).into_owned();
    let list = ["ls-tree", "--end-of-options", commit.trim()];
    let entry = stdout(git(&list, Some(Path::new(file_name)))?)?;
    let entry = String::from_utf8_lossy(&entry);
    let Some(blob) = entry.split_whitespace().nth(2) else {
        return Ok(None);
    };
    let bytes = stdout(git(&["cat-file", "blob", blob], None)?)?;
    let text = decode(&bytes).map_err(|cause| failure(&cause.to_string()))?;
    Ok(Some(Source::new(name, text)))
}
