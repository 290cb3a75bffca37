//! `toolpact schema`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use toolpact::Provider;
use toolpact_build::__private::layout::{arguments_name, lay_out, result_name};
use toolpact_contract::{Contract, Diagnostic, providers, types_schema};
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
    #[arg(long, ignore_case = true, value_parser = provider_names(), required_unless_present = "types")]
    provider: Option<Provider>,
    /// Print one JSON Schema with each type, arguments and result once, for a code generator
    #[arg(long, conflicts_with = "provider")]
    types: bool,
}

fn provider_names() -> impl TypedValueParser<Value = Provider> {
    PossibleValuesParser::new(Provider::ALL.iter().map(|provider| provider.as_str()))
        .try_map(|name| name.parse::<Provider>())
}

impl Schema {
    pub fn run(self) -> Outcome {
        let Some(contract) = contract::load(&self.contract.read()?) else {
            return Ok(Verdict::Findings);
        };
        let json = match self.provider {
            Some(provider) => declarations(&contract, provider),
            None => types(&contract),
        };
        match json {
            Ok(json) => {
                terminal::print_json(format!("{json:#}"))?;
                Ok(Verdict::Fine)
            }
            Err(diagnostics) => {
                terminal::show(&diagnostics);
                Ok(Verdict::Findings)
            }
        }
    }
}

fn declarations(contract: &Contract, provider: Provider) -> Result<Json, Vec<Diagnostic>> {
    // Loading has checked the listed providers.
    if !contract.providers.contains(&provider) {
        let diagnostics = providers::check_for(contract, provider);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        terminal::show(&diagnostics);
    }
    let declarations = contract
        .tools
        .iter()
        .map(|tool| providers::declaration(tool, provider));
    declarations.collect::<Result<Vec<_>, _>>().map(Json::from)
}

/// Arguments and results get the names that they have in Rust.
fn types(contract: &Contract) -> Result<Json, Vec<Diagnostic>> {
    let mut roots = Vec::new();
    for (tool, names) in contract.tools.iter().zip(lay_out(contract)?.tools) {
        roots.push((arguments_name(&names.variant), &tool.arguments));
        roots.extend(
            tool.returns
                .iter()
                .map(|returns| (result_name(&names.variant), returns)),
        );
    }
    Ok(types_schema(contract, &roots))
}
