//! Finds deferred tools for a query, with the built-in index or with the application's function.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use toolpact_schema::SearchSpec;

use super::{futures::BoxFuture, info::ToolInfo};
use crate::{search::SearchIndex, tool_error::ToolError};

pub(super) type CustomSearch = Arc<
    dyn Fn(String, Vec<ToolInfo>) -> BoxFuture<'static, Result<Vec<String>, ToolError>>
        + Send
        + Sync,
>;

/// A registry's search tool. Its subsets share it, so that the index is built only once.
#[derive(Clone)]
pub(super) struct Searcher {
    pub(super) spec: SearchSpec,
    /// The toolset that it came with.
    pub(super) toolset: String,
    /// Every deferred tool that was ever added, in the index's order.
    deferred: Vec<ToolInfo>,
    index: OnceLock<SearchIndex>,
}

impl Searcher {
    pub(super) fn new(spec: SearchSpec, toolset: String) -> Self {
        Self {
            spec,
            toolset,
            deferred: Vec::new(),
            index: OnceLock::new(),
        }
    }

    pub(super) fn add(&mut self, tool: ToolInfo) {
        self.deferred.push(tool);
        self.index.take();
    }

    /// The names of the tools that match `query`, the best first.
    pub(super) fn ranked(&self, query: &str) -> IndexSet<String> {
        let index = self.index.get_or_init(|| {
            SearchIndex::new(self.deferred.iter().map(|tool| {
                (
                    tool.name(),
                    tool.description(),
                    tool.spec.arguments.document(),
                )
            }))
        });
        index
            .search(query)
            .into_iter()
            .map(|(position, _)| self.deferred[position].name.clone())
            .collect()
    }
}
