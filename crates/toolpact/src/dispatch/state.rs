//! A conversation's stored state: saving it, refusing a damaged one, and restoring from it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::Mutex,
};

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;
use toolpact_schema::{ArgumentError, Json, quoted};

use super::{
    conversation::Conversation,
    futures::locked,
    info::ToolInfo,
    outcome::{WaitingCall, WaitsFor, Wording},
    registry::Registry,
    unfinished::{CallState, GrantPlace, GrantedCall, PausedTurn, UnfinishedCalls},
    usage::{Counters, Usage},
};
use crate::{
    result::{Failure, ToolResult},
    wire::SentTools,
};

const FORMAT_VERSION: u64 = 1;

/// A conversation's waiting calls, counters, found tools and paused response. Store it as JSON; every later
/// release reads it. It holds calls' arguments and results, secrets included, and not the context.
///
/// Deserializing refuses a newer format, and a state whose parts contradict each other.
///
/// Its keys are `version`, `pending` (waiting calls), `running` (granted calls with no outcome), `used_ids`, `usage`,
/// `found_tools`, `sent_tools` (digests for `prepare_request`) and `paused` (the turn, and a slot for each call).
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct ConversationState(Stored);

/// The JSON form of a [`ConversationState`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u64,
    pending: Vec<WaitingCall>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    running: Vec<WaitingCall>,
    used_ids: BTreeSet<String>,
    usage: BTreeMap<String, Usage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    paused: Option<PausedTurn>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    found_tools: Vec<String>,
    #[serde(default, skip_serializing_if = "SentTools::is_unknown")]
    sent_tools: SentTools,
}

impl fmt::Debug for ConversationState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConversationState")
            .field("pending", &self.0.pending)
            .field("usage", &self.0.usage)
            .finish_non_exhaustive()
    }
}

impl<'de> Deserialize<'de> for ConversationState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A store may reorder keys, and the version must be judged before any other.
        let value = Value::deserialize(deserializer)?;
        if let Some(version) = value["version"].as_u64()
            && version > FORMAT_VERSION
        {
            return Err(D::Error::custom(format_args!(
                "this conversation state has format version {version}, and this toolpact reads version {FORMAT_VERSION}; upgrade toolpact"
            )));
        }
        serde_json::from_value(value)
            .map_err(|error| error.to_string())
            .and_then(|stored: Stored| stored.check().map(|()| Self(stored)))
            .map_err(|reason| {
                D::Error::custom(format_args!("this conversation state is damaged: {reason}"))
            })
    }
}

impl Stored {
    /// Dispatch relies on each of these to run a call once and to answer it once.
    fn check(&self) -> Result<(), String> {
        if self.version != FORMAT_VERSION {
            return Err(format!("there is no format version {}", self.version));
        }
        self.paused.as_ref().map(check_slots).transpose()?;
        let mut ids = BTreeSet::new();
        let mut slots = BTreeSet::new();
        for waiting in self.pending.iter().chain(&self.running) {
            let fault = match waiting.slot {
                _ if !ids.insert(&waiting.id) => "waits twice",
                _ if !self.used_ids.contains(&waiting.id) => "is not in `used_ids`",
                Some(slot) if !slots.insert(slot) || !self.has_started(slot, waiting) => {
                    "does not match the paused response"
                }
                _ => continue,
            };
            return Err(format!("the call {} {fault}", quoted(&waiting.id)));
        }
        Ok(())
    }

    fn has_started(&self, slot: usize, waiting: &WaitingCall) -> bool {
        self.paused.as_ref().is_some_and(|paused| {
            matches!(paused.slots.get(slot), Some(CallState::Started))
                && paused.turn.calls().get(slot) == Some(&waiting.call)
        })
    }
}

fn check_slots(paused: &PausedTurn) -> Result<(), &'static str> {
    let calls = paused.turn.calls();
    let slots = &paused.slots;
    let mut pairs = calls.iter().zip(slots);
    let has_stray_result = pairs.any(|(call, slot)| {
        matches!(slot, CallState::Finished(result) if (result.id(), result.tool()) != (call.id(), call.tool()))
    });
    if has_stray_result || calls.len() != slots.len() {
        return Err("the paused response's slots do not match its calls");
    }
    Ok(())
}

impl<C> Conversation<C> {
    /// What [`Registry::restore`] needs to carry on, in this process or another.
    pub fn state(&self) -> ConversationState {
        let unfinished = locked(&self.unfinished);
        let mut usage = self.own_counters.all();
        let mut running = Vec::new();
        for GrantedCall { approved, place } in unfinished.granted.values() {
            // For a moment after its result, a call is still among the granted.
            if let Some(slot) = approved.slot
                && !unfinished.is_started(slot)
            {
                continue;
            }
            if *place == GrantPlace::Uncounted && self.registry.shared_counters().is_none() {
                let of_tool = usage.entry(approved.tool.clone()).or_default();
                of_tool.count_invocation();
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
            let tool = self.tool_of(&approved.call);
            approved.wording = tool.and_then(|tool| Wording::of(Some(tool), &approved.arguments));
            unfinished.add_granted(approved, GrantPlace::Elsewhere);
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
            return self.check_foreign(&waiting.call);
        }
        let tool = &self.called(waiting.call.tool())?.info;
        let arguments = tool.shown_arguments(waiting.unchecked_arguments())?;
        waiting.tool = tool.name().to_owned();
        // An approval stays bound to the arguments that were shown for it.
        if waiting.needs == WaitsFor::Answer || only_names_differ(tool, waiting, &arguments) {
            waiting.arguments = arguments;
        }
        Ok(())
    }
}

/// Whether `arguments` are those that were shown, with fields renamed that have an alias.
fn only_names_differ(tool: &ToolInfo, waiting: &WaitingCall, arguments: &str) -> bool {
    let shown = Json::parse(&waiting.arguments).ok();
    let renamed = shown.and_then(|shown| tool.arguments().with_current_names(&shown));
    renamed.is_some_and(|shown| Json::parse(arguments).is_ok_and(|now| now == shown))
}
