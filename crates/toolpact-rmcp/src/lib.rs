//! Serves a toolpact [`Registry`](toolpact::Registry) over the Model Context Protocol, on [`rmcp`].
//!
//! ```
//! use order_support::Customer;
//! use toolpact_rmcp::{Server, rmcp::ServerHandler};
//!
//! let server = Server::new(order_support::registry()?, |_request| async { Ok(Customer { id: 1 }) })?;
//! assert!(server.get_tool("search_orders").is_some());
//! // `server.serve_stdio().await` would now serve a client.
//! # Ok::<(), toolpact::RegistryError>(())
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
mod sign_in;

#[cfg(feature = "http")]
pub use http::{Http, Listener, signed_in};
pub use rmcp;
pub use server::Server;

fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
