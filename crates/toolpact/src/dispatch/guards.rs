//! Keep a conversation's record of its calls true when a future is dropped.

use std::sync::Mutex;

use super::{
    futures::locked,
    outcome::WaitingCall,
    unfinished::{GrantPlace, GrantedCall, UnfinishedCalls},
};
use crate::result::ToolResult;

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
        let granted = GrantedCall {
            approved: approved.clone(),
            place: GrantPlace::Uncounted,
        };
        held.granted.insert(approved.id.clone(), granted);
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
