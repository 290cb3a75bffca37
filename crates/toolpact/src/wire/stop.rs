//! Why a model's turn ended.

use std::fmt;

use serde::{Deserialize, Serialize};
use toolpact_schema::quoted;

/// Why a model's turn ended, in the same terms for every provider.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// The model has given its whole answer.
    #[default]
    Finished,
    /// The model waits for the results of its calls.
    Calls,
    /// The turn reached a limit on tokens, so its text is cut.
    TokenLimit,
    /// The model declined to answer.
    Refusal,
    /// The provider's filter withheld or cut the answer.
    ContentFilter,
    /// The provider paused a long turn. Send its messages back, and the model goes on.
    PauseTurn,
    /// The model wrote a call that the provider could not read.
    MalformedCall,
    /// A reason that toolpact does not know, in the provider's words.
    Other(String),
}

impl Stop {
    /// One list serves all formats, since gateways pass on the reasons of the model behind them.
    pub(super) fn of_reason(reason: Option<&str>) -> Self {
        let Some(reason) = reason else {
            return Self::Finished;
        };
        match reason.to_ascii_lowercase().as_str() {
            "stop" | "stop_sequence" | "end_turn" | "eos" | "eos_token" | "complete"
            | "completed" | "tool_call" | "tool_calls" | "tool_use" | "function_call" => {
                Self::Finished
            }
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "model_context_window_exceeded" => Self::TokenLimit,
            "refusal" => Self::Refusal,
            "content_filter"
            | "content_filtered"
            | "guardrail_intervened"
            | "safety"
            | "recitation"
            | "blocklist"
            | "prohibited_content"
            | "spii"
            | "image_safety"
            | "image_recitation"
            | "image_prohibited_content" => Self::ContentFilter,
            "pause_turn" | "compaction" => Self::PauseTurn,
            "malformed_function_call"
            | "malformed_response"
            | "malformed_tool_use"
            | "malformed_model_output"
            | "missing_thought_signature"
            | "too_many_tool_calls"
            | "unexpected_tool_call"
            | "schema_enforcement_failed" => Self::MalformedCall,
            _ => Self::Other(reason.to_owned()),
        }
    }

    /// Whether the model got to the end of its answer or of its calls.
    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Finished | Self::Calls)
    }
}

/// Whether a turn that ends for `reason` may hold part of a call, which would run on defaults.
pub(super) fn may_cut_calls(reason: &str) -> bool {
    !matches!(
        Stop::of_reason(Some(reason)),
        Stop::Finished | Stop::PauseTurn
    )
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Finished => "the model finished",
            Self::Calls => "the model called tools",
            Self::TokenLimit => "the answer was cut at a token limit",
            Self::Refusal => "the model refused to answer",
            Self::ContentFilter => "a content filter stopped the answer",
            Self::PauseTurn => "the provider paused the turn",
            Self::MalformedCall => "the model wrote a call that could not be read",
            Self::Other(reason) => return write!(f, "the model stopped with {}", quoted(reason)),
        })
    }
}
