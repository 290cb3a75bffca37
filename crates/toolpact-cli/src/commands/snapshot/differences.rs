//! How the stored snapshots differ from those that the contract gives.

use std::{collections::HashSet, io};

use similar::TextDiff;
use toolpact_manifest::snapshots::{PROVIDER_PREFIX, REMOVED, SnapshotFile, SnapshotFolder};
use toolpact_schema::Json;

use crate::terminal::counted;

/// The most lines that are shown of one difference in JSON.
const MAX_JSON_LINES: usize = 40;

/// A snapshot that is not what the contract gives.
pub struct Difference {
    pub name: String,
    /// `None` if the file is missing.
    pub stored: Option<String>,
    /// `None` if the file is obsolete.
    pub current: Option<String>,
}

/// Obsolete files come first, since a new name may differ from theirs in letter case alone.
pub fn differences(
    folder: &SnapshotFolder,
    snapshots: &[(String, String)],
) -> io::Result<Vec<Difference>> {
    let unused = folder.obsolete(snapshots)?.into_iter();
    let (accepted, obsolete): (Vec<_>, Vec<_>) = unused.partition(|(_, file)| file.text == REMOVED);
    let removal = |(name, file): (&str, SnapshotFile)| Difference {
        name: name.to_owned(),
        stored: Some(file.text),
        current: None,
    };
    let mut differences = Vec::from_iter(obsolete.into_iter().map(removal));
    for (name, text) in snapshots {
        let stored = SnapshotFile::read(&folder.file(name))?.map(|file| file.text);
        let current = Some(text.trim_end().to_owned());
        if stored != current {
            differences.push(Difference {
                name: name.clone(),
                stored,
                current,
            });
        }
    }
    // A removal that cargo-insta has accepted is up to date, and goes with the next change.
    if !differences.is_empty() {
        differences.splice(0..0, accepted.into_iter().map(removal));
    }
    Ok(differences)
}

/// A line for each difference. `shows_text` adds what changed in the plain pages.
pub fn report(folder: &str, differences: &[Difference], shows_text: bool) -> Vec<String> {
    let is_json = |difference: &Difference| difference.name.starts_with(PROVIDER_PREFIX);
    let has_page = !differences.iter().all(is_json);
    let mut lines = Vec::new();
    for difference in differences {
        let file = format!("{folder}/{}.snap", difference.name);
        let Some(current) = &difference.current else {
            lines.push(format!("removed: {file}"));
            continue;
        };
        let what = difference.stored.as_ref().map_or("new", |_| "changed");
        let mut line = format!("{what}: {file}");
        let stored = difference.stored.as_deref().unwrap_or_default();
        if is_json(difference) {
            line += &format!(" ({})", counted(changed_tools(stored, current), "tool"));
        }
        lines.push(line);
        if shows_text && !is_json(difference) {
            lines.extend(changed_lines(stored, current));
        } else if shows_text && !has_page {
            // No page says what changed, as after an upgrade of toolpact.
            lines.extend(changed_json_lines(stored, current));
        }
    }
    lines
}

fn changed_tools(stored: &str, current: &str) -> usize {
    let [stored, current] = [stored, current].map(|text| {
        let list = Json::parse(text).unwrap_or_default();
        let tools = list.as_array().unwrap_or_default();
        HashSet::<String>::from_iter(tools.iter().map(Json::to_string))
    });
    stored.len().max(current.len()) - stored.intersection(&current).count()
}

pub fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let [old, new] =
        [old, new].map(|text| String::from_iter(text.lines().flat_map(|line| [line, "\n"])));
    let diff = TextDiff::from_lines(&old, &new)
        .unified_diff()
        .context_radius(2)
        .to_string();
    // Without the bar, a CI runner would take a line such as `::error::` for a command.
    diff.lines().map(|line| format!("    | {line}")).collect()
}

pub fn changed_json_lines(old: &str, new: &str) -> Vec<String> {
    let mut lines = changed_lines(old, new);
    if lines.len() > MAX_JSON_LINES {
        let rest = lines.split_off(MAX_JSON_LINES).len();
        lines.push(format!("    and {} more", counted(rest, "line")));
    }
    lines
}
