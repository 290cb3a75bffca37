//! What a program carries of a contract.

use std::sync::Arc;

use toolpact_manifest::{Definitions, Manifest, Provider, SearchSpec, Spec, has_output_format};
use toolpact_schema::Json;

use crate::{
    diagnostic::Diagnostic,
    model::{Contract, Tool},
    providers,
};

/// The schemas, policies and declarations that the run time needs beside the generated code.
pub fn manifest(contract: &Contract) -> Result<Manifest, Vec<Diagnostic>> {
    let definitions = &mut Definitions::default();
    let search = match &contract.search {
        Some(search) => Some(SearchSpec {
            tool: spec(contract, &search.tool, &contract.providers, definitions)?.into(),
            limit: search.limit,
        }),
        None => None,
    };
    let types = contract.types.iter();
    let manifest = Manifest {
        name: contract.name.clone(),
        description: contract.description.clone(),
        types: types
            .map(|named| definitions.share(&named.schema.linked, false))
            .collect(),
        tools: contract
            .tools
            .iter()
            .map(|tool| spec(contract, tool, &contract.providers, definitions).map(Arc::new))
            .collect::<Result<_, _>>()?,
        search,
        errors: contract
            .errors
            .iter()
            .map(|error| error.text.trim().to_owned())
            .collect(),
        outputs: contract
            .outputs
            .iter()
            .map(|output| output_spec(contract, output, definitions))
            .collect::<Result<_, _>>()?,
        definitions: definitions.to_table(),
    };
    Ok(manifest.linked())
}

fn output_spec(
    contract: &Contract,
    output: &Tool,
    definitions: &mut Definitions,
) -> Result<Arc<Spec>, Vec<Diagnostic>> {
    let mut providers = contract.providers.clone();
    providers.retain(|provider| has_output_format(*provider));
    Ok(Arc::new(Spec {
        // Compiled as its named type is, so that it has the shapes of that type's Rust.
        arguments: definitions.share(&output.arguments.linked, false),
        ..spec(contract, output, &providers, definitions)?
    }))
}

fn spec(
    contract: &Contract,
    tool: &Tool,
    providers: &[Provider],
    definitions: &mut Definitions,
) -> Result<Spec, Vec<Diagnostic>> {
    let declare =
        |provider: &Provider| Ok((*provider, providers::template(tool, *provider)?.to_raw()));
    let prompts = tool
        .examples
        .iter()
        .filter_map(|example| example.prompt.clone());
    Ok(Spec {
        name: tool.name.clone(),
        title: tool.title.clone(),
        description: tool.description.clone(),
        annotations: tool.annotations.as_ref().map(Json::to_value),
        prompts: prompts.filter(|_| tool.is_deferred).collect(),
        strict: tool.strict,
        portable: contract.portable,
        tags: tool.tags.clone(),
        aliases: tool.aliases.clone(),
        extensions: tool
            .extensions
            .iter()
            .map(|(key, value)| (key.clone(), value.to_value()))
            .collect(),
        policy: tool.policy,
        approval_message: tool.approval_message.as_ref().map(|(text, _)| text.clone()),
        max_result: tool.max_result.clone(),
        has_secrets: tool.arguments.compiled.has_secrets(),
        is_deferred: tool.is_deferred,
        variables: tool.variables.keys().cloned().collect(),
        arguments: definitions.share(&tool.arguments.linked, true),
        returns: tool
            .returns
            .as_ref()
            .map(|returns| definitions.share(&returns.linked, false)),
        declarations: providers
            .iter()
            .map(declare)
            .collect::<Result<_, Vec<Diagnostic>>>()?,
        strict_cost: providers::strict_cost(tool),
    })
}
