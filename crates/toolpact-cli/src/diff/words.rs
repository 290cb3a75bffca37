//! A word diff, in git's notation: `[-old-]{+new+}`.

use std::time::Duration;

use similar::{DiffTag, TextDiff};

/// Words and the spaces between them that are kept beside a change.
const CONTEXT: usize = 16;

pub fn diff((old, new): &(String, String)) -> String {
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_words(old, new);
    let (before, after, ops) = (diff.old_slices(), diff.new_slices(), diff.ops());
    let (mut text, mut edit) = (String::new(), Edit::default());
    for (index, op) in ops.iter().enumerate() {
        let (is_first, is_last) = (index == 0, index + 1 == ops.len());
        let words = &before[op.old_range()];
        // One space between two edits would only chop them up.
        let is_gap = !is_first && !is_last && matches!(words, [space] if space.trim().is_empty());
        if op.tag() != DiffTag::Equal || is_gap {
            edit.removed += &words.concat();
            edit.added += &after[op.new_range()].concat();
            continue;
        }
        text += &std::mem::take(&mut edit).marked();
        let [head, tail] = [is_first, is_last].map(|is_edge| if is_edge { 0 } else { CONTEXT });
        text += &match words.len() > head + tail + CONTEXT {
            true => format!(
                "{} … {}",
                words[..head].concat(),
                words[words.len() - tail..].concat()
            ),
            false => words.concat(),
        };
    }
    (text + &edit.marked()).trim().to_owned()
}

#[derive(Default)]
struct Edit {
    removed: String,
    added: String,
}

impl Edit {
    fn marked(self) -> String {
        let parts = [("[-", self.removed, "-]"), ("{+", self.added, "+}")];
        let written = parts.into_iter().filter(|(_, words, _)| !words.is_empty());
        written
            .map(|(open, words, close)| format!("{open}{words}{close}"))
            .collect()
    }
}
