//! What a provider is reported to refuse, or refuses only in some requests.

use std::collections::HashSet;

use toolpact_manifest::{
    MAX_STRICT_OPTIONAL_FIELDS, MAX_STRICT_TOOLS, MAX_STRICT_UNIONS, NameRule, Provider,
};
use toolpact_schema::{Kind, child_pointer, shortened};

use crate::{
    codes::Lint,
    diagnostic::Diagnostic,
    model::{Contract, Document, Tool},
    providers::{
        rules::RULES,
        sharing::{Sharing, reached, required_inside},
        strict_cost,
    },
    source::Span,
    texts::Text,
};

/// Each message is to follow the provider's name.
pub(super) fn check(contract: &Contract, provider: Provider) -> Vec<Diagnostic> {
    let rules = RULES.get(provider);
    let mut found = Vec::new();
    for tool in contract.sent_to(provider) {
        if let Some(rule) = rules.property_names {
            found.extend(property_names(&tool.arguments, rule));
        }
        if rules.refuses_boolean_properties {
            let documents = std::iter::once(&tool.arguments).chain(&tool.returns);
            found.extend(documents.flat_map(boolean_properties));
        }
        if provider == Provider::Anthropic {
            found.extend(deferred_cache_mark(tool));
        }
        if rules.refuses_required_recursion {
            found.extend(required_recursion(&tool.arguments));
        }
    }
    if provider == Provider::Mcp {
        found.extend(cut_descriptions(contract));
        found.extend(contract.tools.iter().filter_map(contradicting_hints));
    }
    if rules.has_strict_budgets {
        let strict = contract.sent_to(provider).filter(|tool| tool.strict);
        let costs: Vec<_> = strict.map(|tool| (tool, strict_cost(tool))).collect();
        found.extend(budgets(&costs));
        for (tool, cost) in costs {
            found.extend(too_complex(tool, cost));
        }
    }
    if let Some(most) = rules.most_tools {
        found.extend(tool_count(&contract.tools, most));
    }
    found
}

fn property_names(document: &Document, rule: NameRule) -> Vec<Diagnostic> {
    let schema = &*document.compiled;
    let mut found = Vec::new();
    for (id, ..) in reached(schema).order {
        let Kind::Object(object) = &schema.shape(id).kind else {
            continue;
        };
        for (key, field) in object.fields.iter().filter(|(key, _)| !rule.allows(key)) {
            let message = format!("may refuse the property name `{}`", shortened(key));
            let fault = Lint::PropertyName.at(document.span_of(&field.shape_ref), message);
            let help = "rename it, or list other `providers`";
            found.push(fault.label(rule.to_string()).help(help));
        }
    }
    found
}

fn boolean_properties(document: &Document) -> Vec<Diagnostic> {
    let properties = document.shown.members_at("properties");
    let found = properties.filter_map(|(key, schema)| {
        let value = schema.as_bool()?;
        let message =
            format!("clients may drop every tool over a property whose schema is `{value}`");
        let span = document.span(&child_pointer("/properties", key));
        let edit = if value { "{}" } else { "{not: {}}" };
        let help = format!("write `{edit}`, which means the same");
        Some(Lint::BooleanSchema.at(span, message).help(help))
    });
    found.collect()
}

/// Finds a cycle with no optional field in it, and no list that may be empty.
fn required_recursion(document: &Document) -> Option<Diagnostic> {
    let schema = &*document.compiled;
    let forced = |id| required_inside(schema, id).into_iter();
    let mut seen = HashSet::new();
    let mut open = HashSet::new();
    for (start, ..) in reached(schema).order.into_iter().rev() {
        let mut path = Vec::new();
        if seen.insert(start) && open.insert(start) {
            path.push((start, forced(start)));
        }
        while let Some((id, rest)) = path.last_mut() {
            let Some((key, shape_ref)) = rest.next() else {
                open.remove(id);
                path.pop();
                continue;
            };
            let next = schema.non_null(shape_ref.shape);
            if open.contains(&next) {
                let sharing = Sharing::new(schema);
                let name = sharing.name(next).unwrap_or(key);
                let message = format!(
                    "may refuse the type `{}`, which leads back to itself through required fields",
                    shortened(name)
                );
                let fault = Lint::RequiredRecursion.at(document.span_of(shape_ref), message);
                let help = "make one field of the cycle optional, or an array that may be empty";
                return Some(fault.help(help));
            }
            if seen.insert(next) && open.insert(next) {
                path.push((next, forced(next)));
            }
        }
    }
    None
}

/// A warning for each budget that the strict tools pass together, at the tool that passes it.
fn budgets(costs: &[(&Tool, (usize, usize))]) -> Vec<Diagnostic> {
    let check = |what: &str, most: usize, share: fn((usize, usize)) -> usize| {
        let mut total = 0;
        let (tool, _) = costs.iter().find(|(_, cost)| {
            total += share(*cost);
            total > most
        })?;
        let total: usize = costs.iter().map(|(_, cost)| share(*cost)).sum();
        let message = format!(
            "will refuse a request with more than {most} {what}, and this contract has {total}"
        );
        let help = "set `strict: false` on some tools (their arguments are still checked), or send fewer at a time";
        let fault = Lint::StrictBudget.at(tool.name_span.clone(), message);
        Some(fault.label("the count is passed here").help(help))
    };
    let found = [
        check("strict tools", MAX_STRICT_TOOLS, |_| 1),
        check(
            "optional fields in strict tools",
            MAX_STRICT_OPTIONAL_FIELDS,
            |cost| cost.0,
        ),
        check("unions in strict tools", MAX_STRICT_UNIONS, |cost| cost.1),
    ];
    found.into_iter().flatten().collect()
}

/// One tool that takes a whole budget is known to be refused, and the threshold is unknown. This warns
/// above half of one.
fn too_complex(tool: &Tool, (optional, unions): (usize, usize)) -> Option<Diagnostic> {
    let counts = [
        (optional, "optional fields", MAX_STRICT_OPTIONAL_FIELDS),
        (unions, "unions", MAX_STRICT_UNIONS),
    ];
    // Past the budget, `strict-budget` says so.
    if counts.iter().any(|(count, _, budget)| count > budget) {
        return None;
    }
    let (count, what, _) = counts
        .into_iter()
        .find(|(count, _, budget)| *count > budget / 2)?;
    let message = format!("may refuse this strict tool as too complex: it has {count} {what}");
    let fault = Lint::StrictComplexity.at(tool.name_span.clone(), message);
    Some(fault.help("set `strict: false` on it (its arguments are still checked), or split it"))
}

/// Claude Code cuts each description, and the server's instructions, after this many characters.
const LONGEST_IN_CLAUDE_CODE: usize = 2048;

fn cut_descriptions(contract: &Contract) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if let Some(text) = &contract.description {
        found.extend(cut_description(text, &contract.description_span));
    }
    for tool in &contract.tools {
        found.extend(cut_description(&tool.description, &tool.description_span));
    }
    found
}

fn cut_description(text: &str, span: &Span) -> Option<Diagnostic> {
    let (cut, _) = text.trim_end().char_indices().nth(LONGEST_IN_CLAUDE_CODE)?;
    let start = cut + text[cut..].find(|c: char| !c.is_whitespace())?;
    let word = text[start..].split(char::is_whitespace).next()?;
    let text = Text {
        text,
        span: span.clone(),
        tool: None,
        named_type: None,
    };
    let message = format!(
        "clients such as Claude Code cut a description after {LONGEST_IN_CLAUDE_CODE} characters"
    );
    let fault = Lint::CutDescription.at(text.span_of(start..start + word.len()), message);
    let fault = fault.label("the model reads nothing from here on");
    Some(fault.help("shorten it, or move details to the arguments' descriptions"))
}

fn contradicting_hints(tool: &Tool) -> Option<Diagnostic> {
    let hints = tool.annotations.as_ref()?;
    (hints.is_set("readOnlyHint") && hints.is_set("destructiveHint")).then(|| {
        let message = "clients may run this tool without asking, since `readOnlyHint` overrules its `destructiveHint`";
        Lint::ContradictingHints.at(tool.name_span.clone(), message).help("remove the hint that is wrong")
    })
}

fn deferred_cache_mark(tool: &Tool) -> Option<Diagnostic> {
    let options = tool.provider_options.get(&Provider::Anthropic)?;
    (tool.is_deferred && options.contains_key("cache_control")).then(|| {
        let message = "refuses `cache_control` on a deferred tool, so it is not sent";
        let fault = Lint::DeferredCacheMark.at(tool.name_span.clone(), message);
        fault.help("move it to a tool that has `defer_loading: false`")
    })
}

/// Deferred tools do not count, since only the few that a search finds are sent.
fn tool_count(tools: &[Tool], most: usize) -> Option<Diagnostic> {
    let tools: Vec<_> = tools.iter().filter(|tool| !tool.is_deferred).collect();
    let message = format!(
        "may refuse a request with more than {most} tools, and this contract has {}",
        tools.len()
    );
    let fault = Lint::ToolCount.at(tools.get(most)?.name_span.clone(), message);
    let help = "split the contract, or send fewer tools at a time";
    Some(fault.label("the count is passed here").help(help))
}
