//! One module per command.

mod check;
mod completions;
mod diff;
mod docs;
mod eval;
mod import;
mod init;
mod schema;
mod search;
mod serve;
mod snapshot;
mod validate;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a contract, its build step, a handler and a snapshot test to a crate
    Init(init::Init),
    /// Report all that the build would, without compiling
    Check(check::Check),
    /// Compare what a model reads with snapshots/, or accept the differences
    Snapshot(snapshot::Snapshot),
    /// Print the tools as one provider receives them, or their types as one JSON Schema
    Schema(schema::Schema),
    /// Print a contract made from a tool list or an OpenAPI document
    Import(import::Import),
    /// Read logged calls as the tools would
    Validate(validate::Validate),
    /// Grade the differences between two versions of a contract
    Diff(diff::Diff),
    /// Serve the tools to an MCP client, and answer its calls from the examples
    Serve(serve::Serve),
    /// Try the contract's examples and cases on a model
    Eval(eval::Eval),
    /// Show which tools a search for some words finds
    Search(search::Search),
    /// Print a reference of the contract, in Markdown or as one HTML page
    Docs(docs::Docs),
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run<Cli: clap::CommandFactory>(self) -> Outcome {
        match self {
            Self::Init(command) => command.run(),
            Self::Completions(command) => command.run::<Cli>(),
            Self::Docs(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Search(command) => command.run(),
            Self::Snapshot(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Diff(command) => command.run(),
        }
    }
}
