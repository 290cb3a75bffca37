//! What a conversation remembers of calls that are not finished.

use std::{
    collections::BTreeSet,
    sync::{Mutex, Once},
};

use serde::{Deserialize, Serialize};

use super::{
    errors::ConversationError,
    futures::locked,
    outcome::{Need, Pending, Waiting},
};
use crate::{
    call::ToolCall,
    result::{Failure, ToolResult},
    wire::Turn,
};

#[derive(Debug, Default)]
pub(super) struct Ledger {
    pub(super) waiting: Vec<Waiting>,
    /// Every id that a call has waited under. None is given twice.
    pub(super) used_ids: BTreeSet<String>,
    pub(super) paused: Option<PausedTurn>,
    /// The slots whose calls are at work in this process, once for each [`Claim`].
    pub(super) claimed: Vec<usize>,
    /// The tools of approved calls that the counters do not hold yet, once for each [`Grant`].
    pub(super) granted: Vec<String>,
    /// The approved calls that have not ended, once for each [`Grant`].
    pub(super) approved: Vec<ToolCall>,
}

/// A response whose calls do not all have results yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PausedTurn {
    pub(super) turn: Turn,
    pub(super) in_order: bool,
    /// One for each of the turn's calls.
    pub(super) slots: Vec<Slot>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Slot {
    Queued,
    /// It waits or runs. If it does neither, it was cancelled while it ran, or its process ended.
    Started,
    Finished(ToolResult),
}

impl Ledger {
    /// Gives the call an id of its own, unless it has one.
    pub(super) fn add(&mut self, mut new: Waiting) -> Pending {
        if new.id.is_empty() {
            new.id = self.unused_id(new.call.id());
        }
        self.waiting.push(new.clone());
        Pending(Box::new(new))
    }

    /// The call that waits for approval and of which `sent` is a retry. `normalised` gives the
    /// arguments of `sent` as an approver would see them.
    pub(super) fn retried(
        &mut self,
        sent: &ToolCall,
        normalised: impl Fn() -> Option<String>,
    ) -> Option<&mut Waiting> {
        self.waiting.iter_mut().find(|old| {
            old.needs == Need::Approval
                && (old.call.id(), old.call.tool()) == (sent.id(), sent.tool())
                && (old.call == *sent || normalised().as_ref() == Some(&old.arguments))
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

    pub(super) fn find(&self, id: &str, need: Need) -> Result<usize, ConversationError> {
        let found = self.waiting.iter().position(|waiting| waiting.id == id);
        let error = match found.map(|index| (index, self.waiting[index].needs)) {
            Some((index, needs)) if needs == need => return Ok(index),
            Some((_, Need::Approval)) => ConversationError::NeedsApproval,
            Some((_, Need::Answer)) => ConversationError::NeedsAnswer,
            None if self.used_ids.contains(id) => ConversationError::AlreadySettled,
            None => ConversationError::NotPending,
        };
        Err(error(id.to_owned()))
    }

    pub(super) fn take(&mut self, id: &str, need: Need) -> Result<Waiting, ConversationError> {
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
            *slot = Slot::Finished(result.clone());
        }
    }

    /// Answers the call in `slot` as cancelled, unless it has a result.
    fn cancel(&mut self, slot: usize) {
        if let Some(paused) = &mut self.paused
            && matches!(paused.slots.get(slot), Some(Slot::Started))
        {
            let result = ToolResult::of_failure(&paused.turn.calls()[slot], Failure::Cancelled);
            paused.slots[slot] = Slot::Finished(result);
        }
    }

    /// Whether a call of the paused response waits or runs.
    pub(super) fn is_turn_busy(&self) -> bool {
        !self.claimed.is_empty() || self.waiting.iter().any(|waiting| waiting.slot.is_some())
    }
}

/// How far a call has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    NotStarted,
    /// It waits for the application.
    Waiting,
    /// The handler has started, and has not returned.
    Running,
    Failed,
    Succeeded,
}

/// Marks a slot's call as at work for as long as it lives, and knows how far that call has come.
pub(super) struct Claim<'a> {
    ledger: &'a Mutex<Ledger>,
    pub(super) slot: Option<usize>,
    stage: Mutex<Stage>,
}

impl<'a> Claim<'a> {
    /// `held` is `ledger`, locked since the call left its last state.
    pub(super) fn new(ledger: &'a Mutex<Ledger>, held: &mut Ledger, slot: Option<usize>) -> Self {
        held.claimed.extend(slot);
        let mut claim = Self::none(ledger);
        claim.slot = slot;
        claim
    }

    /// For a call that is no part of a response.
    pub(super) fn none(ledger: &'a Mutex<Ledger>) -> Self {
        Self {
            ledger,
            slot: None,
            stage: Mutex::new(Stage::NotStarted),
        }
    }

    pub(super) fn stage(&self) -> Stage {
        *locked(&self.stage)
    }

    pub(super) fn reach(&self, stage: Stage) {
        *locked(&self.stage) = stage;
    }

    pub(super) fn finish(&self, result: &ToolResult) {
        if self.slot.is_some() {
            locked(self.ledger).finish(self.slot, result);
        }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let Some(slot) = self.slot else { return };
        let mut ledger = locked(self.ledger);
        remove_one(&mut ledger.claimed, &slot);
        if self.stage() == Stage::NotStarted {
            ledger.cancel(slot);
        }
    }
}

/// An approval that has been used. Until its call is counted, a stored state counts it instead, so
/// that neither a crash nor another replica gets a run for free.
pub(super) struct Grant<'a> {
    ledger: &'a Mutex<Ledger>,
    /// The call as it was approved.
    pub(super) approved: Waiting,
    release: Once,
}

impl<'a> Grant<'a> {
    /// `held` is `ledger`, locked since the call stopped waiting.
    pub(super) fn new(ledger: &'a Mutex<Ledger>, held: &mut Ledger, approved: Waiting) -> Self {
        held.granted.push(approved.call.tool().to_owned());
        held.approved.push(approved.call.clone());
        Self {
            ledger,
            approved,
            release: Once::new(),
        }
    }

    /// The counters hold the call now, or it will never run.
    pub(super) fn release(&self) {
        self.release.call_once(|| {
            let tool = self.approved.call.tool().to_owned();
            remove_one(&mut locked(self.ledger).granted, &tool);
        });
    }
}

impl Drop for Grant<'_> {
    fn drop(&mut self) {
        self.release();
        remove_one(&mut locked(self.ledger).approved, &self.approved.call);
    }
}

fn remove_one<T: PartialEq>(list: &mut Vec<T>, item: &T) {
    if let Some(index) = list.iter().position(|other| other == item) {
        list.swap_remove(index);
    }
}
