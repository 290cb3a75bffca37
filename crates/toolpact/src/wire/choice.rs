//! Whether the model may, must or must not call a tool.

use serde_json::{Value, json};
use toolpact_schema::{ByProvider, Provider};

use super::{error::WireError, exact::normalise};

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
        let spell = ByProvider::<fn(&Self) -> Spelling> {
            openai: |choice| openai(choice, |name| json!({"function": {"name": name}})),
            openai_responses: |choice| openai(choice, |name| json!({"name": name})),
            anthropic,
            gemini,
            bedrock,
            ollama: |choice| only_auto(choice, CANNOT_FORCE),
            mcp: |choice| only_auto(choice, CANNOT_FORCE),
            adaline: |choice| {
                only_auto(
                    choice,
                    "spells a forced call per model; set `toolChoice` in its config",
                )
            },
        };
        let mut value = spell.get(provider)(self)
            .map_err(|why| WireError::Unsupported(format!("`{provider}` {why}")))?;
        value.iter_mut().for_each(normalise);
        Ok(value)
    }
}

/// A choice in one provider's form, or why it has none.
type Spelling = Result<Option<Value>, &'static str>;

const CANNOT_FORBID: &str = "has no tool choice that forbids calls; declare no tools instead";
const CANNOT_FORCE: &str = "has no tool choice that forces a call";

/// The two APIs differ only in where a function's name stands.
fn openai(choice: &ToolChoice, named: fn(&str) -> Value) -> Spelling {
    let function = |name| {
        let mut function = named(name);
        function["type"] = "function".into();
        function
    };
    Ok(Some(match choice {
        ToolChoice::Auto => json!("auto"),
        ToolChoice::None => json!("none"),
        ToolChoice::Required => json!("required"),
        ToolChoice::Tool(name) => function(name),
    }))
}

fn anthropic(choice: &ToolChoice) -> Spelling {
    Ok(Some(match choice {
        ToolChoice::Auto => json!({"type": "auto"}),
        ToolChoice::None => json!({"type": "none"}),
        ToolChoice::Required => json!({"type": "any"}),
        ToolChoice::Tool(name) => json!({"type": "tool", "name": name}),
    }))
}

fn gemini(choice: &ToolChoice) -> Spelling {
    let config = match choice {
        ToolChoice::Auto => json!({"mode": "AUTO"}),
        ToolChoice::None => json!({"mode": "NONE"}),
        ToolChoice::Required => json!({"mode": "ANY"}),
        ToolChoice::Tool(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
    };
    Ok(Some(json!({"functionCallingConfig": config})))
}

fn bedrock(choice: &ToolChoice) -> Spelling {
    Ok(Some(match choice {
        ToolChoice::Auto => json!({"auto": {}}),
        ToolChoice::None => return Err(CANNOT_FORBID),
        ToolChoice::Required => json!({"any": {}}),
        ToolChoice::Tool(name) => json!({"tool": {"name": name}}),
    }))
}

fn only_auto(choice: &ToolChoice, cannot_force: &'static str) -> Spelling {
    match choice {
        ToolChoice::Auto => Ok(None),
        ToolChoice::None => Err(CANNOT_FORBID),
        ToolChoice::Required | ToolChoice::Tool(_) => Err(cannot_force),
    }
}
