//! The application's decisions on calls that wait. Each takes its call out of the ledger under one
//! lock, which is what makes it work once.

use std::fmt;

use toolpact_schema::{Json, LazySchema, summary};

use super::{
    conversation::Conversation,
    errors::ConversationError,
    futures::locked,
    ledger::{Claim, Grant},
    outcome::{Need, Outcome, Waiting},
    pipeline::{Pass, delivered, shown},
    span,
};
use crate::{
    output::{Output, Part},
    result::{Failure, ToolResult},
    tool_error::ToolError,
};

/// An approval that has been used up, for a call that has not run yet.
#[must_use = "the call runs only in `run`"]
pub struct Granted<'a, C>(Pass<'a, C>);

impl<C: Send + Sync> Granted<'_, C> {
    /// Runs the call, as [`Conversation::approve`] does.
    pub async fn run(self) -> Outcome {
        self.0.run().await
    }
}

impl<C> fmt::Debug for Granted<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Granted").field(&self.0.sent).finish()
    }
}

impl<C: Send + Sync> Conversation<C> {
    /// Runs the call that waits under `id`, once. Arguments and limits are checked again, and if the
    /// arguments are no longer those that were shown, the outcome asks for approval anew.
    pub async fn approve(&self, id: &str) -> Result<Outcome, ConversationError> {
        Ok(self.grant(id)?.run().await)
    }

    /// The first half of [`approve`](Self::approve). Store the [`state`](Self::state) before the
    /// second, and neither a crash nor another replica can run the call again. That state counts the
    /// call as one of the tool's invocations.
    pub fn grant(&self, id: &str) -> Result<Granted<'_, C>, ConversationError> {
        let mut ledger = locked(&self.ledger);
        let waiting = ledger.take(id, Need::Approval)?;
        let claim = Claim::new(&self.ledger, &mut ledger, waiting.slot);
        let mut pass = self.pass(waiting.call.clone(), claim);
        pass.grant = Some(Grant::new(&self.ledger, &mut ledger, waiting));
        Ok(Granted(pass))
    }

    /// Refuses the call that waits under `id`. The model reads `reason`.
    pub fn deny(&self, id: &str, reason: impl Into<String>) -> Result<Outcome, ConversationError> {
        let (waiting, claim) = self.take(id, Need::Approval)?;
        Ok(self.settled(&waiting, &claim, Err(Failure::Denied(reason.into()))))
    }

    /// Gives the result of a declaration-only call. If the tool has `returns`, the output must be
    /// JSON that meets it; after an error the call still waits.
    pub fn answer(
        &self,
        id: &str,
        output: impl Into<Output>,
    ) -> Result<Outcome, ConversationError> {
        let entry = {
            let ledger = locked(&self.ledger);
            self.registry
                .get(ledger.waiting[ledger.find(id, Need::Answer)?].call.tool())
        };
        let output = match entry.and_then(|entry| entry.info.spec.returns.as_ref()) {
            Some(returns) => {
                meeting(returns, &output.into()).map_err(ConversationError::InvalidAnswer)?
            }
            None => output.into(),
        };
        let (waiting, claim) = self.take(id, Need::Answer)?;
        Ok(self.settled(&waiting, &claim, Ok(shown(entry, &waiting.call, output))))
    }

    /// Reports that a declaration-only call failed. It counts as one of the tool's exceptions.
    pub fn fail(&self, id: &str, error: ToolError) -> Result<Outcome, ConversationError> {
        let (waiting, claim) = self.take(id, Need::Answer)?;
        self.counters().count_exception(waiting.call.tool());
        Ok(self.settled(&waiting, &claim, Err(Failure::Error(error))))
    }

    fn take(&self, id: &str, need: Need) -> Result<(Waiting, Claim<'_>), ConversationError> {
        let mut ledger = locked(&self.ledger);
        let waiting = ledger.take(id, need)?;
        let claim = Claim::new(&self.ledger, &mut ledger, waiting.slot);
        Ok((waiting, claim))
    }

    fn settled(
        &self,
        waiting: &Waiting,
        claim: &Claim<'_>,
        result: Result<ToolResult, Failure>,
    ) -> Outcome {
        let (call, has_content) = (&waiting.call, self.registry.settings.traces_content);
        let description = self
            .registry
            .get(call.tool())
            .map(|entry| entry.info.description());
        let span = span::open(call, description, has_content);
        let result = result.unwrap_or_else(|failure| ToolResult::of_failure(call, failure));
        let outcome = delivered(&self.registry, claim, result);
        span::close(&span, &outcome, has_content);
        outcome
    }
}

/// The answer with its defaults, or why it does not meet `returns`. Text counts as a JSON string.
fn meeting(returns: &LazySchema, output: &Output) -> Result<Output, String> {
    let (value, hint) = match output.parts() {
        [Part::Json(text)] => (Json::parse(text).map_err(|error| error.to_string())?, ""),
        [Part::Text(text)] => (
            text.as_str().into(),
            " (text is read as one string; give JSON as `Output::json`)",
        ),
        _ => return Err("expected one JSON value".into()),
    };
    let accepted = returns
        .get()
        .read_value(&value, true)
        .map_err(|error| summary(&error) + hint)?;
    Output::json(&accepted.arguments).map_err(|error| error.to_string())
}
