//! The test behind `snapshot_tools!`. insta is the user's, so it arrives as a function.

use std::{collections::HashSet, env, fs, io, panic::catch_unwind, path::Path};

use toolpact_manifest::{
    Manifest,
    snapshots::{OldLayout, Pages, REMOVED, SnapshotFolder},
};

/// Asserts a snapshot by its folder, its name and its text.
type Assert = fn(&Path, &str, &str);

/// What the build wrote for one contract.
#[allow(missing_docs)]
pub struct ContractSnapshots {
    pub stem: &'static str,
    /// Its folder below `snapshots/`.
    pub folder: &'static str,
    pub manifest: &'static str,
    pub pages: &'static str,
}

/// Asserts every snapshot, so that one run shows every change.
pub fn check_snapshots(snapshots: &Path, contracts: &[ContractSnapshots], assert: Assert) {
    let mut problems = Vec::new();
    for contract in contracts {
        match contract.check(snapshots, assert) {
            Ok(found) => problems.extend(found),
            Err(error) => panic!("cannot check the snapshots of `{}`: {error}", contract.stem),
        }
    }
    assert!(
        problems.is_empty(),
        "the snapshots are not those of the contract:\n  {}\nIf that is meant, run `toolpact snapshot --accept` for the \
         contract, or `INSTA_UPDATE=always cargo test`, and commit snapshots/.",
        problems.join("\n  ")
    );
}

impl ContractSnapshots {
    fn check(&self, snapshots: &Path, assert: Assert) -> io::Result<Vec<String>> {
        let manifest = Manifest::parse(self.manifest)?;
        let is_accepting =
            env::var("INSTA_UPDATE").is_ok_and(|mode| matches!(&*mode, "always" | "1" | "force"));
        let old_layout = OldLayout::find(snapshots, self.stem, &manifest)?;
        if old_layout.is_some() && !is_accepting {
            return Ok(vec![format!(
                "snapshots/{}.snap is in the old layout of toolpact 0.1. `toolpact snapshot` says whether a model \
                 would read anything different, and `toolpact snapshot --accept` moves the files",
                self.stem
            )]);
        }

        let current = serde_json::from_str::<Pages>(self.pages)?.with_providers(&manifest);
        let folder = SnapshotFolder::open(snapshots, self.folder)?;
        let mut asserted: Vec<_> = current
            .iter()
            .map(|(name, text)| (&**name, &**text))
            .collect();
        for (name, stored) in folder.obsolete(&current)? {
            if is_accepting || stored.text == REMOVED {
                fs::remove_file(folder.file(name))?;
            } else {
                asserted.push((name, REMOVED));
            }
        }
        let names: HashSet<_> = asserted.iter().map(|(name, _)| *name).collect();
        folder.remove_proposals(|name| names.contains(name))?;

        // Under `cargo insta test`, an assertion leaves a proposal and does not panic.
        let mut problems = Vec::new();
        for (name, text) in asserted {
            if catch_unwind(|| assert(folder.path(), name, text)).is_err() {
                let what = match text {
                    REMOVED => "removed from the contract",
                    _ if folder.file(name).exists() => "changed",
                    _ => "new",
                };
                problems.push(format!("{what}: snapshots/{}/{name}.snap", self.folder));
            }
        }
        if is_accepting {
            folder.remove_proposals(|_| false)?;
        }
        folder.add_attributes()?;
        old_layout.as_ref().map(OldLayout::remove).transpose()?;
        Ok(problems)
    }
}
