//! rmcp's own client against the server, over in-memory pipes and loopback.

mod approvals;
mod beside_macros;
mod calls;
mod http;
mod listing;
mod other_servers;
mod per_client;
mod replies;
mod support;
