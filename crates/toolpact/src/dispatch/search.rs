//! Tool search: deferred tools stay out of a request until the model has found them.

use std::sync::Arc;

use indexmap::IndexSet;
use toolpact_schema::{Json, Provider, check_size, hosted_search};

use super::{
    conversation::Conversation,
    declarations::{Declarations, declaration, deferred_declaration, search_declaration},
    errors::RegistryError,
    futures::{locked, with_timeout_and_catch},
    info::ToolInfo,
    registry::Registry,
    searcher::Searcher,
};
use crate::{
    call::ToolCall,
    result::{Failure, ToolResult},
    tool_error::ToolError,
};

impl<C> Registry<C> {
    /// Puts your own search in place of the built-in one. It gets the model's query and the deferred
    /// tools, and gives names, the best first. A name that is not among those tools is ignored.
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

    /// Lets Anthropic and OpenAI's Responses API search on their own servers. Other providers
    /// still get the search tool.
    #[must_use]
    pub fn hosted_search(mut self) -> Self {
        self.settings.prefers_hosted_search = true;
        self
    }

    /// The search tool, if this subset has a tool to find.
    pub(super) fn searcher(&self) -> Option<&Searcher> {
        self.searcher
            .as_deref()
            .filter(|_| self.tools().any(ToolInfo::is_deferred))
    }

    /// The search tool, if `name` is its name.
    pub(super) fn searcher_named(&self, name: &str) -> Option<&Searcher> {
        self.searcher
            .as_ref()
            .filter(|searcher| searcher.spec.tool.name == name)?;
        self.searcher()
    }

    fn deferred_tool(&self, name: &str) -> Option<&ToolInfo> {
        self.get(name)
            .map(|entry| &entry.info)
            .filter(|tool| tool.is_deferred())
    }

    /// Answers a call of the search tool.
    pub(super) async fn search(
        &self,
        searcher: &Searcher,
        call: &ToolCall,
    ) -> Result<ToolResult, Failure> {
        check_size(call.arguments(), self.settings.max_argument_bytes)
            .map_err(Failure::Arguments)?;
        let accepted = searcher
            .spec
            .tool
            .arguments
            .get()
            .read(call.arguments(), false)
            .map_err(Failure::Arguments)?;
        let query = accepted
            .arguments
            .get("query")
            .and_then(Json::as_str)
            .unwrap_or_default();
        let names: IndexSet<_> = match &self.settings.custom_search {
            None => searcher.ranked(query),
            Some(search) => {
                let tools = self
                    .tools()
                    .filter(|tool| tool.is_deferred())
                    .cloned()
                    .collect();
                let names =
                    with_timeout_and_catch(async { search(query.to_owned(), tools).await }, None)
                        .await?;
                names.map_err(Failure::Error)?.into_iter().collect()
            }
        };
        let found = names
            .iter()
            .filter_map(|name| self.deferred_tool(name))
            .take(searcher.spec.limit);
        Ok(search_result(
            call,
            found.map(|tool| tool.name().to_owned()).collect(),
        ))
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
    let text = match names.is_empty() {
        true => "No tool matches. Try other words.".to_owned(),
        false => format!("You can now call these tools: {}.", names.join(", ")),
    };
    ToolResult::done(call, text).with_found_tools(names)
}

/// `registry` without its search tool, for a protocol whose clients search for themselves.
pub fn without_search<C>(mut registry: Registry<C>) -> Registry<C> {
    registry.searcher = None;
    registry
}

impl<C> Conversation<C> {
    /// The tools for this conversation's next request. Without deferred tools, and for MCP, they
    /// are those of [`Registry::declarations`].
    ///
    /// Otherwise they are the other tools, the search tool, and then the deferred tools that have been
    /// found, in the order of finding. Anthropic and the Responses API get every deferred tool, marked
    /// so that they hide it. Either way, a search never changes the start of the list.
    pub fn declarations(&self, provider: Provider) -> Result<Declarations, RegistryError> {
        let registry = &self.registry;
        let Some(searcher) = registry.searcher().filter(|_| provider != Provider::Mcp) else {
            return registry.declarations(provider);
        };
        registry.tools().try_for_each(ToolInfo::check_bound)?;
        let (deferred, mut shown): (Vec<_>, Vec<_>) =
            registry.tools().partition(|tool| tool.is_deferred());
        let mut each = shown
            .iter()
            .map(|tool| declaration(provider, tool))
            .collect::<Result<Vec<_>, _>>()?;

        let hosted = hosted_search(provider);
        each.push(
            match hosted
                .as_ref()
                .filter(|_| registry.settings.prefers_hosted_search)
            {
                Some(hosted) => hosted.to_raw(),
                None => search_declaration(provider, &searcher.spec.tool)?,
            },
        );
        let hidden_count = hosted.as_ref().map_or(0, |_| deferred.len());
        let appended = match hosted {
            Some(_) => deferred,
            None => locked(&self.found_tools)
                .iter()
                .filter_map(|name| registry.deferred_tool(name))
                .collect(),
        };
        for tool in appended {
            each.push(deferred_declaration(provider, tool)?);
            shown.push(tool);
        }
        Declarations::new(provider, each, hidden_count, shown.into_iter())
    }
}
