//! `toolpact snapshot`

mod package;

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use similar::TextDiff;
use toolpact_contract::{embed, escape_for_terminal, normalized};
use toolpact_schema::snapshot_files;

use crate::{
    contract::{self, ContractFile},
    exit::{Failure, Outcome, Verdict},
    snapshot_file::SnapshotFile,
    terminal::{self, counted},
};

/// The test that `init` writes. insta reads no meaning into this name.
const USUAL_TEST: &str = "tests/tool_snapshots.rs";

#[derive(clap::Args)]
pub struct Snapshot {
    #[command(flatten)]
    contract: ContractFile,
    /// Write the snapshots that differ, and remove those that are obsolete
    #[arg(long)]
    accept: bool,
    /// The folder of the snapshots [default: snapshots/ beside the crate's Cargo.toml]
    #[arg(long, value_name = "DIR")]
    snapshots: Option<PathBuf>,
}

/// A file that is not what the contract gives.
struct Difference {
    file: String,
    /// `None` if the file is missing.
    stored: Option<SnapshotFile>,
    /// `None` if the file is obsolete.
    text: Option<String>,
}

impl Snapshot {
    pub fn run(self) -> Outcome {
        let path = self.contract.path();
        let source = self.contract.read()?;
        let absolute =
            std::path::absolute(path).map_err(|cause| Failure::reading(path.display(), cause))?;
        let crate_folder = package::crate_folder(&normalized(&absolute));
        if self.snapshots.is_none() {
            package::check_is_compiled(&crate_folder, path)?;
        }
        package::warn_of_other_version(&crate_folder);
        let folder = self
            .snapshots
            .unwrap_or_else(|| crate_folder.join("snapshots"));

        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let Some(contract) = contract::load_for_build(&source) else {
            return Ok(Verdict::Findings);
        };
        let Ok(embedding) = embed(&contract, &stem).inspect_err(|errors| terminal::show(errors))
        else {
            return Ok(Verdict::Findings);
        };
        let snapshots = embedding.snapshots;

        let differences = differences(&folder, &stem, &snapshots)?;
        if self.accept {
            accept(&folder, &stem, &differences)?;
        }
        terminal::print(report(&differences, snapshots.len(), self.accept))?;
        Ok(if self.accept || differences.is_empty() {
            Verdict::Fine
        } else {
            Verdict::Findings
        })
    }
}

fn read(path: &Path) -> Result<Option<SnapshotFile>, Failure> {
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(|cause| Failure::reading(path.display(), cause))?,
    };
    // insta cannot read a damaged file either, so it counts as empty and gets written again.
    let empty = || SnapshotFile {
        header: SnapshotFile::header_for(USUAL_TEST),
        text: String::new(),
    };
    Ok(Some(
        str::from_utf8(&bytes)
            .ok()
            .and_then(SnapshotFile::parse)
            .unwrap_or_else(empty),
    ))
}

/// Obsolete files come first, since a new name may differ from theirs in letter case alone.
fn differences(
    folder: &Path,
    stem: &str,
    snapshots: &[(String, String)],
) -> Result<Vec<Difference>, Failure> {
    let current = snapshots
        .iter()
        .map(|(name, text)| (format!("{name}.snap"), Some(text.trim_end().to_owned())));
    let names: HashSet<_> = current.clone().map(|(file, _)| file).collect();
    let files = snapshot_files(folder, stem).into_iter();
    let obsolete = files.filter(|file| file.ends_with(".snap") && !names.contains(file));

    let mut differences = Vec::new();
    for (file, text) in obsolete.map(|file| (file, None)).chain(current) {
        let stored = read(&folder.join(&file))?;
        if stored.as_ref().map(|stored| &stored.text) != text.as_ref() {
            differences.push(Difference { file, stored, text });
        }
    }
    Ok(differences)
}

fn accept(folder: &Path, stem: &str, differences: &[Difference]) -> Result<(), Failure> {
    let toolset = read(&folder.join(format!("{stem}.snap")))?;
    let usual_header =
        toolset.map_or_else(|| SnapshotFile::header_for(USUAL_TEST), |file| file.header);
    fs::create_dir_all(folder).map_err(|cause| Failure::writing_file(folder, &cause))?;
    for Difference { file, stored, text } in differences {
        let path = folder.join(file);
        let header = stored
            .as_ref()
            .map_or(&usual_header, |stored| &stored.header)
            .clone();
        let written = match text.clone() {
            Some(text) => fs::write(&path, SnapshotFile { header, text }.contents()),
            None => fs::remove_file(&path),
        };
        written.map_err(|cause| Failure::writing_file(&path, &cause))?;
    }

    // A failed test has left insta's proposals behind.
    let files = snapshot_files(folder, stem)
        .into_iter()
        .chain([format!("{stem}.snap.new")]);
    let proposals = files
        .filter(|file| file.ends_with(".new"))
        .map(|file| folder.join(file));
    for path in proposals.filter(|path| path.exists()) {
        fs::remove_file(&path).map_err(|cause| Failure::writing_file(&path, &cause))?;
    }
    Ok(())
}

fn report(differences: &[Difference], total: usize, is_accepted: bool) -> String {
    let mut lines = Vec::new();
    for Difference { file, stored, text } in differences {
        let what = match (stored, text) {
            (None, _) => "new",
            (_, None) => "removed",
            _ => "changed",
        };
        lines.push(format!("{what}: {file}"));
        if !is_accepted && let Some(text) = text {
            let old = stored
                .as_ref()
                .map_or(String::new(), |stored| format!("{}\n", stored.text));
            let diff = TextDiff::from_lines(&old, &format!("{text}\n"))
                .unified_diff()
                .context_radius(2)
                .to_string();
            // Without the bar, a CI runner would take a line such as `::error::` for a command.
            lines.extend(diff.lines().map(|line| format!("    | {line}")));
        }
    }
    let count = counted(differences.len(), "snapshot");
    lines.push(match differences {
        [] => format!("Up to date: {}.", counted(total, "snapshot")),
        _ if is_accepted => format!("Accepted {count}. Commit them with the contract."),
        _ => format!("Out of date: {count}. If that is meant, run this command with --accept."),
    });
    lines
        .iter()
        .map(|line| escape_for_terminal(line) + "\n")
        .collect()
}
