//! `toolpact schema`

use clap::builder::{PossibleValuesParser, TypedValueParser};
use toolpact::Provider;
use toolpact_build::__private::layout::{arguments_name, lay_out, result_name};
use toolpact_contract::{Contract, Diagnostic, EDITOR_SCHEMA, Tool, providers, types_schema};
use toolpact_manifest::{has_output_format, output_format};
use toolpact_schema::{Json, quoted};

use crate::{
    contract::{self, ContractFile},
    exit::{Failure, Outcome, Verdict},
    terminal,
};

#[derive(clap::Args)]
pub struct Schema {
    #[command(flatten)]
    contract: ContractFile,
    /// Any provider, whether the contract lists it or not
    #[arg(long, ignore_case = true, value_parser = provider_names(), required_unless_present_any = ["types", "editor"])]
    provider: Option<Provider>,
    /// With --provider, print the format of this entry of `outputs` instead of the tools
    #[arg(long, value_name = "TYPE", requires = "provider")]
    output: Option<String>,

    /// Print one JSON Schema with each type, arguments and result once, for a code generator
    #[arg(long, conflicts_with = "provider")]
    types: bool,
    /// Print the JSON Schema of the contract format, with which a text editor completes keys
    #[arg(long, conflicts_with_all = ["provider", "types"])]
    editor: bool,
}

fn provider_names() -> impl TypedValueParser<Value = Provider> {
    PossibleValuesParser::new(Provider::ALL.iter().map(|provider| provider.as_str()))
        .try_map(|name| name.parse::<Provider>())
}

impl Schema {
    pub fn run(self) -> Outcome {
        if self.editor {
            return terminal::print(EDITOR_SCHEMA).map(|()| Verdict::Fine);
        }
        let Some(contract) = contract::load(&self.contract.read()?) else {
            return Ok(Verdict::Findings);
        };
        let json = match (self.provider, &self.output) {
            (Some(provider), Some(name)) => {
                let output = output_named(&contract, name, provider)?;
                let declaration = providers::declaration(output, provider);
                declaration
                    .map(|json| output_format(provider, &output.name, json).unwrap_or_default())
            }
            (Some(provider), None) => declarations(&contract, provider),
            (None, _) => types(&contract),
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

fn output_named<'a>(
    contract: &'a Contract,
    name: &str,
    provider: Provider,
) -> Result<&'a Tool, Failure> {
    if !has_output_format(provider) {
        let cause = format!("`{provider}` has no structured output");
        return Err(Failure::new(cause));
    }
    let is_named = |output: &&Tool| contract.type_of_output(output).1.name == name;
    contract.outputs.iter().find(is_named).ok_or_else(|| {
        let name = quoted(name);
        Failure::new(format!("the contract's `outputs` do not list {name}"))
    })
}

fn declarations(contract: &Contract, provider: Provider) -> Result<Json, Vec<Diagnostic>> {
    // Loading has checked the listed providers.
    if !contract.providers.contains(&provider) {
        let diagnostics = toolpact_contract::check_for_provider(contract, provider);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        terminal::show(&diagnostics);
    }
    let declaration = |tool| providers::declaration(tool, provider);
    let declarations = contract.tools.iter().map(declaration);
    declarations.collect::<Result<Vec<_>, _>>().map(Json::from)
}

/// Arguments and results get the names that they have in Rust.
fn types(contract: &Contract) -> Result<Json, Vec<Diagnostic>> {
    let mut roots = Vec::new();
    for (tool, names) in contract.tools.iter().zip(lay_out(contract)?.tools) {
        roots.push((arguments_name(&names.variant), &tool.arguments));
        if let Some(returns) = &tool.returns {
            roots.push((result_name(&names.variant), returns));
        }
    }
    Ok(types_schema(contract, &roots))
}
