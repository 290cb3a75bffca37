//! Gives a toolpact conversation's tools to a [rig](https://docs.rs/rig-core/0.44) agent.
//!
//! Every call goes through [`toolpact::Conversation`], so its validation, limits, context, middleware
//! and approvals all hold, and the model reads no internal error.
//!
//! ```
//! use toolpact::Provider;
//! use toolpact_rig::{Decision, Tools};
//!
//! let conversation = order_support::registry()?.conversation(order_support::Customer { id: 1 });
//! let tools = Tools::new(conversation)
//!     .on_approval(|_pending| async { Decision::Deny("No supervisor is in.".into()) })
//!     .build(Provider::OpenAi)?;
//!
//! // For `AgentBuilder::dynamic_tools`.
//! assert_eq!(tools[0].name(), "search_orders");
//! # Ok::<(), toolpact::RegistryError>(())
//! ```
#![warn(missing_docs)]

mod convert;
mod dispatch;
mod tools;

pub use dispatch::Decision;
pub use tools::Tools;
