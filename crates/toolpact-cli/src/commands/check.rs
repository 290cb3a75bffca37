//! `toolpact check`

use toolpact_contract::{Checked, load, printable};

use crate::{
    contract::ContractFile,
    exit::{Outcome, Verdict},
    terminal::{self, counted},
};

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    contract: ContractFile,
}

impl Check {
    pub fn run(self) -> Outcome {
        let source = self.contract.read()?;
        let Checked {
            contract,
            mut diagnostics,
        } = load(&source);
        diagnostics.extend(contract.iter().flat_map(toolpact_build::__private::check));
        terminal::show(&diagnostics, &source);

        let errors = diagnostics.iter().filter(|found| found.is_error()).count();
        let warnings = match diagnostics.len() - errors {
            0 => String::new(),
            count => format!(", {}", counted(count, "warning")),
        };
        let path = printable(&source.path);
        let Some(contract) = contract.filter(|_| errors == 0) else {
            terminal::note(format!("{path}: {}{warnings}", counted(errors, "error")));
            return Ok(Verdict::Findings);
        };
        let tools = counted(contract.tools.len(), "tool");
        terminal::print(format!("{path}: ok, {tools}{warnings}\n"))?;
        Ok(Verdict::Fine)
    }
}
