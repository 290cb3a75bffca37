//! Finds where a text may have passed a limit, before libyaml sees all of it.
//!
//! serde_yaml holds a whole document's events before it shows the first, and libyaml takes quadratic
//! time over nested brackets. So the starts found here are parsed first. They are guesses, and
//! only the parser refuses a text.

use toolpact_schema::MAX_DEPTH;

use crate::limits::MAX_NODES;

/// Each start costs a parse, so brackets inside text must not cause them without end.
const MAX_DEEP_STARTS: usize = 8;

/// The starts of `text` that are worth parsing by themselves, shortest first.
pub(super) fn suspect_starts(text: &str) -> impl Iterator<Item = &str> {
    let separators = text.bytes().enumerate();
    let separators = separators.filter(|(_, byte)| b",:-?".contains(byte));
    let crowded = separators
        .map(|(at, _)| at)
        .step_by(MAX_NODES + MAX_NODES / 8);
    let mut ends: Vec<_> = crowded.skip(1).collect();
    ends.extend(deep_places(text).take(MAX_DEEP_STARTS));
    ends.sort_unstable();
    ends.into_iter().map(|end| &text[..end])
}

/// What a character between brackets is part of.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Gap,
    Plain,
    /// An anchor, an alias or a tag.
    Label,
    SingleQuoted,
    DoubleQuoted,
    Escape,
    Comment,
}

impl Part {
    /// The part after `byte`, and the change in depth.
    fn after(self, previous: u8, byte: u8) -> (Self, isize) {
        let part = match (self, byte) {
            (Self::SingleQuoted, b'\'') | (Self::DoubleQuoted, b'"') => Self::Gap,
            (Self::Comment, b'\n' | b'\r') => Self::Gap,
            (Self::DoubleQuoted, b'\\') => Self::Escape,
            (Self::Escape, _) => Self::DoubleQuoted,
            (Self::SingleQuoted | Self::DoubleQuoted | Self::Comment, _) => self,
            (_, b'[' | b'{') => return (Self::Gap, 1),
            (_, b']' | b'}') => return (Self::Gap, -1),
            (_, b',') | (Self::Gap, b':' | b'?') => Self::Gap,
            (Self::Plain, b'#') if previous.is_ascii_whitespace() => Self::Comment,
            (Self::Plain, _) if previous != b':' => self,
            _ if byte.is_ascii_whitespace() => Self::Gap,
            (Self::Gap, b'#') => Self::Comment,
            (Self::Gap, b'\'') => Self::SingleQuoted,
            (Self::Gap, b'"') => Self::DoubleQuoted,
            (Self::Gap, b'&' | b'*' | b'!') | (Self::Label, _) => Self::Label,
            _ => Self::Plain,
        };
        (part, 0)
    }
}

/// Only a parser knows which bracket is the outermost, so every one is taken for it. Of the readings
/// that have reached the same part, the deepest is kept.
fn deep_places(text: &str) -> impl Iterator<Item = usize> {
    const LIMIT: isize = MAX_DEPTH as isize;
    let mut readings = Vec::<(Part, isize)>::new();
    let mut next = Vec::new();
    let mut previous = b' ';
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        let opens = matches!(byte, b'[' | b'{');
        if opens {
            readings.push((Part::Gap, 0));
        }
        while let Some((part, depth)) = readings.pop() {
            let (part, change) = part.after(previous, byte);
            match next.iter_mut().find(|(known, _)| *known == part) {
                Some((_, deepest)) => *deepest = (depth + change).max(*deepest),
                None if depth + change > 0 => next.push((part, depth + change)),
                None => {}
            }
        }
        std::mem::swap(&mut readings, &mut next);
        previous = byte;
        let is_deep = opens && readings.iter().any(|(_, depth)| *depth > 16 * LIMIT);
        is_deep.then(|| {
            // The scan only goes on if the parser found this start within the limit.
            readings
                .iter_mut()
                .for_each(|(_, depth)| *depth = LIMIT.min(*depth));
            at
        })
    })
}
