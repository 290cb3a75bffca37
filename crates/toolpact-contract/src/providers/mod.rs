//! What each provider is sent for a tool, and what it cannot be sent.
//!
//! ```
//! use toolpact_schema::Provider;
//! use toolpact_contract::{Source, load, providers};
//!
//! let source = Source::new("tools.yaml", "tools: [{name: ping, description: Answers.}]");
//! let contract = load(&source).contract.unwrap();
//! let declared = providers::declaration(&contract.tools[0], Provider::Anthropic);
//! assert!(declared.unwrap().get("input_schema").is_some());
//! ```

mod checks;
mod dialect;
mod draft;
pub(crate) mod options;
mod patch;
pub(crate) mod prose;
mod rebuild;
mod rules;
pub(crate) mod sharing;
mod unsupported;

use std::collections::HashMap;

use toolpact_schema::{
    DeclarationParts, IntegerFormat, Json, Provider, Schema, as_search_tool, bound_declaration,
    envelope, openai_strict_excesses,
};

use self::{
    dialect::References,
    rebuild::{Rewritten, rebuild},
    rules::{ANTHROPIC_STRICT, RULES, Treatment},
    unsupported::too_large,
};
use crate::{
    diagnostic::Diagnostic,
    limits::{Limit, MAX_NODES, Size},
    model::{Contract, Tool},
    subschemas::rewrite,
};

/// One tool's entry in the provider's list of tools, with the examples of its variables, or the
/// errors that stand in its way.
pub fn declaration(tool: &Tool, provider: Provider) -> Result<Json, Vec<Diagnostic>> {
    with_examples(tool, provider, template(tool, provider)?)
}

pub(crate) fn with_examples(
    tool: &Tool,
    provider: Provider,
    template: Json,
) -> Result<Json, Vec<Diagnostic>> {
    if tool.variables.is_empty() {
        return Ok(template);
    }
    bound_declaration(provider, template, tool.strict, &tool.variables).map_err(|excess| {
        with_provider_names([(provider, too_large(excess, tool.name_span.clone()))])
    })
}

/// The same entry, with `{{name}}` and `enum_from` still in it.
pub(crate) fn template(tool: &Tool, provider: Provider) -> Result<Json, Vec<Diagnostic>> {
    let Rewritten {
        schema,
        root_text,
        mut findings,
    } = arguments(tool, provider);
    findings.retain(Diagnostic::is_error);
    if !findings.is_empty() {
        return Err(with_provider_names(
            findings.into_iter().map(|found| (provider, found)),
        ));
    }
    let description = match root_text {
        Some(text) => &format!("{}\nArguments: {text}", tool.description.trim_end()),
        None => &tool.description,
    };
    let output_schema = tool
        .returns
        .as_ref()
        .map(|returns| match RULES.get(provider).ordinary {
            Treatment::AsWritten => returns.shown.clone(),
            Treatment::Patched(dialect) if patch::can_patch(&returns.shown, dialect) => {
                patch::patch(&returns.shown, dialect)
            }
            Treatment::Patched(dialect) | Treatment::Rebuilt(dialect) => {
                rebuild::rebuild_result(returns, dialect)
            }
        });
    let parts = DeclarationParts {
        name: &tool.name,
        title: tool.title.as_deref(),
        description,
        strict: tool.strict,
        // An example could name a value that the bound list lacks, which fails the request.
        examples: if provider == Provider::Anthropic
            && !tool.arguments.compiled.has_list_variables()
        {
            examples(tool, &schema)
        } else {
            Vec::new()
        },
        parameters: schema,
        output_schema,
        annotations: tool.annotations.clone(),
    };
    let declaration = envelope(provider, parts);
    Ok(match tool.provider_options.get(&provider) {
        _ if tool.is_search => as_search_tool(provider, declaration),
        Some(options) => options::merged(declaration, options),
        None => declaration,
    })
}

/// The errors and warnings for the contract's own providers. [`load`](crate::load) reports these.
pub fn check(contract: &Contract) -> Vec<Diagnostic> {
    with_provider_names(
        contract
            .providers
            .iter()
            .flat_map(|provider| findings(contract, *provider)),
    )
}

/// The errors and warnings for one provider, listed or not. `lints` has not been applied to them.
pub fn check_for(contract: &Contract, provider: Provider) -> Vec<Diagnostic> {
    with_provider_names(findings(contract, provider))
}

/// The optional fields and the unions that a tool takes of Anthropic's budgets for one request.
/// A tool that is not strict takes none.
pub fn strict_cost(tool: &Tool) -> (usize, usize) {
    match tool.strict {
        true => checks::cost(&rebuild(&tool.arguments, &ANTHROPIC_STRICT).schema),
        false => (0, 0),
    }
}

fn findings(
    contract: &Contract,
    provider: Provider,
) -> impl Iterator<Item = (Provider, Diagnostic)> {
    let rules = RULES.get(provider);
    let (mut found, mut costs) = (Vec::new(), Vec::new());
    let mut nodes = 0;
    for tool in contract.declared_tools() {
        if !tool.variables.is_empty() {
            let bound = template(tool, provider).map(|template| {
                bound_declaration(provider, template, tool.strict, &tool.variables)
            });
            found.extend(
                bound
                    .ok()
                    .and_then(Result::err)
                    .map(|excess| too_large(excess, tool.name_span.clone())),
            );
        }
        let rewritten = arguments(tool, provider);
        found.extend(rewritten.findings);
        nodes += Size::of(&rewritten.schema).nodes;
        if nodes > MAX_NODES {
            let message =
                "would be sent schemas that together pass the limit of 1,000,000 nodes".into();
            found.push(Diagnostic {
                message,
                ..Limit::Nodes.diagnostic(tool.name_span.clone())
            });
            break;
        }
        if tool.strict && rules.has_strict_budgets {
            costs.push((tool, checks::cost(&rewritten.schema)));
        }
    }
    found.extend(checks::budgets(&costs));
    found.extend(
        rules
            .most_tools
            .and_then(|most| checks::tool_count(&contract.tools, most)),
    );
    found.into_iter().map(move |found| (provider, found))
}

/// A tool's parameters in the provider's form, with all that is found about this tool alone.
fn arguments(tool: &Tool, provider: Provider) -> Rewritten {
    let (rules, document) = (RULES.get(provider), &tool.arguments);
    let unchanged = |schema| Rewritten {
        schema,
        root_text: None,
        findings: Vec::new(),
    };
    let strict = rules.strict.filter(|_| tool.strict);
    let mut rewritten = match strict.map_or(rules.ordinary, Treatment::Rebuilt) {
        Treatment::AsWritten => unchanged(document.shown.clone()),
        Treatment::Patched(dialect)
            if patch::has_plain_root(&document.shown)
                && patch::can_patch(&document.shown, dialect) =>
        {
            unchanged(patch::patch(&document.shown, dialect))
        }
        Treatment::Patched(dialect) | Treatment::Rebuilt(dialect) => {
            let mut rebuilt = rebuild(document, dialect);
            if dialect.limits_sizes {
                let excesses = openai_strict_excesses(&rebuilt.schema);
                rebuilt
                    .findings
                    .extend(excesses.map(|excess| too_large(excess, tool.name_span.clone())));
            }
            if dialect.references == References::OptionalRecursion {
                rebuilt
                    .findings
                    .extend(checks::required_recursion(document));
            }
            rebuilt
        }
    };
    let found = &mut rewritten.findings;
    found.extend(checks::name_and_description(tool, provider, rules));
    if let Some(rule) = rules.property_names {
        found.extend(checks::property_names(document, rule));
    }
    if rules.refuses_boolean_properties {
        let documents = std::iter::once(document).chain(&tool.returns);
        found.extend(documents.flat_map(checks::boolean_properties));
    }
    rewritten
}

/// Puts the providers' names before each message, and reports once what several of them refuse.
fn with_provider_names(
    findings: impl IntoIterator<Item = (Provider, Diagnostic)>,
) -> Vec<Diagnostic> {
    let mut merged: Vec<(Vec<String>, Diagnostic)> = Vec::new();
    let mut positions = HashMap::new();
    for (provider, found) in findings {
        let key = (
            found.span.clone(),
            found.message.clone(),
            found.label.clone(),
        );
        let at = *positions.entry(key).or_insert(merged.len());
        if at == merged.len() {
            merged.push((Vec::new(), found));
        }
        let (names, name) = (&mut merged[at].0, format!("`{provider}`"));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    merged.sort_by_key(|(_, found)| (found.span.source.clone(), found.span.start));
    let named = merged.into_iter().map(|(mut names, mut found)| {
        let last = names.pop().unwrap_or_default();
        let others = if names.is_empty() {
            String::new()
        } else {
            names.join(", ") + " and "
        };
        found.message = format!("{others}{last} {}", found.message);
        found
    });
    named.collect()
}

/// The examples that plain JSON Schema finds to meet `parameters`: any other fails the request.
/// One that only the run time's leniency accepts is sent as the handler would get it.
fn examples(tool: &Tool, parameters: &Json) -> Vec<Json> {
    if tool.examples.is_empty() {
        return Vec::new();
    }
    let plain = rewrite(parameters, "", &mut |_, schema| {
        if let Some(members) = schema.as_object_mut() {
            members.shift_remove("nullable");
            let format = members.get("format").and_then(Json::as_str);
            if format.and_then(IntegerFormat::named).is_some() {
                members.shift_remove("format");
            }
        }
    });
    let judge = Schema::compile(&plain);
    let fits = |arguments: &Json| {
        judge
            .as_ref()
            .is_ok_and(|judge| judge.conforms(0, arguments))
    };
    let fitting = tool.examples.iter().filter_map(|example| {
        let as_read = || {
            Some(
                tool.arguments
                    .compiled
                    .read_value(&example.arguments, true)
                    .ok()?
                    .arguments,
            )
        };
        Some(example.arguments.clone())
            .filter(fits)
            .or_else(|| as_read().filter(fits))
    });
    fitting.collect()
}
