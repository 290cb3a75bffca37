//! One module per command.

mod check;
mod import;
mod schema;
mod validate;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Report all that the build would, without compiling
    Check(check::Check),
    /// Print the tools as one provider receives them
    Schema(schema::Schema),
    /// Print a contract made from a JSON tool list in any provider's form
    Import(import::Import),
    /// Read logged calls as the tools would
    Validate(validate::Validate),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Check(command) => command.run(),
            Self::Schema(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Validate(command) => command.run(),
        }
    }
}
