//! The stored form of a conversation, and the checks that keep a damaged one from being read.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;
use toolpact_schema::quoted;

use super::{
    outcome::WaitingCall,
    unfinished::{CallState, PausedTurn},
    usage::Usage,
};
use crate::wire::SentTools;

pub(super) const FORMAT_VERSION: u64 = 1;

/// A conversation's waiting calls, counters, found tools and paused response. Store it as JSON; every later
/// release reads it. It holds calls' arguments and results, secrets included, and not the context.
///
/// Deserializing refuses a newer format, and a state whose parts contradict each other.
///
/// Its keys are `version`, `pending` (waiting calls), `running` (granted calls with no outcome), `used_ids`, `usage`,
/// `found_tools`, `sent_tools` (digests for `prepare_request`) and `paused` (the turn, and a slot for each call).
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct ConversationState(pub(super) Stored);

/// The JSON form of a [`ConversationState`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    pub(super) version: u64,
    pub(super) pending: Vec<WaitingCall>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) running: Vec<WaitingCall>,
    pub(super) used_ids: BTreeSet<String>,
    pub(super) usage: BTreeMap<String, Usage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) paused: Option<PausedTurn>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) found_tools: Vec<String>,
    #[serde(default, skip_serializing_if = "SentTools::is_unknown")]
    pub(super) sent_tools: SentTools,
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
