//! What a conversation remembers of calls that are not finished, and the guards that keep it true
//! when a future is dropped.

use std::{collections::BTreeMap, sync::Mutex};

use serde::{Deserialize, Serialize};

use super::{futures::locked, outcome::WaitingCall, waiting::WaitingCalls};
use crate::{
    call::ToolCall,
    result::{Failure, ToolResult},
    wire::Turn,
};

/// A conversation's waiting calls and its paused response. A call's slot is its index in that
/// response.
#[derive(Debug, Default)]
pub(super) struct UnfinishedCalls {
    pub(super) waiting: WaitingCalls,
    /// The approved calls that have no outcome yet, by the id that they waited under.
    pub(super) granted: BTreeMap<String, GrantedCall>,
    pub(super) paused: Option<PausedTurn>,
    /// The slots whose calls are active in this process, once for each guard.
    pub(super) active_slots: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct GrantedCall {
    /// The call as it was approved.
    pub(super) approved: WaitingCall,
    pub(super) place: GrantPlace,
}

/// Where an approved call is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GrantPlace {
    /// It is on its way to its handler. The counters do not hold it yet, so a stored state counts it
    /// instead, and neither a crash nor another replica can get past a limit.
    Uncounted,
    Counted,
    /// It came with a stored state, and runs in the conversation that stored it, or is lost.
    Elsewhere,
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
    /// Whether a new call could be a retry of one that is, or waits to be, approved.
    pub(super) fn has_approvals(&self) -> bool {
        !self.waiting.is_empty() || !self.granted.is_empty()
    }

    pub(super) fn add_granted(&mut self, approved: WaitingCall, place: GrantPlace) {
        let id = approved.id.clone();
        self.granted.insert(id, GrantedCall { approved, place });
    }

    /// Whether `sent`, with the arguments `shown`, repeats an approved call that has not ended.
    pub(super) fn is_granted(&self, sent: &ToolCall, shown: &str) -> bool {
        self.granted.values().any(|GrantedCall { approved, .. }| {
            (approved.call.id(), approved.call.tool()) == (sent.id(), sent.tool())
                && (approved.call == *sent || approved.arguments == shown)
        })
    }

    pub(super) fn is_started(&self, slot: usize) -> bool {
        let paused = self.paused.as_ref();
        let state = paused.and_then(|paused| paused.slots.get(slot));
        matches!(state, Some(CallState::Started))
    }

    pub(super) fn finish(&mut self, slot: Option<usize>, result: &ToolResult) {
        if let Some(slot) = slot.and_then(|slot| self.paused.as_mut()?.slots.get_mut(slot)) {
            *slot = CallState::Finished(result.clone());
        }
    }

    /// Answers the call in `slot` as cancelled, unless it has a result.
    fn cancel(&mut self, slot: usize) {
        if self.is_started(slot)
            && let Some(paused) = &mut self.paused
        {
            let result = ToolResult::of_failure(&paused.turn.calls()[slot], Failure::Cancelled);
            paused.slots[slot] = CallState::Finished(result);
        }
    }

    /// Whether a call of the paused response runs, here or elsewhere.
    pub(super) fn is_turn_running(&self) -> bool {
        let runs_elsewhere = |call: &GrantedCall| {
            call.place == GrantPlace::Elsewhere && call.approved.slot.is_some()
        };
        !self.active_slots.is_empty() || self.granted.values().any(runs_elsewhere)
    }

    /// The calls of the paused response that wait.
    pub(super) fn waiting_in_turn(&self) -> impl Iterator<Item = &WaitingCall> {
        self.waiting.iter().filter(|waiting| waiting.slot.is_some())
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
        let active = &mut unfinished.active_slots;
        if let Some(index) = active.iter().position(|other| *other == slot) {
            active.swap_remove(index);
        }
        if self.stage() == AttemptStage::NotStarted {
            unfinished.cancel(slot);
        }
    }
}

/// Keeps a call among the granted ones from the moment that it is approved until it ends.
pub(super) struct ApprovalGuard<'a> {
    unfinished: &'a Mutex<UnfinishedCalls>,
    /// The call as it was approved.
    pub(super) approved: WaitingCall,
}

impl<'a> ApprovalGuard<'a> {
    /// `held` is the locked `unfinished`, as for a `SlotGuard`.
    pub(super) fn new(
        unfinished: &'a Mutex<UnfinishedCalls>,
        held: &mut UnfinishedCalls,
        approved: WaitingCall,
    ) -> Self {
        held.add_granted(approved.clone(), GrantPlace::Uncounted);
        Self {
            unfinished,
            approved,
        }
    }

    /// The counters hold the call now.
    pub(super) fn note_counted(&self) {
        if let Some(granted) = locked(self.unfinished).granted.get_mut(&self.approved.id) {
            granted.place = GrantPlace::Counted;
        }
    }
}

impl Drop for ApprovalGuard<'_> {
    fn drop(&mut self) {
        locked(self.unfinished).granted.remove(&self.approved.id);
    }
}
