//! `toolpact completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{
    exit::{Outcome, Verdict},
    terminal,
};

#[derive(clap::Args)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run<Cli: CommandFactory>(self) -> Outcome {
        // The generator would panic on a closed output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "toolpact", &mut script);
        terminal::print(String::from_utf8_lossy(&script))?;
        Ok(Verdict::Fine)
    }
}
