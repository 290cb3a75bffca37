//! Where a call stands when dispatch returns.

use std::fmt;

use serde::{Deserialize, Serialize};
use toolpact_schema::{Json, MASK, approval_sentence, escape_as_json};

use super::info::ToolInfo;
use crate::{call::ToolCall, result::ToolResult, typed_call::Calls};

/// What became of a call.
#[derive(Clone, Debug)]
#[must_use = "the model expects a result for every call"]
pub enum Outcome {
    /// The tool ran. The result goes back to the model.
    Done(ToolResult),
    /// The call was refused, or the tool failed. This result goes back to the model too.
    Failed(ToolResult),
    /// The call is valid, and waits for `approve` or `deny`.
    NeedsApproval(Pending),
    /// The tool is declaration-only, or the call is [foreign](ToolCall::is_foreign). It waits for `answer` or `fail`.
    External(Pending),
}

impl Outcome {
    /// What goes back to the model, unless the call waits.
    pub fn result(&self) -> Option<&ToolResult> {
        match self {
            Self::Done(result) | Self::Failed(result) => Some(result),
            Self::NeedsApproval(_) | Self::External(_) => None,
        }
    }

    /// The call, if it waits.
    pub fn pending(&self) -> Option<&Pending> {
        match self {
            Self::Done(_) | Self::Failed(_) => None,
            Self::NeedsApproval(pending) | Self::External(pending) => Some(pending),
        }
    }
}

impl From<ToolResult> for Outcome {
    fn from(result: ToolResult) -> Self {
        if result.is_error() {
            Self::Failed(result)
        } else {
            Self::Done(result)
        }
    }
}

impl From<Pending> for Outcome {
    fn from(pending: Pending) -> Self {
        if pending.needs_approval() {
            Self::NeedsApproval(pending)
        } else {
            Self::External(pending)
        }
    }
}

/// A valid call that waits for the application.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending(pub(super) Box<WaitingCall>);

/// The data of a [`Pending`] call, as a conversation's state stores it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WaitingCall {
    pub(super) id: String,
    pub(super) needs: WaitsFor,
    /// As the model sent it.
    pub(super) call: ToolCall,
    /// The tool's name today, which differs from the call's if that is an alias. Restoring sets it.
    #[serde(skip)]
    pub(super) tool: String,
    /// What middleware made of the call's arguments, if it changed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) edited: Option<String>,
    /// As the handler would get them.
    pub(super) arguments: String,
    /// Why its approval rule makes it wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<String>,
    /// The call's place in the paused response.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) slot: Option<usize>,
    /// It follows today's contract. Restoring sets it.
    #[serde(skip)]
    pub(super) wording: Option<Wording>,
}

/// What a person is shown of a call.
#[derive(Clone)]
pub(super) struct Wording {
    tool: Option<ToolInfo>,
    /// With a mask for each secret.
    arguments: String,
    message: Option<String>,
}

impl PartialEq for Wording {
    fn eq(&self, other: &Self) -> bool {
        self.arguments == other.arguments && self.message == other.message
    }
}

impl Eq for Wording {}

impl Wording {
    /// `arguments` were checked, perhaps by an earlier contract. A foreign call has no tool.
    pub(super) fn of(tool: Option<&ToolInfo>, arguments: &str) -> Option<Self> {
        let Some(tool) = tool else {
            return Some(Self {
                tool: None,
                arguments: arguments.to_owned(),
                message: None,
            });
        };
        let arguments = tool.arguments().masked_valid(&Json::parse(arguments).ok()?);
        let message = tool.spec.approval_message.as_ref();
        Some(Self {
            tool: Some(tool.clone()),
            message: message.map(|message| approval_sentence(message, &arguments)),
            arguments: escape_as_json(&arguments.to_string()),
        })
    }
}

impl WaitingCall {
    /// As the model sent them, or as middleware changed them.
    pub(super) fn unchecked_arguments(&self) -> &str {
        self.edited.as_deref().unwrap_or(self.call.arguments())
    }

    fn masked_arguments(&self) -> &str {
        self.wording
            .as_ref()
            .map_or(MASK, |wording| &wording.arguments)
    }
}

impl fmt::Debug for WaitingCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WaitingCall")
            .field("id", &self.id)
            .field("needs", &self.needs)
            .field("tool", &self.call.tool())
            .field("arguments", &self.masked_arguments())
            .finish_non_exhaustive()
    }
}

/// What the application must give before a call can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WaitsFor {
    Approval,
    Answer,
}

/// No schema is known for a foreign call. Any text that is no JSON object is shown as a string.
pub(super) fn shown_foreign_arguments(call: &ToolCall) -> String {
    let shown = match Json::parse(call.arguments()) {
        Ok(object @ Json::Object(_)) => object,
        _ => call.arguments().into(),
    };
    escape_as_json(&shown.to_string())
}

impl Pending {
    pub(super) fn of(waiting: &WaitingCall) -> Self {
        Self(Box::new(waiting.clone()))
    }

    /// What `approve`, `deny`, `answer` and `fail` take. It is the call's id the first time that
    /// id waits, and `id#2` and so on after that, so that no decision can reach another call.
    ///
    /// A waiting call that is sent again shares its approval even if the rule would now ask for none, and once it has its
    /// result the same id and arguments are a new call.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The tool's name, also if the model used an alias.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// The arguments as JSON text, repaired and with their defaults. Show these to whoever approves:
    /// control, bidirectional and invisible characters are JSON escapes, and secrets are masked. A call
    /// that waits for an answer has its secrets, since the application is its handler.
    pub fn arguments(&self) -> &str {
        if self.needs_approval() {
            self.0.masked_arguments()
        } else {
            &self.0.arguments
        }
    }

    /// The tool's `approval_message`, with this call's values. Show it beside the [arguments](Self::arguments),
    /// since it need not name them all.
    pub fn message(&self) -> Option<&str> {
        self.0.wording.as_ref()?.message.as_deref()
    }

    /// The reason that the tool's approval rule gave, escaped as the arguments are.
    pub fn reason(&self) -> Option<&str> {
        self.0.reason.as_deref()
    }

    /// The call as a contract's generated `Call`, also under a prefix or with an `enum_from`. It is `None` for
    /// another contract's tool.
    pub fn parse<K: Calls>(&self) -> Option<K> {
        self.info()?.parse(self.0.unchecked_arguments())
    }

    /// The tool, with its title and annotations. A foreign call has none.
    pub fn info(&self) -> Option<&ToolInfo> {
        self.0.wording.as_ref()?.tool.as_ref()
    }

    /// The call as the model sent it, with any secrets.
    pub fn call(&self) -> &ToolCall {
        &self.0.call
    }

    /// Whether it waits for approval, and not for an answer.
    pub fn needs_approval(&self) -> bool {
        self.0.needs == WaitsFor::Approval
    }
}
