//! From a provider's response to the messages that answer it.

use std::{fmt, ops::ControlFlow};

use serde_json::Value;
use toolpact_manifest::Provider;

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
    wire::{Turn, TurnStream},
};

/// Where a response stands.
#[derive(Debug)]
#[must_use = "the model expects a result for every call"]
pub enum Reply {
    /// The model has finished, or every one of its calls has its result.
    Ready(Exchange),
    /// These calls wait. Settle them, and call [`Conversation::resume`]. The list is empty if the
    /// only unfinished calls run in another task, or [elsewhere](Conversation::running).
    /// [`Conversation::paused`] gives the turn, and the results that are ready.
    Paused(Vec<Pending>),
    /// The model did not get to finish, and none of its calls ran. The exchange's turn has the
    /// [reason](Turn::stop) and the text so far, which is no whole answer.
    Stopped(Exchange),
}

/// A model's turn, with the results of its calls.
#[derive(Clone)]
pub struct Exchange {
    turn: Turn,
    results: Vec<ToolResult>,
    messages: Vec<Value>,
}

impl Exchange {
    /// Calls that never started get `unstarted`. This runs hooks, so no lock may be held.
    fn new<C>(
        registry: &Registry<C>,
        paused: PausedTurn,
        unstarted: &Failure,
    ) -> Result<Self, ConversationError> {
        let PausedTurn { turn, slots, .. } = paused;
        let mut results = Vec::new();
        for (slot, call) in slots.into_iter().zip(turn.calls()) {
            // A call that was cancelled got its result in a destructor, where no hook runs.
            let is_reported = matches!(&slot, CallState::Finished(result) if !matches!(result.failure(), Some(Failure::Cancelled)));
            let mut result = match slot {
                CallState::Finished(result) => result,
                CallState::Queued => ToolResult::of_failure(call, unstarted.clone()),
                CallState::Started => ToolResult::of_failure(call, Failure::Interrupted),
            };
            if !is_reported {
                registry.report(call, &result);
            }
            registry.note_output_schema(call, &mut result);
            registry.declare_found_tools(turn.provider(), &mut result);
            results.push(result);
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

    /// The results, in call order. If a [`Reply::Ready`] has none, the model has finished.
    pub fn results(&self) -> &[ToolResult] {
        &self.results
    }

    /// What to add to the history: the model's own turn, then the results.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }
}

impl fmt::Debug for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exchange")
            .field("turn", &self.turn)
            .field("results", &self.results)
            .finish_non_exhaustive()
    }
}

/// A response whose calls do not all have results yet.
#[derive(Clone, Debug)]
pub struct PausedReply {
    turn: Turn,
    results: Vec<ToolResult>,
}

impl PausedReply {
    /// What the model said.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// The results that are ready, in call order.
    pub fn results(&self) -> &[ToolResult] {
        &self.results
    }
}

impl<C: Send + Sync> Conversation<C> {
    /// The response that is [paused](Reply::Paused), also after a restore.
    pub fn paused(&self) -> Option<PausedReply> {
        let PausedTurn { turn, slots, .. } = locked(&self.unfinished).paused.clone()?;
        let mut results = Vec::new();
        for (slot, call) in slots.into_iter().zip(turn.calls()) {
            if let CallState::Finished(mut result) = slot {
                self.registry.note_output_schema(call, &mut result);
                results.push(result);
            }
        }
        Some(PausedReply { turn, results })
    }

    /// Takes the calls out of the body of a provider's response, and runs them concurrently. It is an
    /// error while the last response is [paused](Reply::Paused).
    pub async fn respond(
        &self,
        provider: Provider,
        body: &str,
    ) -> Result<Reply, ConversationError> {
        self.respond_to_turn(Turn::parse(provider, body)?).await
    }

    /// As [`respond`](Self::respond), for a stream that has been given all its chunks.
    pub async fn respond_to_stream(&self, stream: TurnStream) -> Result<Reply, ConversationError> {
        self.respond_to_turn(stream.into_turn()?).await
    }

    /// As [`respond`](Self::respond), for a turn that has been read already.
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
    ///
    /// After a dropped future, a call that a limit or a middleware still held back is reported as not run, and in an
    /// in-order response the calls whose turn had not come run now.
    pub async fn resume(&self) -> Result<Reply, ConversationError> {
        loop {
            let attempts = match self.step()? {
                ControlFlow::Continue(attempts) => attempts,
                ControlFlow::Break(reply) => return Ok(reply),
            };
            join_all(attempts.into_iter().map(Attempt::run).collect()).await;
        }
    }

    /// Ends the paused response and runs nothing more of it, as when the user has moved on. Calls
    /// that wait for approval or have not started are denied, and the model reads `reason`. It is
    /// an error while one of the calls runs.
    pub fn abandon(&self, reason: impl Into<String>) -> Result<Exchange, ConversationError> {
        let mut unfinished = locked(&self.unfinished);
        if unfinished.is_turn_running() {
            return Err(ConversationError::UnfinishedTurn);
        }
        let mut paused = unfinished.paused.take().ok_or(ConversationError::NoTurn)?;
        let in_turn: Vec<_> = unfinished.waiting_in_turn().cloned().collect();
        for waiting in in_turn {
            unfinished.waiting.remove(&waiting.id);
            // One that waits for an answer stays started: the application may have acted on it.
            if let (Some(slot), WaitsFor::Approval) = (waiting.slot, waiting.needs) {
                paused.slots[slot] = CallState::Queued;
            }
        }
        drop(unfinished);
        Exchange::new(&self.registry, paused, &Failure::Denied(reason.into()))
    }

    fn begin(&self, turn: Turn, in_order: bool) -> Result<(), ConversationError> {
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

    /// The attempts to run next, or the reply if there are none.
    fn step(&self) -> Result<ControlFlow<Reply, Vec<Attempt<'_, C>>>, ConversationError> {
        let mut unfinished = locked(&self.unfinished);
        let is_busy = unfinished.is_turn_running() || unfinished.waiting_in_turn().next().is_some();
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
                let slot_guard = SlotGuard::new(&self.unfinished, &mut unfinished, Some(index));
                Attempt::new(self, call, slot_guard)
            });
            return Ok(ControlFlow::Continue(attempts.collect()));
        }
        if is_busy {
            let pending = unfinished.waiting_in_turn().map(Pending::of);
            return Ok(ControlFlow::Break(Reply::Paused(pending.collect())));
        }

        let paused = unfinished.paused.take().ok_or(ConversationError::NoTurn)?;
        drop(unfinished);
        let exchange = Exchange::new(&self.registry, paused, &Failure::Cancelled)?;
        Ok(ControlFlow::Break(if exchange.turn.stop().is_complete() {
            Reply::Ready(exchange)
        } else {
            Reply::Stopped(exchange)
        }))
    }
}
