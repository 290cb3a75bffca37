//! Reads `tool_search`, and writes the search tool as an entry of `tools` would be.

use toolpact_manifest::SearchSpec;
use toolpact_schema::{Json, Map};

use super::{policy, tool::ToolReader};
use crate::{
    model::{Search, Tool},
    yaml::Node,
};

pub(super) const SEARCH_KEYS: &[&str] = &["name", "description", "query_description", "limit"];

/// `None` unless one of `tools` is deferred.
pub(super) fn read(root: &Node, tools: &[Tool], reader: &mut ToolReader<'_>) -> Option<Search> {
    let settings = root.get("tool_search");
    let report = &mut *reader.report;
    if let Some(node) = settings {
        report.unknown_keys(node, "`tool_search`", SEARCH_KEYS);
    }
    let limit = settings
        .and_then(|node| policy::limit(node, "limit", report))
        .map_or(SearchSpec::LIMIT, |limit| limit as usize);
    let mut text = |key, default| {
        let written = settings.and_then(|node| report.text_at(node, key));
        Json::from(written.unwrap_or(default))
    };
    let description = text("query_description", SearchSpec::QUERY_DESCRIPTION);
    let query = Json::object([("type", "string".into()), ("description", description)]);
    let entry = Json::object([
        ("name", text("name", SearchSpec::NAME)),
        ("description", text("description", SearchSpec::DESCRIPTION)),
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
            max_result: None,
            variables: Map::new(),
            ..tool
        },
        limit,
    })
}
