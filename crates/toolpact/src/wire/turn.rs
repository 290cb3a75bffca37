//! One turn of the model: its calls, and the messages that answer them.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Value, value::RawValue};
use toolpact_schema::{Provider, quoted};

use super::{
    answer::Answer,
    budget::{estimated_size, too_deep},
    error::WireError,
    exact,
    format::{Format, is_client_search, is_of_other_namespace, list, non_empty},
    formats::format_of,
    ids::Ids,
};
use crate::{call::ToolCall, result::ToolResult};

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
#[derive(Clone, Debug, Eq)]
pub struct Turn {
    provider: Provider,
    messages: Vec<Value>,
    calls: Vec<ToolCall>,
    text: String,
    /// The called tools that the response says were declared with an output schema.
    tools_with_output_schema: Vec<String>,
    /// The tool that answers `tool_search_call` items, if they count as calls.
    search_tool: Option<String>,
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
        Self::read(provider, response, Vec::new())
    }

    /// Reads a whole response from its text, and keeps each call's arguments exactly as written.
    ///
    /// # Errors
    ///
    /// Those of [`Turn::from_value`], and text that is not JSON.
    pub fn from_json(provider: Provider, response: &str) -> Result<Self, WireError> {
        let text = response.trim_start_matches('\u{feff}');
        let not_json = |error: serde_json::Error| match error.to_string() {
            // serde_json has no other way to tell this error from one of syntax.
            why if why.starts_with("recursion limit") => too_deep(),
            why => WireError::Malformed(format!("{} is not JSON: {why}", quoted(text))),
        };
        let value: Value = serde_json::from_str(text).map_err(not_json)?;
        let written: &RawValue = serde_json::from_str(text).map_err(not_json)?;
        let format = format_of(provider);
        let items = (format.written_items)(written).unwrap_or_default();
        let arguments = items
            .into_iter()
            .map(|item| Some(exact::part(item, format.call.arguments)?.get().to_owned()));
        Self::read(provider, &value, arguments.collect())
    }

    /// `written` has, by item, the text of arguments that `response` holds as a value.
    pub(super) fn read(
        provider: Provider,
        response: &Value,
        mut written: Vec<Option<String>>,
    ) -> Result<Self, WireError> {
        estimated_size(response)?;
        WireError::check_body(response)?;
        let format = format_of(provider);
        if !(format.recognises)(response) {
            return Err(wrong_format(provider, response));
        }
        let own = (format.model_turn)(response)?;
        let mut messages = own.messages;
        let mut ids = Ids::avoiding(call_items(format, &messages).map(|item| id_of(format, item)));
        let mut calls = Vec::new();
        for (position, item) in items_mut(format, &mut messages)?.into_iter().enumerate() {
            if !(format.is_call)(item) || is_of_other_namespace(item) {
                continue;
            }
            if let Some(reason) = &own.stopped_early {
                return Err(WireError::stopped(reason));
            }
            let id = ids.distinct(id_of(format, item));
            let name = item.pointer(format.call.name).and_then(non_empty);
            let name = name.ok_or_else(|| WireError::malformed("a call names no tool"))?;
            let written = written.get_mut(position + own.items_left_out);
            let written = written.and_then(Option::take);
            let call = ToolCall::new(id, name, arguments_of(format, item, written));
            if format.call.requires_id {
                set_id(format, item, call.id());
            }
            calls.push(call);
        }
        let declared = list(&response["tools"]).iter();
        let with_output_schema = declared
            .filter(|tool| tool["output_schema"].is_object())
            .filter_map(|tool| tool["name"].as_str())
            .filter(|name| calls.iter().any(|call| call.tool() == *name))
            .map(str::to_owned)
            .collect();
        Ok(Self::new(provider, messages, calls, with_output_schema))
    }

    fn new(
        provider: Provider,
        mut messages: Vec<Value>,
        calls: Vec<ToolCall>,
        tools_with_output_schema: Vec<String>,
    ) -> Self {
        messages.iter_mut().for_each(exact::normalise);
        Self {
            text: messages.iter().map(format_of(provider).text).collect(),
            provider,
            messages,
            calls,
            tools_with_output_schema,
            search_tool: None,
        }
    }

    /// Makes each `tool_search_call` a call of `tool`. Otherwise such items are the application's own affair.
    pub(crate) fn take_search_calls(&mut self, tool: &str) {
        if self.search_tool.is_some() || !self.messages.iter().any(is_client_search) {
            return;
        }
        let format = format_of(self.provider);
        let mut function_calls = std::mem::take(&mut self.calls).into_iter();
        self.search_tool = Some(tool.to_owned());
        let calls =
            self.items_of_calls()
                .into_iter()
                .filter_map(|item| match is_client_search(item) {
                    true => Some(ToolCall::new(
                        id_of(format, item)?,
                        tool,
                        arguments_of(format, item, None),
                    )),
                    false => function_calls.next(),
                });
        self.calls = calls.collect();
    }

    /// The item of each call. In a turn that the first release stored, it can be of another namespace.
    fn items_of_calls(&self) -> Vec<&Value> {
        let format = format_of(self.provider);
        if self.search_tool.is_some() {
            let is_call = |item: &&Value| {
                is_client_search(item) || ((format.is_call)(item) && !is_of_other_namespace(item))
            };
            return self.messages.iter().filter(is_call).collect();
        }
        let mut items: Vec<_> = call_items(format, &self.messages).collect();
        if items.len() != self.calls.len() {
            items.retain(|item| !is_of_other_namespace(item));
        }
        items
    }

    /// Whose turn it is.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The calls for the application to run, in order. No two have the same id.
    pub fn calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// What the model said to the user, without its reasoning. Often empty beside calls.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What to add to the conversation: the model's own turn, then the results. For MCP, only the
    /// request's `result`.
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
            .map(|(item, result)| Answer {
                item,
                id: id_of(format, item),
                result,
                lacks_promised_json: self.lacks_promised_json(result),
            })
            .collect();
        let mut messages = if format.echoes {
            self.echo()
        } else {
            Vec::new()
        };
        if !answers.is_empty() {
            messages.extend((format.results)(&answers));
        }
        messages.iter_mut().for_each(exact::normalise);
        Ok(messages)
    }

    /// The model's turn, as a request takes it.
    fn echo(&self) -> Vec<Value> {
        let mut messages = self.messages.clone();
        (format_of(self.provider).adapt_to_request)(&mut messages);
        messages
    }

    /// A conversation knows this of its results. Of one made by hand, only the response can tell.
    fn lacks_promised_json(&self, result: &ToolResult) -> bool {
        let mut tools = self.tools_with_output_schema.iter();
        result.output().as_json().is_none()
            && (result.lacks_promised_json() || tools.any(|tool| tool == result.tool()))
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
            && self.tools_with_output_schema == other.tools_with_output_schema
            && self.echo() == other.echo()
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

fn call_items<'a>(format: &Format, messages: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    let items = |message: &'a Value| match format.items {
        Some(key) => list(&message[key]),
        None => std::slice::from_ref(message),
    };
    let is_call = |item: &&Value| (format.is_call)(item);
    messages.iter().flat_map(items).filter(is_call)
}

/// Every item. One of the wrong shape is an error, since it may hide a call.
fn items_mut<'a>(
    format: &Format,
    messages: &'a mut [Value],
) -> Result<Vec<&'a mut Value>, WireError> {
    let mut items = Vec::new();
    for message in messages {
        let Some(key) = format.items else {
            items.push(message);
            continue;
        };
        match message.get_mut(key) {
            Some(Value::Array(more)) => items.extend(more),
            None | Some(Value::Null) => {}
            Some(_) => return Err(WireError::Malformed(format!("`{key}` is not a list"))),
        }
    }
    if !items.iter().all(|item| item.is_object()) {
        return Err(WireError::malformed("a block is not an object"));
    }
    Ok(items)
}

fn id_of<'a>(format: &Format, item: &'a Value) -> Option<&'a str> {
    item.pointer(format.call.id).and_then(non_empty)
}

fn set_id(format: &Format, item: &mut Value, id: &str) {
    if let Some((holder, key)) = format.call.id.rsplit_once('/')
        && let Some(Value::Object(holder)) = item.pointer_mut(holder)
    {
        holder.insert(key.to_owned(), id.into());
    }
}

fn arguments_of(format: &Format, item: &Value, written: Option<String>) -> String {
    let text = match item.pointer(format.call.arguments) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) if format.call.takes_text => text.clone(),
        Some(value) => written.unwrap_or_else(|| exact::normal_text(value)),
    };
    match text.trim_ascii() {
        "" => "{}".to_owned(),
        _ => text,
    }
}

const STORED_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    version: u32,
    provider: Provider,
    messages: Cow<'a, [Value]>,
    calls: Cow<'a, [ToolCall]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tools_with_output_schema: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    search_tool: Option<String>,
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            version: STORED_VERSION,
            provider: self.provider,
            messages: Cow::Borrowed(&self.messages),
            calls: Cow::Borrowed(&self.calls),
            tools_with_output_schema: self.tools_with_output_schema.clone(),
            search_tool: self.search_tool.clone(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Turn {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        if stored.version != STORED_VERSION {
            return Err(de::Error::custom(format_args!(
                "the turn was stored in format {}, and this release reads format {STORED_VERSION}",
                stored.version
            )));
        }
        let (messages, calls) = (stored.messages.into_owned(), stored.calls.into_owned());
        let turn = Self {
            search_tool: stored.search_tool,
            ..Self::new(
                stored.provider,
                messages,
                calls,
                stored.tools_with_output_schema,
            )
        };
        let named = turn
            .items_of_calls()
            .into_iter()
            .map(|item| match is_client_search(item) {
                true => turn.search_tool.as_deref(),
                false => item
                    .pointer(format_of(turn.provider).call.name)
                    .and_then(non_empty),
            });
        if !named.eq(turn.calls.iter().map(|call| Some(call.tool()))) {
            return Err(de::Error::custom(
                "the stored turn's calls are not those of its messages",
            ));
        }
        Ok(turn)
    }
}
