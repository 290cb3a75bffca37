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
    let pairs = contract.iter().zip(crate_folder);
    let shared = pairs.take_while(|(own, other)| own == other).count();
    let path = contract.with_extension("");
    let mut steps = Vec::new();
    for step in path.components().skip(shared) {
        if let Component::Normal(name) = step {
            steps.push(name.to_string_lossy().into_owned());
        }
    }
    steps.join("/")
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

        for folder in path.ancestors().take(name.split('/').count()) {
            refuse_link(folder)?;
        }
        for file in &files {
            refuse_link(&path.join(file))?;
        }
        refuse_link(&path.join(ATTRIBUTES.0))?;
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
        for file in &self.files {
            if let Some(name) = file.strip_suffix(".snap")
                && !current.contains(name)
                && let Some(stored) = self.read_ours(file)?
            {
                obsolete.push((name, stored));
            }
        }
        Ok(obsolete)
    }

    /// Deletes insta's proposals, apart from those for the names that `is_kept`.
    pub fn remove_proposals(&self, is_kept: impl Fn(&str) -> bool) -> io::Result<()> {
        for file in &self.files {
            if let Some(name) = file.strip_suffix(".snap.new")
                && !is_kept(name)
                && self.read_ours(file)?.is_some()
            {
                fs::remove_file(self.path.join(file))?;
            }
        }
        Ok(())
    }

    /// `None` for the snapshot of another test, and for a file that is no snapshot.
    fn read_ours(&self, file: &str) -> io::Result<Option<SnapshotFile>> {
        let stored = SnapshotFile::read(&self.path.join(file))?;
        Ok(stored.filter(|stored| !stored.header.is_empty() && !stored.is_of_another_test()))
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

fn refuse_link(path: &Path) -> io::Result<()> {
    if !path.is_symlink() {
        return Ok(());
    }
    let link = path.display();
    let message = format!("{link} is a link, and snapshots are not written through one; remove it");
    Err(io::Error::other(message))
}

fn is_named_as_ours(file: &str) -> bool {
    let file = file.strip_suffix(".new").unwrap_or(file);
    let prefixes = [TOOL_PREFIX, TYPE_PREFIX, PROVIDER_PREFIX];
    file.strip_suffix(".snap").is_some_and(|name| {
        name == CONTRACT_PAGE || prefixes.iter().any(|prefix| name.starts_with(prefix))
    })
}
