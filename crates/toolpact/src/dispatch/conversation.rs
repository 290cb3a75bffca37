//! One exchange with a model: its context, its limits and its waiting calls.

use std::{
    fmt,
    sync::{Mutex, OnceLock},
};

use indexmap::IndexSet;

use super::{
    attempt::Attempt,
    errors::RegistryError,
    futures::{join_all, locked},
    outcome::{Outcome, Pending},
    registry::Registry,
    unfinished::{SlotGuard, UnfinishedCalls},
    usage::{Counters, Usage},
};
use crate::call::ToolCall;

/// Dispatches one conversation's calls. Every method takes `&self`, so an `Arc` of it can be shared
/// between tasks.
pub struct Conversation<C> {
    pub(super) registry: Registry<C>,
    context: C,
    pub(super) own_counters: Counters,
    pub(super) unfinished: Mutex<UnfinishedCalls>,
    /// The deferred tools that searches have found, in that order.
    pub(super) found_tools: Mutex<IndexSet<String>>,
}

impl<C> Registry<C> {
    /// Opens a conversation. Handlers get `context`, and the model never does.
    pub fn conversation(&self, context: C) -> Conversation<C> {
        Conversation {
            registry: self.clone(),
            context,
            own_counters: Counters::default(),
            unfinished: Mutex::default(),
            found_tools: Mutex::default(),
        }
    }
}

impl<C> Conversation<C> {
    /// The data that the conversation was opened with.
    pub fn context(&self) -> &C {
        &self.context
    }

    /// The registry that it was opened on.
    pub fn registry(&self) -> &Registry<C> {
        &self.registry
    }

    /// The calls that wait for the application, oldest first.
    pub fn pending(&self) -> Vec<Pending> {
        locked(&self.unfinished).pending().collect()
    }

    /// The counts that a tool's limits are held against.
    pub fn usage(&self, tool: &str) -> Result<Usage, RegistryError> {
        self.registry.index_of(tool)?;
        Ok(self.counters().usage(self.registry.current_name(tool)))
    }

    /// Sets those counts to zero.
    pub fn reset_usage(&self, tool: &str) -> Result<(), RegistryError> {
        self.registry.index_of(tool)?;
        self.counters().reset(self.registry.current_name(tool));
        Ok(())
    }

    pub(super) fn counters(&self) -> &Counters {
        self.registry
            .settings
            .shared_counters
            .as_deref()
            .unwrap_or(&self.own_counters)
    }

    pub(super) fn attempt<'a>(
        &'a self,
        sent: ToolCall,
        slot_guard: SlotGuard<'a>,
    ) -> Attempt<'a, C> {
        Attempt {
            registry: &self.registry,
            context: &self.context,
            counters: self.counters(),
            unfinished: &self.unfinished,
            found_tools: &self.found_tools,
            slot_guard,
            sent,
            grant: None,
            waiting_id: OnceLock::new(),
        }
    }
}

impl<C: Send + Sync> Conversation<C> {
    /// Reads the arguments, checks the limits, asks for approval and runs the tool, in that order.
    /// Dropping the future cancels the handler.
    pub async fn call(&self, call: ToolCall) -> Outcome {
        self.attempt(call, SlotGuard::none(&self.unfinished))
            .run()
            .await
    }

    /// Runs the calls concurrently, on the caller's task. The outcomes are in call order.
    pub async fn call_all(&self, calls: impl IntoIterator<Item = ToolCall>) -> Vec<Outcome> {
        let calls: Vec<_> = calls.into_iter().collect();
        join_all(calls.into_iter().map(|call| self.call(call)).collect()).await
    }

    /// Runs the calls one after another. One that waits for the application does not hold up the
    /// rest; in [`respond_to_turn_in_order`](Self::respond_to_turn_in_order) it does.
    pub async fn call_in_order(&self, calls: impl IntoIterator<Item = ToolCall>) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        let calls: Vec<_> = calls.into_iter().collect();
        for call in calls {
            outcomes.push(self.call(call).await);
        }
        outcomes
    }
}

impl<C> fmt::Debug for Conversation<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("registry", &self.registry)
            .finish_non_exhaustive()
    }
}
