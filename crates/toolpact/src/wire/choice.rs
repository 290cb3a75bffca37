//! Whether the model may, must or must not call a tool.

use serde_json::{Value, json};
use toolpact_manifest::{ByProvider, Provider};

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
    /// The model may call only these of the declared tools, or none. The declarations stay as they are,
    /// and so does a prompt cache.
    AutoAmong(Vec<String>),
    /// At least one of these tools is called.
    RequiredAmong(Vec<String>),
    /// As `Auto`, in Gemini's `VALIDATED` mode, which holds every call to its schema. Other
    /// providers have the tool's `strict` flag for that, and get `Auto`.
    Validated,
}

impl ToolChoice {
    /// The value of the request's `tool_choice`; for Gemini, of `toolConfig`; for Bedrock, of
    /// `toolConfig.toolChoice`. `Ok(None)` is [`Auto`](Self::Auto) where there is no such field.
    ///
    /// # Errors
    ///
    /// The provider cannot express this choice.
    pub fn to_value(&self, provider: Provider) -> Result<Option<Value>, WireError> {
        if matches!(self, Self::AutoAmong(names) | Self::RequiredAmong(names) if names.is_empty()) {
            return Err(WireError::Unsupported(
                "a choice among tools must name at least one".into(),
            ));
        }
        let spell = ByProvider::<fn(&Self) -> Spelling> {
            openai: |choice| openai(choice, |kind, details| json!({"type": kind, kind: details})),
            openai_responses: |choice| {
                openai(choice, |kind, mut details| {
                    details["type"] = kind.into();
                    details
                })
            },
            anthropic,
            gemini,
            bedrock,
            ollama: |choice| only_auto(choice, CANNOT_FORCE),
            mcp: |choice| only_auto(choice, CANNOT_FORCE),
            adaline: |choice| only_auto(choice, FORCED_PER_MODEL),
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
const FORCED_PER_MODEL: &str = "spells a forced call per model; set `toolChoice` in its config";
const CANNOT_LIMIT: &str = "has no tool choice among some of the tools; declare a subset instead";

/// The two APIs differ only in where the details of a `typed` object stand.
fn openai(choice: &ToolChoice, typed: fn(&str, Value) -> Value) -> Spelling {
    let function = |name: &String| typed("function", json!({"name": name}));
    let among = |mode: &str, names: &[String]| {
        let tools = Value::from_iter(names.iter().map(function));
        typed("allowed_tools", json!({"mode": mode, "tools": tools}))
    };
    Ok(Some(match choice {
        ToolChoice::Auto | ToolChoice::Validated => json!("auto"),
        ToolChoice::None => json!("none"),
        ToolChoice::Required => json!("required"),
        ToolChoice::Tool(name) => function(name),
        ToolChoice::AutoAmong(names) => among("auto", names),
        ToolChoice::RequiredAmong(names) => among("required", names),
    }))
}

fn anthropic(choice: &ToolChoice) -> Spelling {
    Ok(Some(match choice {
        ToolChoice::Auto | ToolChoice::Validated => json!({"type": "auto"}),
        ToolChoice::None => json!({"type": "none"}),
        ToolChoice::Required => json!({"type": "any"}),
        ToolChoice::Tool(name) => json!({"type": "tool", "name": name}),
        ToolChoice::AutoAmong(_) | ToolChoice::RequiredAmong(_) => return Err(CANNOT_LIMIT),
    }))
}

fn gemini(choice: &ToolChoice) -> Spelling {
    let config = match choice {
        ToolChoice::Auto => json!({"mode": "AUTO"}),
        ToolChoice::None => json!({"mode": "NONE"}),
        ToolChoice::Required => json!({"mode": "ANY"}),
        ToolChoice::Validated => json!({"mode": "VALIDATED"}),
        ToolChoice::Tool(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
        // `AUTO` takes no list of names.
        ToolChoice::AutoAmong(names) => json!({"mode": "VALIDATED", "allowedFunctionNames": names}),
        ToolChoice::RequiredAmong(names) => json!({"mode": "ANY", "allowedFunctionNames": names}),
    };
    Ok(Some(json!({"functionCallingConfig": config})))
}

fn bedrock(choice: &ToolChoice) -> Spelling {
    Ok(Some(match choice {
        ToolChoice::Auto | ToolChoice::Validated => json!({"auto": {}}),
        ToolChoice::None => return Err(CANNOT_FORBID),
        ToolChoice::Required => json!({"any": {}}),
        ToolChoice::Tool(name) => json!({"tool": {"name": name}}),
        ToolChoice::AutoAmong(_) | ToolChoice::RequiredAmong(_) => return Err(CANNOT_LIMIT),
    }))
}

fn only_auto(choice: &ToolChoice, cannot_force: &'static str) -> Spelling {
    match choice {
        ToolChoice::Auto | ToolChoice::Validated => Ok(None),
        ToolChoice::None => Err(CANNOT_FORBID),
        ToolChoice::Required | ToolChoice::Tool(_) => Err(cannot_force),
        ToolChoice::AutoAmong(_) | ToolChoice::RequiredAmong(_) => Err(CANNOT_LIMIT),
    }
}
