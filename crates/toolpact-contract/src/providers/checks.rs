//! Names and sizes that a provider limits.

use toolpact_manifest::{Provider, tool_name_rule};
use toolpact_schema::{Json, shortened};

use super::rules::Rules;
use crate::{
    diagnostic::Diagnostic,
    model::Tool,
    subschemas::{member_names, walk},
};

pub(super) fn name_and_description(
    tool: &Tool,
    provider: Provider,
    rules: &Rules,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let rule = tool_name_rule(provider);
    if !rule.allows(&tool.name) {
        let message = format!("cannot take the tool name `{}`", shortened(&tool.name));
        let fault = Diagnostic::error("invalid-name", message, tool.name_span.clone());
        let help = "rename the tool, or list other `providers`";
        found.push(fault.label(rule.to_string()).help(help));
    }
    let length = tool.description.chars().count();
    if let Some(longest) = rules.longest_description
        && length > longest
    {
        let message = format!("cannot take a description of more than {longest} characters");
        let fault = Diagnostic::error("description-too-long", message, tool.name_span.clone());
        let help = "shorten it, or list other `providers`";
        found.push(fault.label(format!("this tool's has {length}")).help(help));
    }
    found
}

/// The optional fields and the unions of a schema in Anthropic's strict form.
pub(super) fn cost(schema: &Json) -> (usize, usize) {
    let mut optional = 0;
    let mut unions = 0;
    walk(schema, "", &mut |_, inner| {
        let list = |keyword| inner.get(keyword).and_then(Json::as_array);
        optional += member_names(inner, "properties").count() - inner.items_at("required").len();
        unions += usize::from(list("anyOf").or(list("type")).is_some());
    });
    (optional, unions)
}
