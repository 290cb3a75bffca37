//! The `toolpact` command.

mod arguments;
mod call_log;
mod call_summary;
mod commands;
mod contract;
mod diff;
mod eval;
mod exit;
mod files;
mod revision;
mod search;
mod stand_in;
mod terminal;
mod tokens;

use std::process::ExitCode;

use clap::Parser;

use crate::exit::{Failure, Verdict};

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
    let outcome = Cli::parse().command.run::<Cli>();
    if let Err(Failure::Because(cause)) = &outcome {
        terminal::note(format_args!("error: {cause}"));
    }
    ExitCode::from(match outcome {
        Ok(Verdict::Fine) => 0,
        Ok(Verdict::Findings) => 1,
        Err(_) => 2,
    })
}
