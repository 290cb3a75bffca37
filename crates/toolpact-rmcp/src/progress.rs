//! Passes a handler's progress on to the client that asked for it.

use rmcp::{RoleServer, model::ProgressNotificationParam, service::RequestContext};
use tokio::sync::broadcast::{self, error::RecvError};
use toolpact::{Progress, Registry};

/// When more reports than this wait for a slow client, the oldest are dropped.
const MAX_WAITING: usize = 256;

/// Runs `work` on a registry whose progress goes to the client. Every report is sent before this returns.
pub(crate) async fn forwarded<C, F: Future>(
    request: &RequestContext<RoleServer>,
    registry: &Registry<C>,
    work: impl FnOnce(Registry<C>) -> F,
) -> F::Output {
    let Some(token) = request.meta.get_progress_token() else {
        return work(registry.clone()).await;
    };
    let (sender, mut receiver) = broadcast::channel::<Progress>(MAX_WAITING);
    let registry = registry
        .clone()
        .on_progress(move |_, progress| drop(sender.send(progress.clone())));
    let forward = async {
        let mut last = f64::NEG_INFINITY;
        loop {
            let progress = match receiver.recv().await {
                // The protocol wants each number to be higher than the one before.
                Ok(progress) if progress.done() > last => progress,
                Ok(_) | Err(RecvError::Lagged(_)) => continue,
                // `work` has ended, and has dropped the registry with its sender.
                Err(RecvError::Closed) => return,
            };
            last = progress.done();
            let mut notification = ProgressNotificationParam::new(token.clone(), last);
            notification.total = progress.total();
            notification.message =
                Some(progress.message().to_owned()).filter(|text| !text.is_empty());
            if request.peer.notify_progress(notification).await.is_err() {
                return;
            }
        }
    };
    tokio::join!(work(registry), request.ct.run_until_cancelled(forward)).0
}
