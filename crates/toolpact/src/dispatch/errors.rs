//! Mistakes of the application. A model's mistakes are results, and go back to it.

use std::{error::Error, fmt};

use toolpact_manifest::Provider;
use toolpact_schema::{all_quoted, quoted};

use crate::wire::WireError;

/// What an error calls the toolset of a provider's own tools.
pub(super) const PROVIDER_TOOLS: &str = "the provider's own tools";

/// Why tools could not be put together or declared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegistryError {
    /// Two tools have the same name.
    #[non_exhaustive]
    DuplicateName {
        /// The name.
        tool: String,
        /// The toolset that had it first.
        first: String,
        /// The toolset that repeats it.
        second: String,
    },
    /// A prefixed or run-time name breaks a rule.
    #[non_exhaustive]
    InvalidName {
        /// The name.
        tool: String,
        /// What a name must be, in words.
        rule: String,
    },
    /// A run-time tool's schema cannot be enforced.
    #[non_exhaustive]
    InvalidSchema {
        /// The tool's name.
        tool: String,
        /// What is wrong with its schema.
        reason: String,
    },
    /// No tool has this name.
    #[non_exhaustive]
    UnknownTool {
        /// The name that was asked for.
        tool: String,
        /// A tool's name that is spelt much like it.
        nearest: Option<String>,
    },
    /// No tool has this tag.
    #[non_exhaustive]
    UnknownTag {
        /// The tag that was asked for.
        tag: String,
        /// A tag in use that is spelt much like it.
        nearest: Option<String>,
    },
    /// The tool's contract does not list this provider.
    #[non_exhaustive]
    UnlistedProvider {
        /// The tool's name.
        tool: String,
        /// The provider that was asked for.
        provider: Provider,
    },
    /// The provider cannot hold an answer to a schema.
    #[non_exhaustive]
    NoOutputFormat {
        /// The provider that was asked for.
        provider: Provider,
    },
    /// The strict tools have more of something than the provider takes in one request.
    #[non_exhaustive]
    OverBudget {
        /// The provider that sets the limit.
        provider: Provider,
        /// What is counted, in words.
        what: &'static str,
        /// How many the tools have.
        found: usize,
        /// How many the provider takes.
        limit: usize,
    },
    /// The tool needs variables, and [`Registry::bind`](crate::Registry::bind) has not given them.
    #[non_exhaustive]
    Unbound {
        /// The tool's name.
        tool: String,
        /// The variables that it needs.
        variables: Vec<String>,
    },
    /// The registry has the contract under several prefixes, and [`Registry::bind`](crate::Registry::bind)
    /// cannot tell which is meant, or under none that [`bind_prefixed`](crate::Registry::bind_prefixed) names.
    #[non_exhaustive]
    WhichCopy {
        /// The prefix of each copy.
        prefixes: Vec<String>,
    },
    /// With the values of its variables, a tool has more of something than the provider takes.
    #[non_exhaustive]
    TooLarge {
        /// The tool's name.
        tool: String,
        /// What is counted, in words.
        what: &'static str,
        /// How many the tool has.
        found: usize,
        /// How many the provider takes.
        limit: usize,
    },
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hint = |nearest: &Option<String>| match nearest {
            Some(name) => format!("; did you mean {}?", quoted(name)),
            None => String::new(),
        };
        match self {
            Self::DuplicateName {
                tool,
                first,
                second,
            } => write!(
                f,
                "the tool {} is in both {} and {}; rename one, or use `Toolset::prefixed`",
                quoted(tool),
                quoted(first),
                quoted(second)
            ),
            Self::InvalidName { tool, rule } => {
                write!(f, "the tool name {} must be {rule}", quoted(tool))
            }
            Self::InvalidSchema { tool, reason } => {
                write!(f, "the schema of {} cannot be used: {reason}", quoted(tool))
            }
            Self::UnknownTool { tool, nearest } => {
                write!(f, "no tool is called {}{}", quoted(tool), hint(nearest))
            }
            Self::UnknownTag { tag, nearest } => {
                write!(f, "no tool has the tag {}{}", quoted(tag), hint(nearest))
            }
            Self::UnlistedProvider { tool, provider } => write!(
                f,
                "the tool {} was not built for `{provider}`; add `{provider}` to `providers` in its contract",
                quoted(tool)
            ),
            Self::NoOutputFormat { provider } => write!(
                f,
                "`{provider}` has no structured output; ask for the answer with a `declaration_only` tool"
            ),
            Self::Unbound { tool, variables } => write!(
                f,
                "the tool {} needs values for {}; give them with `Registry::bind`",
                quoted(tool),
                all_quoted(variables)
            ),
            Self::WhichCopy { prefixes } => write!(
                f,
                "this contract is in the registry under the prefixes {}; name one of them with `Registry::bind_prefixed`",
                all_quoted(prefixes)
            ),
            Self::TooLarge {
                tool,
                what,
                found,
                limit,
            } => write!(
                f,
                "with these variables, the tool {} has {found} {what}, and the limit is {limit}",
                quoted(tool)
            ),
            Self::OverBudget {
                provider,
                what,
                found,
                limit,
            } => write!(
                f,
                "`{provider}` takes at most {limit} {what} in a request, and these tools have {found}; \
                 send a subset, or set `strict: false` on some"
            ),
        }
    }
}

impl Error for RegistryError {}

/// The error for a declaration that an adapter cannot pass on.
pub fn invalid_declaration(tool: &str, reason: impl fmt::Display) -> RegistryError {
    RegistryError::InvalidSchema {
        tool: tool.to_owned(),
        reason: reason.to_string(),
    }
}

/// Why a conversation could not do what the application asked. Nothing ran.
#[derive(Debug)]
#[non_exhaustive]
pub enum ConversationError {
    /// No call of this conversation has ever waited under this id.
    NotPending(String),
    /// The call with this id has been approved, denied or answered already.
    AlreadySettled(String),
    /// The call with this id waits for approval, not for an answer.
    NeedsApproval(String),
    /// The call with this id waits for an answer, not for approval.
    NeedsAnswer(String),
    /// The answer does not meet the tool's `returns`, for this reason. The call still waits.
    InvalidAnswer(String),
    /// The call with this id is for a tool whose variables have no values. The call still waits.
    Unbound(String),
    /// The state that was restored has no granted call with this id that lacks an outcome.
    NotRunning(String),
    /// The outcome that was to be recorded under this id is another call's.
    OtherCall(String),
    /// The last response has not been answered yet.
    UnfinishedTurn,
    /// There is no paused response to resume.
    NoTurn,
    /// The provider's response could not be read or answered.
    Wire(WireError),
}

impl fmt::Display for ConversationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotPending(id) => write!(f, "no call waits under the id {}", quoted(id)),
            Self::AlreadySettled(id) => write!(
                f,
                "the call {} is settled already; a later call that reuses an id waits under its own `Pending::id`",
                quoted(id)
            ),
            Self::NeedsApproval(id) => {
                write!(f, "the call {} waits for `approve` or `deny`", quoted(id))
            }
            Self::NeedsAnswer(id) => {
                write!(f, "the call {} waits for `answer` or `fail`", quoted(id))
            }
            Self::InvalidAnswer(reason) => {
                write!(f, "the answer does not meet the tool's `returns`: {reason}")
            }
            Self::Unbound(id) => write!(
                f,
                "the tool of the call {} needs variables; restore the conversation on a registry from `bind`",
                quoted(id)
            ),
            Self::NotRunning(id) => write!(
                f,
                "the restored state has no running call {}; it was not granted, or has its outcome already",
                quoted(id)
            ),
            Self::OtherCall(id) => write!(f, "the outcome is not that of the call {}", quoted(id)),
            Self::UnfinishedTurn => {
                f.write_str("the last response is not answered yet; once none of its calls runs, call `resume` or `abandon`")
            }
            Self::NoTurn => f.write_str("no response is paused"),
            Self::Wire(error) => error.fmt(f),
        }
    }
}

impl ConversationError {
    /// Whether sending the same request to the provider again may help. See [`WireError::is_retryable`].
    pub fn is_retryable(&self) -> bool {
        matches!(self, Self::Wire(error) if error.is_retryable())
    }
}

impl Error for ConversationError {}

impl From<WireError> for ConversationError {
    fn from(error: WireError) -> Self {
        Self::Wire(error)
    }
}
