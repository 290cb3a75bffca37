//! Answers a model's searches and look-ups, so that the call after them can be graded.

use indexmap::IndexSet;
use toolpact::{__adapter::search_result, Conversation, Outcome, ToolCall, ToolResult, Turn};
use toolpact_manifest::hides_deferred_by_default;
use toolpact_schema::Json;

use super::{
    history::as_json,
    suite::{Case, Suite},
};

/// A model that takes more steps than this for one prompt has called the wrong tool.
pub const MAX_STEPS: usize = 5;

/// One attempt at a case, with the steps that it has taken.
pub struct Trial<'a> {
    suite: &'a Suite,
    case: &'a Case,
    conversation: Conversation<()>,
    pub request: Json,
    /// The tools that each step called.
    pub steps: Vec<String>,
}

impl<'a> Trial<'a> {
    pub fn new(suite: &'a Suite, case: &'a Case, request: Json) -> Self {
        Self {
            suite,
            case,
            conversation: suite.stand_in.conversation(()),
            request,
            steps: Vec::new(),
        }
    }

    /// Makes the next request, if every call in `response` is a search or a look-up.
    pub fn follow(&mut self, response: &str) -> Option<()> {
        let turn = Turn::from_json(self.suite.provider, response).ok()?;
        if turn.calls().is_empty() || self.steps.len() == MAX_STEPS {
            return None;
        }
        let sent = self.request.get("tools")?.as_array()?;
        let mut tools: IndexSet<_> = sent.iter().cloned().collect();
        let mut results = Vec::new();
        for call in turn.calls() {
            let Some(found) = self.suite.search(self.case, call) else {
                // A search with bad arguments gets its refusal.
                (self.suite.is_look_up(self.case, call) || self.suite.is_search(call))
                    .then_some(())?;
                results.push(pollster::block_on(self.look_up(call))?);
                continue;
            };
            let (names, declarations): (Vec<_>, Vec<_>) = found.into_iter().unzip();
            // Such a provider has been sent them already.
            if !hides_deferred_by_default(self.suite.provider) {
                tools.extend(declarations);
            }
            results.push(search_result(call, names));
        }

        let mut messages = self.request.get("messages")?.as_array()?.to_vec();
        messages.extend(turn.messages(&results).ok()?.iter().map(as_json));
        let request = self.request.as_object_mut()?;
        request.insert("messages".to_owned(), messages.into());
        request.insert("tools".to_owned(), Json::array(tools));
        let calls = turn.calls().iter();
        let called = calls.filter_map(|call| self.suite.tool(call.tool()));
        let names: IndexSet<_> = called.map(|tool| tool.name.as_str()).collect();
        self.steps.push(Vec::from_iter(names).join(" and "));
        Some(())
    }

    async fn look_up(&self, call: &ToolCall) -> Option<ToolResult> {
        let mut outcome = self.conversation.call(call.clone()).await;
        if let Outcome::NeedsApproval(pending) = &outcome {
            outcome = self.conversation.approve(pending.id()).await.ok()?;
        }
        outcome.result().cloned()
    }
}
