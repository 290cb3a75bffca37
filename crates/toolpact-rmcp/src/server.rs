//! A registry as an rmcp server, or as routes in another.

use std::{
    fmt, io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    handler::server::{
        router::tool::{ToolRoute, ToolRouter},
        tool::ToolCallContext,
    },
    model::{
        CacheScope, CallToolRequestParams, CallToolResponse, DiscoverResult, Implementation,
        InitializeRequestParams, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
        ServerConfig, SubscriptionFilter, Tool,
    },
    service::{
        NotificationContext, QuitReason, RequestContext, ServerInitializeError, SubscriptionContext,
    },
};
use tokio::io::{AsyncRead, AsyncWrite};
use toolpact::{Registry, RegistryError, ToolsetInfo};

use crate::{
    calls::{Calls, unlisted},
    list_changes::ListChanges,
    served::{listed, served},
};

const DEFAULT_NAME: &str = "toolpact";

/// An MCP server for a registry's tools. It is an rmcp [`ServerHandler`], so any of rmcp's transports
/// can serve it. Clones share limits and waiting approvals.
///
/// 1,024 questions may wait in sessions and as many for stateless clients, each 64 KiB of arguments counting as one
/// more; when that room is full, a session's call is denied and a stateless one pushes out the oldest.
pub struct Server<C> {
    calls: Calls<C>,
    /// `None` if each client has a list of its own.
    tools: Option<Arc<[Tool]>>,
    list_changes: Arc<ListChanges>,
    info: Arc<ServerConfig>,
}

impl<C: Send + Sync + 'static> Server<C> {
    /// Serves all but the declaration-only tools, which only an application could answer.
    ///
    /// `context` builds the handlers' context from each `tools/call` request. Its error goes to the
    /// client, and nothing runs.
    ///
    /// Errors that the client does not read go to standard error, unless the registry has an
    /// [`on_failure`](Registry::on_failure) hook.
    ///
    /// A stateless client gets an approval as `input_required` and repeats the call with its `requestState` and
    /// `inputResponses.approval`; a reply that does not match uses up the question, and arguments that middleware changes
    /// afterwards are denied.
    ///
    /// # Errors
    ///
    /// A contract does not list the provider `mcp`, or its variables are not bound.
    pub fn new<F>(
        registry: Registry<C>,
        context: impl Fn(RequestContext<RoleServer>) -> F + Send + Sync + 'static,
    ) -> Result<Self, RegistryError>
    where
        F: Future<Output = Result<C, ErrorData>> + Send + 'static,
    {
        let registry = served(&registry)?;
        let tools = listed(&registry)?;
        let first = registry.toolsets().next();
        let name = first.map_or(DEFAULT_NAME, ToolsetInfo::name);
        let mut info = info(name, ServerCapabilities::builder().enable_tools().build());
        info.instructions = instructions(&registry);
        Ok(Self {
            calls: Calls::new(context, Arc::new(move |_| Ok(registry.clone()))),
            tools: Some(tools.into()),
            list_changes: Arc::default(),
            info: Arc::new(info),
        })
    }

    /// Serves each client tools of its own. For every `tools/list` and `tools/call`, `context` builds
    /// the context, and `choose` derives a registry from `registry` with
    /// [`tagged`](Registry::tagged), [`only`](Registry::only) or [`bind`](Registry::bind).
    ///
    /// A client can call only what it can list, and reads the descriptions of only those toolsets. Limits and approvals count across all such registries.
    pub fn per_client<F>(
        registry: Registry<C>,
        context: impl Fn(RequestContext<RoleServer>) -> F + Send + Sync + 'static,
        choose: impl Fn(&Registry<C>, &C) -> Result<Registry<C>, RegistryError> + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<C, ErrorData>> + Send + 'static,
    {
        let registry_of = move |context: &C| served(&choose(&registry, context)?);
        let capabilities = ServerCapabilities::builder().enable_tools();
        let capabilities = capabilities.enable_tool_list_changed().build();
        Self {
            calls: Calls::new(context, Arc::new(registry_of)),
            tools: None,
            list_changes: Arc::default(),
            info: Arc::new(info(DEFAULT_NAME, capabilities)),
        }
    }

    /// Tells the clients of a [`per_client`](Self::per_client) server, and of its clones, to list
    /// their tools again.
    pub fn notify_tools_changed(&self) {
        self.list_changes.announce();
    }

    /// Sets what clients call the server. By default it has this crate's version, and the first
    /// toolset's name unless it is [`per_client`](Self::per_client).
    #[must_use]
    pub fn named(mut self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.info).server_info = Implementation::new(name, version);
        self
    }

    /// Makes calls with the same key one conversation: they share limits, and no other can answer
    /// their approvals.
    ///
    /// Over HTTP, a tool that has a limit needs this or [`Registry::share_limits`], and else does not run.
    /// A key's counts expire a day after its last call of such a tool.
    ///
    /// The server counts for 100,000 keys at a time, and refuses limited calls for any more.
    #[must_use]
    pub fn conversation_key(mut self, key: impl Fn(&C) -> String + Send + Sync + 'static) -> Self {
        self.calls.key_of = Some(Arc::new(key));
        self
    }

    /// Serves standard input and output until the client closes them.
    ///
    /// `arguments` that are no object get the protocol error -32602, and a request that rmcp cannot parse may get no
    /// reply.
    ///
    /// # Errors
    ///
    /// Calls that still run five seconds after that are dropped, which is an error of the kind
    /// [`Interrupted`](io::ErrorKind::Interrupted).
    pub async fn serve_stdio(self) -> io::Result<()> {
        self.serve_pipes(tokio::io::stdin(), tokio::io::stdout())
            .await
    }

    async fn serve_pipes(
        mut self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<()> {
        // Clones may serve other transports, whose calls do not count here.
        let unfinished = Arc::new(AtomicUsize::new(0));
        self.calls.unfinished = unfinished.clone();
        let running = match self.serve((input, output)).await {
            Ok(running) => running,
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            Err(error) => return Err(io::Error::other(error)),
        };
        if let QuitReason::JoinError(error) = running.waiting().await? {
            return Err(error.into());
        }
        match unfinished.load(Ordering::SeqCst) {
            0 => Ok(()),
            count => Err(io::Error::new(
                io::ErrorKind::Interrupted,
                format!(
                    "the client closed standard input, and running calls were dropped: {count}"
                ),
            )),
        }
    }

    /// The tools as routes, to add to the router of a server that has `#[tool]` methods.
    ///
    /// rmcp's router lists tools by name, suggests none for an unknown one, and keeps your server's own instructions.
    ///
    /// # Panics
    ///
    /// The server is [`per_client`](Self::per_client). A router has one list for all clients.
    pub fn tool_router<S: Send + Sync + 'static>(&self) -> ToolRouter<S> {
        let tools = self.tools.as_deref().expect(
            "a router shows all clients one list, so a `per_client` server has no `tool_router`; serve it by itself",
        );
        let mut router = ToolRouter::new();
        for tool in tools {
            let calls = self.calls.clone();
            router.add_route(ToolRoute::new_dyn(
                tool.clone(),
                move |call: ToolCallContext<'_, S>| {
                    let mut params = CallToolRequestParams::new(call.name);
                    params.arguments = call.arguments;
                    params.input_responses = call.input_responses;
                    params.request_state = call.request_state;
                    let calls = calls.clone();
                    let request = call.request_context;
                    Box::pin(async move { calls.answer(params, request).await })
                },
            ));
        }
        router
    }

    /// A client that has no context yet, as before it signs in, is told of no toolset.
    async fn instructions_for(&self, request: &RequestContext<RoleServer>) -> Option<String> {
        if self.tools.is_some() {
            return self.info.instructions.clone();
        }
        let (_, registry) = self.calls.client(request).await.ok()?;
        instructions(&registry)
    }
}

fn info(name: &str, capabilities: ServerCapabilities) -> ServerConfig {
    ServerConfig::new(capabilities)
        .with_server_info(Implementation::new(name, env!("CARGO_PKG_VERSION")))
}

fn instructions<C>(registry: &Registry<C>) -> Option<String> {
    let descriptions = Vec::from_iter(registry.toolsets().filter_map(ToolsetInfo::description));
    (!descriptions.is_empty()).then(|| descriptions.join("\n\n"))
}

impl<C: Send + Sync + 'static> ServerHandler for Server<C> {
    async fn initialize(
        &self,
        params: InitializeRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<ServerConfig, ErrorData> {
        request.peer.set_peer_info(params.clone());
        let mut info = self.negotiate_initialize(&params)?;
        info.instructions = self.instructions_for(&request).await;
        Ok(info)
    }

    async fn discover(
        &self,
        request: RequestContext<RoleServer>,
    ) -> Result<DiscoverResult, ErrorData> {
        let mut info = self.get_info();
        info.instructions = self.instructions_for(&request).await;
        let revisions = self.supported_protocol_versions().into_owned();
        Ok(DiscoverResult::from_server_info(revisions, info))
    }

    fn get_info(&self) -> ServerConfig {
        ServerConfig::clone(&self.info)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        let tools = self.tools.as_ref()?;
        tools.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        if let Some(tools) = &self.tools {
            return Ok(ListToolsResult::with_all_items(tools.to_vec()));
        }
        let (_, registry) = self.calls.client(&request).await?;
        let tools = listed(&registry).map_err(unlisted)?;
        Ok(ListToolsResult::with_all_items(tools).with_cache_scope(CacheScope::Private))
    }

    async fn on_initialized(&self, notification: NotificationContext<RoleServer>) {
        if self.tools.is_none() {
            self.list_changes.add_session(notification.peer);
        }
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        // rmcp narrows this to the server's capabilities.
        self.tools.is_none().then(|| requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        self.list_changes.forward(subscription).await;
        Ok(())
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.calls.answer(params, request).await
    }
}

impl<C> Clone for Server<C> {
    fn clone(&self) -> Self {
        Self {
            calls: self.calls.clone(),
            tools: self.tools.clone(),
            list_changes: self.list_changes.clone(),
            info: self.info.clone(),
        }
    }
}

impl<C> fmt::Debug for Server<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.info.server_info.name)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const REQUESTS: &str = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"a","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"wait"}}
"#;

    #[tokio::test(start_paused = true)]
    async fn a_call_that_outlasts_standard_input_is_an_error() {
        for (seconds, expected) in [(1, None), (60, Some(io::ErrorKind::Interrupted))] {
            let wait = toolpact::Tool::new("wait", "Waits.", r#"{"type": "object"}"#).unwrap();
            let wait = wait.handler(move |_, _| async move {
                tokio::time::sleep(Duration::from_secs(seconds)).await;
                Ok("Done.".into())
            });
            let server = Server::new(Registry::new().with(wait).unwrap(), |_| async { Ok(()) });
            let served = server
                .unwrap()
                .serve_pipes(REQUESTS.as_bytes(), tokio::io::sink());
            assert_eq!(served.await.err().map(|error| error.kind()), expected);
        }
    }
}
