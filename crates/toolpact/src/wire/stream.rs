//! A turn that arrives in pieces.

use std::fmt;

use serde_json::Value;
use toolpact_schema::Provider;

use super::{budget::Budget, error::WireError, format::Assembler, formats::format_of, turn::Turn};

/// Assembles a streamed response into a [`Turn`]. No call can be had before the stream has ended.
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
    assembler: Result<Box<dyn Assembler>, WireError>,
}

impl TurnStream {
    /// An empty stream, for one response.
    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            budget: Budget::default(),
            assembler: Ok((format_of(provider).assembler)()),
        }
    }

    /// Takes the JSON of the next chunk or event.
    ///
    /// # Errors
    ///
    /// An error event, a chunk of another form, or a stream over a limit. What was received is
    /// then dropped, and every later call gives the same error.
    pub fn push(&mut self, chunk: &Value) -> Result<(), WireError> {
        let assembler = self.assembler.as_mut().map_err(|error| error.clone())?;
        self.budget
            .chunk(chunk)
            .and_then(|()| WireError::check_body(chunk))
            .and_then(|()| assembler.push(chunk, &mut self.budget))
            .inspect_err(|error| self.assembler = Err(error.clone()))
    }

    /// The turn, as the whole response would have given it.
    ///
    /// # Errors
    ///
    /// The stream did not reach its end, or an error of [`TurnStream::push`] or
    /// [`Turn::from_value`].
    pub fn finish(self) -> Result<Turn, WireError> {
        let assembled = self.assembler?.finish()?;
        Turn::read(self.provider, &assembled.response, assembled.arguments)
    }
}

impl fmt::Debug for TurnStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TurnStream")
            .field("provider", &self.provider)
            .field("error", &self.assembler.as_ref().err())
            .finish_non_exhaustive()
    }
}
