//! Bounds the number of HTTP sessions. rmcp keeps each one until it has been idle for five minutes.

use std::sync::{Arc, Mutex};

use axum::{
    extract::{Request, State},
    http::HeaderMap,
    middleware::Next,
    response::Response,
};
use indexmap::IndexSet;
use rmcp::transport::streamable_http_server::session::{
    SessionId, SessionManager, local::LocalSessionManager,
};

use crate::locked;

pub(crate) struct Sessions {
    manager: Arc<LocalSessionManager>,
    limit: usize,
    /// The least recently used is first.
    by_use: Mutex<IndexSet<SessionId>>,
}

impl Sessions {
    pub(crate) fn new(manager: Arc<LocalSessionManager>, limit: usize) -> Self {
        Self {
            manager,
            limit,
            by_use: Mutex::default(),
        }
    }

    fn mark_used(&self, id: SessionId) {
        let mut by_use = locked(&self.by_use);
        if by_use.shift_remove(&id) {
            by_use.insert(id);
        }
    }

    async fn add(&self, id: SessionId) {
        let evicted = {
            let open = self.manager.sessions.read().await;
            let mut by_use = locked(&self.by_use);
            by_use.retain(|id| open.contains_key(id));
            by_use.insert(id);
            (by_use.len() > self.limit).then(|| by_use.shift_remove_index(0))
        };
        if let Some(id) = evicted.flatten() {
            // An error means that the session has just ended by itself.
            let _ = self.manager.close_session(&id).await;
        }
    }
}

/// The axum middleware that sees each session start and be used.
pub(crate) async fn track(
    State(sessions): State<Arc<Sessions>>,
    request: Request,
    next: Next,
) -> Response {
    if let Some(id) = session_id(request.headers()) {
        sessions.mark_used(id);
    }
    let response = next.run(request).await;
    if let Some(id) = session_id(response.headers()) {
        sessions.add(id).await;
    }
    response
}

fn session_id(headers: &HeaderMap) -> Option<SessionId> {
    Some(headers.get("mcp-session-id")?.to_str().ok()?.into())
}
