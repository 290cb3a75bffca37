//! Answers a contract's calls from the contract alone, for `serve` and `eval`.

use std::sync::Arc;

use toolpact::{__adapter::untyped_registry, Output, Registry, ToolError};
use toolpact_contract::{
    Answer, Contract, Diagnostic, Tool,
    samples::{Samples, Variety},
};
use toolpact_manifest::Provider;
use toolpact_schema::Json;

use crate::{arguments::normalized, exit::Failure, terminal};

/// How many levels of a made-up result have their optional fields too.
const FILLED_LEVELS: usize = 4;

/// The contract's tools for `provider`, which it need not list. Variables have their examples.
pub fn registry(contract: &Contract, provider: Provider) -> Result<Registry<()>, Failure> {
    let contract = Arc::new(Contract {
        providers: vec![provider],
        outputs: Vec::new(),
        ..contract.clone()
    });
    let manifest = toolpact_contract::manifest(&contract)
        .map_err(|errors| refusal(&contract, provider, errors))?;
    let variables = contract
        .variables
        .iter()
        .map(|variable| (variable.name.clone(), variable.example.clone()));
    let variables = variables.collect();
    let registry = untyped_registry(manifest, variables, move |index, arguments| {
        let arguments = Json::parse(&arguments.to_string())?;
        answer(&contract, &contract.tools[index], &arguments)
    });
    registry.map_err(Failure::new)
}

/// Shows why `provider` cannot take the contract.
pub fn refusal(contract: &Contract, provider: Provider, errors: Vec<Diagnostic>) -> Failure {
    terminal::show(&errors);
    let path = contract.span.source.path();
    Failure::new(format!("{path} cannot be sent to `{provider}`"))
}

/// That of the example with these arguments, else the first result of any, else a value of `returns`.
pub fn answer(contract: &Contract, tool: &Tool, arguments: &Json) -> Result<Output, ToolError> {
    let sent = normalized(tool, arguments);
    let answered = || {
        tool.examples
            .iter()
            .filter_map(|example| Some((example, example.answer.as_ref()?)))
    };
    let same = answered().find(|(example, _)| normalized(tool, &example.arguments) == sent);
    let first_result = || answered().find(|(_, answer)| matches!(answer, Answer::Result(_)));
    if let Some((_, answer)) = same.or_else(first_result) {
        return written(contract, tool, answer);
    }
    let Some(returns) = &tool.returns else {
        return Ok("Done.".into());
    };
    let schema = &returns.compiled;
    match Samples::new(schema, Variety::Plain).filled_in(schema.root(), FILLED_LEVELS) {
        Some(value) => Ok(Output::json(&value)?),
        None => Err(ToolError::for_model(
            "No result could be made up. Give an example of this tool a `result`.",
        )),
    }
}

pub fn written(contract: &Contract, tool: &Tool, answer: &Answer) -> Result<Output, ToolError> {
    match answer {
        Answer::Result(Json::String(text)) if tool.returns.is_none() => Ok(Output::text(&**text)),
        Answer::Result(value) => Ok(Output::json(value)?),
        Answer::Error(name, values) => {
            Err(ToolError::for_model(contract.error_sentence(name, values)))
        }
    }
}
