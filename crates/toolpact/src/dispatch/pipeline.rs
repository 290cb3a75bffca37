//! One pass of one call: middleware, then arguments, limits, approval and the handler.

use std::sync::{Mutex, OnceLock};

use toolpact_schema::{Approval, ArgumentError, Repair, Spec, check_size, printable};
use tracing::Instrument;

use super::{
    futures::{Boxed, catching, guarded, locked},
    ledger::{Claim, Grant, Ledger, Stage},
    middleware::{Core, Request},
    outcome::{Need, Outcome, Pending, Waiting},
    registry::{Entry, Registry},
    span,
    usage::Counters,
};
use crate::{
    call::ToolCall,
    invocation::Invocation,
    output::Output,
    result::{Failure, ToolResult},
};

pub(super) struct Pass<'a, C> {
    pub(super) registry: &'a Registry<C>,
    pub(super) context: &'a C,
    pub(super) counters: &'a Counters,
    pub(super) ledger: &'a Mutex<Ledger>,
    pub(super) claim: Claim<'a>,
    /// As the model sent it.
    pub(super) sent: ToolCall,
    pub(super) grant: Option<Grant<'a>>,
    /// The id under which this pass made the call wait.
    pub(super) parked: OnceLock<String>,
}

/// The arguments as a handler would get them, written so that nothing can hide from an approver.
pub(super) fn normalised(spec: &Spec, text: &str) -> Result<String, ArgumentError> {
    let accepted = spec.arguments.get().read(text, spec.strict)?;
    Ok(printable(&accepted.arguments.to_string()))
}

/// A success, as the tool's hook shows it.
pub(super) fn shown<C>(entry: Option<&Entry<C>>, call: &ToolCall, output: Output) -> ToolResult {
    let hook = entry.and_then(|entry| entry.show.as_ref());
    let shown = hook.map(|show| catching(|| show(&output)));
    let mut result = ToolResult::done(call, output);
    match shown {
        Some(Ok(shown)) => result.show(shown),
        Some(Err(panic)) => result = result.withheld(panic),
        None => {}
    }
    result
}

/// The result as it leaves: within the size cap, and in its slot.
pub(super) fn delivered<C>(
    registry: &Registry<C>,
    claim: &Claim<'_>,
    mut result: ToolResult,
) -> Outcome {
    if let Some(limit) = registry.settings.max_result_bytes {
        result.cut_to(limit);
    }
    registry.note_output_schema(&mut result);
    claim.finish(&result);
    result.into()
}

impl<C: Send + Sync> Pass<'_, C> {
    pub(super) async fn run(self) -> Outcome {
        let has_content = self.registry.settings.traces_content;
        let description = self
            .registry
            .get(self.sent.tool())
            .map(|entry| entry.info.description());
        let span = span::open(&self.sent, description, has_content);
        let outcome = async {
            match self.registry.layers.is_empty() {
                true => self.checked(&self.sent).await,
                false => self.through_middleware().await,
            }
        };
        let outcome = match outcome.instrument(span.clone()).await {
            Outcome::Done(result) | Outcome::Failed(result) => {
                delivered(self.registry, &self.claim, result)
            }
            waiting => waiting,
        };
        span::close(&span, &outcome, has_content);
        outcome
    }

    async fn through_middleware(&self) -> Outcome {
        let request = Request {
            call: self.sent.clone(),
            context: self.context,
            is_approved: self.grant.is_some(),
            layers: &self.registry.layers,
            core: self,
        };
        let result = match guarded(async { request.run().await }, None).await {
            Ok(Outcome::Done(result) | Outcome::Failed(result)) => result.answering(&self.sent),
            Ok(waiting) => return waiting,
            Err(panic) => self.after_middleware_panic(panic),
        };
        // The model is getting a result, so nobody may approve the call afterwards.
        if let Some(id) = self.parked.get() {
            locked(self.ledger)
                .waiting
                .retain(|waiting| waiting.id != *id);
        }
        result.into()
    }

    /// The model must learn whether the tool ran, or it will make the call again.
    fn after_middleware_panic(&self, panic: Failure) -> ToolResult {
        match self.claim.stage() {
            Stage::Succeeded => ToolResult::done(&self.sent, Output::default()).withheld(panic),
            Stage::Running => ToolResult::of_failure(&self.sent, Failure::Interrupted),
            Stage::NotStarted | Stage::Waiting | Stage::Failed => {
                ToolResult::of_failure(&self.sent, panic)
            }
        }
    }

    async fn checked(&self, call: &ToolCall) -> Outcome {
        let mut repairs = Vec::new();
        match self.stages(call, &mut repairs).await {
            Ok(Outcome::Done(result)) => result.with_repairs(repairs).into(),
            Ok(waiting) => waiting,
            Err(failure) => ToolResult::of_failure(call, failure)
                .with_repairs(repairs)
                .into(),
        }
    }

    async fn stages(&self, call: &ToolCall, repairs: &mut Vec<Repair>) -> Result<Outcome, Failure> {
        let (tool, text) = (call.tool(), call.arguments());
        let entry = self.registry.called(tool).map_err(Failure::Arguments)?;
        let (spec, policy) = (&*entry.info.spec, &entry.info.spec.policy);
        check_size(text, self.registry.settings.max_argument_bytes).map_err(Failure::Arguments)?;
        let arguments = entry
            .runner
            .read(spec, text, repairs)
            .map_err(Failure::Arguments)?;
        let cx = Invocation::new(self.context, call.id()).with_repairs(repairs);

        // The rule may have changed since the first try. Its approval must not run the call again.
        let mut repeats_approved_call = false;
        if self.grant.is_none() {
            let mut ledger = locked(self.ledger);
            if let Some(pending) = self.join_first_try(&mut ledger, spec, text) {
                return Ok(pending.into());
            }
            repeats_approved_call = ledger.approved.contains(&self.sent);
        }
        if policy.approval != Approval::Never || self.grant.is_some() {
            self.counters.check(tool, policy)?;
            let needs_approval = match (&self.grant, policy.approval) {
                (Some(grant), _) => {
                    grant.approved.arguments
                        != normalised(spec, text).map_err(Failure::Arguments)?
                }
                (None, Approval::Conditional) => {
                    catching(|| entry.runner.needs_approval(cx, &arguments))?
                }
                (None, _) => true,
            };
            if needs_approval {
                return self.park(Need::Approval, spec, text);
            }
        }
        if repeats_approved_call {
            let message =
                "The same call has been approved and is under way. This copy did not run.";
            return Err(Failure::Refused(message.into()));
        }
        if policy.declaration_only {
            self.counters.hand_out(tool, policy)?;
            self.grant.iter().for_each(Grant::release);
            return self.park(Need::Answer, spec, text);
        }

        let reservation = self.counters.reserve(tool, policy).await?;
        self.grant.iter().for_each(Grant::release);
        let handler = async {
            entry
                .runner
                .run(cx, arguments)
                .ok_or("the tool has no handler")?
                .await
        };
        self.claim.reach(Stage::Running);
        let answer = guarded(handler, policy.timeout).await;
        self.claim.reach(match answer {
            Ok(Ok(_)) => Stage::Succeeded,
            Err(Failure::Timeout(_)) => Stage::Running,
            _ => Stage::Failed,
        });
        let answer = answer.and_then(|answer| answer.map_err(Failure::Error));
        reservation.finish(answer.is_err());
        Ok(Outcome::Done(shown(Some(entry), call, answer?)))
    }

    /// If this is a retry of a call that waits for approval, makes the two one call.
    fn join_first_try(&self, ledger: &mut Ledger, spec: &Spec, text: &str) -> Option<Pending> {
        let first = ledger.retried(&self.sent, || normalised(spec, text).ok())?;
        if self.claim.slot.is_some() {
            (first.call, first.slot) = (self.sent.clone(), self.claim.slot);
            self.parked.get_or_init(|| first.id.clone());
        }
        self.claim.reach(Stage::Waiting);
        Some(Pending(Box::new(first.clone())))
    }

    fn park(&self, needs: Need, spec: &Spec, text: &str) -> Result<Outcome, Failure> {
        // An approved call that goes on to wait for its answer is the same call, and keeps its id.
        let kept = self.grant.as_ref().filter(|_| needs == Need::Answer);
        let waiting = Waiting {
            id: kept
                .map(|grant| grant.approved.id.clone())
                .unwrap_or_default(),
            needs,
            call: self.sent.clone(),
            edited: (text != self.sent.arguments()).then(|| text.to_owned()),
            arguments: normalised(spec, text).map_err(Failure::Arguments)?,
            slot: self.claim.slot,
        };
        let mut ledger = locked(self.ledger);
        // A retry that races with its first try finds it only now.
        if needs == Need::Approval
            && self.grant.is_none()
            && let Some(pending) = self.join_first_try(&mut ledger, spec, text)
        {
            return Ok(pending.into());
        }
        let pending = ledger.add(waiting);
        self.parked.get_or_init(|| pending.id().to_owned());
        self.claim.reach(Stage::Waiting);
        Ok(pending.into())
    }
}

impl<C: Send + Sync> Core for Pass<'_, C> {
    fn boxed(&self, call: ToolCall) -> Boxed<'_, Outcome> {
        Box::pin(async move { self.checked(&call).await })
    }
}
