//! Streamable HTTP.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    Router,
    http::{HeaderMap, request::Parts},
    middleware::from_fn_with_state,
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
    },
};
use tokio::net::TcpListener;

use crate::{
    allowed,
    sessions::{self, Sessions},
    sign_in::{self, SignIn},
};

/// Each takes about 64 KB.
const DEFAULT_MAX_SESSIONS: usize = 500;

/// Where to serve streamable HTTP, and whom to answer. The path is `/mcp`.
///
/// A body may have 4 MiB (to change that, set `max_request_body_bytes` in a `StreamableHttpService` of your own), and
/// a session takes about 64 KB.
#[derive(Clone, Debug)]
#[must_use]
pub struct Http {
    address: SocketAddr,
    hosts: Vec<String>,
    origins: Vec<String>,
    max_sessions: usize,
    sign_in: Option<SignIn>,
}

/// The user that [`Http::sign_in`] found for a request. It can serve as a server's context as it is:
/// `Server::new(registry, signed_in::<Customer>)`.
pub async fn signed_in<U: Clone + Send + Sync + 'static>(
    request: RequestContext<RoleServer>,
) -> Result<U, ErrorData> {
    let http = request.extensions.get::<Parts>();
    let user = http.and_then(|http| http.extensions.get::<U>());
    user.cloned()
        .ok_or_else(|| ErrorData::invalid_request("Sign in first.", None))
}

impl Http {
    /// Listens on 127.0.0.1; port 0 takes any that is free. A request is refused if its `Host` is not
    /// a loopback name, or if it has an `Origin`, as those of web pages do.
    pub fn port(port: u16) -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, port).into(),
            hosts: Vec::new(),
            origins: Vec::new(),
            max_sessions: DEFAULT_MAX_SESSIONS,
            sign_in: None,
        }
    }

    /// Finds the user of every request from its headers. A request without one gets 401, which tells
    /// an MCP client to sign in. [`signed_in`] gives the user to the server.
    pub fn sign_in<U, F>(mut self, user_of: impl Fn(HeaderMap) -> F + Send + Sync + 'static) -> Self
    where
        U: Clone + Send + Sync + 'static,
        F: Future<Output = Option<U>> + Send + 'static,
    {
        self.sign_in = Some(SignIn::new(user_of));
        self
    }

    /// Listens on another address. Clients also need [`allow_host`](Self::allow_host) for the name
    /// that they use.
    pub fn ip(mut self, ip: impl Into<IpAddr>) -> Self {
        self.address.set_ip(ip.into());
        self
    }

    /// Also answers this `Host`: a name for any port, or `name:port`.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Also answers this `Origin`, such as `https://app.example.com`. Without a port it means the
    /// scheme's own; `http://localhost:*` means any.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.origins.push(origin.into());
        self
    }

    /// Keeps at most this many sessions, 500 by default. One more ends the session that has been idle
    /// longest, whose client then starts a new one.
    pub fn max_sessions(mut self, limit: usize) -> Self {
        self.max_sessions = limit.max(1);
        self
    }

    /// Opens the port for a [`Server`](crate::Server), or for any other rmcp server. An allowed
    /// host or origin that is not one is an [`InvalidInput`](io::ErrorKind::InvalidInput) error.
    pub async fn bind(self, server: impl ServerHandler + Clone) -> io::Result<Listener> {
        let mut config = StreamableHttpServerConfig::default().enforce_origin_validation();
        for host in &self.hosts {
            config.allowed_hosts.push(allowed::host(host)?);
        }
        for origin in &self.origins {
            config.allowed_origins.push(allowed::origin(origin)?);
        }
        let socket = TcpListener::bind(self.address).await?;
        let manager = Arc::new(LocalSessionManager::default());
        let sessions = Arc::new(Sessions::new(manager.clone(), self.max_sessions));
        let service =
            StreamableHttpService::new(move || Ok(server.clone()), manager, config.clone());
        let mut router = Router::new()
            .route_service("/mcp", service)
            .layer(from_fn_with_state(sessions, sessions::track));
        if let Some(sign_in) = self.sign_in {
            router = router.layer(from_fn_with_state(sign_in, sign_in::require));
        }
        Ok(Listener {
            address: socket.local_addr()?,
            socket,
            router,
            config,
        })
    }
}

/// An open port, which answers once [`serve`](Self::serve) is awaited.
#[derive(Debug)]
#[must_use = "nothing is answered until `serve` is awaited"]
pub struct Listener {
    address: SocketAddr,
    socket: TcpListener,
    router: Router,
    config: StreamableHttpServerConfig,
}

impl Listener {
    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until the future is dropped, which closes the port and ends every session.
    pub async fn serve(self) -> io::Result<()> {
        let stop = self.config.cancellation_token;
        let _stop_on_drop = stop.clone().drop_guard();
        let serving = axum::serve(self.socket, self.router);
        serving.with_graceful_shutdown(stop.cancelled_owned()).await
    }
}
