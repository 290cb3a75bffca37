//! A conversation in a store.

use super::{
    conversation::Conversation,
    futures::locked,
    ledger::Ledger,
    outcome::Need,
    pipeline::normalised,
    registry::Registry,
    stored::{ConversationState, FORMAT_VERSION, Stored},
    usage::Counters,
};
use crate::result::{Failure, ToolResult};

impl<C> Conversation<C> {
    /// What [`Registry::restore`] needs to carry on, in this process or another.
    pub fn state(&self) -> ConversationState {
        let ledger = locked(&self.ledger);
        let mut usage = self.own_counters.all();
        if self.registry.settings.shared_counters.is_none() {
            for tool in &ledger.granted {
                usage.entry(tool.clone()).or_default().count_invocation();
            }
        }
        ConversationState(Stored {
            version: FORMAT_VERSION,
            pending: ledger.waiting.clone(),
            used_ids: ledger.used_ids.clone(),
            usage,
            paused: ledger.paused.clone(),
        })
    }
}

impl<C> Registry<C> {
    /// Carries on a stored conversation, and checks its waiting calls against today's contract.
    ///
    /// Calls that it refuses wait no longer, and their results come back beside the conversation.
    /// Those of a paused response reach the model through `resume`; send any other yourself.
    pub fn restore(
        &self,
        context: C,
        state: ConversationState,
    ) -> (Conversation<C>, Vec<ToolResult>) {
        let ConversationState(state) = state;
        let mut ledger = Ledger {
            used_ids: state.used_ids,
            paused: state.paused,
            ..Ledger::default()
        };
        let mut refused = Vec::new();
        for mut waiting in state.pending {
            let text = waiting
                .edited
                .as_deref()
                .unwrap_or(waiting.call.arguments());
            match self
                .called(waiting.call.tool())
                .and_then(|entry| normalised(&entry.info.spec, text))
            {
                Ok(arguments) => {
                    // An approval stays bound to the arguments that were shown for it.
                    if waiting.needs == Need::Answer {
                        waiting.arguments = arguments;
                    }
                    ledger.waiting.push(waiting);
                }
                Err(error) => {
                    let failure = Failure::Arguments(error);
                    let mut result = ToolResult::of_failure(&waiting.call, failure);
                    self.note_output_schema(&mut result);
                    ledger.finish(waiting.slot, &result);
                    refused.push(result);
                }
            }
        }
        let mut conversation = self.conversation(context);
        conversation.own_counters = Counters::restored(state.usage);
        conversation.ledger = ledger.into();
        (conversation, refused)
    }
}
