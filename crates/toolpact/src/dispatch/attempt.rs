//! Takes a call through middleware, and on to the steps that run it.

use std::{
    borrow::Cow,
    sync::{MutexGuard, OnceLock},
};

use tracing::Instrument;

use super::{
    conversation::Conversation,
    futures::{BoxFuture, join_all, locked, with_timeout_and_catch},
    middleware::{Innermost, Request},
    outcome::Outcome,
    registry::Registry,
    span,
    unfinished::{ApprovalGuard, AttemptStage, SlotGuard, UnfinishedCalls},
};
use crate::{
    call::ToolCall,
    output::Output,
    result::{Failure, ToolResult},
};

impl<C: Send + Sync> Conversation<C> {
    /// Reads the arguments, checks the limits, asks for approval and runs the tool, in that order.
    /// Dropping the future cancels the handler.
    pub async fn call(&self, call: ToolCall) -> Outcome {
        let slot_guard = SlotGuard::none(&self.unfinished);
        Attempt::new(self, call, slot_guard).run().await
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

/// One attempt to run a call. A call that waits for approval gets a second once it is approved.
pub(super) struct Attempt<'a, C> {
    pub(super) registry: &'a Registry<C>,
    pub(super) conversation: &'a Conversation<C>,
    pub(super) slot_guard: SlotGuard<'a>,
    /// As the model sent it.
    pub(super) sent: ToolCall,
    /// Set when this attempt follows an approval.
    pub(super) grant: Option<ApprovalGuard<'a>>,
    /// The id under which this attempt made the call wait, if it did.
    pub(super) waiting_id: OnceLock<String>,
}

impl<'a, C: Send + Sync> Attempt<'a, C> {
    pub(super) fn new(
        conversation: &'a Conversation<C>,
        sent: ToolCall,
        slot_guard: SlotGuard<'a>,
    ) -> Self {
        Self {
            registry: &conversation.registry,
            conversation,
            slot_guard,
            sent,
            grant: None,
            waiting_id: OnceLock::new(),
        }
    }

    pub(super) fn unfinished(&self) -> MutexGuard<'a, UnfinishedCalls> {
        locked(&self.conversation.unfinished)
    }

    pub(super) async fn run(self) -> Outcome {
        let call = self.registry.with_current_name(&self.sent);

        let span = span::open(self.registry, &call);
        let outcome = async {
            if self.registry.layers.is_empty() {
                self.without_middleware(&call).await
            } else {
                self.through_middleware(&call).await
            }
        };
        let outcome = match outcome.instrument(span.clone()).await {
            Outcome::Done(result) | Outcome::Failed(result) => {
                self.registry.finish(&self.slot_guard, &self.sent, result)
            }
            waiting => waiting,
        };
        span::close(&span, &outcome, self.registry.settings.traces_content);
        outcome
    }

    async fn through_middleware(&self, call: &ToolCall) -> Outcome {
        let request = Request {
            sent: call,
            edited: None,
            checked: OnceLock::new(),
            tool: self.registry.tool_of(call),
            max_argument_bytes: self.registry.settings.max_argument_bytes,
            context: self.conversation.context(),
            is_approved: self.grant.is_some(),
            is_foreign: self.registry.is_foreign(call),
            layers: &self.registry.layers,
            innermost: self,
        };
        let result = match with_timeout_and_catch(async { request.run().await }, None).await {
            Ok(Outcome::Done(result) | Outcome::Failed(result)) => result,
            Ok(waiting) => return waiting,
            Err(panic) => self.after_middleware_panic(panic),
        };
        // The model is getting a result, so nobody may approve the call afterwards.
        if let Some(id) = self.waiting_id.get() {
            self.unfinished().waiting.remove(id);
        }
        result.into()
    }

    /// The model must learn whether the tool ran, or it will make the call again.
    fn after_middleware_panic(&self, panic: Failure) -> ToolResult {
        match self.slot_guard.stage() {
            AttemptStage::Succeeded => {
                ToolResult::done(&self.sent, Output::default()).withheld(panic)
            }
            AttemptStage::Running => ToolResult::of_failure(&self.sent, Failure::Interrupted),
            AttemptStage::NotStarted | AttemptStage::Waiting | AttemptStage::Failed => {
                ToolResult::of_failure(&self.sent, panic)
            }
        }
    }

    async fn without_middleware(&self, call: &ToolCall) -> Outcome {
        let mut repairs = Vec::new();
        match self.read_admit_and_run(call, &mut repairs).await {
            Ok(Outcome::Done(mut result)) => {
                // Middleware may log the outcome, whose `Debug` needs to know the secrets.
                if !self.registry.layers.is_empty() {
                    self.registry.note_output_schema(call, &mut result);
                }
                result.with_repairs(repairs).into()
            }
            Ok(waiting) => waiting,
            Err(failure) => {
                let mut result = ToolResult::of_failure(call, failure).with_repairs(repairs);
                // Middleware, which may redact, must see the text that the model will read.
                if !self.registry.layers.is_empty() {
                    self.registry.hooks.explain(&mut result);
                }
                result.into()
            }
        }
    }
}

impl<C: Send + Sync> Innermost for Attempt<'_, C> {
    fn masked<'a>(&self, call: &'a ToolCall) -> Cow<'a, ToolCall> {
        self.registry.masked(call)
    }

    fn boxed(&self, call: ToolCall) -> BoxFuture<'_, Outcome> {
        Box::pin(async move { self.without_middleware(&call).await })
    }
}
