//! Takes a call all the way to its result, because a rig tool has no way to say "later".

use std::{pin::Pin, sync::Arc};

use serde_json::Value;
use toolpact::{
    Conversation, ConversationError, Outcome, Output, Pending, ToolCall, ToolError, ToolResult,
};
use uuid::Uuid;

/// Approval is asked anew when middleware changes the arguments, which it might do for ever.
const MAX_APPROVALS: usize = 3;

/// The application's word on a call that needs approval.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Run it.
    Approve,
    /// Do not run it. The model reads this reason.
    Deny(String),
}

type Callback<T> = Box<dyn Fn(Pending) -> Pin<Box<dyn Future<Output = T> + Send>> + Send + Sync>;

pub(crate) struct Dispatcher<C> {
    pub(crate) conversation: Arc<Conversation<C>>,
    pub(crate) decide: Option<Callback<Decision>>,
    pub(crate) answer: Option<Callback<Result<Output, ToolError>>>,
}

impl<C: Send + Sync> Dispatcher<C> {
    pub(crate) async fn call(&self, tool: String, arguments: &Value) -> ToolResult {
        // rig keeps the model's id from its tools. Handlers may key on ours, so it never repeats.
        let id = format!("rig-{}", Uuid::new_v4());
        let call = ToolCall::new(id, tool, arguments.to_string());
        let mut outcome = self.conversation.call(call.clone()).await;
        let mut approvals = 0;
        loop {
            let next = match outcome {
                Outcome::Done(result) | Outcome::Failed(result) => return result,
                Outcome::NeedsApproval(pending) if approvals == MAX_APPROVALS => self
                    .conversation
                    .deny(pending.id(), "Its arguments changed after each approval."),
                Outcome::NeedsApproval(pending) => {
                    approvals += 1;
                    self.approve_or_deny(&pending).await
                }
                Outcome::External(pending) => self.answer_or_fail(&pending).await,
            };
            outcome = match next {
                Ok(outcome) => outcome,
                Err(error) => return ToolResult::failed(&call, error.into()),
            };
        }
    }

    async fn approve_or_deny(&self, pending: &Pending) -> Result<Outcome, ConversationError> {
        let decision = match &self.decide {
            Some(decide) => self.ask(decide, pending).await,
            None => Decision::Deny("It needs approval, and there is nobody to ask.".into()),
        };
        match decision {
            Decision::Approve => self.conversation.approve(pending.id()).await,
            Decision::Deny(reason) => self.conversation.deny(pending.id(), reason),
        }
    }

    async fn answer_or_fail(&self, pending: &Pending) -> Result<Outcome, ConversationError> {
        let answer = match &self.answer {
            Some(answer) => self.ask(answer, pending).await,
            None => Err(ToolError::for_model("There is nobody to answer this call.")),
        };
        answer
            .and_then(|output| Ok(self.conversation.answer(pending.id(), output)?))
            .or_else(|error| self.conversation.fail(pending.id(), error))
    }

    async fn ask<T>(&self, callback: &Callback<T>, pending: &Pending) -> T {
        let mut wait = Wait {
            conversation: &self.conversation,
            pending: Some(pending),
        };
        let reply = callback(pending.clone()).await;
        wait.pending = None;
        reply
    }
}

/// Ends a call whose run was dropped, so that a late approval cannot run it with no one to tell.
struct Wait<'a, C: Send + Sync> {
    conversation: &'a Conversation<C>,
    pending: Option<&'a Pending>,
}

impl<C: Send + Sync> Drop for Wait<'_, C> {
    fn drop(&mut self) {
        const REASON: &str = "The run was cancelled.";
        let Some(pending) = self.pending else { return };
        // An error means that the application has settled the call itself.
        let _ = if pending.needs_approval() {
            self.conversation.deny(pending.id(), REASON)
        } else {
            let error = ToolError::for_model(REASON);
            self.conversation.fail(pending.id(), error)
        };
    }
}
