//! Where a call stands when dispatch returns.

use serde::{Deserialize, Serialize};

use crate::{call::ToolCall, result::ToolResult};

/// What became of a call.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "the model expects a result for every call"]
pub enum Outcome {
    /// The tool ran. The result goes back to the model.
    Done(ToolResult),
    /// The call was refused, or the tool failed. This result goes back to the model too.
    Failed(ToolResult),
    /// The call is valid, and waits for `approve` or `deny`.
    NeedsApproval(Pending),
    /// The tool is declaration-only. The call is valid, and waits for `answer` or `fail`.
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The call's place in the paused response.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) slot: Option<usize>,
}

/// What the application must give before a call can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum WaitsFor {
    Approval,
    Answer,
}

impl Pending {
    /// What `approve`, `deny`, `answer` and `fail` take. It is the call's id the first time that
    /// id waits, and `id#2` and so on after that, so that no decision can reach another call.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The tool's name, also if the model used an alias.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// The arguments as JSON text, repaired and with their defaults. Show these to whoever approves:
    /// control, bidirectional and invisible characters are JSON escapes.
    pub fn arguments(&self) -> &str {
        &self.0.arguments
    }

    /// The call as the model sent it.
    pub fn call(&self) -> &ToolCall {
        &self.0.call
    }

    /// Whether it waits for approval, and not for an answer.
    pub fn needs_approval(&self) -> bool {
        self.0.needs == WaitsFor::Approval
    }
}
