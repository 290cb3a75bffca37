//! What a conversation remembers of calls that are not finished.

use std::{
    collections::BTreeSet,
    sync::{Mutex, Once},
};

use serde::{Deserialize, Serialize};

use super::{
    errors::ConversationError,
    futures::locked,
    outcome::{Pending, WaitingCall, WaitsFor},
};
use crate::{
    call::ToolCall,
    result::{Failure, ToolResult},
    wire::Turn,
};

/// A conversation's waiting calls and its paused response. A call's slot is its index in that
/// response.
#[derive(Debug, Default)]
pub(super) struct UnfinishedCalls {
    pub(super) waiting: Vec<WaitingCall>,
    /// Every id that a call has waited under. None is given twice.
    pub(super) used_ids: BTreeSet<String>,
    pub(super) paused: Option<PausedTurn>,
    /// The slots whose calls are active in this process, once for each [`SlotGuard`].
    pub(super) active_slots: Vec<usize>,
    /// The tools of approved calls that the counters do not hold yet, once for each [`ApprovalGuard`].
    pub(super) uncounted_approvals: Vec<String>,
    /// The approved calls that have not ended, once for each [`ApprovalGuard`].
    pub(super) approved: Vec<ToolCall>,
}

/// A response whose calls do not all have results yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PausedTurn {
    pub(super) turn: Turn,
    pub(super) in_order: bool,
    /// The state of the call in each slot.
    pub(super) slots: Vec<CallState>,
}

/// Where one call of a paused response stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CallState {
    Queued,
    /// It waits or runs. If it does neither, it was cancelled while it ran, or its process ended.
    Started,
    Finished(ToolResult),
}

impl UnfinishedCalls {
    /// Gives the call an id of its own, unless it has one.
    pub(super) fn add(&mut self, mut new: WaitingCall) -> Pending {
        if new.id.is_empty() {
            new.id = self.unused_id(new.call.id());
        }
        self.waiting.push(new.clone());
        Pending(Box::new(new))
    }

    /// The call that waits for approval and of which `sent` is a retry. `normalised_arguments` gives the
    /// arguments of `sent` as an approver would see them.
    pub(super) fn retried(
        &mut self,
        sent: &ToolCall,
        normalised_arguments: impl Fn() -> Option<String>,
    ) -> Option<&mut WaitingCall> {
        self.waiting.iter_mut().find(|old| {
            old.needs == WaitsFor::Approval
                && (old.call.id(), old.call.tool()) == (sent.id(), sent.tool())
                && (old.call == *sent || normalised_arguments().as_ref() == Some(&old.arguments))
        })
    }

    fn unused_id(&mut self, sent: &str) -> String {
        let (mut id, mut uses) = (sent.to_owned(), 1);
        while !self.used_ids.insert(id.clone()) {
            uses += 1;
            id = format!("{sent}#{uses}");
        }
        id
    }

    pub(super) fn find(&self, id: &str, need: WaitsFor) -> Result<usize, ConversationError> {
        let found = self.waiting.iter().position(|waiting| waiting.id == id);
        let error = match found.map(|index| (index, self.waiting[index].needs)) {
            Some((index, needs)) if needs == need => return Ok(index),
            Some((_, WaitsFor::Approval)) => ConversationError::NeedsApproval,
            Some((_, WaitsFor::Answer)) => ConversationError::NeedsAnswer,
            None if self.used_ids.contains(id) => ConversationError::AlreadySettled,
            None => ConversationError::NotPending,
        };
        Err(error(id.to_owned()))
    }

    pub(super) fn take(
        &mut self,
        id: &str,
        need: WaitsFor,
    ) -> Result<WaitingCall, ConversationError> {
        let index = self.find(id, need)?;
        Ok(self.waiting.remove(index))
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = Pending> {
        self.waiting
            .iter()
            .map(|waiting| Pending(Box::new(waiting.clone())))
    }

    pub(super) fn finish(&mut self, slot: Option<usize>, result: &ToolResult) {
        if let Some(slot) = slot.and_then(|slot| self.paused.as_mut()?.slots.get_mut(slot)) {
            *slot = CallState::Finished(result.clone());
        }
    }

    /// Answers the call in `slot` as cancelled, unless it has a result.
    fn cancel(&mut self, slot: usize) {
        if let Some(paused) = &mut self.paused
            && matches!(paused.slots.get(slot), Some(CallState::Started))
        {
            let result = ToolResult::of_failure(&paused.turn.calls()[slot], Failure::Cancelled);
            paused.slots[slot] = CallState::Finished(result);
        }
    }

    /// Whether a call of the paused response waits or runs.
    pub(super) fn is_turn_busy(&self) -> bool {
        !self.active_slots.is_empty() || self.waiting.iter().any(|waiting| waiting.slot.is_some())
    }
}

/// How far one attempt has come. It is never stored, and stays `Running` after a timeout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AttemptStage {
    NotStarted,
    /// It waits for the application.
    Waiting,
    /// The handler has started, and has not returned.
    Running,
    Failed,
    Succeeded,
}

/// Marks the call in a slot as active for as long as it lives, and tracks that call's stage. If it
/// is dropped before the call has started, the call is answered as cancelled.
pub(super) struct SlotGuard<'a> {
    unfinished: &'a Mutex<UnfinishedCalls>,
    pub(super) slot: Option<usize>,
    stage: Mutex<AttemptStage>,
}

impl<'a> SlotGuard<'a> {
    /// `held` is the locked `unfinished`, so that no other task sees the call as neither waiting
    /// nor active.
    pub(super) fn new(
        unfinished: &'a Mutex<UnfinishedCalls>,
        held: &mut UnfinishedCalls,
        slot: Option<usize>,
    ) -> Self {
        held.active_slots.extend(slot);
        let mut slot_guard = Self::none(unfinished);
        slot_guard.slot = slot;
        slot_guard
    }

    /// For a call that is no part of a response.
    pub(super) fn none(unfinished: &'a Mutex<UnfinishedCalls>) -> Self {
        Self {
            unfinished,
            slot: None,
            stage: Mutex::new(AttemptStage::NotStarted),
        }
    }

    pub(super) fn stage(&self) -> AttemptStage {
        *locked(&self.stage)
    }

    pub(super) fn reach(&self, stage: AttemptStage) {
        *locked(&self.stage) = stage;
    }

    pub(super) fn finish(&self, result: &ToolResult) {
        if self.slot.is_some() {
            locked(self.unfinished).finish(self.slot, result);
        }
    }
}

impl Drop for SlotGuard<'_> {
    fn drop(&mut self) {
        let Some(slot) = self.slot else { return };
        let mut unfinished = locked(self.unfinished);
        remove_one(&mut unfinished.active_slots, &slot);
        if self.stage() == AttemptStage::NotStarted {
            unfinished.cancel(slot);
        }
    }
}

/// Lives from the moment that a call is approved until it ends. Until the counters hold the call, a
/// stored state counts it instead, so that a crash or another replica cannot get past a limit.
pub(super) struct ApprovalGuard<'a> {
    unfinished: &'a Mutex<UnfinishedCalls>,
    /// The call as it was approved.
    pub(super) approved: WaitingCall,
    count_stopped: Once,
}

impl<'a> ApprovalGuard<'a> {
    /// `held` is the locked `unfinished`, as for a `SlotGuard`.
    pub(super) fn new(
        unfinished: &'a Mutex<UnfinishedCalls>,
        held: &mut UnfinishedCalls,
        approved: WaitingCall,
    ) -> Self {
        held.uncounted_approvals.push(approved.tool.clone());
        held.approved.push(approved.call.clone());
        Self {
            unfinished,
            approved,
            count_stopped: Once::new(),
        }
    }

    /// Stops counting the call in stored states: the counters hold it now, or it will never run.
    pub(super) fn stop_provisional_count(&self) {
        self.count_stopped.call_once(|| {
            remove_one(
                &mut locked(self.unfinished).uncounted_approvals,
                &self.approved.tool,
            );
        });
    }
}

impl Drop for ApprovalGuard<'_> {
    fn drop(&mut self) {
        self.stop_provisional_count();
        remove_one(&mut locked(self.unfinished).approved, &self.approved.call);
    }
}

fn remove_one<T: PartialEq>(list: &mut Vec<T>, item: &T) {
    if let Some(index) = list.iter().position(|other| other == item) {
        list.swap_remove(index);
    }
}
