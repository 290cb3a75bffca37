//! `toolpact snapshot`

mod differences;
mod migration;
mod package;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use toolpact_contract::{normalized, review};
use toolpact_manifest::snapshots::{
    CONTRACT_PAGE, OldLayout, SnapshotFile, SnapshotFolder, folder_name,
};

use self::differences::{Difference, differences};
use crate::{
    contract::{self, ContractFile},
    exit::{Failure, Outcome, Verdict},
    files::write_whole,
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

impl Snapshot {
    pub fn run(self) -> Outcome {
        let source = self.contract.read()?;
        let path = absolute(&self.contract.file)?;
        refuse_namesake(&path)?;
        let root = self.snapshots_folder(&path)?;
        let Some((contract, manifest)) = contract::load_for_build(&source) else {
            return Ok(Verdict::Findings);
        };

        let unreadable = |cause| Failure::reading("the snapshots", cause);
        let name = folder_name(&path, root.parent().unwrap_or(&root));
        let folder = SnapshotFolder::open(&root, &name).map_err(Failure::new)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let old_layout = OldLayout::find(&root, &stem, &manifest).map_err(unreadable)?;
        let pages = review::pages(&contract);
        let migration = old_layout
            .as_ref()
            .map(|old| migration::report(old, &contract, &pages.declarations(&manifest)));
        let migration = migration.transpose().map_err(unreadable)?;
        let snapshots = pages.with_providers(&manifest);
        let differences = differences(&folder, &snapshots).map_err(unreadable)?;

        if self.accept {
            accept(&folder, &differences, old_layout.as_ref())
                .map_err(|cause| Failure::writing_file(folder.path(), &cause))?;
        }
        let is_current = differences.is_empty() && migration.is_none();
        let count = counted(differences.len(), "snapshot");
        let ending = match (&migration, self.accept) {
            _ if is_current => format!("Up to date: {}.", counted(snapshots.len(), "snapshot")),
            (Some(_), true) => format!(
                "Moved the snapshots to {name}/. Commit the new files, and the removal of the old."
            ),
            (Some(_), false) => "To move them, run this command with --accept.".to_owned(),
            (None, true) => format!("Accepted {count}. Commit them with the contract."),
            (None, false) => {
                format!("Out of date: {count}. If that is meant, run this command with --accept.")
            }
        };
        let lines =
            migration.unwrap_or_else(|| differences::report(&name, &differences, !self.accept));
        terminal::print(terminal::lines(lines.iter().chain([&ending])))?;
        Ok(Verdict::findings_if(!self.accept && !is_current))
    }

    /// The folder that holds the folders of all a crate's contracts.
    fn snapshots_folder(&self, contract: &Path) -> Result<PathBuf, Failure> {
        let crate_folder = package::crate_folder(contract);
        package::warn_of_other_version(&crate_folder);
        if let Some(given) = &self.snapshots {
            return absolute(given);
        }
        package::check_is_compiled(&crate_folder, contract)?;
        Ok(crate_folder.join("snapshots"))
    }
}

/// `tools.yaml` and `tools.yml` would share a folder, and remove each other's pages.
fn refuse_namesake(contract: &Path) -> Result<(), Failure> {
    let [long, short] = ["yaml", "yml"].map(|ending| contract.with_extension(ending));
    if long.is_file() && short.is_file() {
        let [long, short] = [long.display(), short.display()];
        return Err(Failure::new(format!(
            "{long} and {short} would share their snapshots; rename one"
        )));
    }
    Ok(())
}

fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    let absolute =
        std::path::absolute(path).map_err(|cause| Failure::reading(path.display(), cause))?;
    Ok(normalized(&absolute))
}

fn accept(
    folder: &SnapshotFolder,
    differences: &[Difference],
    old_layout: Option<&OldLayout>,
) -> io::Result<()> {
    let contract_page = SnapshotFile::read(&folder.file(CONTRACT_PAGE))?;
    let pages = contract_page.iter().chain(old_layout.map(|old| &old.page));
    let mut headers = pages.map(|page| page.header.clone());
    let header = headers.find(|header| !header.is_empty());
    let header = header.unwrap_or_else(|| SnapshotFile::header_for(USUAL_TEST));

    fs::create_dir_all(folder.path())?;
    for Difference { name, current, .. } in differences {
        match current {
            Some(text) => {
                let file = SnapshotFile {
                    header: header.clone(),
                    text: text.clone(),
                };
                write_whole(&folder.file(name), &file.contents())?;
            }
            None => fs::remove_file(folder.file(name))?,
        }
    }
    folder.add_attributes()?;
    folder.remove_proposals(|_| false)?;
    old_layout.map_or(Ok(()), OldLayout::remove)
}
