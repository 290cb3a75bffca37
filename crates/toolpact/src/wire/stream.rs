//! A turn that arrives in pieces.

use std::fmt;

use serde_json::Value;
use toolpact_manifest::Provider;

use super::{
    budget::Budget,
    error::WireError,
    events::{Piece, StreamEvent, Told},
    format::Assembler,
    formats::format_of,
    text::TextBlock,
    turn::Turn,
    usage::Counts,
};

/// Only a server that ends its stream again and again needs more than one.
const MAX_ENDINGS: usize = 8;

/// Assembles a streamed response into a [`Turn`], and tells what each chunk adds. No call can run before the
/// stream has ended.
///
/// ```
/// use serde_json::json;
/// use toolpact::{Provider, TurnStream};
///
/// let mut stream = TurnStream::new(Provider::OpenAi);
/// for call in [
///     json!({"index": 0, "id": "call_1", "function": {"name": "get_weather", "arguments": "{\"ci"}}),
///     json!({"index": 0, "function": {"arguments": "ty\":\"Oslo\"}"}}),
/// ] {
///     stream.push(&json!({"choices": [{"delta": {"tool_calls": [call]}}]}))?;
/// }
/// stream.push(&json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}))?;
/// assert_eq!(stream.finish()?.calls()[0].arguments(), r#"{"city":"Oslo"}"#);
/// # Ok::<(), toolpact::WireError>(())
/// ```
pub struct TurnStream {
    provider: Provider,
    budget: Budget,
    told: Told,
    counts: Counts,
    /// How often the stream has reached its end.
    endings: usize,
    assembler: Result<Box<dyn Assembler>, WireError>,
}

impl TurnStream {
    /// An empty stream, for one response.
    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            budget: Budget::default(),
            told: Told::default(),
            counts: Counts::default(),
            endings: 0,
            assembler: Ok((format_of(provider).assembler)()),
        }
    }

    /// Takes the JSON of the next chunk or event, and gives what it adds to the turn.
    ///
    /// # Errors
    ///
    /// An error event, a chunk of another form, or a stream over a limit. What was received is
    /// then dropped, and every later call gives the same error.
    pub fn push(&mut self, chunk: &Value) -> Result<Vec<StreamEvent>, WireError> {
        self.add(chunk)
            .inspect_err(|error| self.assembler = Err(error.clone()))
    }

    /// As [`push`](Self::push), for the `data` of a server-sent event or a line of Ollama's. A blank text and
    /// `[DONE]` add nothing.
    pub fn push_json(&mut self, text: &str) -> Result<Vec<StreamEvent>, WireError> {
        if matches!(text.trim(), "" | "[DONE]") {
            return Ok(Vec::new());
        }
        let chunk = serde_json::from_str(text)
            .map_err(|error| WireError::Malformed(format!("a chunk is not JSON: {error}")))
            .inspect_err(|error| self.assembler = Err(error.clone()))?;
        self.push(&chunk)
    }

    fn add(&mut self, chunk: &Value) -> Result<Vec<StreamEvent>, WireError> {
        let assembler = self.assembler.as_mut().map_err(|error| error.clone())?;
        self.budget.chunk(chunk)?;
        WireError::check_body(chunk)?;
        let had_ended = assembler.has_ended();
        assembler.push(chunk, &mut self.budget)?;
        self.counts.add(chunk);
        if chunk["content_block"]["type"] == "fallback" {
            self.told.forget_calls();
        }

        let mut events = self.told.catch_up(&assembler.pieces());
        // What was held back as uncertain is known now.
        if assembler.has_ended() && !had_ended && self.endings < MAX_ENDINGS {
            self.endings += 1;
            if let Ok(turn) = assembled_turn(self.provider, assembler.as_ref()) {
                let calls = turn.calls().iter().map(|call| Piece::Call {
                    tool: call.tool(),
                    arguments: call.arguments(),
                });
                let text = Piece::Text(TextBlock::Whole(turn.text()));
                let pieces = Vec::from_iter([text].into_iter().chain(calls));
                events.extend(self.told.catch_up(&pieces));
            }
        }
        Ok(events)
    }

    /// The turn, as the whole response would have given it.
    ///
    /// # Errors
    ///
    /// The stream did not reach its end, or an error of [`TurnStream::push`] or
    /// [`Turn::from_value`].
    pub fn finish(self) -> Result<Turn, WireError> {
        self.into_turn()?.with_whole_calls()
    }

    /// As [`finish`](Self::finish), but calls that were cut are only left out.
    pub(crate) fn into_turn(self) -> Result<Turn, WireError> {
        let mut turn = assembled_turn(self.provider, self.assembler?.as_ref())?;
        turn.stored.usage = self.counts.usage();
        Ok(turn)
    }
}

fn assembled_turn(provider: Provider, assembler: &dyn Assembler) -> Result<Turn, WireError> {
    let mut assembled = assembler.finish()?;
    let written = |position: usize, _| assembled.arguments.get_mut(position)?.take();
    Turn::read(provider, &assembled.response, written)
}

impl fmt::Debug for TurnStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TurnStream")
            .field("provider", &self.provider)
            .field("error", &self.assembler.as_ref().err())
            .finish_non_exhaustive()
    }
}
