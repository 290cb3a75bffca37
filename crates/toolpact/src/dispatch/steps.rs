//! The three steps of every call: read its arguments, admit it, and run its handler.

use std::{panic::AssertUnwindSafe, sync::OnceLock};

use toolpact_manifest::ApprovalMode;
use toolpact_schema::{Repair, check_size, escape_as_json};

use super::{
    attempt::Attempt,
    finish::{check_result, formatted},
    futures::{catch_panic, locked, with_timeout_and_catch},
    outcome::{Outcome, Pending, WaitingCall, WaitsFor, Wording, shown_foreign_arguments},
    toolset::{Arguments, Entry},
    unfinished::{AttemptStage, UnfinishedCalls},
};
use crate::{
    approval::Approval,
    call::ToolCall,
    invocation::{Dispatch, Invocation},
    output::Output,
    result::{Failure, ToolResult, UnwritableResult},
};

const UNDER_WAY: &str = "The same call is under way. This copy did not run.";

impl<C: Send + Sync> Attempt<'_, C> {
    pub(super) async fn read_admit_and_run(
        &self,
        call: &ToolCall,
        repairs: &mut Vec<Repair>,
    ) -> Result<Outcome, Failure> {
        check_size(call.arguments(), self.registry.settings.max_argument_bytes)
            .map_err(Failure::Arguments)?;
        if self.registry.is_foreign(call) {
            self.registry
                .check_foreign(call)
                .map_err(Failure::Arguments)?;
            let shown = shown_foreign_arguments(call);
            return Ok(self.wait_for(WaitsFor::Answer, call, shown, "").into());
        }
        if let Some(searcher) = self.registry.searcher_named(call.tool()) {
            let result = Box::pin(self.registry.search(searcher, call)).await?;
            let mut found = locked(&self.conversation.found_tools);
            self.registry.add_found(&mut found, &result.found_tools);
            return Ok(Outcome::Done(result));
        }
        let (entry, mut arguments) = self.read(call, repairs)?;
        let masked = self.registry.masked(call);
        let dispatch = AssertUnwindSafe(Dispatch {
            call: &masked,
            on_progress: &self.registry.hooks.on_progress,
            schema: entry.info.arguments(),
            arguments: call.arguments(),
        });
        let cx =
            Invocation::new(self.conversation.context(), call.id()).dispatched(&dispatch, repairs);
        if let Some(pending) = self.admit(entry, call, cx, &mut arguments).await? {
            return Ok(pending.into());
        }
        let result = self.run_handler(entry, call, cx, arguments).await?;
        Ok(Outcome::Done(result))
    }

    fn read(
        &self,
        call: &ToolCall,
        repairs: &mut Vec<Repair>,
    ) -> Result<(&Entry<C>, Arguments), Failure> {
        let entry = self.registry.called(call.tool());
        let entry = entry.map_err(Failure::Arguments)?;
        if let Err(unbound) = entry.info.check_bound() {
            return Err(Failure::Error(unbound.into()));
        }
        // The `Deserialize` of an own type runs here.
        let arguments = catch_panic(|| entry.runner.read(&entry.info, call.arguments(), repairs))?;
        Ok((entry, arguments.map_err(Failure::Arguments)?))
    }

    /// Decides whether the handler may run now. If the call must wait instead, this gives it.
    ///
    /// `arguments` is borrowed mutably only so that an own type need not be `Sync`.
    async fn admit(
        &self,
        entry: &Entry<C>,
        call: &ToolCall,
        cx: Invocation<'_, C>,
        arguments: &mut Arguments,
    ) -> Result<Option<Pending>, Failure> {
        let policy = &entry.info.spec.policy;
        let counters = self.conversation.counters();
        let read_once = OnceLock::new();
        let shown = || {
            let shown = read_once.get_or_init(|| entry.info.shown_arguments(call.arguments()));
            shown.clone().map_err(Failure::Arguments)
        };

        let mut ruling = None;
        if policy.approval == ApprovalMode::Conditional && self.grant.is_none() {
            let as_shown = call.with_arguments(shown()?);
            let guard = Box::pin(self.conversation.rulings.begin(as_shown)).await;
            ruling = Some(guard.ok_or_else(|| Failure::Refused(UNDER_WAY.into()))?);
        }
        // A retry may no longer need approval, and must not run beside its first try.
        let mut is_under_way = false;
        if self.grant.is_none() && self.unfinished().has_approvals() {
            let shown = shown()?;
            let mut unfinished = self.unfinished();
            if let Some(first_try) = self.join_first_try(&mut unfinished, &shown) {
                return Ok(Some(first_try));
            }
            is_under_way = unfinished.is_granted(&self.sent, &shown);
        }

        if policy.approval != ApprovalMode::Never || self.grant.is_some() {
            counters.check(call.tool(), policy)?;
            let approval = match (&self.grant, policy.approval) {
                (Some(grant), _) => (grant.approved.arguments != shown()?).into(),
                (None, ApprovalMode::Conditional) => {
                    Box::pin(self.ask_rule(entry, call, cx, arguments)).await?
                }
                (None, _) => true.into(),
            };
            if let Approval::Required(reason) = approval {
                let pending = self.wait_for(WaitsFor::Approval, call, shown()?, &reason);
                return Ok(Some(pending));
            }
        }
        if let Some(ruling) = &mut ruling {
            ruling.runs = true;
        }
        if is_under_way {
            return Err(Failure::Refused(UNDER_WAY.into()));
        }
        if policy.declaration_only {
            counters.count_external_call(call.tool(), policy)?;
            self.note_counted();
            return Ok(Some(self.wait_for(WaitsFor::Answer, call, shown()?, "")));
        }
        Ok(None)
    }

    /// A rule that fails denies the call. The application hears of the error, and the model only of its words for it.
    async fn ask_rule(
        &self,
        entry: &Entry<C>,
        call: &ToolCall,
        cx: Invocation<'_, C>,
        arguments: &mut Arguments,
    ) -> Result<Approval, Failure> {
        let arguments = &*arguments;
        let Some(rule) = catch_panic(move || entry.runner.needs_approval(cx, arguments))? else {
            return Ok(true.into());
        };
        let error = match with_timeout_and_catch(rule, entry.info.spec.policy.timeout).await {
            Ok(Ok(approval)) => return Ok(approval),
            Ok(Err(error)) => error,
            Err(Failure::Timeout(limit)) => {
                format!("the approval rule did not finish within {limit:?}").into()
            }
            Err(panic) => return Err(panic),
        };
        let mut failed = ToolResult::failed(call, error);
        self.registry.hooks.explain(&mut failed);
        self.registry.report(call, &failed);
        let words = match failed.failure() {
            Some(Failure::Error(error)) => error.model_message(),
            _ => None,
        };
        let words = words.unwrap_or("Whether it needs approval could not be decided.");
        Err(Failure::Denied(words.to_owned()))
    }

    async fn run_handler(
        &self,
        entry: &Entry<C>,
        call: &ToolCall,
        cx: Invocation<'_, C>,
        arguments: Arguments,
    ) -> Result<ToolResult, Failure> {
        let policy = &entry.info.spec.policy;
        let counters = self.conversation.counters();
        let reservation = counters.reserve(call.tool(), policy).await?;
        self.note_counted();
        let handler = async {
            let running = entry.runner.run(cx, arguments);
            running.ok_or("the tool has no handler")?.await
        };
        self.slot_guard.reach(AttemptStage::Running);
        let result = match with_timeout_and_catch(handler, policy.timeout).await {
            Ok(Ok(output)) => Ok(match check_result(&entry.info, &output) {
                Ok(()) => formatted(Some(entry), call, output),
                Err(invalid) => ToolResult::done(call, output).withheld(invalid),
            }),
            Ok(Err(error)) => match error.source().and_then(|source| source.downcast_ref()) {
                Some(UnwritableResult(reason)) => Ok(ToolResult::done(call, Output::default())
                    .withheld(Failure::InvalidResult(reason.clone()))),
                None => Err(Failure::Error(error)),
            },
            Err(failure) => Err(failure),
        };
        self.slot_guard.reach(match result {
            Ok(_) => AttemptStage::Succeeded,
            Err(Failure::Timeout(_)) => AttemptStage::Running,
            Err(_) => AttemptStage::Failed,
        });
        reservation.finish(result.is_err());
        result
    }

    fn note_counted(&self) {
        if let Some(grant) = &self.grant {
            grant.note_counted();
        }
    }

    /// If this is a retry of a call that waits for approval, makes the two one call.
    fn join_first_try(&self, unfinished: &mut UnfinishedCalls, shown: &str) -> Option<Pending> {
        let first = unfinished.waiting.first_try(&self.sent, shown)?;
        if self.slot_guard.slot.is_some() {
            first.call = self.sent.clone();
            first.slot = self.slot_guard.slot;
            self.waiting_id.get_or_init(|| first.id.clone());
        }
        self.slot_guard.reach(AttemptStage::Waiting);
        Some(Pending::of(first))
    }

    /// Makes the call wait for the application, which is `shown` these arguments.
    fn wait_for(&self, needs: WaitsFor, call: &ToolCall, shown: String, reason: &str) -> Pending {
        let mut unfinished = self.unfinished();
        let id = match (&self.grant, needs) {
            // An approved call that goes on to wait for its answer is the same call.
            (Some(grant), WaitsFor::Answer) => grant.approved.id.clone(),
            // A retry that races with its first try finds it only now.
            (None, WaitsFor::Approval) => match self.join_first_try(&mut unfinished, &shown) {
                Some(first_try) => return first_try,
                None => unfinished.waiting.unused_id(self.sent.id()),
            },
            _ => unfinished.waiting.unused_id(self.sent.id()),
        };
        let is_edited = call.arguments() != self.sent.arguments();
        let waiting = WaitingCall {
            id,
            needs,
            call: self.sent.clone(),
            tool: call.tool().to_owned(),
            edited: is_edited.then(|| call.arguments().to_owned()),
            wording: Wording::of(self.registry.tool_of(call), &shown),
            arguments: shown,
            reason: (!reason.is_empty()).then(|| escape_as_json(reason)),
            slot: self.slot_guard.slot,
        };
        if let Some(grant) = &self.grant {
            unfinished.granted.remove(&grant.approved.id);
        }
        unfinished.waiting.add(waiting.clone());
        self.waiting_id.get_or_init(|| waiting.id.clone());
        self.slot_guard.reach(AttemptStage::Waiting);
        Pending(Box::new(waiting))
    }
}
