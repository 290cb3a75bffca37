//! The application's decisions on calls that wait, and its word on those that ran elsewhere. Each
//! takes its call off a list under one lock, so only one can succeed.

use std::fmt;

use toolpact_manifest::LazySchema;
use toolpact_schema::{Json, summary};

use super::{
    attempt::Attempt,
    conversation::Conversation,
    errors::ConversationError,
    finish::formatted,
    futures::locked,
    outcome::{Outcome, Pending, WaitingCall, WaitsFor},
    span,
    unfinished::{ApprovalGuard, GrantPlace, SlotGuard, UnfinishedCalls},
};
use crate::{
    output::{Output, Part},
    result::{Failure, ToolResult},
    tool_error::ToolError,
};

/// An approval that has been used up, for a call that has not run yet.
#[must_use = "the call runs only in `run`"]
pub struct Granted<'a, C>(Attempt<'a, C>);

impl<C: Send + Sync> Granted<'_, C> {
    /// Runs the call, as [`Conversation::approve`] does.
    pub async fn run(self) -> Outcome {
        self.0.run().await
    }
}

impl<C> fmt::Debug for Granted<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Granted").field(&self.0.sent).finish()
    }
}

impl<C: Send + Sync> Conversation<C> {
    /// Runs the call that waits under `id`, once. Arguments and limits are checked again, and if the
    /// arguments are no longer those that were shown, the outcome asks for approval anew.
    ///
    /// A declaration-only tool gives `External` under the same id.
    pub async fn approve(&self, id: &str) -> Result<Outcome, ConversationError> {
        Ok(self.grant(id)?.run().await)
    }

    /// The first half of [`approve`](Self::approve). Store the [`state`](Self::state) before the
    /// second, and neither a crash nor another replica can run the call again. That state counts the
    /// call as one of the tool's invocations, and has it as [running](Self::running).
    pub fn grant(&self, id: &str) -> Result<Granted<'_, C>, ConversationError> {
        let mut unfinished = locked(&self.unfinished);
        let tool = &unfinished.waiting.get(id, WaitsFor::Approval)?.tool;
        let entry = self.registry.get(tool);
        if entry.is_some_and(|entry| entry.info.check_bound().is_err()) {
            return Err(ConversationError::Unbound(id.to_owned()));
        }
        let waiting = unfinished.waiting.take(id, WaitsFor::Approval)?;
        let slot_guard = SlotGuard::new(&self.unfinished, &mut unfinished, waiting.slot);
        let mut attempt = Attempt::new(self, waiting.call.clone(), slot_guard);
        let grant = ApprovalGuard::new(&self.unfinished, &mut unfinished, waiting);
        attempt.grant = Some(grant);
        Ok(Granted(attempt))
    }

    /// Refuses the call that waits under `id`. The model reads `reason`.
    pub fn deny(&self, id: &str, reason: impl Into<String>) -> Result<Outcome, ConversationError> {
        let (waiting, slot_guard) = self.take(id, WaitsFor::Approval)?;
        Ok(self.finish_with(&waiting, &slot_guard, Err(Failure::Denied(reason.into()))))
    }

    /// Gives the result of an [`External`](Outcome::External) call. If the tool has `returns`, the output must be
    /// JSON that meets it; after an error the call still waits.
    pub fn answer(
        &self,
        id: &str,
        output: impl Into<Output>,
    ) -> Result<Outcome, ConversationError> {
        let unfinished = locked(&self.unfinished);
        let waiting = unfinished.waiting.get(id, WaitsFor::Answer)?;
        let entry = self.registry.entry_of(&waiting.call);
        drop(unfinished);
        let output = match entry.and_then(|entry| entry.info.spec.returns.as_ref()) {
            Some(returns) => validated_answer(returns, &output.into())
                .map_err(ConversationError::InvalidAnswer)?,
            None => output.into(),
        };
        let (waiting, slot_guard) = self.take(id, WaitsFor::Answer)?;
        let result = formatted(entry, &waiting.call, output);
        Ok(self.finish_with(&waiting, &slot_guard, Ok(result)))
    }

    /// Reports that an [`External`](Outcome::External) call failed. It counts as one of the tool's exceptions.
    pub fn fail(&self, id: &str, error: ToolError) -> Result<Outcome, ConversationError> {
        let (waiting, slot_guard) = self.take(id, WaitsFor::Answer)?;
        if !self.registry.is_foreign(&waiting.call) {
            self.counters().count_exception(&waiting.tool);
        }
        Ok(self.finish_with(&waiting, &slot_guard, Err(Failure::Error(error))))
    }

    fn take(
        &self,
        id: &str,
        need: WaitsFor,
    ) -> Result<(WaitingCall, SlotGuard<'_>), ConversationError> {
        let mut unfinished = locked(&self.unfinished);
        let waiting = unfinished.waiting.take(id, need)?;
        let slot_guard = SlotGuard::new(&self.unfinished, &mut unfinished, waiting.slot);
        Ok((waiting, slot_guard))
    }

    fn finish_with(
        &self,
        waiting: &WaitingCall,
        slot_guard: &SlotGuard<'_>,
        result: Result<ToolResult, Failure>,
    ) -> Outcome {
        let call = &waiting.call;

        let span = span::open(&self.registry, &self.registry.with_current_name(call));
        let result = result.unwrap_or_else(|failure| ToolResult::of_failure(call, failure));
        let outcome = self.registry.finish(slot_guard, call, result);
        span::close(&span, &outcome, self.registry.settings.traces_content);
        outcome
    }
}

/// The answer with its defaults, or why it does not meet `returns`. Text counts as a JSON string.
fn validated_answer(returns: &LazySchema, output: &Output) -> Result<Output, String> {
    let (value, hint) = match output.parts() {
        [Part::Json(text)] => (Json::parse(text).map_err(|error| error.to_string())?, ""),
        [Part::Text(text)] => (
            text.as_str().into(),
            " (text is read as one string; give JSON as `Output::json`)",
        ),
        _ => return Err("expected one JSON value".into()),
    };
    let accepted = returns
        .get()
        .read_value(&value, true)
        .map_err(|error| summary(&error) + hint)?;
    Output::json(&accepted.arguments).map_err(|error| error.to_string())
}

impl<C> Conversation<C> {
    /// The calls that had been [granted](Self::grant), and had no outcome, when this conversation's
    /// state was stored. A response stays paused until each is [recorded](Self::record) or
    /// [given up](Self::mark_lost).
    pub fn running(&self) -> Vec<Pending> {
        let unfinished = locked(&self.unfinished);
        let granted = unfinished.granted.values();
        granted
            .filter(|call| call.place == GrantPlace::Elsewhere)
            .map(|call| Pending::of(&call.approved))
            .collect()
    }

    /// Takes the outcome of one of the [running](Self::running) calls. `id` is the one that it was
    /// granted under.
    pub fn record(&self, id: &str, outcome: &Outcome) -> Result<(), ConversationError> {
        let answered = match outcome {
            Outcome::Done(result) | Outcome::Failed(result) => (result.id(), result.tool()),
            Outcome::NeedsApproval(again) | Outcome::External(again) => {
                (again.call().id(), again.call().tool())
            }
        };
        let mut unfinished = locked(&self.unfinished);
        let approved = running(&unfinished, id)?;
        if answered != (approved.call.id(), approved.call.tool()) {
            return Err(ConversationError::OtherCall(id.to_owned()));
        }
        unfinished.granted.remove(id);

        // The stored state counted the call as one that ran well.
        if self.registry.shared_counters().is_none() {
            let failure = outcome.result().and_then(ToolResult::failure);
            if failure.is_some_and(Failure::is_before_handler)
                || matches!(outcome, Outcome::NeedsApproval(_))
            {
                self.own_counters.uncount_invocation(&approved.tool);
            } else if matches!(outcome, Outcome::Failed(_)) {
                self.own_counters.count_exception(&approved.tool);
            }
        }

        match outcome {
            Outcome::Done(result) | Outcome::Failed(result) => {
                unfinished.finish(approved.slot, result)
            }
            Outcome::NeedsApproval(Pending(again)) | Outcome::External(Pending(again)) => {
                let mut again = WaitingCall {
                    slot: approved.slot,
                    ..*again.clone()
                };
                if again.id != id && !unfinished.waiting.used_ids.insert(again.id.clone()) {
                    again.id = unfinished.waiting.unused_id(again.call.id());
                }
                unfinished.waiting.add(again);
            }
        }
        Ok(())
    }

    /// Gives up one of the [running](Self::running) calls, such as after its process has crashed. It
    /// stays counted, and the model reads that it was interrupted and may have had an effect.
    pub fn mark_lost(&self, id: &str) -> Result<Outcome, ConversationError> {
        let mut unfinished = locked(&self.unfinished);
        let approved = running(&unfinished, id)?;
        unfinished.granted.remove(id);
        let slot_guard = SlotGuard::new(&self.unfinished, &mut unfinished, approved.slot);
        drop(unfinished);
        let result = ToolResult::of_failure(&approved.call, Failure::Interrupted);
        Ok(self.registry.finish(&slot_guard, &approved.call, result))
    }
}

fn running(unfinished: &UnfinishedCalls, id: &str) -> Result<WaitingCall, ConversationError> {
    match unfinished.granted.get(id) {
        Some(call) if call.place == GrantPlace::Elsewhere => Ok(call.approved.clone()),
        _ => Err(ConversationError::NotRunning(id.to_owned())),
    }
}
