//! Takes a call through middleware, validation, limits, approval and its handler.

use std::{
    panic::AssertUnwindSafe,
    sync::{Mutex, OnceLock},
};

use indexmap::IndexSet;
use toolpact_schema::{Approval, ArgumentError, Repair, check_size, escape_as_json};
use tracing::Instrument;

use super::{
    futures::{BoxFuture, catch_panic, locked, with_timeout_and_catch},
    info::ToolInfo,
    middleware::{Innermost, Request},
    outcome::{Outcome, Pending, WaitingCall, WaitsFor},
    registry::{Entry, Registry},
    span,
    unfinished::{ApprovalGuard, AttemptStage, SlotGuard, UnfinishedCalls},
    usage::Counters,
};
use crate::{
    call::ToolCall,
    invocation::Invocation,
    output::Output,
    result::{Failure, ToolResult},
};

/// One attempt to run a call. A call that waits for approval gets a second once it is approved.
pub(super) struct Attempt<'a, C> {
    pub(super) registry: &'a Registry<C>,
    pub(super) context: &'a C,
    pub(super) counters: &'a Counters,
    pub(super) unfinished: &'a Mutex<UnfinishedCalls>,
    pub(super) found_tools: &'a Mutex<IndexSet<String>>,
    pub(super) slot_guard: SlotGuard<'a>,
    /// As the model sent it.
    pub(super) sent: ToolCall,
    /// Set when this attempt follows an approval.
    pub(super) grant: Option<ApprovalGuard<'a>>,
    /// The id under which this attempt made the call wait, if it did.
    pub(super) waiting_id: OnceLock<String>,
}

/// The arguments as a handler would get them, written so that nothing can hide from an approver.
pub(super) fn normalised_arguments(tool: &ToolInfo, text: &str) -> Result<String, ArgumentError> {
    let accepted = tool.arguments().read(text, tool.spec.strict)?;
    Ok(escape_as_json(&accepted.arguments.to_string()))
}

/// A successful result, after the tool's `format_result` hook.
pub(super) fn formatted<C>(
    entry: Option<&Entry<C>>,
    call: &ToolCall,
    output: Output,
) -> ToolResult {
    let hook = entry.and_then(|entry| entry.format_hook.as_ref());
    let formatted = hook.map(|format_hook| catch_panic(|| format_hook(&output)));
    let mut result = ToolResult::done(call, output);
    match formatted {
        Some(Ok(formatted)) => result.replace_output(formatted),
        Some(Err(panic)) => result = result.withheld(panic),
        None => {}
    }
    result
}

/// Reports a failure, cuts the result to the size cap, and records it in the paused response if the
/// call is part of one.
pub(super) fn finish<C>(
    registry: &Registry<C>,
    slot_guard: &SlotGuard<'_>,
    sent: &ToolCall,
    result: ToolResult,
) -> Outcome {
    let mut result = result.answering(sent);
    registry.hooks.explain(&mut result);
    if let Some(failure) = result.failure() {
        registry
            .hooks
            .report(&registry.with_current_name(sent), failure);
    }
    if let Some(limit) = registry.settings.max_result_bytes {
        result.cut_to(limit);
    }
    registry.note_output_schema(&mut result);
    slot_guard.finish(&result);
    result.into()
}

impl<C: Send + Sync> Attempt<'_, C> {
    pub(super) async fn run(self) -> Outcome {
        let has_content = self.registry.settings.traces_content;
        let description = self
            .registry
            .get(self.sent.tool())
            .map(|entry| entry.info.description());
        let call = self.registry.with_current_name(&self.sent);
        let span = span::open(&call, description, has_content);
        let outcome = async {
            match self.registry.layers.is_empty() {
                true => self.without_middleware(&call).await,
                false => self.through_middleware(&call).await,
            }
        };
        let outcome = match outcome.instrument(span.clone()).await {
            Outcome::Done(result) | Outcome::Failed(result) => {
                finish(self.registry, &self.slot_guard, &self.sent, result)
            }
            waiting => waiting,
        };
        span::close(&span, &outcome, has_content);
        outcome
    }

    async fn through_middleware(&self, call: &ToolCall) -> Outcome {
        let request = Request {
            call: call.clone(),
            context: self.context,
            is_approved: self.grant.is_some(),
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
            locked(self.unfinished)
                .waiting
                .retain(|waiting| waiting.id != *id);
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
        match self.validate_and_run(call, &mut repairs).await {
            Ok(Outcome::Done(result)) => result.with_repairs(repairs).into(),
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

    async fn validate_and_run(
        &self,
        call: &ToolCall,
        repairs: &mut Vec<Repair>,
    ) -> Result<Outcome, Failure> {
        let (tool, text) = (call.tool(), call.arguments());
        if let Some(searcher) = self.registry.searcher_named(tool) {
            let result = Box::pin(self.registry.search(searcher, call)).await?;
            locked(self.found_tools).extend(result.found_tools().iter().cloned());
            return Ok(Outcome::Done(result));
        }
        let entry = self.registry.called(tool).map_err(Failure::Arguments)?;
        let (info, policy) = (&entry.info, &entry.info.spec.policy);
        info.check_bound()
            .map_err(|error| Failure::Error(error.into()))?;
        check_size(text, self.registry.settings.max_argument_bytes).map_err(Failure::Arguments)?;
        // The `Deserialize` of an own type runs here.
        let arguments =
            catch_panic(|| entry.runner.read(info, text, repairs))?.map_err(Failure::Arguments)?;
        let listeners = AssertUnwindSafe((call, &self.registry.hooks.on_progress[..]));
        let cx = Invocation::new(self.context, call.id())
            .with_repairs(repairs)
            .with_listeners(&listeners);

        // A retry may no longer need approval. Join it to the waiting original, so that the call
        // cannot run twice.
        let mut repeats_approved_call = false;
        if self.grant.is_none() {
            let mut unfinished = locked(self.unfinished);
            if let Some(pending) = self.join_first_try(&mut unfinished, info, text) {
                return Ok(pending.into());
            }
            repeats_approved_call = unfinished.approved.contains(&self.sent);
        }
        if policy.approval != Approval::Never || self.grant.is_some() {
            self.counters.check(tool, policy)?;
            let needs_approval = match (&self.grant, policy.approval) {
                (Some(grant), _) => {
                    grant.approved.arguments
                        != normalised_arguments(info, text).map_err(Failure::Arguments)?
                }
                (None, Approval::Conditional) => {
                    catch_panic(|| entry.runner.needs_approval(cx, &arguments))?
                }
                (None, _) => true,
            };
            if needs_approval {
                return self.wait_for(WaitsFor::Approval, info, text);
            }
        }
        if repeats_approved_call {
            let message =
                "The same call has been approved and is under way. This copy did not run.";
            return Err(Failure::Refused(message.into()));
        }
        if policy.declaration_only {
            self.counters.count_external_call(tool, policy)?;
            self.grant
                .iter()
                .for_each(ApprovalGuard::stop_provisional_count);
            return self.wait_for(WaitsFor::Answer, info, text);
        }

        let reservation = self.counters.reserve(tool, policy).await?;
        self.grant
            .iter()
            .for_each(ApprovalGuard::stop_provisional_count);
        let handler = async {
            entry
                .runner
                .run(cx, arguments)
                .ok_or("the tool has no handler")?
                .await
        };
        self.slot_guard.reach(AttemptStage::Running);
        let answer = with_timeout_and_catch(handler, policy.timeout).await;
        self.slot_guard.reach(match answer {
            Ok(Ok(_)) => AttemptStage::Succeeded,
            Err(Failure::Timeout(_)) => AttemptStage::Running,
            _ => AttemptStage::Failed,
        });
        let answer = answer.and_then(|answer| answer.map_err(Failure::Error));
        reservation.finish(answer.is_err());
        let output = answer?;
        if let Some(returns) = &info.spec.returns {
            self.registry.hooks.check_result(call, returns, &output);
        }
        Ok(Outcome::Done(formatted(Some(entry), call, output)))
    }

    /// If this is a retry of a call that waits for approval, makes the two one call.
    fn join_first_try(
        &self,
        unfinished: &mut UnfinishedCalls,
        info: &ToolInfo,
        text: &str,
    ) -> Option<Pending> {
        let first = unfinished.retried(&self.sent, || normalised_arguments(info, text).ok())?;
        if self.slot_guard.slot.is_some() {
            (first.call, first.slot) = (self.sent.clone(), self.slot_guard.slot);
            self.waiting_id.get_or_init(|| first.id.clone());
        }
        self.slot_guard.reach(AttemptStage::Waiting);
        Some(Pending(Box::new(first.clone())))
    }

    /// Makes the call wait for the application.
    fn wait_for(&self, needs: WaitsFor, info: &ToolInfo, text: &str) -> Result<Outcome, Failure> {
        // An approved call that goes on to wait for its answer is the same call, and keeps its id.
        let kept = self.grant.as_ref().filter(|_| needs == WaitsFor::Answer);
        let waiting = WaitingCall {
            id: kept
                .map(|grant| grant.approved.id.clone())
                .unwrap_or_default(),
            needs,
            call: self.sent.clone(),
            tool: self.registry.current_name(self.sent.tool()).to_owned(),
            edited: (text != self.sent.arguments()).then(|| text.to_owned()),
            arguments: normalised_arguments(info, text).map_err(Failure::Arguments)?,
            slot: self.slot_guard.slot,
        };
        let mut unfinished = locked(self.unfinished);
        // A retry that races with its first try finds it only now.
        if needs == WaitsFor::Approval
            && self.grant.is_none()
            && let Some(pending) = self.join_first_try(&mut unfinished, info, text)
        {
            return Ok(pending.into());
        }
        let pending = unfinished.add(waiting);
        self.waiting_id.get_or_init(|| pending.id().to_owned());
        self.slot_guard.reach(AttemptStage::Waiting);
        Ok(pending.into())
    }
}

impl<C: Send + Sync> Innermost for Attempt<'_, C> {
    fn boxed(&self, call: ToolCall) -> BoxFuture<'_, Outcome> {
        Box::pin(async move { self.without_middleware(&call).await })
    }
}
