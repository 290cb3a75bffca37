//! The folder that holds one contract's snapshots.

use std::{
    collections::HashSet,
    fs, io,
    path::{Component, Path, PathBuf},
};

use super::{CONTRACT_PAGE, PROVIDER_PREFIX, SnapshotFile, TOOL_PREFIX, TYPE_PREFIX};

/// The name and the text of the file that makes a pull request fold the providers' JSON.
pub const ATTRIBUTES: (&str, &str) = (
    ".gitattributes",
    "# The other pages say the same in plain words, so a pull request folds these.\nprovider.*.snap linguist-generated\n",
);

/// cargo-insta can review a change and no removal, so the page of what is gone becomes this first.
pub const REMOVED: &str =
    "Removed from the contract. The next run of the snapshot test deletes this file.";

/// The folder below `snapshots/` for a contract: its path from the crate's folder, without `..` and the
/// extension. Both paths are absolute.
pub fn folder_name(contract: &Path, crate_folder: &Path) -> String {
    let shared = contract
        .iter()
        .zip(crate_folder)
        .take_while(|(own, other)| own == other)
        .count();
    let path = contract.with_extension("");
    let steps = path
        .components()
        .skip(shared)
        .filter_map(|step| match step {
            Component::Normal(name) => Some(name.to_string_lossy()),
            _ => None,
        });
    Vec::from_iter(steps).join("/")
}

/// One contract's folder. Only the files that are named as its snapshots are ever touched.
pub struct SnapshotFolder {
    path: PathBuf,
    /// Our files in it, and insta's proposals for them.
    files: Vec<String>,
}

impl SnapshotFolder {
    /// Refuses a link, since writing through it would change a file somewhere else.
    pub fn open(snapshots: &Path, name: &str) -> io::Result<Self> {
        let path = snapshots.join(name);
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut files: Vec<_> = names.filter(|file| is_named_as_ours(file)).collect();
        files.sort();

        let folders = path
            .ancestors()
            .take(name.split('/').count())
            .map(Path::to_owned);
        let inside = files
            .iter()
            .map(String::as_str)
            .chain([ATTRIBUTES.0])
            .map(|file| path.join(file));
        if let Some(link) = folders.chain(inside).find(|path| path.is_symlink()) {
            let message = format!(
                "{} is a link, and snapshots are not written through one; remove it",
                link.display()
            );
            return Err(io::Error::other(message));
        }
        Ok(Self { path, files })
    }

    /// Where it is. It may not exist yet.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file of the snapshot that has this name.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.snap"))
    }

    /// The name and the file of each stored snapshot that is none of the `current` ones.
    pub fn obsolete(&self, current: &[(String, String)]) -> io::Result<Vec<(&str, SnapshotFile)>> {
        let current: HashSet<_> = current.iter().map(|(name, _)| name.as_str()).collect();
        let mut obsolete = Vec::new();
        for name in self
            .files
            .iter()
            .filter_map(|file| file.strip_suffix(".snap"))
        {
            if !current.contains(name) {
                let stored = SnapshotFile::read(&self.file(name))?;
                obsolete.extend(
                    stored
                        .filter(|file| !file.is_of_another_test())
                        .map(|file| (name, file)),
                );
            }
        }
        Ok(obsolete)
    }

    /// Deletes insta's proposals, apart from those for the names that `is_kept`.
    pub fn remove_proposals(&self, is_kept: impl Fn(&str) -> bool) -> io::Result<()> {
        let proposals = self.files.iter().filter(|file| {
            file.strip_suffix(".snap.new")
                .is_some_and(|name| !is_kept(name))
        });
        for path in proposals.map(|file| self.path.join(file)) {
            if SnapshotFile::read(&path)?.is_some_and(|file| !file.is_of_another_test()) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    /// Writes [`ATTRIBUTES`], if the folder exists and lacks that file.
    pub fn add_attributes(&self) -> io::Result<()> {
        let path = self.path.join(ATTRIBUTES.0);
        if self.path.is_dir() && !path.exists() {
            fs::write(path, ATTRIBUTES.1)?;
        }
        Ok(())
    }
}

fn is_named_as_ours(file: &str) -> bool {
    let name = file
        .strip_suffix(".new")
        .unwrap_or(file)
        .strip_suffix(".snap");
    name.is_some_and(|name| {
        name == CONTRACT_PAGE
            || [TOOL_PREFIX, TYPE_PREFIX, PROVIDER_PREFIX]
                .iter()
                .any(|prefix| name.starts_with(prefix))
    })
}
