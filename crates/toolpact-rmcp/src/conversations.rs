//! Which requests count against the same limits. A call that cannot be counted is refused.

use std::{
    collections::HashMap,
    error::Error,
    fmt,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use http_types::request::Parts;
use rmcp::{RoleServer, model::InitializeRequestParams, service::RequestContext};
use tokio::time::Instant;
use toolpact::{__adapter::Counts, Middleware, Outcome, Request, ToolResult};

use crate::locked;

const MAX_KEYS: usize = 100_000;

/// How long a key's counts outlive its last call of a tool with a limit.
const COUNTS_LAST: Duration = Duration::from_secs(24 * 60 * 60);

type Handshake = InitializeRequestParams;

#[derive(Default)]
pub(crate) struct Conversations {
    keyed: Mutex<Keyed>,
    /// By the address of the connection's handshake, which the `Weak` keeps from being reused.
    connections: Mutex<HashMap<usize, (Weak<Handshake>, Counts)>>,
    /// For a client on standard input and output that makes no handshake.
    without_handshake: Counts,
}

#[derive(Default)]
struct Keyed {
    /// Each key's counts, and when they expire.
    counts: HashMap<String, (Counts, Instant)>,
    /// No counts expire before this, so that a full table is not searched for every new key.
    first_expiry: Option<Instant>,
}

impl Conversations {
    /// The counts for a call of a tool that has a limit.
    pub(crate) fn counts(
        &self,
        key: Option<&str>,
        request: &RequestContext<RoleServer>,
    ) -> Result<Counts, Uncounted> {
        if let Some(key) = key {
            return locked(&self.keyed).counts_of(key, Instant::now());
        }
        // A session is no user: a client can open another, and a stateless one has none.
        if request.extensions.get::<Parts>().is_some() {
            return Err(Uncounted::NoKey);
        }
        Ok(match request.peer.peer_info() {
            Some(handshake) if request.meta.protocol_version().is_none() => {
                self.of_connection(&handshake)
            }
            _ => self.without_handshake.clone(),
        })
    }

    fn of_connection(&self, handshake: &Arc<Handshake>) -> Counts {
        let mut connections = locked(&self.connections);
        let address = Arc::as_ptr(handshake).addr();
        if !connections.contains_key(&address) {
            connections.retain(|_, (handshake, _)| handshake.strong_count() > 0);
        }
        let new = || (Arc::downgrade(handshake), Counts::default());
        connections.entry(address).or_insert_with(new).1.clone()
    }
}

impl Keyed {
    fn counts_of(&mut self, key: &str, now: Instant) -> Result<Counts, Uncounted> {
        let known = self.counts.remove(key).filter(|(_, expiry)| now < *expiry);
        if self.counts.len() >= MAX_KEYS && self.first_expiry.is_none_or(|first| first <= now) {
            self.counts.retain(|_, (_, expiry)| now < *expiry);
            self.first_expiry = self.counts.values().map(|(_, expiry)| *expiry).min();
        }
        if self.counts.len() >= MAX_KEYS {
            return Err(Uncounted::TooManyKeys(MAX_KEYS));
        }
        let counts = known.map(|(counts, _)| counts).unwrap_or_default();
        self.counts
            .insert(key.to_owned(), (counts.clone(), now + COUNTS_LAST));
        Ok(counts)
    }
}

/// Why a call has no counts. As a middleware, it fails every call with itself.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Uncounted {
    NoKey,
    TooManyKeys(usize),
}

impl Uncounted {
    pub(crate) fn for_model(self) -> &'static str {
        match self {
            Self::NoKey => {
                "The tool did not run. It has a limit, and this server is not set up to tell its users apart."
            }
            Self::TooManyKeys(_) => {
                "The tool did not run, because the server has too many users. Try again later."
            }
        }
    }
}

impl fmt::Display for Uncounted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKey => f.write_str(
                "a tool with a limit does not run over HTTP until you say whose calls count together; \
                 set `Server::conversation_key`, or `Registry::share_limits` for one count",
            ),
            Self::TooManyKeys(limit) => write!(
                f,
                "{limit} conversation keys have called a tool with a limit within a day, and no more can be counted"
            ),
        }
    }
}

impl Error for Uncounted {}

impl<C: Sync> Middleware<C> for Uncounted {
    async fn handle(&self, request: Request<'_, C>) -> Outcome {
        ToolResult::failed(request.raw_call(), (*self).into()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_key_is_refused_until_an_old_one_has_expired() {
        let mut keyed = Keyed::default();
        let start = Instant::now();
        for key in 0..MAX_KEYS {
            keyed.counts_of(&key.to_string(), start).unwrap();
        }
        let later = start + COUNTS_LAST / 2;
        assert!(keyed.counts_of("new", later).is_err());
        assert!(keyed.counts_of("0", later).is_ok());

        assert!(keyed.counts_of("new", start + COUNTS_LAST).is_ok());
        assert_eq!(keyed.counts.len(), 2);
        assert!(keyed.counts.contains_key("0"));
    }

    #[test]
    fn connections_that_ended_are_forgotten() {
        let conversations = Conversations::default();
        let lasting = Arc::default();
        conversations.of_connection(&lasting);
        for _ in 0..10 {
            conversations.of_connection(&Arc::default());
        }
        assert_eq!(locked(&conversations.connections).len(), 2);
    }
}
