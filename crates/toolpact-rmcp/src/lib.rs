//! Serves a toolpact [`Registry`](toolpact::Registry) over the Model Context Protocol, on [`rmcp`].
//!
//! ```no_run
//! # async fn serve(registry: toolpact::Registry<()>) -> Result<(), Box<dyn std::error::Error>> {
//! let server = toolpact_rmcp::Server::new(registry, |_request| async { Ok(()) })?;
//! server.serve_stdio().await?;
//! # Ok(()) }
//! ```
//!
//! The `http` feature adds streamable HTTP. This crate turns on serde_json's `preserve_order`, without
//! which rmcp sorts the keys of every schema.
#![warn(missing_docs)]

#[cfg(feature = "http")]
mod allowed;
mod approval;
mod calls;
mod conversations;
mod failures;
#[cfg(feature = "http")]
mod http;
mod list_changes;
mod progress;
mod questions;
mod served;
mod server;
#[cfg(feature = "http")]
mod sessions;

#[cfg(feature = "http")]
pub use http::{Http, Listener};
pub use rmcp;
pub use server::Server;

fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
