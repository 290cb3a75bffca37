//! The dispatcher, as an application sees it.

mod approvals;
mod batches;
mod external;
mod foreign;
mod guards;
mod history;
mod limits;
mod listeners;
mod middleware;
mod mocks;
mod once;
mod registry;
mod replicas;
mod responses;
mod results;
mod rules;
mod secrets;
mod state;
mod stops;
mod support;
mod wording;
