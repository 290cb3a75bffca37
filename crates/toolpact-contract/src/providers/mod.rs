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

use indexmap::{IndexMap, IndexSet};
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
    subschemas::{member_names, rewrite_keywords, walk},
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
    let rewritten = arguments(tool, provider);
    if rewritten.findings.iter().any(Diagnostic::is_error) {
        let errors = rewritten.findings.into_iter().filter(Diagnostic::is_error);
        return Err(with_provider_names(errors.map(|found| (provider, found))));
    }
    let description = match rewritten.root_text {
        Some(text) => &format!("{}\nArguments: {text}", tool.description.trim_end()),
        None => &tool.description,
    };
    let parts = DeclarationParts {
        name: &tool.name,
        title: tool.title.as_deref(),
        description,
        strict: tool.strict,
        examples: match provider {
            Provider::Anthropic => examples(tool, &rewritten.schema),
            _ => Vec::new(),
        },
        parameters: rewritten.schema,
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
    // OpenAI's own library sends only a strict object, and only for a tool that programs may call.
    let is_sent = match provider {
        Provider::OpenAiResponses => {
            let options = tool.provider_options.get(&provider)?;
            let callers = options.get("allowed_callers")?.as_array()?;
            callers.contains(&"programmatic".into())
        }
        Provider::Gemini | Provider::Mcp => true,
        _ => false,
    };
    let returns = tool.returns.as_ref().filter(|_| is_sent)?;
    let schema = match RULES.get(provider).ordinary {
        Treatment::AsWritten | Treatment::WithPlainRoot(_) => returns.shown.clone(),
        Treatment::Patched(dialect) if patch::can_patch(&returns.shown, dialect) => {
            patch::patch(&returns.shown, dialect)
        }
        Treatment::Patched(dialect) | Treatment::Rebuilt(dialect) => {
            rebuild::rebuild_result(returns, dialect)
        }
    };
    (provider != Provider::OpenAiResponses || is_strict_object(&schema)).then_some(schema)
}

/// Whether the root is an object, and every object is closed and requires all its fields.
fn is_strict_object(schema: &Json) -> bool {
    let mut is_strict = patch::has_type(schema, "object") && patch::has_plain_root(schema);
    walk(schema, "", &mut |_, inner| {
        if patch::has_type(inner, "object") {
            is_strict &= inner.get("additionalProperties") == Some(&false.into())
                && member_names(inner, "properties").count() == inner.items_at("required").len();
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
        if !tool.variables.is_empty()
            && let Ok(template) = template(tool, provider)
            && let Err(excess) = bound_declaration(provider, template, tool.strict, &tool.variables)
        {
            found.push(too_large(excess, tool.name_span.clone()));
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
    let shown = &document.shown;
    let unchanged = |schema| Rewritten {
        schema,
        root_text: None,
        findings: Vec::new(),
    };
    let strict = rules.strict.filter(|_| tool.strict);
    let mut rewritten = match strict.map_or(rules.ordinary, Treatment::Rebuilt) {
        Treatment::AsWritten => unchanged(shown.clone()),
        Treatment::WithPlainRoot(_) if patch::has_plain_root(shown) => unchanged(shown.clone()),
        Treatment::Patched(dialect)
            if patch::has_plain_root(shown) && patch::can_patch(shown, dialect) =>
        {
            unchanged(patch::patch(shown, dialect))
        }
        Treatment::WithPlainRoot(dialect)
        | Treatment::Patched(dialect)
        | Treatment::Rebuilt(dialect) => {
            let mut rebuilt = rebuild(document, dialect);
            if dialect.limits_sizes {
                let excesses = openai_strict_excesses(&rebuilt.schema);
                let faults = excesses.map(|excess| too_large(excess, tool.name_span.clone()));
                rebuilt.findings.extend(faults);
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
    let mut merged = IndexMap::new();
    for (provider, found) in findings {
        let key = (
            found.span.clone(),
            found.message.clone(),
            found.label.clone(),
        );
        let (providers, _) = merged.entry(key).or_insert((IndexSet::new(), found));
        providers.insert(format!("`{provider}`"));
    }
    let mut named = Vec::new();
    for (mut names, mut found) in merged.into_values() {
        let last = names.pop().unwrap_or_default();
        found.message = match prose::joined(names, ", ").as_str() {
            "" => format!("{last} {}", found.message),
            others => format!("{others} and {last} {}", found.message),
        };
        named.push(found);
    }
    named.sort_by_key(|found| (found.span.source.clone(), found.span.start));
    named
}

/// The examples that plain JSON Schema finds to meet `parameters`: any other fails the request.
/// One that only the run time's leniency accepts is sent as the handler would get it.
fn examples(tool: &Tool, parameters: &Json) -> Vec<Json> {
    let schema = &tool.arguments.compiled;
    // An example could name a value that the bound list lacks, which fails the request.
    if tool.examples.is_empty() || schema.has_list_variables() {
        return Vec::new();
    }
    let plain = rewrite_keywords(parameters, "", |_, members| {
        members.shift_remove("nullable");
        let format = members.get("format").and_then(Json::as_str);
        if format.and_then(IntegerFormat::named).is_some() {
            members.shift_remove("format");
        }
    });
    let Ok(judge) = Schema::compile(&plain) else {
        return Vec::new();
    };
    let fits = |arguments: &Json| judge.conforms(0, arguments);
    let fitting = tool.examples.iter().filter_map(|example| {
        let as_written = Some(example.arguments.clone()).filter(fits);
        let as_read = || Some(schema.read_value(&example.arguments, true).ok()?.arguments);
        as_written.or_else(|| as_read().filter(fits))
    });
    fitting.collect()
}
