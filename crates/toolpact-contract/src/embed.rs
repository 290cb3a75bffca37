//! What a program and its tests carry of a contract.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use toolpact_schema::{Json, LazySchema, Manifest, Provider, Spec, escape_as_json, snapshot_name};

use crate::{
    diagnostic::Diagnostic,
    model::{Contract, Tool},
    providers, review,
};

type Declared = BTreeMap<Provider, Json>;

/// Two JSON texts for the run time.
pub struct Embedding {
    /// Schemas, policies and declarations.
    pub manifest: String,
    /// Pairs of a snapshot's name and its text.
    pub snapshots: String,
}

/// `stem` starts each snapshot's name.
pub fn embed(contract: &Contract, stem: &str) -> Result<Embedding, Vec<Diagnostic>> {
    let declare = |tool| {
        let declared =
            |provider: &Provider| Ok((*provider, providers::declaration(tool, *provider)?));
        contract
            .providers
            .iter()
            .map(declared)
            .collect::<Result<Declared, Vec<Diagnostic>>>()
    };
    let declared = contract
        .tools
        .iter()
        .map(declare)
        .collect::<Result<Vec<_>, _>>()?;
    Ok(Embedding {
        manifest: serde_json::to_string(&manifest(contract, &declared)).expect("its keys are text"),
        snapshots: snapshots(contract, &declared, stem).to_string(),
    })
}

fn manifest(contract: &Contract, declared: &[Declared]) -> Manifest {
    let spec = |(tool, declared): (&Tool, &Declared)| Spec {
        name: tool.name.clone(),
        description: tool.description.clone(),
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
        arguments: LazySchema::new(&tool.arguments.linked, true),
        returns: tool
            .returns
            .as_ref()
            .map(|returns| LazySchema::new(&returns.linked, false)),
        declarations: declared
            .iter()
            .map(|(provider, json)| (*provider, json.to_raw()))
            .collect(),
        strict_cost: providers::strict_cost(tool),
    };
    Manifest {
        name: contract.name.clone(),
        description: contract.description.clone(),
        types: contract
            .types
            .iter()
            .map(|named| LazySchema::new(&named.schema.linked, false))
            .collect(),
        tools: contract
            .tools
            .iter()
            .zip(declared)
            .map(spec)
            .map(Arc::new)
            .collect(),
    }
}

fn snapshots(contract: &Contract, declared: &[Declared], stem: &str) -> Json {
    let mut pages = vec![[stem.to_owned(), review::toolset(contract)]];
    let mut tools: Vec<_> = contract.tools.iter().zip(declared).collect();
    // So that reordering tools renames no file.
    tools.sort_by_key(|(tool, _)| &tool.name);
    let mut taken = HashSet::new();
    for (tool, declared) in tools {
        let name = format!("{stem}__{}", file_name(&tool.name, &mut taken));
        for (provider, declaration) in declared {
            pages.push([format!("{name}.{provider}"), visible(declaration)]);
        }
        pages.push([name, review::tool(tool)]);
    }
    Json::array(pages.into_iter().map(Json::array))
}

/// A name that is safe and unique on every file system, those that ignore case too.
fn file_name(tool: &str, taken: &mut HashSet<String>) -> String {
    let base = snapshot_name(tool);
    let (mut name, mut count) = (base.clone(), 1);
    while !taken.insert(name.to_lowercase()) {
        count += 1;
        name = format!("{base}~{count}");
    }
    name
}

/// Indented JSON, with escapes for the characters that would act on a terminal or an editor.
fn visible(declaration: &Json) -> String {
    let text = format!("{declaration:#}");
    text.split('\n')
        .map(escape_as_json)
        .collect::<Vec<_>>()
        .join("\n")
}
