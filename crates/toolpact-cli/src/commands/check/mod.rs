//! `toolpact check`

mod github;
mod json;

use toolpact_contract::{Diagnostic, Source, escape_for_terminal};

use crate::{
    contract::{self, ContractFile},
    exit::{Failure, Outcome, Verdict},
    terminal::{self, counted},
};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    contract: ContractFile,
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Each finding beside its line, on standard error
    Text,
    /// One JSON object
    Json,
    /// Annotations for a pull request, from a GitHub Actions step
    Github,
}

impl Check {
    pub fn run(self) -> Outcome {
        let source = self.contract.read()?;
        let checked = contract::check(&source);
        let diagnostics = checked.diagnostics;
        let tools = checked.contract.map(|contract| contract.tools.len());
        match self.format {
            Format::Text => show(&diagnostics, &source, tools)?,
            Format::Json => terminal::print_json(json::report(&diagnostics))?,
            Format::Github => terminal::print(github::annotations(&diagnostics))?,
        }
        Ok(tools.map_or(Verdict::Findings, |_| Verdict::Fine))
    }
}

/// `tools` is their number, if the contract is sound.
fn show(diagnostics: &[Diagnostic], source: &Source, tools: Option<usize>) -> Result<(), Failure> {
    terminal::show(diagnostics);
    let errors = diagnostics.iter().filter(|found| found.is_error()).count();
    let warnings = match diagnostics.len() - errors {
        0 => String::new(),
        count => format!(", {}", counted(count, "warning")),
    };
    let path = escape_for_terminal(source.path());
    let Some(tools) = tools else {
        terminal::note(format!("{path}: {}{warnings}", counted(errors, "error")));
        return Ok(());
    };
    let tools = counted(tools, "tool");
    terminal::print(format!("{path}: ok, {tools}{warnings}\n"))
}
