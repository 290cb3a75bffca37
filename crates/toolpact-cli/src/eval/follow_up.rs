//! Answers a model's tool search, so that the call after it can be graded.

use indexmap::IndexSet;
use toolpact::{__adapter::search_result, Turn};
use toolpact_schema::Json;

use super::suite::{Case, Suite};

/// A model that searches more often than this for one prompt has called the wrong tool.
pub const MAX_SEARCHES: usize = 3;

/// The request that follows `request`, if every call in its `response` is a search.
pub fn after_search(suite: &Suite, case: &Case, request: &Json, response: &str) -> Option<Json> {
    let turn = Turn::from_json(suite.provider(), response)
        .ok()
        .filter(|turn| !turn.calls().is_empty())?;
    let mut tools: IndexSet<_> = request.get("tools")?.as_array()?.iter().cloned().collect();
    let mut results = Vec::new();
    for call in turn.calls() {
        let (names, declarations): (Vec<_>, Vec<_>) = suite.search(case, call)?.into_iter().unzip();
        tools.extend(declarations);
        results.push(search_result(call, names));
    }
    let mut messages = request.get("messages")?.as_array()?.to_vec();
    for message in turn.messages(&results).ok()? {
        messages.push(Json::parse(&message.to_string()).ok()?);
    }
    let changed = [
        ("messages".to_owned(), messages.into()),
        ("tools".to_owned(), Json::array(tools)),
    ];
    Some(Json::object(
        request.as_object()?.clone().into_iter().chain(changed),
    ))
}
