//! The words that went from a text, and those that came.

use std::time::Duration;

use similar::{DiffTag, TextDiff};

/// Words and the spaces between them that are kept beside a change.
const CONTEXT: usize = 16;

/// A stretch of a text.
pub enum Piece {
    Same(String),
    Removed(String),
    Added(String),
}

/// An edit, and the words that follow it. Any part can be empty.
#[derive(Default)]
struct Step {
    removed: String,
    added: String,
    same: String,
}

fn steps((old, new): &(String, String)) -> Vec<Step> {
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_words(old, new);
    let mut steps = Vec::new();
    let mut step = Step::default();
    for (index, op) in diff.ops().iter().enumerate() {
        let is_first = index == 0;
        let is_last = index + 1 == diff.ops().len();
        let words = &diff.old_slices()[op.old_range()];
        // One space between two edits would only chop them up.
        let is_gap = !is_first && !is_last && matches!(words, [space] if space.trim().is_empty());
        if op.tag() != DiffTag::Equal || is_gap {
            step.removed += &words.concat();
            step.added += &diff.new_slices()[op.new_range()].concat();
            continue;
        }
        let [head, tail] = [is_first, is_last].map(|is_edge| if is_edge { 0 } else { CONTEXT });
        step.same = if words.len() > head + tail + CONTEXT {
            words[..head].concat() + " … " + &words[words.len() - tail..].concat()
        } else {
            words.concat()
        };
        steps.push(std::mem::take(&mut step));
    }
    steps.push(step);
    steps
}

/// The changed words, with some of those around them.
pub fn pieces(wording: &(String, String)) -> Vec<Piece> {
    let filled = |words: String| (!words.is_empty()).then_some(words);
    let mut pieces = Vec::new();
    for step in steps(wording) {
        pieces.extend(filled(step.removed).map(Piece::Removed));
        pieces.extend(filled(step.added).map(Piece::Added));
        pieces.extend(filled(step.same).map(Piece::Same));
    }
    pieces
}

/// In git's notation: `[-old-]{+new+}`.
pub fn marked(wording: &(String, String)) -> String {
    let text: String = pieces(wording).iter().map(Piece::marked).collect();
    text.trim().to_owned()
}

/// Each distinct pair of what was removed and what was added, without the punctuation that both end with.
pub fn edits(wording: &(String, String)) -> Vec<(String, String)> {
    let is_edit = |step: &&Step| !step.removed.is_empty() || !step.added.is_empty();
    let mut edits = Vec::new();
    for step in steps(wording).iter().filter(is_edit) {
        let mut removed = step.removed.trim().to_owned();
        let mut added = step.added.trim().to_owned();
        while removed.ends_with(|last: char| last.is_ascii_punctuation() && added.ends_with(last)) {
            removed.pop();
            added.pop();
        }
        edits.push((removed, added));
    }
    edits.dedup();
    edits
}

impl Piece {
    pub fn marked(&self) -> String {
        match self {
            Self::Same(words) => words.clone(),
            Self::Removed(words) => format!("[-{words}-]"),
            Self::Added(words) => format!("{{+{words}+}}"),
        }
    }
}
