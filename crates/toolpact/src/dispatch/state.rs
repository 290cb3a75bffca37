//! Saves a conversation's state, and restores a conversation from it.

use std::sync::Mutex;

use toolpact_schema::{ArgumentError, Json};

use super::{
    conversation::Conversation,
    futures::locked,
    outcome::{WaitingCall, WaitsFor, Wording},
    registry::Registry,
    stored::{ConversationState, FORMAT_VERSION, Stored},
    unfinished::{GrantPlace, GrantedCall, UnfinishedCalls},
    usage::Counters,
};
use crate::result::{Failure, ToolResult};

impl<C> Conversation<C> {
    /// What [`Registry::restore`] needs to carry on, in this process or another.
    pub fn state(&self) -> ConversationState {
        let unfinished = locked(&self.unfinished);
        let mut usage = self.own_counters.all();
        let mut running = Vec::new();
        for GrantedCall { approved, place } in unfinished.granted.values() {
            // For a moment after its result, a call is still among the granted.
            if approved
                .slot
                .is_some_and(|slot| !unfinished.is_started(slot))
            {
                continue;
            }
            if *place == GrantPlace::Uncounted && self.registry.shared_counters().is_none() {
                usage
                    .entry(approved.tool.clone())
                    .or_default()
                    .count_invocation();
            }
            running.push(approved.clone());
        }
        ConversationState(Stored {
            version: FORMAT_VERSION,
            pending: unfinished.waiting.iter().cloned().collect(),
            running,
            used_ids: unfinished.waiting.used_ids.clone(),
            usage,
            paused: unfinished.paused.clone(),
            found_tools: locked(&self.found_tools).iter().cloned().collect(),
            sent_tools: locked(&self.sent_tools).clone(),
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
            paused: state.paused,
            ..UnfinishedCalls::default()
        };
        unfinished.waiting.used_ids = state.used_ids;
        let mut refused = Vec::new();
        for mut waiting in state.pending {
            match self.check_again(&mut waiting) {
                Ok(()) => {
                    waiting.wording = Wording::of(self.tool_of(&waiting.call), &waiting.arguments);
                    unfinished.waiting.add(waiting);
                }
                Err(error) => {
                    let mut result =
                        ToolResult::of_failure(&waiting.call, Failure::Arguments(error));
                    self.report(&waiting.call, &result);
                    self.note_output_schema(&waiting.call, &mut result);
                    unfinished.finish(waiting.slot, &result);
                    refused.push(result);
                }
            }
        }
        for mut approved in state.running {
            approved.tool = self.current_name(approved.call.tool()).to_owned();
            approved.wording = self
                .tool_of(&approved.call)
                .and_then(|tool| Wording::of(Some(tool), &approved.arguments));
            let place = GrantPlace::Elsewhere;
            unfinished
                .granted
                .insert(approved.id.clone(), GrantedCall { approved, place });
        }

        let current_name = |tool: &str| self.current_name(tool).to_owned();
        let mut conversation = self.conversation(context);
        conversation.own_counters = Counters::restored(state.usage, current_name);
        let found_tools = state.found_tools.iter().map(|tool| current_name(tool));
        conversation.found_tools = Mutex::new(found_tools.collect());
        conversation.sent_tools = state.sent_tools.into();
        conversation.unfinished = unfinished.into();
        (conversation, refused)
    }

    /// Reads a stored call by today's contract.
    fn check_again(&self, waiting: &mut WaitingCall) -> Result<(), ArgumentError> {
        waiting.tool = waiting.call.tool().to_owned();
        if self.is_foreign(&waiting.call) {
            return Ok(());
        }
        let tool = &self.called(waiting.call.tool())?.info;
        let arguments = tool.shown_arguments(waiting.unchecked_arguments())?;
        waiting.tool = tool.name().to_owned();
        // An approval stays bound to the arguments that were shown for it.
        if waiting.needs == WaitsFor::Answer || self.only_names_differ(waiting, &arguments) {
            waiting.arguments = arguments;
        }
        Ok(())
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
