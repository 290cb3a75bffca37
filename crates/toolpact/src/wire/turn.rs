//! One turn of the model: its calls, and the messages that answer them.

use std::{collections::HashSet, fmt};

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
#[derive(Clone, Eq)]
pub struct Turn {
    pub(super) provider: Provider,
    pub(super) messages: Vec<Value>,
    pub(super) calls: Vec<ToolCall>,
    pub(super) stop: Stop,
    pub(super) usage: Option<TokenUsage>,
    text: String,
    /// The called tools that the response says were declared with an output schema.
    pub(super) tools_with_output_schema: Vec<String>,
    /// The provider's reason for the stop, if the turn is without calls that it may have cut.
    cut_calls: Option<String>,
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
        let mut turn = Self::new(provider, messages, calls, stop);
        turn.cut_calls = is_cut.then(|| own.reason.unwrap_or_else(|| "incomplete".into()));
        let mut counts = Counts::default();
        counts.add(response);
        turn.usage = counts.usage();
        let called: HashSet<_> = turn.calls.iter().map(ToolCall::tool).collect();
        turn.tools_with_output_schema = list(&response["tools"])
            .iter()
            .filter(|tool| tool["output_schema"].is_object())
            .filter_map(|tool| tool["name"].as_str())
            .filter(|name| called.contains(name))
            .map(str::to_owned)
            .collect();
        Ok(turn)
    }

    pub(super) fn new(
        provider: Provider,
        mut messages: Vec<Value>,
        calls: Vec<ToolCall>,
        stop: Stop,
    ) -> Self {
        messages.iter_mut().for_each(exact::normalise);
        Self {
            usage: None,
            text: segments(messages.iter().flat_map(format_of(provider).text)).concat(),
            stop: if calls.is_empty() { stop } else { Stop::Calls },
            provider,
            messages,
            calls,
            tools_with_output_schema: Vec::new(),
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
    pub(super) fn items_of_calls(&self) -> Vec<CallItem<'_>> {
        let mut items: Vec<_> = call_items(format_of(self.provider), &self.messages).collect();
        if items.len() != self.calls.len() {
            let ids: HashSet<_> = self.calls.iter().map(ToolCall::id).collect();
            items.retain(|item| {
                item.layout.kind == CallKind::Function
                    || item.id().is_some_and(|id| ids.contains(id))
            });
        }
        items
    }

    /// Whose turn it is.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The calls for the application to run, in order. No two have the same id.
    ///
    /// Empty, blank or absent arguments become `{}`, and a missing or repeated id becomes `call00001`, `call00002` and so
    /// on.
    pub fn calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// What the model said to the user, without its reasoning. Often empty beside calls.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Why the turn ended. Unless that [is complete](Stop::is_complete), its text is no whole answer.
    pub fn stop(&self) -> Stop {
        self.stop.clone()
    }

    /// The tokens that it took, if the provider said. A Chat Completions stream says so only if the request has
    /// `"stream_options": {"include_usage": true}`.
    pub fn usage(&self) -> Option<TokenUsage> {
        self.usage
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
        let format = format_of(self.provider);
        let answers: Vec<_> = self
            .items_of_calls()
            .into_iter()
            .zip(results)
            .map(|(call, result)| Answer {
                item: call.item,
                id: call.id(),
                tool: legal_name(self.provider, result.tool()),
                result,
                lacks_promised_json: self.lacks_promised_json(result),
            })
            .collect();
        let mut messages = if format.echoes {
            echo(self.provider, &self.messages)
        } else {
            Vec::new()
        };
        if !answers.is_empty() {
            messages.extend((format.results)(&answers));
        }
        // Found tools keep the order of keys that was reviewed.
        let others = messages
            .iter_mut()
            .filter(|message| message["type"] != "tool_search_output");
        others.for_each(exact::normalise);
        Ok(messages)
    }

    /// A conversation knows this of its results. Of one made by hand, only the response can tell.
    fn lacks_promised_json(&self, result: &ToolResult) -> bool {
        let mut tools = self.tools_with_output_schema.iter();
        result.output().as_json().is_none()
            && (result.lacks_promised_json || tools.any(|tool| tool == result.tool()))
    }

    fn check_results(&self, results: &[ToolResult]) -> Result<(), WireError> {
        if results.len() != self.calls.len() {
            return Err(WireError::Results(format!(
                "expected one result for each call ({}), got {}",
                self.calls.len(),
                results.len()
            )));
        }
        for (index, (call, result)) in self.calls.iter().zip(results).enumerate() {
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
        (self.provider, &self.calls, &self.text) == (other.provider, &other.calls, &other.text)
            && self.stop == other.stop
            && self.tools_with_output_schema == other.tools_with_output_schema
            && echo(self.provider, &self.messages) == echo(other.provider, &other.messages)
    }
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
            .field("provider", &self.provider)
            .field("stop", &self.stop)
            .field("text", &self.text)
            .field("calls", &self.calls)
            .finish_non_exhaustive()
    }
}
