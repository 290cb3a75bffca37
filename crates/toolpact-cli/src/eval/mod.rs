//! Tries a contract's examples on a model.

pub mod check;
pub mod compare;
mod digest;
pub mod endpoint;
mod follow_up;
mod history;
pub mod journal;
mod judge;
mod lock;
pub mod questions;
pub mod report;
pub mod request;
pub mod results;
pub mod runner;
pub mod secrets;
mod statistics;
pub mod suite;
