//! Brings the outcome of an approved call into a state that was loaded while it ran.

use super::{
    conversation::Conversation,
    errors::ConversationError,
    futures::locked,
    guards::SlotGuard,
    outcome::{Outcome, Pending, WaitingCall},
    unfinished::{GrantPlace, UnfinishedCalls},
};
use crate::result::{Failure, ToolResult};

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
