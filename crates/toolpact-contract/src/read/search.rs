//! Reads `tool_search`, and writes the search tool as an entry of `tools` would be.

use toolpact_schema::Json;

use super::{policy, tool::ToolReader};
use crate::{
    model::{Search, Tool},
    yaml::Node,
};

pub(super) const SEARCH_KEYS: &[&str] = &["name", "description", "query_description", "limit"];

const NAME: &str = "search_tools";
const DESCRIPTION: &str = "Finds more tools. Many tools are not listed until a search has found them, so search \
    before you decide that something cannot be done. The tools that it finds can be called from then on.";
const QUERY_DESCRIPTION: &str =
    "A few words for the action and its object, such as \"create invoice\".";

/// The most tools that one search finds, unless the contract says otherwise.
pub const DEFAULT_SEARCH_LIMIT: usize = 5;

/// `None` unless one of `tools` is deferred.
pub(super) fn read(root: &Node, tools: &[Tool], reader: &mut ToolReader<'_>) -> Option<Search> {
    let (settings, report) = (root.get("tool_search"), &mut *reader.report);
    let entries = settings
        .map(|node| report.map("`tool_search`", node))
        .unwrap_or_default();
    for entry in entries
        .iter()
        .filter(|entry| !SEARCH_KEYS.contains(&entry.key.as_str()))
    {
        report.unknown_key(entry, "`tool_search`", SEARCH_KEYS);
    }
    let limit = settings
        .and_then(|node| policy::limit(node, "limit", report))
        .map_or(DEFAULT_SEARCH_LIMIT, |limit| limit as usize);
    let mut text = |key, default| {
        Json::from(
            settings
                .and_then(|node| report.text(key, node.get(key)?))
                .unwrap_or(default),
        )
    };
    let query = Json::object([
        ("type", "string".into()),
        ("description", text("query_description", QUERY_DESCRIPTION)),
    ]);
    let entry = Json::object([
        ("name", text("name", NAME)),
        ("description", text("description", DESCRIPTION)),
        ("strict", false.into()),
        ("defer_loading", false.into()),
        ("args", Json::object([("query", query)])),
    ]);

    let first_deferred = tools.iter().find(|tool| tool.is_deferred)?;
    let span = settings.map_or(&first_deferred.name_span, |node| &node.span);
    let tool = reader.tool(&Node::from_json(&entry, span))?;
    Some(Search {
        tool: Tool {
            is_search: true,
            ..tool
        },
        limit,
    })
}
