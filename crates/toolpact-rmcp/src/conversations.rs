//! Which requests count against the same limits.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use http_types::request::Parts;
use indexmap::IndexMap;
use rmcp::{RoleServer, model::InitializeRequestParams, service::RequestContext};
use toolpact::__adapter::Counts;

use crate::locked;

const MAX_KEYS: usize = 10_000;

type Handshake = InitializeRequestParams;

#[derive(Default)]
pub(crate) struct Conversations {
    /// The least recently used is first.
    keyed: Mutex<IndexMap<String, Counts>>,
    /// By the address of the session's handshake, which the `Weak` keeps from being reused.
    sessions: Mutex<HashMap<usize, (Weak<Handshake>, Counts)>>,
    /// For all requests that nothing tells apart. Counts of their own would limit nothing.
    anonymous: Counts,
}

impl Conversations {
    pub(crate) fn counts(&self, key: Option<&str>, request: &RequestContext<RoleServer>) -> Counts {
        match (key, session_of(request)) {
            (Some(key), _) => self.of_key(key),
            (None, Some(handshake)) => self.of_session(&handshake),
            (None, None) => self.anonymous.clone(),
        }
    }

    fn of_key(&self, key: &str) -> Counts {
        let mut keyed = locked(&self.keyed);
        let counts = keyed.shift_remove(key).unwrap_or_default();
        if keyed.len() == MAX_KEYS {
            keyed.shift_remove_index(0);
        }
        keyed.insert(key.to_owned(), counts.clone());
        counts
    }

    fn of_session(&self, handshake: &Arc<Handshake>) -> Counts {
        let mut sessions = locked(&self.sessions);
        let address = Arc::as_ptr(handshake).addr();
        if !sessions.contains_key(&address) {
            sessions.retain(|_, (handshake, _)| handshake.strong_count() > 0);
        }
        let new = || (Arc::downgrade(handshake), Counts::default());
        sessions.entry(address).or_insert_with(new).1.clone()
    }
}

/// rmcp keeps a session's handshake for as long as the session lasts. It also makes one up for each
/// HTTP request that has no session.
fn session_of(request: &RequestContext<RoleServer>) -> Option<Arc<Handshake>> {
    let http = request.extensions.get::<Parts>();
    let is_in_session = request.meta.protocol_version().is_none()
        && http.is_none_or(|http| http.headers.contains_key("mcp-session-id"));
    request.peer.peer_info().filter(|_| is_in_session)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_key_makes_room() {
        let conversations = Conversations::default();
        for key in (0..MAX_KEYS).chain([0, MAX_KEYS]) {
            conversations.of_key(&key.to_string());
        }
        let keyed = locked(&conversations.keyed);
        assert_eq!(keyed.len(), MAX_KEYS);
        assert!(keyed.contains_key("0") && !keyed.contains_key("1"));
    }

    #[test]
    fn sessions_that_ended_are_forgotten() {
        let conversations = Conversations::default();
        let lasting = Arc::default();
        conversations.of_session(&lasting);
        for _ in 0..10 {
            conversations.of_session(&Arc::default());
        }
        assert_eq!(locked(&conversations.sessions).len(), 2);
    }
}
