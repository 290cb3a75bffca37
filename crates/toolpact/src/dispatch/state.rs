//! A conversation in a store.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{
    conversation::Conversation,
    futures::locked,
    ledger::{Ledger, PausedTurn},
    outcome::Waiting,
    pipeline::normalised,
    registry::Registry,
    usage::{Counters, Usage},
};
use crate::result::{Failure, ToolResult};

const FORMAT_VERSION: u32 = 1;

/// A conversation's waiting calls, counters and paused response. Store it as JSON; every later
/// release reads it. It holds calls' arguments and results, and not the context.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConversationState {
    version: Version,
    pending: Vec<Waiting>,
    used_ids: BTreeSet<String>,
    usage: BTreeMap<String, Usage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    paused: Option<PausedTurn>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version != FORMAT_VERSION {
            return Err(format!(
                "this conversation state has format version {version}, and this toolpact reads version {FORMAT_VERSION}; upgrade toolpact"
            ));
        }
        Ok(Self(version))
    }
}

impl<C> Conversation<C> {
    /// What [`Registry::restore`] needs to carry on, in this process or another.
    pub fn state(&self) -> ConversationState {
        let Ledger {
            waiting,
            used_ids,
            paused,
            ..
        } = locked(&self.ledger).clone();
        ConversationState {
            version: Version(FORMAT_VERSION),
            pending: waiting,
            used_ids,
            usage: self.own_counters.all(),
            paused,
        }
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
        let mut ledger = Ledger {
            used_ids: state.used_ids,
            paused: state.paused,
            ..Ledger::default()
        };
        let mut refused = Vec::new();
        for waiting in state.pending {
            let text = waiting
                .edited
                .as_deref()
                .unwrap_or(waiting.call.arguments());
            match self
                .called(waiting.call.tool())
                .and_then(|entry| normalised(&entry.info.spec, text))
            {
                Ok(_) => ledger.waiting.push(waiting),
                Err(error) => {
                    let result = ToolResult::of_failure(&waiting.call, Failure::Arguments(error));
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
