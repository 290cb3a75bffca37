//! A model's request to run a tool, before anything has been checked.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One tool call, as the model sent it. `Debug` leaves out the arguments, which may hold a secret.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ToolCall {
    id: String,
    tool: String,
    arguments: String,
    #[serde(default, skip_serializing_if = "CallKind::is_function")]
    pub(crate) kind: CallKind,
}

/// What sort of tool a call is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CallKind {
    /// A function, as toolpact declares them.
    #[default]
    Function,
    /// The Responses API's own form of a tool search.
    ToolSearch,
    /// One that toolpact cannot have declared, such as a custom tool or one in a namespace.
    Foreign,
}

impl CallKind {
    fn is_function(&self) -> bool {
        *self == Self::Function
    }
}

impl ToolCall {
    /// `arguments` is JSON text; blank text stands for `{}`.
    pub fn new(
        id: impl Into<String>,
        tool: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            tool: tool.into(),
            arguments: arguments.into(),
            kind: CallKind::Function,
        }
    }

    pub(crate) fn of_kind(self, kind: CallKind) -> Self {
        Self { kind, ..self }
    }

    /// The same call with other arguments.
    pub(crate) fn with_arguments(&self, arguments: impl Into<String>) -> Self {
        Self::new(&self.id, &self.tool, arguments).of_kind(self.kind)
    }

    /// Whether it is for a tool that toolpact cannot have declared: a custom tool, a provider's own
    /// tool such as `shell`, or a function in a namespace. The application answers such a call.
    ///
    /// Text will do for most. Of the Responses API's own tools, `shell_call` also takes its list of outputs
    /// as JSON, `computer_call` takes an image, and `mcp_approval_request` is approved only by `true` or `{"approve": true}`.
    pub fn is_foreign(&self) -> bool {
        !self.kind.is_function()
    }

    /// What ties a result to this call.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name. That of a tool in a namespace is `namespace.name`.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The arguments, as JSON text. A custom tool's are its input, which may be any text.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall")
            .field("id", &self.id)
            .field("tool", &self.tool)
            .finish_non_exhaustive()
    }
}
