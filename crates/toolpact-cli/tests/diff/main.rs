//! `toolpact diff`, and the log that it replays.

mod call_log;
mod command;
mod renames;
mod reports;
mod revisions;
mod safeguards;
