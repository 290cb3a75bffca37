//! One exchange with a model: its context, its limits and its waiting calls.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use indexmap::IndexSet;

use super::{
    errors::RegistryError,
    futures::locked,
    outcome::Pending,
    registry::Registry,
    ruling::Rulings,
    unfinished::UnfinishedCalls,
    usage::{Counters, Usage},
};
use crate::{call::ToolCall, invocation::Progress, result::Failure, wire::SentTools};

/// Dispatches one conversation's calls. Every method takes `&self`, so an `Arc` of it can be shared
/// between tasks.
pub struct Conversation<C> {
    /// With this conversation's own hooks.
    pub(super) registry: Registry<C>,
    /// Without them, if it has any. They must not hear of another conversation.
    opened_on: Option<Registry<C>>,
    context: Arc<C>,
    pub(super) rulings: Rulings,
    pub(super) own_counters: Counters,
    pub(super) unfinished: Mutex<UnfinishedCalls>,
    /// The deferred tools that searches have found, in that order.
    pub(super) found_tools: Mutex<IndexSet<String>>,
    pub(super) sent_tools: Mutex<SentTools>,
}

impl<C> Registry<C> {
    /// Opens a conversation. Handlers get `context`, and the model never does.
    pub fn conversation(&self, context: C) -> Conversation<C> {
        Conversation {
            registry: self.clone(),
            opened_on: None,
            context: Arc::new(context),
            rulings: Rulings::default(),
            own_counters: Counters::default(),
            unfinished: Mutex::default(),
            found_tools: Mutex::default(),
            sent_tools: Mutex::default(),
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
        self.opened_on.as_ref().unwrap_or(&self.registry)
    }

    /// The calls that wait for the application, oldest first.
    pub fn pending(&self) -> Vec<Pending> {
        let unfinished = locked(&self.unfinished);
        unfinished.waiting.iter().map(Pending::of).collect()
    }

    /// The counts that a tool's limits are held against.
    ///
    /// A call that waits for a running one because of `max_invocation_exceptions` starts its `timeout` only when it runs,
    /// and calls of a declaration-only tool never wait.
    pub fn usage(&self, tool: &str) -> Result<Usage, RegistryError> {
        Ok(self.counters().usage(self.registry.known_name(tool)?))
    }

    /// Sets those counts to zero.
    pub fn reset_usage(&self, tool: &str) -> Result<(), RegistryError> {
        self.counters().reset(self.registry.known_name(tool)?);
        Ok(())
    }

    pub(super) fn counters(&self) -> &Counters {
        self.registry
            .shared_counters()
            .unwrap_or(&self.own_counters)
    }
}

impl<C: Send + Sync + 'static> Conversation<C> {
    /// As [`Registry::on_progress`], for this conversation alone and with its context.
    #[must_use]
    pub fn on_progress(
        self,
        hook: impl Fn(&C, &ToolCall, &Progress) + Send + Sync + 'static,
    ) -> Self {
        let context = self.context.clone();
        self.with_hook(|registry| {
            registry.on_progress(move |call, progress| hook(&context, call, progress))
        })
    }

    /// As [`Registry::on_failure`], for this conversation alone and with its context.
    #[must_use]
    pub fn on_failure(
        self,
        hook: impl Fn(&C, &ToolCall, &Failure) + Send + Sync + 'static,
    ) -> Self {
        let context = self.context.clone();
        self.with_hook(|registry| {
            registry.on_failure(move |call, failure| hook(&context, call, failure))
        })
    }

    fn with_hook(mut self, add: impl FnOnce(Registry<C>) -> Registry<C>) -> Self {
        self.opened_on.get_or_insert_with(|| self.registry.clone());
        self.registry = add(self.registry);
        self
    }
}

impl<C> fmt::Debug for Conversation<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("registry", &self.registry)
            .finish_non_exhaustive()
    }
}
