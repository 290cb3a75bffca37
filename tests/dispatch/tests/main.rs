//! The dispatcher, as an application sees it.

mod approvals;
mod batches;
mod external;
mod limits;
mod middleware;
mod mocks;
mod once;
mod registry;
mod responses;
mod results;
mod state;
mod support;
