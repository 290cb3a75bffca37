//! The answer to a call: what the model is told, and what only the application sees.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact_schema::{ArgumentError, Repair, Schema, Types};

use crate::{call::ToolCall, output::Output, tool_error::ToolError};

const INTERNAL: &str = "The tool failed with an internal error.";

const WITHHELD: &str = "The tool ran, but its result cannot be shown. Do not repeat the call.";

/// The answer to one call. Only what is meant for the model is serialized.
#[derive(Clone, Serialize, Deserialize)]
pub struct ToolResult {
    id: String,
    tool: String,
    output: Output,
    is_error: bool,
    /// The tool is declared with an output schema, and `output` is not JSON.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lacks_promised_json: bool,
    /// The names of the tools that a search has found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) found_tools: Vec<String>,
    #[serde(skip)]
    details: Box<Details>,
}

/// The parts of a result that only the application sees.
#[derive(Clone, Default)]
struct Details {
    returned: Option<Output>,
    /// The output for a log, if it holds a secret.
    masked: Option<Output>,
    /// The tool's `returns` is an object, which MCP clients demand in every success.
    is_object_promised: bool,
    failure: Option<Failure>,
    repairs: Vec<Repair>,
    /// The declarations of `found_tools`, once a conversation has added them.
    found_declarations: Vec<Value>,
}

/// Why a call failed. `Display` is the application's text; the model's is [`ToolResult::output`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Failure {
    /// The tool is unknown, or the arguments do not meet the contract. Nothing ran.
    Arguments(ArgumentError),
    /// The tool has run `max_invocations` times. Nothing ran.
    InvocationLimit(u64),
    /// The tool has failed `max_invocation_exceptions` times. Nothing ran.
    ExceptionLimit(u64),
    /// Approval was denied, for this reason. Nothing ran.
    Denied(String),
    /// A middleware refused the call, with this message. Nothing ran.
    Refused(String),
    /// The handler did not finish within its `timeout`, and was dropped.
    Timeout(Duration),
    /// The handler, a middleware or a hook panicked, with this message.
    Panic(String),
    /// The call was cancelled while it ran, or its process ended before it had a result.
    Interrupted,
    /// The call was cancelled before it reached its handler. Nothing ran.
    Cancelled,
    /// The handler, a middleware or the application gave an error.
    Error(ToolError),
    /// The tool ran, and its result breaks `returns` for this reason. The model reads only that it ran.
    InvalidResult(String),
}

/// Why a handler's typed result has no JSON. It travels as a [`ToolError`], though the tool succeeded.
#[derive(Debug)]
pub(crate) struct UnwritableResult(pub(crate) String);

impl fmt::Display for UnwritableResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnwritableResult {}

impl ToolResult {
    /// A success.
    pub fn done(call: &ToolCall, output: impl Into<Output>) -> Self {
        Self {
            id: call.id().to_owned(),
            tool: call.tool().to_owned(),
            output: output.into(),
            is_error: false,
            lacks_promised_json: false,
            found_tools: Vec::new(),
            details: Box::default(),
        }
    }

    /// A failure. The model reads the error's text only if it is [`ToolError::for_model`].
    pub fn failed(call: &ToolCall, error: ToolError) -> Self {
        Self::of_failure(call, Failure::Error(error))
    }

    pub(crate) fn of_failure(call: &ToolCall, failure: Failure) -> Self {
        let mut result = Self::done(call, failure.for_model());
        result.is_error = true;
        result.details.failure = Some(failure);
        result
    }

    /// A success whose output is withheld, because it is wrong or because code that might have redacted
    /// it panicked. It is no error: a model that heard of one would make the call again.
    pub(crate) fn withheld(mut self, cause: Failure) -> Self {
        self.replace_output(WITHHELD.into());
        self.details.failure = Some(cause);
        self
    }

    /// The call's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name that the call used.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// What the model is told.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// The output before the tool's hook or the size cap changed it.
    pub fn returned(&self) -> &Output {
        self.details.returned.as_ref().unwrap_or(&self.output)
    }

    /// Whether the call failed.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// Why the call failed, for the application. A success has one only if its output is withheld: it
    /// broke `returns`, or a middleware or a hook panicked afterwards. A deserialized result no longer has it.
    pub fn failure(&self) -> Option<&Failure> {
        self.details.failure.as_ref()
    }

    /// The slips in the arguments that were put right.
    pub fn repairs(&self) -> &[Repair] {
        &self.details.repairs
    }

    /// The same result, with something else for the model to read. For middleware.
    #[must_use]
    pub fn with_output(mut self, output: impl Into<Output>) -> Self {
        self.output = output.into();
        self.details.returned = None;
        self
    }

    /// Replaces "internal error" with what `explain` says of the error, if it says anything.
    pub(crate) fn explain(&mut self, explain: impl FnOnce(&ToolError) -> Option<String>) {
        if let Some(Failure::Error(error)) = &mut self.details.failure
            && error.model_message().is_none()
            && self.output == INTERNAL.into()
            && let Some(message) = explain(error)
        {
            self.output = message.as_str().into();
            error.set_model_message(message);
        }
    }

    /// The model must get its own id and name back, also from a middleware's cache or for an alias.
    pub(crate) fn answering(mut self, call: &ToolCall) -> Self {
        call.id().clone_into(&mut self.id);
        call.tool().clone_into(&mut self.tool);
        self
    }

    pub(crate) fn with_repairs(mut self, repairs: Vec<Repair>) -> Self {
        self.details.repairs = repairs;
        self
    }

    /// Keeps the found tools that `declare` has a declaration for.
    pub(crate) fn declare_found_tools(&mut self, declare: impl Fn(&str) -> Option<Value>) {
        let declared = self
            .found_tools
            .drain(..)
            .filter_map(|name| declare(&name).map(|declaration| (name, declaration)));
        (self.found_tools, self.details.found_declarations) = declared.unzip();
    }

    pub(crate) fn found_declarations(&self) -> &[Value] {
        &self.details.found_declarations
    }

    /// Notes that the model was promised JSON, which some providers hold every result to.
    pub(crate) fn promise_json(&mut self, returns: &Schema) {
        self.details.is_object_promised =
            returns.shape(returns.root().shape).types == Types::OBJECT;
        self.lacks_promised_json = self.output.as_json().is_none();
    }

    /// Prepares the output for logs. Text that is no JSON is masked as a whole.
    pub(crate) fn mask_secrets(&mut self, returns: &Schema) {
        if returns.has_secrets() && !self.is_error {
            self.details.masked = Some(returns.masked_text(&self.output.to_string()).into());
        }
    }

    pub(crate) fn is_object_promised(&self) -> bool {
        self.details.is_object_promised
    }

    /// The output with a mask for each secret of the tool's `returns`.
    pub(crate) fn masked_output(&self) -> &Output {
        self.details.masked.as_ref().unwrap_or(&self.output)
    }

    pub(crate) fn replace_output(&mut self, output: Output) {
        let returned = std::mem::replace(&mut self.output, output);
        self.details.returned.get_or_insert(returned);
    }
}

impl fmt::Debug for ToolResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolResult")
            .field("id", &self.id)
            .field("tool", &self.tool)
            .field("output", self.masked_output())
            .field("is_error", &self.is_error)
            .field("failure", &self.details.failure)
            .field("repairs", &self.details.repairs)
            .finish_non_exhaustive()
    }
}

impl Failure {
    fn for_model(&self) -> String {
        match self {
            Self::Panic(_) => INTERNAL.to_owned(),
            Self::Error(error) => error.model_message().unwrap_or(INTERNAL).to_owned(),
            _ => self.to_string(),
        }
    }

    /// Whether it is certain that the call did not reach its handler.
    pub(crate) fn is_before_handler(&self) -> bool {
        matches!(
            self,
            Self::Arguments(_)
                | Self::InvocationLimit(_)
                | Self::ExceptionLimit(_)
                | Self::Denied(_)
                | Self::Refused(_)
                | Self::Cancelled
        )
    }

    /// For `error.type` in a span.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Arguments(error) if error.is_unknown_tool() => "unknown_tool",
            Self::Arguments(_) => "invalid_arguments",
            Self::InvocationLimit(_) => "invocation_limit",
            Self::ExceptionLimit(_) => "exception_limit",
            Self::Denied(_) => "denied",
            Self::Refused(_) => "refused",
            Self::Timeout(_) => "timeout",
            Self::Panic(_) => "panic",
            Self::Interrupted => "interrupted",
            Self::Cancelled => "cancelled",
            Self::Error(_) => "tool_error",
            Self::InvalidResult(_) => "invalid_result",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NO_MORE: &str = "It did not run. Do not call it again.";
        match self {
            Self::Arguments(error) => error.fmt(f),
            Self::InvocationLimit(limit) => write!(
                f,
                "This tool has reached its limit of calls ({limit}). {NO_MORE}"
            ),
            Self::ExceptionLimit(limit) => write!(
                f,
                "This tool has reached its limit of failures ({limit}). {NO_MORE}"
            ),
            Self::Denied(reason) if reason.trim().is_empty() => {
                f.write_str("The call was denied. The tool did not run.")
            }
            Self::Denied(reason) => write!(
                f,
                "The call was denied. The tool did not run. Reason: {reason}"
            ),
            Self::Refused(message) => f.write_str(message),
            Self::Timeout(limit) => write!(
                f,
                "The tool did not finish within {limit:?}. It may have had an effect."
            ),
            Self::Interrupted => {
                f.write_str("The call was interrupted. It may have had an effect.")
            }
            Self::Cancelled => f.write_str("The call was cancelled. The tool did not run."),
            Self::Panic(message) => write!(f, "the tool panicked: {message}"),
            Self::Error(error) => error.fmt(f),
            Self::InvalidResult(reason) => {
                write!(f, "the result does not meet the tool's `returns`: {reason}")
            }
        }
    }
}

impl std::error::Error for Failure {}
