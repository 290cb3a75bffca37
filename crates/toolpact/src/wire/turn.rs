//! One turn of the model: its calls, the messages that answer them, and its stored form.

use std::{collections::HashSet, fmt};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Value, value::RawValue};
use toolpact_manifest::Provider;
use toolpact_schema::quoted;

use super::{
    answer::Answer,
    budget::{estimated_size, too_deep},
    calls::{CallItem, call_items, remove_calls, take_calls},
    echo::{echo, legal_name},
    error::WireError,
    exact,
    format::{CallLayout, list},
    formats::format_of,
    stop::{Stop, may_cut_calls},
    text::segments,
    usage::{Counts, TokenUsage},
};
use crate::{
    call::{CallKind, ToolCall},
    result::ToolResult,
};

const FORMAT_VERSION: u32 = 1;

/// One turn of the model. For MCP, one `tools/call` request.
///
/// ```
/// use serde_json::json;
/// use toolpact::{Provider, ToolResult, Turn};
///
/// let response = json!({"role": "assistant", "stop_reason": "tool_use", "content": [
///     {"type": "tool_use", "id": "toolu_1", "name": "get_weather", "input": {"city": "Oslo"}},
/// ]});
/// let turn = Turn::from_value(Provider::Anthropic, &response)?;
/// let call = &turn.calls()[0];
/// assert_eq!(call.arguments(), r#"{"city":"Oslo"}"#);
///
/// let messages = turn.messages(&[ToolResult::done(call, "Snow.")])?;
/// assert_eq!(messages[1]["content"][0]["tool_use_id"], "toolu_1");
/// # Ok::<(), toolpact::WireError>(())
/// ```
#[derive(Clone, Eq, Serialize)]
#[serde(transparent)]
pub struct Turn {
    pub(super) stored: Stored,
    #[serde(skip)]
    text: String,
    /// The provider's reason for the stop, if the turn is without calls that it may have cut.
    #[serde(skip)]
    cut_calls: Option<String>,
}

/// The stored form of a turn.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stored {
    version: u32,
    provider: Provider,
    messages: Vec<Value>,
    calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Stop::is_complete")]
    stop: Stop,
    /// The called tools that the response says were declared with an output schema.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tools_with_output_schema: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) usage: Option<TokenUsage>,
}

impl Turn {
    /// Reads a whole response. Where it offers several choices, the first is the turn.
    ///
    /// A `Value` has already lost repeated keys and rounded huge integers, so prefer
    /// [`Turn::from_json`] when the body is at hand.
    ///
    /// # Errors
    ///
    /// An error body, another provider's response, or a turn with calls that the model did not get
    /// to finish.
    pub fn from_value(provider: Provider, response: &Value) -> Result<Self, WireError> {
        Self::read(provider, response, |_, _| None)?.with_whole_calls()
    }

    /// Reads a whole response from its text, and keeps each call's arguments exactly as written.
    ///
    /// # Errors
    ///
    /// Those of [`Turn::from_value`], and text that is not JSON.
    pub fn from_json(provider: Provider, response: &str) -> Result<Self, WireError> {
        Self::parse(provider, response)?.with_whole_calls()
    }

    /// As [`Turn::from_json`], but calls that were cut are only left out.
    pub(crate) fn parse(provider: Provider, response: &str) -> Result<Self, WireError> {
        let text = response.trim_start_matches('\u{feff}');
        let not_json = |error: serde_json::Error| match error.to_string() {
            // serde_json has no other way to tell this error from one of syntax.
            why if why.starts_with("recursion limit") => too_deep(),
            why => WireError::Malformed(format!("{} is not JSON: {why}", quoted(text))),
        };
        let value: Value = serde_json::from_str(text).map_err(not_json)?;
        let written: &RawValue = serde_json::from_str(text).map_err(not_json)?;
        let items = (format_of(provider).written_items)(written).unwrap_or_default();
        Self::read(provider, &value, |position, layout| {
            let arguments = exact::part(items.get(position)?, layout.arguments)?;
            Some(arguments.get().to_owned())
        })
    }

    /// `written` gives the text of the arguments that the item at a position holds as a value.
    pub(super) fn read(
        provider: Provider,
        response: &Value,
        mut written: impl FnMut(usize, CallLayout) -> Option<String>,
    ) -> Result<Self, WireError> {
        estimated_size(response)?;
        WireError::check_body(response)?;
        let format = format_of(provider);
        if !(format.recognises)(response) {
            return Err(wrong_format(provider, response));
        }
        let own = (format.model_turn)(response)?;
        let mut messages = own.messages;
        let mut stop = Stop::of_reason(own.reason.as_deref());
        if own.has_lost_call && stop.is_complete() {
            stop = Stop::MalformedCall;
        }
        let mut is_cut = own.has_lost_call || stop == Stop::MalformedCall;
        if is_cut || own.reason.as_deref().is_some_and(may_cut_calls) {
            is_cut |= remove_calls(format, &mut messages);
        }
        let calls = take_calls(format, &mut messages, |position, layout| {
            written(position + own.items_left_out, layout)
        })?;
        let mut counts = Counts::default();
        counts.add(response);
        let called: HashSet<_> = calls.iter().map(ToolCall::tool).collect();
        let tools_with_output_schema = list(&response["tools"])
            .iter()
            .filter(|tool| tool["output_schema"].is_object())
            .filter_map(|tool| tool["name"].as_str())
            .filter(|name| called.contains(name))
            .map(str::to_owned)
            .collect();
        let mut turn = Self::new(Stored {
            version: FORMAT_VERSION,
            provider,
            messages,
            calls,
            stop,
            tools_with_output_schema,
            usage: counts.usage(),
        });
        turn.cut_calls = is_cut.then(|| own.reason.unwrap_or_else(|| "incomplete".into()));
        Ok(turn)
    }

    fn new(mut stored: Stored) -> Self {
        stored.messages.iter_mut().for_each(exact::normalise);
        if !stored.calls.is_empty() {
            stored.stop = Stop::Calls;
        }
        let text_of = format_of(stored.provider).text;
        Self {
            text: segments(stored.messages.iter().flat_map(text_of)).concat(),
            stored,
            cut_calls: None,
        }
    }

    /// Someone who runs the calls themselves would take a turn without calls for a finished one.
    pub(super) fn with_whole_calls(self) -> Result<Self, WireError> {
        match &self.cut_calls {
            Some(reason) => Err(WireError::stopped(reason)),
            None => Ok(self),
        }
    }

    /// The item of each call. A turn that version 0.1 stored has no calls for its foreign items.
    fn items_of_calls(&self) -> Vec<CallItem<'_>> {
        let format = format_of(self.provider());
        let mut items: Vec<_> = call_items(format, &self.stored.messages).collect();
        if items.len() != self.calls().len() {
            let ids: HashSet<_> = self.calls().iter().map(ToolCall::id).collect();
            items.retain(|item| {
                item.layout.kind == CallKind::Function
                    || item.id().is_some_and(|id| ids.contains(id))
            });
        }
        items
    }

    /// Whose turn it is.
    pub fn provider(&self) -> Provider {
        self.stored.provider
    }

    /// The calls for the application to run, in order. No two have the same id.
    ///
    /// Empty, blank or absent arguments become `{}`, and a missing or repeated id becomes `call00001`, `call00002` and so
    /// on.
    pub fn calls(&self) -> &[ToolCall] {
        &self.stored.calls
    }

    /// What the model said to the user, without its reasoning. Often empty beside calls.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why the turn ended. Unless that [is complete](Stop::is_complete), its text is no whole answer.
    pub fn stop(&self) -> Stop {
        self.stored.stop.clone()
    }

    /// The tokens that it took, if the provider said. A Chat Completions stream says so only if the request has
    /// `"stream_options": {"include_usage": true}`.
    pub fn usage(&self) -> Option<TokenUsage> {
        self.stored.usage
    }

    /// What to add to the conversation: the model's own turn, then the results. For MCP, only the
    /// request's `result`.
    ///
    /// An error is marked by `is_error` (anthropic), the key `error` (gemini), `status` (bedrock), `isError` (mcp) or else
    /// a leading `Error: `, and JSON goes as text except to gemini, to bedrock if it is an object, and in mcp's
    /// `structuredContent`.
    ///
    /// # Errors
    ///
    /// `results` does not hold one result for each call, in call order.
    pub fn messages(&self, results: &[ToolResult]) -> Result<Vec<Value>, WireError> {
        self.check_results(results)?;
        let format = format_of(self.provider());
        let mut answers = Vec::new();
        for (call, result) in self.items_of_calls().into_iter().zip(results) {
            answers.push(Answer {
                item: call.item,
                id: call.id(),
                tool: legal_name(self.provider(), result.tool()),
                result,
                lacks_promised_json: self.lacks_promised_json(result),
            });
        }
        let mut messages = Vec::new();
        if format.echoes {
            messages = echo(self.provider(), &self.stored.messages);
        }
        if !answers.is_empty() {
            messages.extend((format.results)(&answers));
        }
        // Found tools keep the order of keys that was reviewed.
        for message in &mut messages {
            if message["type"] != "tool_search_output" {
                exact::normalise(message);
            }
        }
        Ok(messages)
    }

    /// A conversation knows this of its results. Of one made by hand, only the response can tell.
    fn lacks_promised_json(&self, result: &ToolResult) -> bool {
        let mut tools = self.stored.tools_with_output_schema.iter();
        result.output().as_json().is_none()
            && (result.lacks_promised_json || tools.any(|tool| tool == result.tool()))
    }

    fn check_results(&self, results: &[ToolResult]) -> Result<(), WireError> {
        if results.len() != self.calls().len() {
            return Err(WireError::Results(format!(
                "expected one result for each call ({}), got {}",
                self.calls().len(),
                results.len()
            )));
        }
        for (index, (call, result)) in self.calls().iter().zip(results).enumerate() {
            if (call.id(), call.tool()) != (result.id(), result.tool()) {
                return Err(WireError::Results(format!(
                    "results go in call order: result {index} answers {} of {}, not {} of {}",
                    quoted(result.id()),
                    quoted(result.tool()),
                    quoted(call.id()),
                    quoted(call.tool()),
                )));
            }
        }
        Ok(())
    }
}

/// What a request would not take back does not count.
impl PartialEq for Turn {
    fn eq(&self, other: &Self) -> bool {
        let echoed = |turn: &Self| echo(turn.provider(), &turn.stored.messages);
        self.provider() == other.provider()
            && self.calls() == other.calls()
            && self.text == other.text
            && self.stored.stop == other.stored.stop
            && self.stored.tools_with_output_schema == other.stored.tools_with_output_schema
            && echoed(self) == echoed(other)
    }
}

impl<'de> Deserialize<'de> for Turn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        if stored.version != FORMAT_VERSION {
            return Err(de::Error::custom(format_args!(
                "the turn was stored in format {}, and this release reads format {FORMAT_VERSION}",
                stored.version
            )));
        }
        let turn = Self::new(stored);
        let items = turn.items_of_calls();
        let mut pairs = items.iter().zip(turn.calls());
        if items.len() != turn.calls().len() || !pairs.all(|(item, call)| is_item_of(*item, call)) {
            return Err(de::Error::custom(
                "the stored turn's calls are not those of its messages",
            ));
        }
        Ok(turn)
    }
}

/// Version 0.1 stored a name without its namespace, and a search under the search tool's name.
fn is_item_of(item: CallItem<'_>, call: &ToolCall) -> bool {
    item.qualified_name().as_deref() == Some(call.tool())
        || item.name() == Some(call.tool())
        || item.layout.kind == CallKind::ToolSearch
}

fn wrong_format(provider: Provider, response: &Value) -> WireError {
    let expected = format_of(provider).expected;
    let mut all = Provider::ALL.iter();
    let hint = all
        .find(|other| (format_of(**other).recognises)(response))
        .map(|other| format!("; this looks like the form of `{other}`"))
        .unwrap_or_default();
    WireError::Malformed(format!("for `{provider}`, expected {expected}{hint}"))
}

/// The messages hold the calls' arguments, and so any secrets.
impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turn")
            .field("provider", &self.stored.provider)
            .field("stop", &self.stored.stop)
            .field("text", &self.text)
            .field("calls", &self.stored.calls)
            .finish_non_exhaustive()
    }
}
