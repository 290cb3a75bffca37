//! The `toolpact` command.

mod call_log;
mod commands;
mod contract;
mod diff;
mod eval;
mod exit;
mod revision;
mod search;
mod snapshot_file;
mod terminal;
mod tokens;

use std::process::ExitCode;

use clap::Parser;

/// Check, inspect, import and try out tool contracts.
#[derive(Parser)]
#[command(
    name = "toolpact",
    version,
    after_help = "Exit status: 0 fine, 1 findings, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    exit::code(Cli::parse().command.run::<Cli>())
}
