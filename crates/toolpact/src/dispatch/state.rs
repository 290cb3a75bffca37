//! Saves a conversation's state, and restores a conversation from it.

use std::sync::Mutex;

use toolpact_schema::Json;

use super::{
    attempt::normalised_arguments,
    conversation::Conversation,
    futures::locked,
    outcome::{WaitingCall, WaitsFor},
    registry::Registry,
    stored::{ConversationState, FORMAT_VERSION, Stored},
    unfinished::UnfinishedCalls,
    usage::Counters,
};
use crate::result::{Failure, ToolResult};

impl<C> Conversation<C> {
    /// What [`Registry::restore`] needs to carry on, in this process or another.
    pub fn state(&self) -> ConversationState {
        let unfinished = locked(&self.unfinished);
        let mut usage = self.own_counters.all();
        if self.registry.settings.shared_counters.is_none() {
            for tool in &unfinished.uncounted_approvals {
                usage.entry(tool.clone()).or_default().count_invocation();
            }
        }
        ConversationState(Stored {
            version: FORMAT_VERSION,
            pending: unfinished.waiting.clone(),
            used_ids: unfinished.used_ids.clone(),
            usage,
            paused: unfinished.paused.clone(),
            found_tools: locked(&self.found_tools).iter().cloned().collect(),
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
        let mut unfinished = UnfinishedCalls {
            used_ids: state.used_ids,
            paused: state.paused,
            ..UnfinishedCalls::default()
        };
        let mut refused = Vec::new();
        for mut waiting in state.pending {
            let text = waiting
                .edited
                .as_deref()
                .unwrap_or(waiting.call.arguments());
            match self
                .called(waiting.call.tool())
                .and_then(|entry| normalised_arguments(&entry.info, text))
            {
                Ok(arguments) => {
                    waiting.tool = self.current_name(waiting.call.tool()).to_owned();
                    // An approval stays bound to the arguments that were shown for it.
                    if waiting.needs == WaitsFor::Answer
                        || self.only_names_differ(&waiting, &arguments)
                    {
                        waiting.arguments = arguments;
                    }
                    unfinished.waiting.push(waiting);
                }
                Err(error) => {
                    let failure = Failure::Arguments(error);
                    let mut result = ToolResult::of_failure(&waiting.call, failure);
                    self.note_output_schema(&mut result);
                    unfinished.finish(waiting.slot, &result);
                    refused.push(result);
                }
            }
        }
        let mut conversation = self.conversation(context);
        conversation.own_counters =
            Counters::restored(state.usage, |tool| self.current_name(tool).to_owned());
        let found_tools = state
            .found_tools
            .iter()
            .map(|name| self.current_name(name).to_owned());
        conversation.found_tools = Mutex::new(found_tools.collect());
        conversation.unfinished = unfinished.into();
        (conversation, refused)
    }

    /// Whether `arguments` are those that were shown, with fields renamed that have an alias.
    fn only_names_differ(&self, waiting: &WaitingCall, arguments: &str) -> bool {
        let renamed = || {
            let schema = self.get(&waiting.tool)?.info.arguments();
            schema.with_current_names(&Json::parse(&waiting.arguments).ok()?)
        };
        renamed().is_some_and(|shown| Json::parse(arguments).is_ok_and(|now| now == shown))
    }
}
