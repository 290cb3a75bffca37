//! Finds deferred tools for a query, with the built-in index or with the application's function.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use toolpact_manifest::SearchSpec;

use super::{futures::BoxFuture, info::ToolInfo};
use crate::{
    search::{SearchIndex, Searchable},
    tool_error::ToolError,
};

pub(super) type CustomSearch = Arc<
    dyn Fn(String, Vec<ToolInfo>) -> BoxFuture<'static, Result<Vec<String>, ToolError>>
        + Send
        + Sync,
>;

/// How a search is put to a provider that has a form of its own for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchForm {
    /// The provider's form where all its current models take it.
    Default,
    /// The provider's form, with our search behind it.
    Native,
    /// The provider's own search.
    Hosted,
}

/// A registry's search tool. Its subsets share it, so that the index is built only once.
#[derive(Clone)]
pub(super) struct Searcher {
    pub(super) spec: SearchSpec,
    /// The toolset that it came with.
    pub(super) toolset: String,
    /// Whether no contract has worded it.
    pub(super) is_default: bool,
    /// Every deferred tool that was ever added, in the index's order.
    deferred: Vec<ToolInfo>,
    index: OnceLock<SearchIndex>,
}

impl Searcher {
    /// It takes over the tools of `earlier`.
    pub(super) fn new(spec: Option<SearchSpec>, toolset: String, earlier: Option<&Self>) -> Self {
        Self {
            is_default: spec.is_none(),
            spec: spec.unwrap_or_default(),
            toolset,
            deferred: earlier.map_or_else(Vec::new, |earlier| earlier.deferred.clone()),
            index: OnceLock::new(),
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.spec.tool.name
    }

    pub(super) fn add(&mut self, tool: ToolInfo) {
        self.deferred.push(tool);
        self.index.take();
    }

    /// The names of the tools that match `query`, the best first.
    pub(super) fn ranked(&self, query: &str) -> IndexSet<String> {
        let index = self.index.get_or_init(|| {
            SearchIndex::new(self.deferred.iter().map(|tool| Searchable {
                name: tool.name(),
                title: tool.spec.title.as_deref(),
                description: tool.description(),
                tags: tool.tags(),
                prompts: tool.spec.prompts.iter().map(String::as_str).collect(),
                arguments: tool.spec.arguments.document(),
            }))
        });
        index
            .search(query)
            .into_iter()
            .map(|(position, _)| self.deferred[position].name.clone())
            .collect()
    }
}
