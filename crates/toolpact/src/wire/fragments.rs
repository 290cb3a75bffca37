//! Joins the fragments of streamed calls and messages.

use std::{
    collections::{HashMap, HashSet},
    sync::OnceLock,
};

use serde_json::{Map, Value, json};
use toolpact_schema::Json;

use super::{
    budget::{Budget, MAX_ARGUMENT_BYTES, estimated_size},
    error::WireError,
    events::{MAX_LIVE_BLOCKS, Piece},
};

/// A piece of a call. Servers differ in which of its parts they send, and how often.
pub(super) struct Fragment<'a> {
    pub index: Option<u64>,
    pub id: Option<&'a str>,
    pub name: Option<&'a str>,
    pub arguments: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct PartialCall {
    pub index: u64,
    pub id: Option<String>,
    pub name: String,
    pub arguments: StreamedArguments,
    /// Whether a fragment has come with arguments, even empty ones. Until then the name may go on.
    has_whole_name: bool,
    /// Whatever else the provider put on the call.
    pub rest: Map<String, Value>,
    /// The arguments so far as JSON, once they have been compared.
    parsed: OnceLock<Option<Json>>,
}

impl PartialCall {
    fn parsed(&self) -> Option<&Json> {
        self.parsed
            .get_or_init(|| Json::parse(&self.arguments.whole()).ok())
            .as_ref()
    }

    fn repeats(&self, other: &Self) -> bool {
        self.id.is_some()
            && (self.index, &self.id, &self.name) == (other.index, &other.id, &other.name)
            && self.parsed().is_some_and(|own| other.parsed() == Some(own))
    }

    /// Whether a fragment that is addressed to this call in fact begins the next one.
    fn is_followed_by(&self, fragment: &Fragment<'_>) -> bool {
        let Some(name) = fragment.name.filter(|_| !self.name.is_empty()) else {
            return false;
        };
        match (self.id.as_deref(), fragment.id) {
            (Some(own), Some(other)) if own != other => true,
            (_, None) if fragment.index.is_none() => true,
            // Before any arguments, another name is the rest of this one.
            _ if name != self.name => !self.arguments.is_empty(),
            _ => {
                let arguments = fragment.arguments.unwrap_or_default();
                self.arguments.is_closed() && arguments.trim_ascii_start().starts_with('{')
            }
        }
    }
}

/// Calls whose fragments may be interleaved, and may lack or repeat indexes and ids.
#[derive(Default)]
pub(super) struct PartialCalls {
    calls: Vec<PartialCall>,
    by_index: HashMap<u64, usize>,
    by_id: HashMap<(Option<u64>, String), usize>,
    latest: Option<usize>,
}

impl PartialCalls {
    pub(super) fn len(&self) -> usize {
        self.calls.len()
    }

    pub(super) fn add(
        &mut self,
        fragment: &Fragment<'_>,
        budget: &mut Budget,
    ) -> Result<&mut PartialCall, WireError> {
        let position = match self.continued_by(fragment) {
            Some(position) => position,
            None => {
                budget.block()?;
                let previous = self.calls.last().map_or(0, |call| call.index);
                self.calls.push(PartialCall {
                    index: fragment.index.unwrap_or(previous),
                    ..PartialCall::default()
                });
                self.calls.len() - 1
            }
        };
        self.latest = Some(position);
        self.by_index.extend(fragment.index.zip(Some(position)));
        let call = &mut self.calls[position];
        if let Some(id) = fragment.id.filter(|_| call.id.is_none()) {
            budget.bytes(3 * id.len())?;
            call.id = Some(id.to_owned());
            for index in [fragment.index, None] {
                self.by_id.insert((index, id.to_owned()), position);
            }
        }
        if let Some(name) = fragment.name.filter(|name| *name != call.name) {
            budget.bytes(name.len())?;
            call.name.push_str(name);
        }
        call.has_whole_name |= fragment.arguments.is_some() && !call.name.is_empty();
        let arguments = fragment.arguments.unwrap_or_default();
        call.arguments.push(arguments, budget)?;
        call.parsed.take();
        Ok(call)
    }

    fn continued_by(&self, fragment: &Fragment<'_>) -> Option<usize> {
        let key = fragment.id.map(|id| (fragment.index, id.to_owned()));
        let by_id = key.and_then(|key| self.by_id.get(&key).copied());
        let by_index = || match fragment.index {
            Some(index) => self.by_index.get(&index).copied(),
            None => self.latest,
        };
        let position = by_id.or_else(by_index)?;
        (!self.calls[position].is_followed_by(fragment)).then_some(position)
    }

    /// The calls whose place and name are certain.
    pub(super) fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let mut calls = Vec::from_iter(self.calls.iter().take(MAX_LIVE_BLOCKS));
        calls.sort_by_key(|call| call.index);
        let mut ids = HashSet::new();
        let certain = (0..).zip(calls).take_while(move |(place, call)| {
            let may_be_repeat = call.id.is_some() && !ids.insert((call.index, &call.id));
            call.index <= *place && call.has_whole_name && !may_be_repeat
        });
        let ours = certain.filter(|(_, call)| !call.rest.contains_key("serverName"));
        ours.map(|(_, call)| Piece::Call {
            tool: &call.name,
            arguments: call.arguments.certain(),
        })
    }

    pub(super) fn in_order(&self) -> Vec<&PartialCall> {
        let mut calls = Vec::from_iter(&self.calls);
        calls.sort_by_key(|call| call.index);
        // Some servers send a call once more, whole, after its fragments. It must run only once.
        calls.dedup_by(|later, first| later.repeats(first));
        calls
    }
}

/// Puts streamed arguments in `input`, and gives back their text unless it is blank.
///
/// Providers take only an object back. Other text still reaches the call, which is then refused.
pub(super) fn store_input(
    holder: &mut Map<String, Value>,
    arguments: &StreamedArguments,
) -> Option<String> {
    let text = arguments.whole();
    if text.trim_ascii().is_empty() {
        return None;
    }
    let input = serde_json::from_str(&text).ok();
    let input = input.filter(|input: &Value| input.is_object() && estimated_size(input).is_ok());
    holder.insert("input".into(), input.unwrap_or_else(|| json!({})));
    Some(text)
}

/// Adds one member of a chat delta to the message: texts and lists grow, and labels are replaced.
pub(super) fn merge(
    message: &mut Map<String, Value>,
    key: &str,
    more: &Value,
    budget: &mut Budget,
) -> Result<(), WireError> {
    const LABELS: [&str; 6] = ["role", "id", "type", "format", "name", "channel"];
    let kept = budget.member(message, key)?;
    match (&mut *kept, more) {
        (_, Value::Null) => {}
        (Value::String(_), Value::String(_)) if !LABELS.contains(&key) => {
            budget.append(kept, more)?;
        }
        (Value::Object(kept), Value::Object(more)) => merge_all(kept, more, budget)?,
        // Mistral moves between plain text and a list of parts within one message.
        (Value::Array(_), Value::String(text)) if text.is_empty() => {}
        (Value::Array(kept), Value::String(text)) => extend(kept, &[text_part(text)], budget)?,
        (Value::Array(kept), Value::Array(more)) => extend(kept, more, budget)?,
        (Value::String(_) | Value::Null, Value::Array(more)) => {
            let text = kept.as_str().filter(|text| !text.is_empty());
            let mut items = Vec::from_iter(text.map(text_part));
            extend(&mut items, more, budget)?;
            *kept = items.into();
        }
        (same, _) if same == more => {}
        _ => *kept = budget.keep(more)?,
    }
    Ok(())
}

pub(super) fn merge_all(
    kept: &mut Map<String, Value>,
    more: &Map<String, Value>,
    budget: &mut Budget,
) -> Result<(), WireError> {
    let mut members = more.iter();
    members.try_for_each(|(key, value)| merge(kept, key, value, budget))
}

fn text_part(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn extend(kept: &mut Vec<Value>, more: &[Value], budget: &mut Budget) -> Result<(), WireError> {
    const GROWING: [&str; 4] = ["text", "thinking", "reasoning.text", "reasoning.summary"];
    for item in more {
        let continues = |last: &&mut Value| {
            GROWING.iter().any(|kind| item["type"] == *kind)
                && last["type"] == item["type"]
                && last["index"] == item["index"]
        };
        match (kept.last_mut().filter(continues), item) {
            (Some(Value::Object(last)), Value::Object(item)) => merge_all(last, item, budget)?,
            _ => {
                budget.block()?;
                kept.push(budget.keep(item)?);
            }
        }
    }
    Ok(())
}

/// Most servers send each fragment once, and some send all the text so far in every chunk. Only the
/// end shows which it was, since a new fragment can happen to start as the text does.
#[derive(Default)]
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
        let lengths = self.repeated_lengths.iter();
        let repeats = lengths.map(|length| &self.text[..*length]);
        let joined: String = repeats.chain([self.text.as_str()]).collect();
        if Json::parse(&joined).is_err() && Json::parse(&self.text).is_ok() {
            return self.text.clone();
        }
        joined
    }
}

/// Follows the brackets of JSON text as it grows, so that nothing is scanned twice.
#[derive(Default)]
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
