//! What each chunk of a stream adds to the turn, in the same terms for every provider.

use serde_json::Value;

use super::{
    exact::normal_text,
    text::{TextBlock, segments},
};

/// Of a turn with more blocks than this, the rest is told when the stream ends.
pub(super) const MAX_LIVE_BLOCKS: usize = 256;

/// Something that a chunk has added to the turn. Together, the events give the finished turn's text and calls.
///
/// A call is not checked yet, and does not run if the turn is cut. Its arguments have any secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StreamEvent {
    /// More of what the model says to the user.
    Text(String),
    /// A call has begun.
    Call {
        /// Its place in [`Turn::calls`](crate::Turn::calls).
        index: usize,
        /// The tool's name.
        tool: String,
    },
    /// More of a call's arguments, which are JSON only once they are whole.
    Arguments {
        /// That of the call's own event.
        index: usize,
        /// The fragment.
        text: String,
    },
}

/// A block of the turn so far. It may only grow, so an assembler leaves out what could still change.
pub(super) enum Piece<'a> {
    Text(TextBlock<'a>),
    Call {
        tool: &'a str,
        arguments: &'a str,
    },
    /// A call that arrives whole, with its arguments as a value.
    WholeCall {
        tool: &'a str,
        arguments: &'a Value,
    },
}

/// How much of the turn the events so far have told.
#[derive(Default)]
pub(super) struct Told {
    text_bytes: usize,
    /// Each call's tool, and the bytes of its arguments.
    calls: Vec<(String, usize)>,
}

impl Told {
    /// The events for all in `pieces` that is new.
    pub(super) fn catch_up(&mut self, pieces: &[Piece<'_>]) -> Vec<StreamEvent> {
        let mut events = Vec::from_iter(self.new_text(pieces));
        let mut index = 0;
        for piece in pieces {
            let (Piece::Call { tool, .. } | Piece::WholeCall { tool, .. }) = *piece else {
                continue;
            };
            if self.calls.get(index).is_none_or(|(told, _)| told != tool) {
                self.calls.truncate(index);
                let tool = tool.to_owned();
                self.calls.push((tool.clone(), 0));
                events.push(StreamEvent::Call { index, tool });
            }
            let told_bytes = &mut self.calls[index].1;
            let text = match piece {
                Piece::Call { arguments, .. } => {
                    arguments.get(*told_bytes..).unwrap_or_default().to_owned()
                }
                Piece::WholeCall { arguments, .. } if *told_bytes == 0 && arguments.is_object() => {
                    normal_text(arguments)
                }
                _ => String::new(),
            };
            *told_bytes += text.len();
            events.extend((!text.is_empty()).then_some(StreamEvent::Arguments { index, text }));
            index += 1;
        }
        events
    }

    /// The calls so far were those of a model that gave up, and the next one starts again.
    pub(super) fn forget_calls(&mut self) {
        self.calls.clear();
    }

    fn new_text(&mut self, pieces: &[Piece<'_>]) -> Option<StreamEvent> {
        let blocks = pieces.iter().map(|piece| match piece {
            Piece::Text(block) => *block,
            Piece::Call { .. } | Piece::WholeCall { .. } => TextBlock::Other,
        });
        let mut skipped = self.text_bytes;
        let mut text = String::new();
        for segment in segments(blocks) {
            text += segment.get(skipped..).unwrap_or_default();
            skipped = skipped.saturating_sub(segment.len());
        }
        self.text_bytes += text.len();
        (!text.is_empty()).then_some(StreamEvent::Text(text))
    }
}
