//! The test behind `snapshot_tools!`. insta is the user's, so it arrives as a function.

use std::{collections::HashSet, env, fs, panic::catch_unwind, path::Path};

use toolpact_schema::snapshot_files;

/// Asserts every snapshot of `contracts` (a stem, and JSON pairs of name and text), so that one run
/// shows every change, and then looks for snapshots that nothing writes any more.
pub fn check_snapshots(folder: &Path, contracts: &[(&str, &str)], assert: fn(&str, &str)) {
    let (mut problems, mut written) = (Vec::new(), HashSet::new());
    for (_, snapshots) in contracts {
        let snapshots: Vec<(String, String)> =
            serde_json::from_str(snapshots).expect("the build wrote these");
        for (name, text) in snapshots {
            let file = format!("{name}.snap");
            if catch_unwind(|| assert(&name, &text)).is_err() {
                let what = if folder.join(&file).exists() {
                    "changed"
                } else {
                    "new"
                };
                problems.push(format!("{what}: snapshots/{file}"));
            } else {
                // insta leaves the proposal of a failed run behind.
                fs::remove_file(folder.join(format!("{file}.new"))).ok();
            }
            written.insert(file);
        }
    }

    let is_accepting =
        env::var("INSTA_UPDATE").is_ok_and(|mode| matches!(&*mode, "always" | "1" | "force"));
    for file in contracts
        .iter()
        .flat_map(|(stem, _)| snapshot_files(folder, stem))
    {
        if written.contains(file.trim_end_matches(".new")) {
            continue;
        }
        let is_proposal = file.ends_with(".new");
        let is_removed =
            (is_proposal || is_accepting) && fs::remove_file(folder.join(&file)).is_ok();
        if !is_proposal && !is_removed {
            problems.push(format!("removed from the contract: snapshots/{file}"));
        }
    }
    assert!(
        problems.is_empty(),
        "what the model reads has changed:\n  {}\nIf that is meant, run `toolpact snapshot --accept` for the contract, or \
         `INSTA_UPDATE=always cargo test`, and commit snapshots/.",
        problems.join("\n  ")
    );
}
