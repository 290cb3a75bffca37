//! From a provider's response to the messages that answer it.

use serde_json::Value;
use toolpact_schema::Provider;

use super::{
    attempt::Attempt,
    conversation::Conversation,
    errors::ConversationError,
    futures::{join_all, locked},
    outcome::{Pending, WaitsFor},
    registry::Registry,
    unfinished::{CallState, PausedTurn, SlotGuard},
};
use crate::{
    result::{Failure, ToolResult},
    wire::Turn,
};

/// Where a response stands.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "the model expects a result for every call"]
pub enum Reply {
    /// Every call has its result.
    Ready(Exchange),
    /// These calls wait. Settle them, and call [`Conversation::resume`]. The list is empty if the
    /// only unfinished calls are running in another task.
    Paused(Vec<Pending>),
}

/// A model's turn, with the results of its calls.
#[derive(Clone, Debug)]
pub struct Exchange {
    turn: Turn,
    results: Vec<ToolResult>,
    messages: Vec<Value>,
}

impl Exchange {
    fn new<C>(registry: &Registry<C>, paused: PausedTurn) -> Result<Self, ConversationError> {
        let PausedTurn { turn, slots, .. } = paused;
        let results = slots
            .into_iter()
            .zip(turn.calls())
            .map(|(slot, call)| match slot {
                CallState::Finished(result) => result,
                CallState::Queued | CallState::Started => {
                    ToolResult::of_failure(call, Failure::Interrupted)
                }
            });
        let mut results: Vec<_> = results.collect();
        for result in &mut results {
            registry.note_output_schema(result);
            registry.declare_found_tools(turn.provider(), result);
        }
        let messages = turn.messages(&results)?;
        Ok(Self {
            turn,
            results,
            messages,
        })
    }

    /// What the model said.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// The results, in call order. There are none when the model has finished.
    pub fn results(&self) -> &[ToolResult] {
        &self.results
    }

    /// What to add to the history: the model's own turn, then the results.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }
}

impl<C: Send + Sync> Conversation<C> {
    /// Takes the calls out of the body of a provider's response, and runs them concurrently. It is an
    /// error until the last response has been [`Reply::Ready`] or [abandoned](Self::abandon).
    pub async fn respond(
        &self,
        provider: Provider,
        body: &str,
    ) -> Result<Reply, ConversationError> {
        self.respond_to_turn(Turn::from_json(provider, body)?).await
    }

    /// As [`respond`](Self::respond), for a turn that was streamed or has been read already.
    pub async fn respond_to_turn(&self, turn: Turn) -> Result<Reply, ConversationError> {
        self.begin(turn, false)?;
        self.resume().await
    }

    /// Runs a turn's calls one after another. A call that waits holds up those after it.
    pub async fn respond_to_turn_in_order(&self, turn: Turn) -> Result<Reply, ConversationError> {
        self.begin(turn, true)?;
        self.resume().await
    }

    /// Goes on with the paused response, or with one whose future was dropped.
    pub async fn resume(&self) -> Result<Reply, ConversationError> {
        loop {
            let attempts = match self.step()? {
                Step::Run(attempts) => attempts,
                Step::Stop(reply) => return Ok(reply),
            };
            join_all(attempts.into_iter().map(Attempt::run).collect()).await;
        }
    }

    /// Ends the paused response and runs nothing more of it, as when the user has moved on. Calls
    /// that wait for approval or have not started are denied, and the model reads `reason`. It is
    /// an error while one of the calls runs.
    pub fn abandon(&self, reason: impl Into<String>) -> Result<Exchange, ConversationError> {
        let denied = Failure::Denied(reason.into());
        let mut unfinished = locked(&self.unfinished);
        if !unfinished.active_slots.is_empty() {
            return Err(ConversationError::UnfinishedTurn);
        }
        let mut paused = unfinished.paused.take().ok_or(ConversationError::NoTurn)?;
        for waiting in unfinished
            .waiting
            .extract_if(.., |waiting| waiting.slot.is_some())
        {
            // One that waits for an answer stays started: the application may have acted on it.
            if let (Some(slot), WaitsFor::Approval) = (waiting.slot, waiting.needs) {
                paused.slots[slot] = CallState::Queued;
            }
        }
        for (slot, call) in paused.slots.iter_mut().zip(paused.turn.calls()) {
            if matches!(slot, CallState::Queued) {
                *slot = CallState::Finished(ToolResult::of_failure(call, denied.clone()));
            }
        }
        Exchange::new(&self.registry, paused)
    }

    fn begin(&self, mut turn: Turn, in_order: bool) -> Result<(), ConversationError> {
        if let Some(searcher) = &self.registry.searcher {
            turn.take_search_calls(&searcher.spec.tool.name);
        }
        let mut unfinished = locked(&self.unfinished);
        if unfinished.paused.is_some() {
            return Err(ConversationError::UnfinishedTurn);
        }
        let slots = vec![CallState::Queued; turn.calls().len()];
        unfinished.paused = Some(PausedTurn {
            turn,
            in_order,
            slots,
        });
        Ok(())
    }

    fn step(&self) -> Result<Step<'_, C>, ConversationError> {
        let mut unfinished = locked(&self.unfinished);
        let is_busy = unfinished.is_turn_busy();
        let paused = unfinished
            .paused
            .as_mut()
            .ok_or(ConversationError::NoTurn)?;
        let most = if paused.in_order {
            usize::from(!is_busy)
        } else {
            usize::MAX
        };
        let slots = paused.slots.iter_mut().zip(paused.turn.calls()).enumerate();
        let mut starting = Vec::new();
        for (index, (slot, call)) in slots
            .filter(|(_, (slot, _))| matches!(slot, CallState::Queued))
            .take(most)
        {
            *slot = CallState::Started;
            starting.push((index, call.clone()));
        }
        if !starting.is_empty() {
            let attempts = starting.into_iter().map(|(index, call)| {
                self.attempt(
                    call,
                    SlotGuard::new(&self.unfinished, &mut unfinished, Some(index)),
                )
            });
            return Ok(Step::Run(attempts.collect()));
        }
        if is_busy {
            let pending = unfinished
                .pending()
                .filter(|pending| pending.0.slot.is_some());
            return Ok(Step::Stop(Reply::Paused(pending.collect())));
        }

        let paused = unfinished.paused.take().ok_or(ConversationError::NoTurn)?;
        Ok(Step::Stop(Reply::Ready(Exchange::new(
            &self.registry,
            paused,
        )?)))
    }
}

/// What to do next with a paused response.
enum Step<'a, C> {
    Run(Vec<Attempt<'a, C>>),
    Stop(Reply),
}
