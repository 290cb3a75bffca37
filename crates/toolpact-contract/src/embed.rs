//! What a program and its tests carry of a contract.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use toolpact_schema::{
    Json, LazySchema, Manifest, Provider, SearchSpec, Spec, deferred, escape_as_json, snapshot_name,
};

use crate::{
    diagnostic::Diagnostic,
    model::{Contract, Tool},
    providers, review,
};

/// A tool, with its template for each of the contract's providers.
type Declared<'a> = (&'a Tool, BTreeMap<Provider, Json>);

/// What the run time needs beside the generated code.
pub struct Embedding {
    /// Schemas, policies and declarations, as JSON.
    pub manifest: String,
    /// Each snapshot's name and text.
    pub snapshots: Vec<(String, String)>,
}

/// `stem` starts each snapshot's name.
pub fn embed(contract: &Contract, stem: &str) -> Result<Embedding, Vec<Diagnostic>> {
    let declare = |tool| {
        let template = |provider: &Provider| Ok((*provider, providers::template(tool, *provider)?));
        Ok((
            tool,
            contract
                .providers
                .iter()
                .map(template)
                .collect::<Result<_, Vec<Diagnostic>>>()?,
        ))
    };
    let declared = contract
        .declared_tools()
        .map(declare)
        .collect::<Result<Vec<_>, Vec<Diagnostic>>>()?;
    Ok(Embedding {
        manifest: serde_json::to_string(&manifest(contract, &declared)).expect("its keys are text"),
        snapshots: snapshots(contract, declared, stem)?,
    })
}

fn spec(contract: &Contract, (tool, templates): &Declared<'_>) -> Arc<Spec> {
    Arc::new(Spec {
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
        is_deferred: tool.is_deferred,
        variables: tool.variables.keys().cloned().collect(),
        arguments: LazySchema::new(&tool.arguments.linked, true),
        returns: tool
            .returns
            .as_ref()
            .map(|returns| LazySchema::new(&returns.linked, false)),
        declarations: templates
            .iter()
            .map(|(provider, json)| (*provider, json.to_raw()))
            .collect(),
        strict_cost: providers::strict_cost(tool),
    })
}

fn manifest(contract: &Contract, declared: &[Declared<'_>]) -> Manifest {
    let mut specs = declared.iter().map(|declared| spec(contract, declared));
    Manifest {
        name: contract.name.clone(),
        description: contract.description.clone(),
        types: contract
            .types
            .iter()
            .map(|named| LazySchema::new(&named.schema.linked, false))
            .collect(),
        tools: specs.by_ref().take(contract.tools.len()).collect(),
        search: specs
            .next()
            .zip(contract.search.as_ref())
            .map(|(tool, search)| SearchSpec {
                tool,
                limit: search.limit,
            }),
    }
}

fn snapshots(
    contract: &Contract,
    mut declared: Vec<Declared<'_>>,
    stem: &str,
) -> Result<Vec<(String, String)>, Vec<Diagnostic>> {
    let mut pages = vec![(stem.to_owned(), review::toolset(contract))];
    // So that reordering tools renames no file.
    declared.sort_by_key(|(tool, _)| &tool.name);
    let mut taken = HashSet::new();
    for (tool, templates) in declared {
        let name = format!("{stem}__{}", file_name(&tool.name, &mut taken));
        // An MCP client searches for itself.
        for (provider, template) in templates
            .into_iter()
            .filter(|(provider, _)| !(tool.is_search && *provider == Provider::Mcp))
        {
            let mut declaration = providers::with_examples(tool, provider, template)?;
            if tool.is_deferred {
                declaration = deferred(provider, declaration);
            }
            pages.push((format!("{name}.{provider}"), visible(&declaration)));
        }
        pages.push((name, review::tool(tool)));
    }
    Ok(pages)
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
    let text = serde_json::to_string_pretty(declaration).expect("JSON serializes");
    // serde_json has escaped the other control characters of ASCII.
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    text.split('\n')
        .map(escape_as_json)
        .collect::<Vec<_>>()
        .join("\n")
}
