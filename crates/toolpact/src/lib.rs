//! The run time of toolpact: it reads a model's tool calls by the rules of a contract, dispatches
//! them to typed handlers, and speaks each provider's JSON.
//!
//! ```
//! use toolpact::{Registry, Tool, ToolCall};
//!
//! let schema = r#"{"type": "object", "properties": {"days": {"type": "integer", "maximum": 7}}}"#;
//! let forecast = Tool::new("forecast", "Gives the weather.", schema)?
//!     .handler(|_cx, _arguments| async { Ok("Sunny.".into()) });
//! let conversation = Registry::new().with(forecast)?.conversation(());
//!
//! # pollster::block_on(async {
//! let outcome = conversation.call(ToolCall::new("1", "forecast", r#"{"days": 14}"#)).await;
//! let for_the_model = outcome.result().expect("it does not wait").output().to_string();
//! assert!(for_the_model.contains("/days: expected at most 7, got 14"));
//! # });
//! # Ok::<(), toolpact::RegistryError>(())
//! ```
//!
//! That tool is made at run time. Usually, `toolpact_build::compile("tools.yaml")` in `build.rs`
//! generates typed tools from a contract, and [`include_tools!`] brings them in. From there:
//!
//! - [`Registry`] holds toolsets and gives their [`Declarations`] for a [`Provider`].
//! - [`Conversation`] runs calls, and owns limits and pending approvals.
//! - [`Turn`] and [`TurnStream`] take calls out of a provider's response and build the answer.
//! - [`snapshot_tools!`] and [`include_mock!`] are for tests.
//!
//! It needs no particular async runtime, and makes no network request.
#![warn(missing_docs)]

mod approval;
mod call;
mod cut;
mod dispatch;
mod generated;
mod invocation;
mod output;
mod result;
mod search;
mod tool_error;
mod typed_call;
mod wire;

pub use approval::Approval;
pub use call::ToolCall;
pub use dispatch::{
    Bindings, CacheLifetime, CallLog, Conversation, ConversationError, ConversationState,
    Declarations, Exchange, Granted, Middleware, Outcome, OutputError, PausedReply, Pending,
    Registry, RegistryError, Reply, Request, Running, Tool, ToolInfo, Toolset, ToolsetInfo, Usage,
};
pub use generated::InvalidValue;
pub use invocation::{Invocation, Progress};
pub use output::{Media, Output, Part};
pub use result::{Failure, ToolResult};
pub use tool_error::ToolError;
pub use toolpact_manifest::Provider;
pub use toolpact_schema::{ArgumentError, Fault, Repair, UnknownValue};
pub use wire::{Stop, StreamEvent, TokenUsage, ToolChoice, Turn, TurnStream, WireError};

/// The types of other crates that generated fields have, so that a contract needs no new dependency.
pub mod types {
    pub use chrono::{DateTime, FixedOffset, NaiveDate};
    pub use serde_json::Value;
    pub use uuid::Uuid;
}

/// For toolpact's own adapters and command, which are released in lockstep. No promise covers it.
#[doc(hidden)]
pub mod __adapter {
    pub use crate::{
        dispatch::{
            Counts, counts_per_conversation, fitted_result, has_failure_hook, invalid_declaration,
            search_result, untyped_registry, without_search,
        },
        search::{SearchIndex, Searchable},
    };
    pub use toolpact_schema::escape_as_json;
}

/// For generated code. No promise covers it.
#[doc(hidden)]
pub mod __private {
    pub use serde;
    pub use toolpact_manifest::{Origin, Spec};
    pub use toolpact_schema::{decode::*, own_types::*, parse_choice};

    pub use crate::dispatch::FinalAnswer;
    pub use crate::generated::*;
    pub use crate::typed_call::Calls;
    pub use crate::{
        __calls as calls, __choice as choice, __decoded as decoded, __default as default,
        __deserialize as deserialize, __generated_file as generated_file, __record as record,
        __require_version as require_version, __round_trip as round_trip, __union as union,
        __validated as validated, __wrapper as wrapper,
    };
}
