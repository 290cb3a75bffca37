//! A model's request to run a tool, before anything has been checked.

use serde::{Deserialize, Serialize};

/// One tool call, as the model sent it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    id: String,
    tool: String,
    arguments: String,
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
        }
    }

    /// What ties a result to this call.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The arguments, as JSON text.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}
