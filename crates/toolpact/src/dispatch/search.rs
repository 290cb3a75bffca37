//! Tool search: deferred tools stay out of a request until the model has found them.

use std::sync::Arc;

use indexmap::IndexSet;
use toolpact_manifest::Provider;

use super::{
    declarations::deferred_declaration,
    futures::with_timeout_and_catch,
    info::ToolInfo,
    registry::Registry,
    searcher::{SearchForm, Searcher},
};
use crate::{
    call::ToolCall,
    result::{Failure, ToolResult},
    tool_error::ToolError,
};

/// The fewest tools that any provider takes in a request, which is OpenAI's limit.
const MAX_DECLARED: usize = 128;

impl<C> Registry<C> {
    /// Puts your own search in place of the built-in one. It gets the model's query and the deferred
    /// tools, and gives names, the best first. A name that is not among those tools is ignored.
    ///
    /// The search tool gets no prefix, need not be named in `only`, and passes through middleware like any other.
    ///
    /// ```
    /// let registry = toolpact::Registry::<()>::new().search_with(|query, tools| async move {
    ///     let matching = tools.iter().filter(|tool| tool.description().contains(&query));
    ///     Ok(matching.map(|tool| tool.name().to_owned()).collect())
    /// });
    /// ```
    #[must_use]
    pub fn search_with<F>(
        mut self,
        search: impl Fn(String, Vec<ToolInfo>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Vec<String>, ToolError>> + Send + 'static,
    {
        self.settings.custom_search =
            Some(Arc::new(move |query, tools| Box::pin(search(query, tools))));
        self
    }

    /// Puts the search to OpenAI's Responses API in that API's own form, which keeps the prompt cache
    /// valid. It needs gpt-5.4 or a later model. Anthropic gets its own form either way.
    #[must_use]
    pub fn native_search(mut self) -> Self {
        self.settings.search_form = SearchForm::Native;
        self
    }

    /// Lets Anthropic and OpenAI's Responses API search on their own servers. Other providers
    /// still get the search tool.
    #[must_use]
    pub fn hosted_search(mut self) -> Self {
        self.settings.search_form = SearchForm::Hosted;
        self
    }

    /// The search tool, if this subset has a tool to find.
    pub(super) fn searcher(&self) -> Option<&Searcher> {
        let searcher = self.searcher.as_deref()?;
        self.tools().any(ToolInfo::is_deferred).then_some(searcher)
    }

    /// The search tool, if `name` is its name.
    pub(super) fn searcher_named(&self, name: &str) -> Option<&Searcher> {
        if self.searcher.as_ref()?.name() != name {
            return None;
        }
        self.searcher()
    }

    pub(super) fn deferred_tool(&self, name: &str) -> Option<&ToolInfo> {
        Some(&self.get(name)?.info).filter(|tool| tool.is_deferred())
    }

    /// Answers a call of the search tool.
    pub(super) async fn search(
        &self,
        searcher: &Searcher,
        call: &ToolCall,
    ) -> Result<ToolResult, Failure> {
        let schema = searcher.spec.tool.arguments.get();
        let accepted = schema
            .read(call.arguments(), false)
            .map_err(Failure::Arguments)?;
        let query = accepted.arguments.str_at("query");
        let query = query.unwrap_or_default();
        let names: IndexSet<_> = match &self.settings.custom_search {
            None => searcher.ranked(query),
            Some(search) => {
                let deferred = self.tools().filter(|tool| tool.is_deferred());
                let tools = deferred.cloned().collect();
                let searching = async { search(query.to_owned(), tools).await };
                let names = with_timeout_and_catch(searching, None).await?;
                names.map_err(Failure::Error)?.into_iter().collect()
            }
        };
        let found = names.iter().filter_map(|name| self.deferred_tool(name));
        let found = found.map(|tool| tool.name().to_owned());
        let best = found.take(searcher.spec.limit).collect();
        Ok(search_result(call, best))
    }

    /// How many found tools fit into a request beside the others. One search's always do.
    pub(super) fn room_for_found(&self) -> usize {
        let shown = self.tools().filter(|tool| !tool.is_deferred()).count();
        let always_declared = shown + self.provider_tools.len() + 1;
        let searcher = self.searcher.as_ref();
        let one_search = searcher.map_or(0, |searcher| searcher.spec.limit);
        MAX_DECLARED.saturating_sub(always_declared).max(one_search)
    }

    /// Adds to a conversation's found tools. The oldest make room, and can be found again.
    pub(super) fn add_found(&self, found: &mut IndexSet<String>, new: &[String]) {
        found.extend(new.iter().cloned());
        let mut excess = found.len().saturating_sub(self.room_for_found());
        found.retain(|name| {
            let is_dropped = excess > 0 && !new.contains(name);
            excess -= usize::from(is_dropped);
            !is_dropped
        });
    }

    /// Drops from a search's result what this registry lacks, and adds the declarations of the rest.
    pub(super) fn declare_found_tools(&self, provider: Provider, result: &mut ToolResult) {
        result.declare_found_tools(|name| {
            let declaration = deferred_declaration(provider, self.deferred_tool(name)?).ok()?;
            serde_json::from_str(declaration.get()).ok()
        });
    }
}

/// The answer to a search that has found the tools of these `names`.
pub fn search_result(call: &ToolCall, names: Vec<String>) -> ToolResult {
    let text = if names.is_empty() {
        "No tool matches. Try other words.".to_owned()
    } else {
        format!("You can now call these tools: {}.", names.join(", "))
    };
    let mut result = ToolResult::done(call, text);
    result.found_tools = names;
    result
}

/// `registry` without its search tool, for a protocol whose clients search for themselves.
pub fn without_search<C>(mut registry: Registry<C>) -> Registry<C> {
    registry.searcher = None;
    registry
}
