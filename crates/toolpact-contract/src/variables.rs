//! Finds where a contract uses its variables.

use toolpact_schema::{Json, Map, nearest, placeholders, shortened};

use crate::{
    diagnostic::Diagnostic,
    model::{Contract, Tool},
    source::Span,
    subschemas::walk,
};

/// The texts of a tool that may hold `{{name}}`, each with its place.
fn texts(tool: &Tool) -> Vec<(&str, Span)> {
    let mut texts = vec![(tool.description.as_str(), tool.description_span.clone())];
    let annotated_title = tool
        .annotations
        .as_ref()
        .and_then(|annotations| annotations.get("title")?.as_str());
    let titles = tool.title.as_deref().into_iter().chain(annotated_title);
    texts.extend(titles.map(|title| (title, tool.name_span.clone())));
    for document in [&tool.arguments].into_iter().chain(&tool.returns) {
        walk(&document.shown, "", &mut |pointer, schema| {
            let own = ["description", "title"]
                .into_iter()
                .filter_map(|key| schema.get(key)?.as_str());
            texts.extend(
                own.filter(|text| text.contains("{{"))
                    .map(|text| (text, document.span(&format!("{pointer}/description")))),
            );
        });
    }
    texts
}

/// Those of `examples` whose variables the tool needs.
pub(crate) fn needed_by(tool: &Tool, examples: &Map) -> Map {
    if examples.is_empty() {
        return Map::new();
    }
    let in_texts = texts(tool)
        .into_iter()
        .flat_map(|(text, _)| placeholders(text).map(|(_, name)| name));
    let lists = tool
        .arguments
        .compiled
        .nodes()
        .iter()
        .filter_map(|node| node.source.get("enum_from").and_then(Json::as_str));
    let used: Vec<_> = in_texts.chain(lists).collect();
    examples
        .iter()
        .filter(|(name, _)| used.contains(&name.as_str()))
        .map(|(name, example)| (name.clone(), example.clone()))
        .collect()
}

/// Warns of each placeholder that seems meant for a variable, and will reach the model as written.
pub(crate) fn check(contract: &Contract) -> Vec<Diagnostic> {
    let known = || {
        contract
            .variables
            .iter()
            .map(|variable| variable.name.as_str())
    };
    let mut found = Vec::new();
    if contract.variables.is_empty() {
        return found;
    }
    for (text, span) in contract.tools.iter().flat_map(texts) {
        for (_, name) in placeholders(text).filter(|(_, name)| !known().any(|own| own == *name)) {
            let message = format!(
                "`{}` is no variable, so the model reads its braces too",
                shortened(name)
            );
            let fault = Diagnostic::warning("unknown-variable", message, span.clone());
            found.extend(
                nearest(name, known())
                    .map(|meant| fault.help(format!("did you mean `{{{{{meant}}}}}`?"))),
            );
        }
    }
    let search_texts = contract
        .search
        .iter()
        .flat_map(|search| texts(&search.tool));
    for (text, span) in search_texts.chain(
        contract
            .description
            .as_deref()
            .map(|text| (text, contract.span.clone())),
    ) {
        for (_, name) in placeholders(text).filter(|(_, name)| known().any(|own| own == *name)) {
            let message = format!(
                "`{{{{{name}}}}}` is not filled in the description of the contract or of its search tool"
            );
            found.push(
                Diagnostic::warning("unknown-variable", message, span.clone())
                    .help("move it to one of the `tools`"),
            );
        }
    }
    found
}
