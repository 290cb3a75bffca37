//! One `tools/call` request, from its context to its response.

use std::{
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use rmcp::{
    ErrorData, RoleServer,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ProtocolVersion,
    },
    service::RequestContext,
};
use serde_json::{Value, json};
use toolpact::{
    __adapter::counts_per_conversation, Conversation, Failure, Outcome, Pending, Provider,
    Registry, RegistryError, ToolCall, Turn,
};
use uuid::Uuid;

use crate::{
    approval::{self, Verdict},
    conversations::{Conversations, Uncounted},
    failures, progress,
    questions::{Question, Questions},
};

const CANNOT_ASK: &str = "It needs the user's approval, and this client cannot ask for it.";
const NO_ROOM: &str = "Too many calls wait for approval. Try again later.";
const CHANGED: &str = "Its arguments changed after it was approved.";
const NOT_ASKED: &str = "This approval has been used, has expired or is for another call. \
    The tool did not run now. A new call asks the user again.";

type Request = RequestContext<RoleServer>;
type Response = Result<CallToolResponse, ErrorData>;
type Building<C> = Pin<Box<dyn Future<Output = Result<C, ErrorData>> + Send>>;
type RegistryOf<C> = Arc<dyn Fn(&C) -> Result<Registry<C>, RegistryError> + Send + Sync>;
type KeyOf<C> = Arc<dyn Fn(&C) -> String + Send + Sync>;

pub(crate) struct Calls<C> {
    /// Gives the registry for a client, by its context.
    registry_of: RegistryOf<C>,
    context_of: Arc<dyn Fn(Request) -> Building<C> + Send + Sync>,
    pub(crate) key_of: Option<KeyOf<C>>,
    conversations: Arc<Conversations>,
    questions: Arc<Questions>,
    /// The calls that run, or that did when their connection closed.
    pub(crate) unfinished: Arc<AtomicUsize>,
}

impl<C: Send + Sync> Calls<C> {
    pub(crate) fn new<F>(
        context: impl Fn(Request) -> F + Send + Sync + 'static,
        registry_of: RegistryOf<C>,
    ) -> Self
    where
        F: Future<Output = Result<C, ErrorData>> + Send + 'static,
    {
        Self {
            registry_of,
            context_of: Arc::new(move |request| Box::pin(context(request))),
            key_of: None,
            conversations: Arc::default(),
            questions: Arc::default(),
            unfinished: Arc::default(),
        }
    }

    pub(crate) async fn answer(&self, params: CallToolRequestParams, request: Request) -> Response {
        let (context, registry) = self.client(&request).await?;
        let dispatch = |registry| self.dispatch(context, registry, params, &request);
        progress::forwarded(&request, &registry, dispatch).await
    }

    /// The context of the client that sent `request`, and the tools that it may list and call.
    pub(crate) async fn client(&self, request: &Request) -> Result<(C, Registry<C>), ErrorData> {
        let context = unless_cancelled(request, (self.context_of)(request.clone())).await??;
        let registry = (self.registry_of)(&context).map_err(unlisted)?;
        Ok((context, registry))
    }

    async fn dispatch(
        &self,
        context: C,
        registry: Registry<C>,
        params: CallToolRequestParams,
        request: &Request,
    ) -> Response {
        let key = self.key_of.as_ref().map(|key_of| key_of(&context));
        let registry = self.counted(registry, &params.name, key.as_deref(), request);
        let arguments = Value::Object(params.arguments.unwrap_or_default());

        let Some(token) = params.request_state else {
            // JSON-RPC ids repeat between clients, and a handler may take this one for an idempotency key.
            let call = ToolCall::new(Uuid::new_v4(), params.name, arguments.to_string());
            let conversation = registry.conversation(context);
            return match self.run(request, conversation.call(call)).await? {
                Outcome::NeedsApproval(pending) => {
                    self.ask(&conversation, &pending, key, request).await
                }
                outcome => response(&outcome),
            };
        };

        let Some(question) = self.questions.take(&token).filter(|asked| asked.key == key) else {
            return not_asked();
        };
        let (conversation, _) = registry.restore(context, question.state);
        let is_this_call = |pending: &Pending| {
            let asked = serde_json::from_str::<Value>(pending.call().arguments());
            pending.call().tool() == params.name && asked.is_ok_and(|asked| asked == arguments)
        };
        let Some(pending) = conversation.pending().into_iter().find(is_this_call) else {
            return not_asked();
        };
        let verdict = approval::verdict_in(params.input_responses);
        self.settle(&conversation, &pending, verdict, request).await
    }

    /// `registry`, with the counts that a call of `tool` is held to.
    fn counted(
        &self,
        registry: Registry<C>,
        tool: &str,
        key: Option<&str>,
        request: &Request,
    ) -> Registry<C> {
        if !counts_per_conversation(&registry, tool) {
            return registry;
        }
        match self.conversations.counts(key, request) {
            Ok(counts) => counts.over(&registry),
            Err(uncounted) => registry
                .middleware(uncounted)
                .explain_error(|uncounted: &Uncounted| Some(uncounted.for_model().into())),
        }
    }

    async fn ask(
        &self,
        conversation: &Conversation<C>,
        pending: &Pending,
        key: Option<String>,
        request: &Request,
    ) -> Response {
        let revision = request.protocol_version();
        let verdict = if !approval::can_ask(request) {
            Err(CANNOT_ASK)
        } else if revision.is_some_and(|revision| !revision.has_initialize()) {
            let state = conversation.state();
            let token = self.questions.keep(Question { key, state }, pending);
            return Ok(approval::input_required(pending, token).into());
        } else if let Some(_room) = self.questions.open(pending) {
            approval::ask(pending, request).await
        } else {
            Err(NO_ROOM)
        };
        self.settle(conversation, pending, verdict, request).await
    }

    async fn settle(
        &self,
        conversation: &Conversation<C>,
        pending: &Pending,
        verdict: Verdict,
        request: &Request,
    ) -> Response {
        let outcome = match verdict {
            Ok(()) => {
                self.run(request, conversation.approve(pending.id()))
                    .await?
            }
            Err(reason) => conversation.deny(pending.id(), reason),
        };
        match outcome.map_err(internal)? {
            Outcome::NeedsApproval(changed) => {
                response(&conversation.deny(changed.id(), CHANGED).map_err(internal)?)
            }
            outcome => response(&outcome),
        }
    }

    async fn run<T>(
        &self,
        request: &Request,
        call: impl Future<Output = T>,
    ) -> Result<T, ErrorData> {
        self.unfinished.fetch_add(1, Ordering::SeqCst);
        let outcome = unless_cancelled(request, call).await;
        if outcome.is_ok() || !request.peer.is_transport_closed() {
            self.unfinished.fetch_sub(1, Ordering::SeqCst);
        }
        outcome
    }
}

/// rmcp only signals a cancellation. Dropping the future is what stops a handler.
async fn unless_cancelled<T>(
    request: &Request,
    work: impl Future<Output = T>,
) -> Result<T, ErrorData> {
    tokio::select! {
        biased;
        () = request.ct.cancelled() => Err(internal("the request was cancelled")),
        done = work => Ok(done),
    }
}

fn response(outcome: &Outcome) -> Response {
    let result = outcome
        .result()
        .ok_or_else(|| internal("the call has no result"))?;
    if let Some(Failure::Arguments(error)) = result.failure()
        && error.is_unknown_tool()
    {
        return Err(ErrorData::invalid_params(error.to_string(), None));
    }
    // rmcp takes out what a client of an earlier revision cannot read.
    let meta = json!({"io.modelcontextprotocol/protocolVersion": ProtocolVersion::V_2026_07_28});
    let params = json!({"name": result.tool(), "_meta": meta});
    let call = json!({"method": "tools/call", "id": result.id(), "params": params});
    let turn = Turn::from_value(Provider::Mcp, &call).map_err(internal)?;
    let results = std::slice::from_ref(result);
    let messages = turn.messages(results).map_err(internal)?;
    let [message] =
        serde_json::from_value::<[CallToolResult; 1]>(messages.into()).map_err(internal)?;
    Ok(message.into())
}

fn not_asked() -> Response {
    Ok(CallToolResult::error(vec![ContentBlock::text(NOT_ASKED)]).into())
}

/// The error may name tools and tags that the client must not learn of, so it goes to the log.
pub(crate) fn unlisted(error: RegistryError) -> ErrorData {
    failures::log(&format!(
        "toolpact: cannot choose a client's tools: {error}"
    ));
    internal("the server cannot choose this client's tools")
}

pub(crate) fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

impl<C> Clone for Calls<C> {
    fn clone(&self) -> Self {
        Self {
            registry_of: self.registry_of.clone(),
            context_of: self.context_of.clone(),
            key_of: self.key_of.clone(),
            conversations: self.conversations.clone(),
            questions: self.questions.clone(),
            unfinished: self.unfinished.clone(),
        }
    }
}
