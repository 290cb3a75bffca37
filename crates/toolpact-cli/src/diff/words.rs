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

/// The changed words, with some of those around them.
pub fn pieces((old, new): &(String, String)) -> Vec<Piece> {
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_words(old, new);
    let mut pieces = Vec::new();
    let mut edit = Edit::default();
    for (index, op) in diff.ops().iter().enumerate() {
        let is_first = index == 0;
        let is_last = index + 1 == diff.ops().len();
        let words = &diff.old_slices()[op.old_range()];
        // One space between two edits would only chop them up.
        let is_gap = !is_first && !is_last && matches!(words, [space] if space.trim().is_empty());
        if op.tag() != DiffTag::Equal || is_gap {
            edit.removed += &words.concat();
            edit.added += &diff.new_slices()[op.new_range()].concat();
            continue;
        }
        pieces.extend(std::mem::take(&mut edit).pieces());
        let [head, tail] = [is_first, is_last].map(|is_edge| if is_edge { 0 } else { CONTEXT });
        pieces.push(Piece::Same(if words.len() > head + tail + CONTEXT {
            format!(
                "{} … {}",
                words[..head].concat(),
                words[words.len() - tail..].concat()
            )
        } else {
            words.concat()
        }));
    }
    pieces.extend(edit.pieces());
    pieces
}

/// In git's notation: `[-old-]{+new+}`.
pub fn marked(wording: &(String, String)) -> String {
    let text: String = pieces(wording).iter().map(Piece::marked).collect();
    text.trim().to_owned()
}

/// Each distinct pair of what was removed and what was added, without the punctuation that both end with.
pub fn edits(wording: &(String, String)) -> Vec<(String, String)> {
    let pieces = pieces(wording);
    let runs = pieces.split(|piece| matches!(piece, Piece::Same(_)));
    let mut edits = Vec::new();
    for run in runs.filter(|run| !run.is_empty()) {
        let mut edit = Edit::default();
        for piece in run {
            match piece {
                Piece::Removed(words) => edit.removed += words.trim(),
                Piece::Added(words) | Piece::Same(words) => edit.added += words.trim(),
            }
        }
        while edit
            .removed
            .ends_with(|last: char| last.is_ascii_punctuation() && edit.added.ends_with(last))
        {
            edit.removed.pop();
            edit.added.pop();
        }
        edits.push((edit.removed, edit.added));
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

#[derive(Default)]
struct Edit {
    removed: String,
    added: String,
}

impl Edit {
    fn pieces(self) -> impl Iterator<Item = Piece> {
        let removed = (!self.removed.is_empty()).then_some(Piece::Removed(self.removed));
        removed
            .into_iter()
            .chain((!self.added.is_empty()).then_some(Piece::Added(self.added)))
    }
}
