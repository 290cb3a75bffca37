//! Tells clients that their list of tools may have changed.

use std::sync::Mutex;

use rmcp::{Peer, RoleServer, service::SubscriptionContext};
use tokio::{runtime::Handle, sync::watch};

use crate::locked;

#[derive(Default)]
pub(crate) struct ListChanges {
    /// Before revision 2026-07-28, every client with a session is told. Each comes with its runtime.
    sessions: Mutex<Vec<(Peer<RoleServer>, Handle)>>,
    /// From that revision on, a client subscribes.
    subscriptions: watch::Sender<()>,
}

impl ListChanges {
    pub(crate) fn add_session(&self, peer: Peer<RoleServer>) {
        let mut sessions = locked(&self.sessions);
        sessions.retain(|(peer, _)| !peer.is_transport_closed());
        sessions.push((peer, Handle::current()));
    }

    /// Passes changes on until the client ends its subscription.
    pub(crate) async fn forward(&self, subscription: SubscriptionContext) {
        let mut changes = self.subscriptions.subscribe();
        let forward = async {
            while changes.changed().await.is_ok()
                && subscription.sink().notify_tool_list_changed().await.is_ok()
            {}
        };
        tokio::select! {
            () = subscription.cancelled() => {}
            () = forward => {}
        }
    }

    pub(crate) fn announce(&self) {
        self.subscriptions.send_replace(());
        for (peer, runtime) in &*locked(&self.sessions) {
            let peer = peer.clone();
            // Each has a task, so that a slow client holds up no other. An error means that it has gone.
            runtime.spawn(async move { peer.notify_tool_list_changed().await.ok() });
        }
    }
}
