//! `toolpact schema`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use toolpact::Provider;
use toolpact_contract::{Diagnostic, providers};
use toolpact_schema::Json;

use crate::{
    contract::{self, ContractFile},
    exit::{Outcome, Verdict},
    terminal,
};

#[derive(clap::Args)]
pub struct Schema {
    #[command(flatten)]
    contract: ContractFile,
    /// Any provider, whether the contract lists it or not
    #[arg(long, ignore_case = true, value_parser = provider_names())]
    provider: Provider,
}

fn provider_names() -> impl TypedValueParser<Value = Provider> {
    PossibleValuesParser::new(Provider::ALL.iter().map(|provider| provider.as_str()))
        .try_map(|name| name.parse::<Provider>())
}

impl Schema {
    pub fn run(self) -> Outcome {
        let source = self.contract.read()?;
        let Some(contract) = contract::load(&source) else {
            return Ok(Verdict::Findings);
        };
        // Loading has checked the listed providers.
        if !contract.providers.contains(&self.provider) {
            let diagnostics = providers::check_for(&contract, self.provider);
            terminal::show(&diagnostics);
            if diagnostics.iter().any(Diagnostic::is_error) {
                return Ok(Verdict::Findings);
            }
        }
        let declarations: Result<Vec<_>, _> = contract
            .tools
            .iter()
            .map(|tool| providers::declaration(tool, self.provider))
            .collect();
        match declarations {
            Ok(declarations) => {
                terminal::print_json(format!("{:#}", Json::from(declarations)))?;
                Ok(Verdict::Fine)
            }
            Err(diagnostics) => {
                terminal::show(&diagnostics);
                Ok(Verdict::Findings)
            }
        }
    }
}
