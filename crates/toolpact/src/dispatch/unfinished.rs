//! What a conversation remembers of calls that are not finished.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{outcome::WaitingCall, waiting::WaitingCalls};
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

    /// Whether `sent`, with the arguments `shown`, repeats an approved call that has not ended.
    pub(super) fn is_granted(&self, sent: &ToolCall, shown: &str) -> bool {
        self.granted.values().any(|GrantedCall { approved, .. }| {
            (approved.call.id(), approved.call.tool()) == (sent.id(), sent.tool())
                && (approved.call == *sent || approved.arguments == shown)
        })
    }

    pub(super) fn is_started(&self, slot: usize) -> bool {
        let state = self
            .paused
            .as_ref()
            .and_then(|paused| paused.slots.get(slot));
        matches!(state, Some(CallState::Started))
    }

    pub(super) fn finish(&mut self, slot: Option<usize>, result: &ToolResult) {
        if let Some(slot) = slot.and_then(|slot| self.paused.as_mut()?.slots.get_mut(slot)) {
            *slot = CallState::Finished(result.clone());
        }
    }

    /// Answers the call in `slot` as cancelled, unless it has a result.
    pub(super) fn cancel(&mut self, slot: usize) {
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
