//! The calls that wait for the application, indexed so that no step scans them all.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    errors::ConversationError,
    outcome::{WaitingCall, WaitsFor},
};
use crate::call::ToolCall;

#[derive(Debug, Default)]
pub(super) struct WaitingCalls {
    /// By a number that grows, so the oldest is first.
    calls: BTreeMap<u64, WaitingCall>,
    added: u64,
    by_id: HashMap<String, u64>,
    /// Each call that waits for approval, both with the arguments that were sent and those shown.
    by_call: HashMap<ToolCall, u64>,
    /// Every id that a call has waited under. None is given twice.
    pub(super) used_ids: BTreeSet<String>,
    /// How often each of the model's ids is known to have been used.
    uses: HashMap<String, usize>,
}

impl WaitingCalls {
    pub(super) fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &WaitingCall> {
        self.calls.values()
    }

    /// `sent` the first time, and `sent#2` and so on after that.
    pub(super) fn unused_id(&mut self, sent: &str) -> String {
        let uses = self.uses.entry(sent.to_owned()).or_insert(1);
        let mut id = sent.to_owned();
        while !self.used_ids.insert(id.clone()) {
            *uses += 1;
            id = format!("{sent}#{uses}");
        }
        id
    }

    pub(super) fn add(&mut self, waiting: WaitingCall) {
        self.added += 1;
        if waiting.needs == WaitsFor::Approval {
            for call in retry_keys(&waiting) {
                self.by_call.insert(call, self.added);
            }
        }
        self.by_id.insert(waiting.id.clone(), self.added);
        self.calls.insert(self.added, waiting);
    }

    /// The call that waits for approval and of which `sent` is a retry. An approver would be `shown`
    /// these arguments for `sent`.
    pub(super) fn first_try(&mut self, sent: &ToolCall, shown: &str) -> Option<&mut WaitingCall> {
        let keys = [sent, &sent.with_arguments(shown)];
        let mut numbers = keys.into_iter().filter_map(|key| self.by_call.get(key));
        let number = *numbers.find(|number| self.calls.contains_key(number))?;
        self.calls.get_mut(&number)
    }

    /// The call that waits under `id`, if it waits for `need`.
    pub(super) fn get(&self, id: &str, need: WaitsFor) -> Result<&WaitingCall, ConversationError> {
        let error = match self.by_id.get(id).map(|number| &self.calls[number]) {
            Some(waiting) if waiting.needs == need => return Ok(waiting),
            Some(_) if need == WaitsFor::Answer => ConversationError::NeedsApproval,
            Some(_) => ConversationError::NeedsAnswer,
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
        self.get(id, need)?;
        self.remove(id)
            .ok_or_else(|| ConversationError::NotPending(id.to_owned()))
    }

    pub(super) fn remove(&mut self, id: &str) -> Option<WaitingCall> {
        let number = self.by_id.remove(id)?;
        let waiting = self.calls.remove(&number)?;
        for call in &retry_keys(&waiting) {
            if self.by_call.get(call) == Some(&number) {
                self.by_call.remove(call);
            }
        }
        Some(waiting)
    }
}

/// The call as it was sent, and with the arguments that were shown.
fn retry_keys(waiting: &WaitingCall) -> [ToolCall; 2] {
    let call = &waiting.call;
    [call.clone(), call.with_arguments(&waiting.arguments)]
}
