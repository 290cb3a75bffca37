//! What each provider is sent for a tool, and what it cannot be sent.
//!
//! ```
//! use toolpact_manifest::Provider;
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
mod mcp_headers;
pub(crate) mod options;
mod patch;
pub(crate) mod prose;
mod rebuild;
pub(crate) mod rules;
pub(crate) mod sharing;
mod unsupported;

use std::collections::HashMap;

use toolpact_manifest::{
    DeclarationParts, Provider, bound_declaration, envelope, openai_strict_excesses,
};
use toolpact_schema::{IntegerFormat, Json, Schema};

use self::{
    rebuild::{Rewritten, rebuild},
    rules::{ANTHROPIC_STRICT, RULES, Treatment},
    unsupported::too_large,
};
use crate::{
    diagnostic::Diagnostic,
    limits::{Limit, MAX_NODES, Size},
    model::{Contract, Tool},
    subschemas::{member_names, rewrite, walk},
};

/// One tool's entry in the provider's list of tools, with the examples of its variables, or the
/// errors that stand in its way.
pub fn declaration(tool: &Tool, provider: Provider) -> Result<Json, Vec<Diagnostic>> {
    let template = template(tool, provider)?;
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
        output_schema: output_schema(tool, provider),
        annotations: tool.annotations.clone(),
    };
    let declaration = envelope(provider, parts);
    Ok(match tool.provider_options.get(&provider) {
        Some(options) => options::merged(declaration, options),
        None => declaration,
    })
}

fn output_schema(tool: &Tool, provider: Provider) -> Option<Json> {
    let returns = tool.returns.as_ref()?;
    let schema = match RULES.get(provider).ordinary {
        Treatment::AsWritten | Treatment::WithPlainRoot(_) => returns.shown.clone(),
        Treatment::Patched(dialect) if patch::can_patch(&returns.shown, dialect) => {
            patch::patch(&returns.shown, dialect)
        }
        Treatment::Patched(dialect) | Treatment::Rebuilt(dialect) => {
            rebuild::rebuild_result(returns, dialect)
        }
    };
    if provider != Provider::OpenAiResponses {
        return Some(schema);
    }
    // OpenAI's own library sends only a strict object, and only for a tool that programs may call.
    let callers = tool
        .provider_options
        .get(&provider)?
        .get("allowed_callers")?
        .as_array()?;
    (callers.contains(&"programmatic".into()) && is_strict_object(&schema)).then_some(schema)
}

/// Whether the root is an object, and every object is closed and requires all its fields.
fn is_strict_object(schema: &Json) -> bool {
    let mut is_strict = patch::has_type(schema, "object") && patch::has_plain_root(schema);
    walk(schema, "", &mut |_, inner| {
        if patch::has_type(inner, "object") {
            let required = inner
                .get("required")
                .and_then(Json::as_array)
                .unwrap_or_default();
            is_strict &= inner.get("additionalProperties") == Some(&false.into())
                && member_names(inner, "properties").count() == required.len();
        }
    });
    is_strict
}

/// The optional fields and the unions that a tool takes of Anthropic's budgets for one request.
/// A tool that is not strict takes none.
pub fn strict_cost(tool: &Tool) -> (usize, usize) {
    if tool.strict {
        checks::cost(&rebuild(&tool.arguments, &ANTHROPIC_STRICT).schema)
    } else {
        (0, 0)
    }
}

/// What the provider cannot be sent. Each message is to follow its name.
pub(crate) fn findings(contract: &Contract, provider: Provider) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut nodes = 0;
    for tool in contract.sent_to(provider) {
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
    }
    found
}

/// A tool's parameters in the provider's form, with all that is found about this tool alone.
fn arguments(tool: &Tool, provider: Provider) -> Rewritten {
    let rules = RULES.get(provider);
    let document = &tool.arguments;
    let unchanged = |schema| Rewritten {
        schema,
        root_text: None,
        findings: Vec::new(),
    };
    let strict = rules.strict.filter(|_| tool.strict);
    let mut rewritten = match strict.map_or(rules.ordinary, Treatment::Rebuilt) {
        Treatment::AsWritten => unchanged(document.shown.clone()),
        Treatment::WithPlainRoot(_) if patch::has_plain_root(&document.shown) => {
            unchanged(document.shown.clone())
        }
        Treatment::Patched(dialect)
            if patch::has_plain_root(&document.shown)
                && patch::can_patch(&document.shown, dialect) =>
        {
            unchanged(patch::patch(&document.shown, dialect))
        }
        Treatment::WithPlainRoot(dialect)
        | Treatment::Patched(dialect)
        | Treatment::Rebuilt(dialect) => {
            let mut rebuilt = rebuild(document, dialect);
            if dialect.limits_sizes {
                let excesses = openai_strict_excesses(&rebuilt.schema);
                rebuilt
                    .findings
                    .extend(excesses.map(|excess| too_large(excess, tool.name_span.clone())));
            }
            rebuilt
        }
    };
    let found = &mut rewritten.findings;
    found.extend(checks::name_and_description(tool, provider, rules));
    if provider == Provider::Mcp {
        found.extend(mcp_headers::add(document, &mut rewritten.schema));
    }
    rewritten
}

/// Puts the providers' names before each message, and reports once what several of them refuse.
pub(crate) fn with_provider_names(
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
        let names = &mut merged[at].0;
        let name = format!("`{provider}`");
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
