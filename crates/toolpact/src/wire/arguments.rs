//! The text of a streamed call's arguments.

use toolpact_schema::Json;

use super::{
    budget::{Budget, MAX_ARGUMENT_BYTES},
    error::WireError,
};

/// Most servers send each fragment once, and some send all the text so far in every chunk. Only the
/// end shows which it was, since a new fragment can happen to start as the text does.
#[derive(Clone, Default)]
pub(super) struct StreamedArguments {
    /// The text, if each fragment that started with all of it was a repeat.
    text: String,
    /// The length that `text` had at each such fragment.
    repeated_lengths: Vec<usize>,
    nesting: Nesting,
}

impl StreamedArguments {
    pub(super) fn push(&mut self, fragment: &str, budget: &mut Budget) -> Result<(), WireError> {
        let mut new = fragment;
        if self.nesting.has_opened()
            && let Some(rest) = fragment.strip_prefix(&self.text)
        {
            self.repeated_lengths.push(self.text.len());
            new = rest;
        }
        budget.arguments(&mut self.text, new)?;
        self.nesting.advance(new);
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether the text has reached its closing brace.
    pub(super) fn is_closed(&self) -> bool {
        self.nesting.has_closed
    }

    /// The start of the [whole](Self::whole) text, whichever way the fragments were meant.
    pub(super) fn certain(&self) -> &str {
        match self.repeated_lengths.first() {
            _ if !self.nesting.has_opened() => "",
            Some(length) => &self.text[..*length],
            None => &self.text,
        }
    }

    /// The fragments joined, or without their repeats if only that is JSON.
    pub(super) fn whole(&self) -> String {
        let repeated_bytes: usize = self.repeated_lengths.iter().sum();
        if repeated_bytes == 0 || repeated_bytes > MAX_ARGUMENT_BYTES {
            return self.text.clone();
        }
        let repeats = self
            .repeated_lengths
            .iter()
            .map(|length| &self.text[..*length]);
        let joined: String = repeats.chain([self.text.as_str()]).collect();
        if Json::parse(&joined).is_err() && Json::parse(&self.text).is_ok() {
            return self.text.clone();
        }
        joined
    }
}

/// Follows the brackets of JSON text as it grows, so that nothing is scanned twice.
#[derive(Clone, Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
    has_closed: bool,
}

impl Nesting {
    fn has_opened(&self) -> bool {
        self.depth > 0 || self.has_closed
    }

    fn advance(&mut self, text: &str) {
        for byte in text.bytes() {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.escaped = byte == b'\\',
                b'{' | b'[' => {
                    self.depth += 1;
                    self.has_closed = false;
                }
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    self.has_closed = self.depth == 0;
                }
                _ => {}
            }
        }
    }
}
