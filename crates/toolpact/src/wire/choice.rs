//! Whether the model may, must or must not call a tool.

use serde_json::{Value, json};

use super::{error::WireError, exact::normalise};
use crate::provider::Provider;

/// What a request lets the model do with its tools.
///
/// ```
/// use serde_json::json;
/// use toolpact::{Provider, ToolChoice};
///
/// let choice = ToolChoice::Required.to_value(Provider::Anthropic)?;
/// assert_eq!(choice, Some(json!({"type": "any"})));
/// # Ok::<(), toolpact::WireError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolChoice {
    /// The model decides.
    #[default]
    Auto,
    /// No tool is called.
    None,
    /// At least one tool is called.
    Required,
    /// The tool of this name is called.
    Tool(String),
}

impl ToolChoice {
    /// The value of the request's `tool_choice`; for Gemini, of `toolConfig`; for Bedrock, of
    /// `toolConfig.toolChoice`. `Ok(None)` is [`Auto`](Self::Auto) where there is no such field.
    ///
    /// # Errors
    ///
    /// The provider cannot express this choice.
    pub fn to_value(&self, provider: Provider) -> Result<Option<Value>, WireError> {
        use Provider::{Adaline, Anthropic, Bedrock, Gemini, Mcp, Ollama, OpenAi, OpenAiResponses};

        let gemini = |config: Value| json!({"functionCallingConfig": config});
        let refuse = |why: &str| Err(WireError::Unsupported(format!("`{provider}` {why}")));
        let mut value = match (provider, self) {
            (OpenAi | OpenAiResponses, Self::Auto) => json!("auto"),
            (OpenAi | OpenAiResponses, Self::None) => json!("none"),
            (OpenAi | OpenAiResponses, Self::Required) => json!("required"),
            (OpenAi, Self::Tool(name)) => json!({"type": "function", "function": {"name": name}}),
            (OpenAiResponses, Self::Tool(name)) => json!({"type": "function", "name": name}),

            (Anthropic, Self::Auto) => json!({"type": "auto"}),
            (Anthropic, Self::None) => json!({"type": "none"}),
            (Anthropic, Self::Required) => json!({"type": "any"}),
            (Anthropic, Self::Tool(name)) => json!({"type": "tool", "name": name}),

            (Gemini, Self::Auto) => gemini(json!({"mode": "AUTO"})),
            (Gemini, Self::None) => gemini(json!({"mode": "NONE"})),
            (Gemini, Self::Required) => gemini(json!({"mode": "ANY"})),
            (Gemini, Self::Tool(name)) => {
                gemini(json!({"mode": "ANY", "allowedFunctionNames": [name]}))
            }

            (Bedrock, Self::Auto) => json!({"auto": {}}),
            (Bedrock, Self::Required) => json!({"any": {}}),
            (Bedrock, Self::Tool(name)) => json!({"tool": {"name": name}}),

            (Ollama | Mcp | Adaline, Self::Auto) => return Ok(None),
            (Bedrock | Ollama | Mcp | Adaline, Self::None) => {
                return refuse("has no tool choice that forbids calls; declare no tools instead");
            }
            (Ollama | Mcp, _) => return refuse("has no tool choice that forces a call"),
            (Adaline, _) => {
                return refuse("spells a forced call per model; set `toolChoice` in its config");
            }
        };
        normalise(&mut value);
        Ok(Some(value))
    }
}
